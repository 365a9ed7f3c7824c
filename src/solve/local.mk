sparsefmtinclude_HEADERS += \
	include/sparsefmt/operator.h \
	include/sparsefmt/solver.h \
	include/sparsefmt/vector.h
