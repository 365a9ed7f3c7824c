# Guards on the public interface. They need Python 3, binutils and a C++ compiler, so they stand
# apart from `make check`.

.PHONY: check-complex-arrays check-headers check-interface update-interface
EXTRA_DIST += scripts/list_interface.py tests/interface/complex_arrays.c \
	tests/interface/sparsefmt.txt tests/interface/sparsefmt-mpi.txt
CLEANFILES += $(interfaces) $(interfaces:=.new)

interfaces = $(patsubst lib%.la,%.txt,$(lib_LTLIBRARIES))
list_interface = python3 $(top_srcdir)/scripts/list_interface.py \
	--compiler '$(CC) -I$(top_srcdir)/include $(MPI_CFLAGS)'

sparsefmt.txt: libsparsefmt.la $(include_HEADERS) $(sparsefmtinclude_HEADERS)
	$(AM_V_GEN)$(list_interface) sparsefmt.h .libs/libsparsefmt.so >$@.new && mv $@.new $@

sparsefmt-mpi.txt: libsparsefmt-mpi.la $(include_HEADERS) $(sparsefmtinclude_HEADERS)
	$(AM_V_GEN)$(list_interface) --beyond sparsefmt.h sparsefmt/mpi.h .libs/libsparsefmt-mpi.so \
	    >$@.new && mv $@.new $@

check-interface: $(interfaces)
	@for list in $(interfaces); do \
	    diff -u $(top_srcdir)/tests/interface/$$list $$list || { \
	        echo "The interface changed. If that is meant, run: make update-interface"; exit 1; }; \
	done

update-interface: $(interfaces)
	cp $(interfaces) $(top_srcdir)/tests/interface/

# Each header compiles alone, and twice over, as C99 and as C++. Only the two that exist to work
# with cuSPARSE and MPI may use those libraries' headers.
header_flags = -I$(top_srcdir)/include -Wall -Wextra -Wpedantic -Wundef -Werror -fsyntax-only
check-headers: check-complex-arrays
	@for header in $(patsubst include/%,%,$(include_HEADERS) $(sparsefmtinclude_HEADERS)); do \
	    case $$header in \
	    */cusparse.h) test $(SPFI_HAVE_CUSPARSE) = 1 || continue; extra='$(CUDA_CPPFLAGS)' ;; \
	    */mpi.h) extra='$(MPI_CFLAGS) -DOMPI_SKIP_MPICXX' ;; \
	    *) extra= ;; \
	    esac; \
	    echo "  CHECK    $$header"; \
	    for compiler in '$(CC) -xc -std=c99' '$(CXX) -xc++ -std=c++11'; do \
	        printf '#include <%s>\n#include <%s>\nint main(void);\n' $$header $$header | \
	            $$compiler $(header_flags) $$extra - || exit 1; \
	    done; \
	done

# Each language's own complex arrays pass as they are.
CLEANFILES += complex_arrays
check-complex-arrays: libsparsefmt.la
	@for compiler in '$(CC) -xc -std=c99' '$(CXX) -xc++ -std=c++11'; do \
	    echo "  CHECK    complex arrays with $$compiler"; \
	    $$compiler $(filter-out -fsyntax-only,$(header_flags)) $(CUDA_CPPFLAGS) \
	        -DWITH_CUDA=$(SPFI_HAVE_CUDA) $(top_srcdir)/tests/interface/complex_arrays.c \
	        -L.libs -lsparsefmt -o complex_arrays && \
	    LD_LIBRARY_PATH=.libs:$$LD_LIBRARY_PATH ./complex_arrays || exit 1; \
	done
