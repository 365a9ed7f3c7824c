# How other builds find the installed libraries: pkg-config and CMake.

# Headers for other libraries' users. They are installed whether or not those libraries are there.
sparsefmtinclude_HEADERS += include/sparsefmt/eigen.hpp include/sparsefmt/petsc.h

pkgconfigdir = $(libdir)/pkgconfig
pkgconfig_DATA = packaging/sparsefmt.pc
if HAVE_MPI
pkgconfig_DATA += packaging/sparsefmt-mpi.pc
endif

cmakedir = $(libdir)/cmake/sparsefmt
cmake_DATA = packaging/sparsefmt-config.cmake packaging/sparsefmt-config-version.cmake

# Automake removes only files. Remove the folders that are ours alone, once they are empty.
uninstall-hook:
	@for folder in "$(sparsefmtincludedir)" "$(cmakedir)" "$(docdir)"; do \
	    test ! -d "$(DESTDIR)$$folder" || find "$(DESTDIR)$$folder" -type d -empty -delete; \
	done
