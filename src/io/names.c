#include "io/names.h"

#include "core/numeric.h"
#include "io/text.h"

static const char *const compressions[] = {
    [SPFI_GZIP] = ".gz", [SPFI_BZIP2] = ".bz2", [SPFI_XZ] = ".xz", [SPFI_ZSTD] = ".zst"};

static const char *const written[] = {
    [SPF_FILE_MATRIX_MARKET] = ".mtx .mm", [SPF_FILE_NPZ] = ".npz", [SPF_FILE_NPY] = ".npy",
    [SPF_FILE_PETSC] = ".petsc .bin",      [SPF_FILE_CSV] = ".csv", [SPF_FILE_TSV] = ".tsv"};

static const struct {
    const char *extensions, *what;
} unwritten[] = {{".mat", "MATLAB files"},
                 {".h5 .hdf5 .hdf .h5ad .nc", "HDF5 and NetCDF files"},
                 {".rb .hb .rua .rsa .rza .rra .cua .csa .cha .pua .psa",
                  "Harwell-Boeing and Rutherford-Boeing files"},
                 {".tar .tgz .tbz .tbz2 .txz .tzst .zip .7z .rar", "archives"},
                 {".lz4 .lz .lzma .lzo .br .zstd .gzip .bzip2", "such compressed files"},
                 {".edges .edgelist .el .graph .graphml .gml", "graph files"},
                 {".pkl .pickle .pt .pth .jld .jld2 .rds .rdata", "other languages' objects"},
                 {".xls .xlsx .ods .parquet .json", "such tables"},
                 {".png .jpg .jpeg .svg .pdf", "pictures"}};

const char *spfi_file_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

/* Whether the first `length` bytes of the name end with one of the words in `extensions`. */
static bool ends_with(const char *name, size_t length, const char *extensions)
{
    for (const char *p = extensions; *p != '\0'; p = spfi_skip_blanks(p + strcspn(p, " "))) {
        char extension[16] = "";
        const size_t size = strcspn(p, " ");
        memcpy(extension, p, size);
        if (size <= length && spfi_match(name + length - size, extension) > 0)
            return true;
    }
    return false;
}

spfi_compression spfi_compression_of_name(const char *path)
{
    for (size_t i = SPFI_GZIP; i < SPFI_COUNT(compressions); i++)
        if (ends_with(path, strlen(path), compressions[i]))
            return (spfi_compression)i;
    return SPFI_PLAIN;
}

static size_t length_without_compression(const char *path)
{
    const spfi_compression compression = spfi_compression_of_name(path);
    return strlen(path) - (compression != SPFI_PLAIN ? strlen(compressions[compression]) : 0);
}

size_t spfi_stem_length(const char *name)
{
    const size_t length = length_without_compression(name);
    for (size_t i = length; i-- > 0;)
        if (name[i] == '.')
            return i;
    return length;
}

bool spfi_names_data(const char *name, bool or_text)
{
    const size_t length = length_without_compression(name);
    return ends_with(name, length, ".mtx .mm .npy .npz .petsc .bin .dat .rb") ||
           (or_text && ends_with(name, length, ".txt .csv .tsv .edges .edgelist .el"));
}

spf_status spfi_kind_of_name(const char *path, spf_file_kind *kind)
{
    const size_t length = length_without_compression(path);
    for (size_t i = 0; i < SPFI_COUNT(unwritten); i++)
        if (ends_with(path, length, unwritten[i].extensions))
            return SPFI_FAIL(SPF_ERROR_UNSUPPORTED,
                             "%s cannot be written; end the name with .mtx or .petsc, with .npz "
                             "for a matrix, or with .npy, .csv or .tsv for an array",
                             unwritten[i].what);
    *kind = SPF_FILE_MATRIX_MARKET;
    for (size_t i = SPF_FILE_MATRIX_MARKET; i < SPFI_COUNT(written); i++)
        if (ends_with(path, length, written[i]))
            *kind = (spf_file_kind)i;
    return SPF_OK;
}
