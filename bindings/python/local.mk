# The Python package. setup.py has it built here, and so do its tests. It is not installed.

# An interpreter that has nanobind, and for the tests bindings/python/requirements.txt. By default,
# that of the environment which scripts/test makes.
SPF_PYTHON ?= $(abspath $(wildcard venv/bin/python))

python_modules = \
	bindings/python/sparsefmt/__init__.py \
	bindings/python/sparsefmt/_arrays.py \
	bindings/python/sparsefmt/_device.py \
	bindings/python/sparsefmt/_errors.py \
	bindings/python/sparsefmt/_files.py \
	bindings/python/sparsefmt/_formats.py \
	bindings/python/sparsefmt/_linear.py \
	bindings/python/sparsefmt/_matrix.py \
	bindings/python/sparsefmt/_native.pyi \
	bindings/python/sparsefmt/_operations.py \
	bindings/python/sparsefmt/_operator.py \
	bindings/python/sparsefmt/_preconditioners.py \
	bindings/python/sparsefmt/_solver.py \
	bindings/python/sparsefmt/_sources.py \
	bindings/python/sparsefmt/_storage.py \
	bindings/python/sparsefmt/_types.py \
	bindings/python/sparsefmt/py.typed
python_headers = bindings/python/native/bind.h bindings/python/native/call.h
python_sources = \
	bindings/python/native/call.cpp \
	bindings/python/native/matrices.cpp \
	bindings/python/native/module.cpp \
	bindings/python/native/solvers.cpp

EXTRA_DIST += $(python_modules) $(python_headers) $(python_sources) \
	MANIFEST.in pyproject.toml setup.py \
	bindings/python/tools/benchmark.py \
	bindings/python/requirements.txt \
	bindings/python/tests/conftest.py \
	bindings/python/tests/support.py \
	bindings/python/tests/test_file_kinds.py \
	bindings/python/tests/test_files.py \
	bindings/python/tests/test_interop.py \
	bindings/python/tests/test_lifetimes.py \
	bindings/python/tests/test_manual.py \
	bindings/python/tests/test_matrices.py \
	bindings/python/tests/test_operations.py \
	bindings/python/tests/test_products.py \
	bindings/python/tests/test_solvers.py \
	bindings/python/tests/test_streams.py

python_objects = $(python_sources:bindings/python/native/%.cpp=build-python/%.o) \
	build-python/nanobind.o
python_package = build-python/sparsefmt/_native.so $(python_modules:bindings/python/%=build-python/%)

nanobind_dir = $(shell '$(SPF_PYTHON)' -c 'import nanobind; print(nanobind.__path__[0])')
python_include_dir = $(shell '$(SPF_PYTHON)' -c 'import sysconfig; print(sysconfig.get_path("include"))')
python_compile = $(CXX) -std=c++17 -fPIC -fvisibility=hidden -fno-strict-aliasing -DNDEBUG \
	-I$(top_srcdir)/include -isystem '$(python_include_dir)' -isystem '$(nanobind_dir)/include' \
	-isystem '$(nanobind_dir)/ext/robin_map/include' $(CPPFLAGS) $(CXXFLAGS)

build-python/%.o: bindings/python/native/%.cpp $(python_headers) $(sparsefmtinclude_HEADERS) \
		build-python/nanobind.o
	$(AM_V_GEN)$(python_compile) -Wall -Wextra $(filter -Werror,$(WARNING_CFLAGS)) -c $< -o $@

# The requirements pin nanobind, whose headers must match its object.
build-python/nanobind.o: bindings/python/requirements.txt
	$(AM_V_at)$(MKDIR_P) build-python/sparsefmt
	$(AM_V_GEN)$(python_compile) -c '$(nanobind_dir)/src/nb_combined.cpp' -o $@

# The module holds the library and CUDA's runtime, and exports neither.
build-python/sparsefmt/_native.so: $(python_objects) libspfi.la
	$(AM_V_GEN)$(CXX) -shared $(OPENMP_CFLAGS) $(LDFLAGS) -Wl,--exclude-libs,ALL -o $@ \
	    $(python_objects) .libs/libspfi.a $(SYSTEM_LIBS)

build-python/sparsefmt/%: bindings/python/sparsefmt/% | build-python/nanobind.o
	$(AM_V_at)cp -f $< $@

.PHONY: python clean-python
python: $(python_package)

clean-local: clean-python
clean-python:
	rm -rf build-python

# Without the shared library, the objects are not fit for a module.
tested_python = $(if $(filter yes,$(enable_shared)),$(SPF_PYTHON))
check_DATA = $(if $(tested_python),$(python_package))
dist_check_SCRIPTS += bindings/python/tests/pytest.sh
TESTS += bindings/python/tests/pytest.sh
AM_TESTS_ENVIRONMENT += export SPF_PYTHON='$(tested_python)';
