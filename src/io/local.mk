sparsefmtinclude_HEADERS += include/sparsefmt/io.h
