/* Reading files. Rank 0 counts a matrix's entries and deals out the rows. Then every rank parses
 * the whole file, and keeps its own. */
#include "mpi/distributed.h"

#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

typedef struct {
    spf_context *ctx;
    spfi_group group;
    const char *path;
    spf_type type;
    const spf_file_options *options;
    int64_t *starts;
    spf_file_info file;
    int64_t rows;
    spf_array offsets, columns, values; /* on the host */
} reading;

/* What else is wrong with a path is left to the reader. */
static spf_status check_path(const spfi_group *group, const char *path)
{
    struct stat file;
    if (path == NULL)
        return SPFI_MPI_NULL("path");
    const bool is_input = strcmp(path, "-") == 0;
    const bool is_stream =
        is_input || (stat(path, &file) == 0 && !S_ISREG(file.st_mode) && !S_ISDIR(file.st_mode));
    if (is_stream && group->ranks > 1)
        return SPFI_MPI_FAIL(SPF_ERROR_FILE,
                             "%s: a pipe or a device cannot be read by several ranks; save it as a "
                             "file that each can open",
                             is_input ? "standard input" : path);
    return SPF_OK;
}

static spf_status check_same_file(const spfi_group *group, const char *path, int64_t checksum)
{
    int64_t first = checksum;
    spf_status status = spfi_mpi_check(MPI_Bcast(&first, 1, MPI_INT64_T, 0, group->comm),
                                       "comparing the ranks' files");
    if (status == SPF_OK && checksum != first)
        status = SPFI_MPI_FAIL(SPF_ERROR_FILE,
                               "%s: the entries differ from those that rank 0 read; every rank "
                               "needs the same file, type and file options",
                               path);
    return spfi_group_agree(group, status);
}

static spf_status start(reading *r, spf_mpi_matrix **out)
{
    if (r->ctx == NULL || out == NULL)
        return SPFI_MPI_NULL(out == NULL ? "out" : "ctx");
    SPFI_TRY(check_path(&r->group, r->path));
    return spfi_mpi_alloc(r->group.ranks + 1, sizeof *r->starts, &r->starts);
}

static spf_status deal_rows(reading *r)
{
    const spfi_group *group = &r->group;
    const spf_array starts = spf_array_i64(r->starts, group->ranks + 1);
    SPFI_TRY(spfi_group_agree(group, group->rank == 0
                                         ? spf_file_split_rows(r->ctx, r->path, r->options, starts)
                                         : SPF_OK));
    return spfi_mpi_check(MPI_Bcast(r->starts, group->ranks + 1, MPI_INT64_T, 0, group->comm),
                          "dealing out the rows");
}

static spf_status allocate_on_host(spf_type type, int64_t size, spf_array *out)
{
    *out = (spf_array){NULL, size, type};
    return spfi_mpi_alloc(size, spf_type_size(type), &out->data);
}

static spf_status copy_out(reading *r, const spf_matrix *own)
{
    r->rows = spf_matrix_rows(own);
    SPFI_TRY(allocate_on_host(SPF_I64, r->rows + 1, &r->offsets));
    SPFI_TRY(allocate_on_host(SPF_I32, spf_matrix_nnz(own), &r->columns));
    SPFI_TRY(allocate_on_host(spf_matrix_type(own), spf_matrix_nnz(own), &r->values));
    return spf_matrix_to_csr(own, r->offsets, r->columns, r->values);
}

static spf_status read_own_rows(reading *r)
{
    const int64_t *starts = r->starts + r->group.rank;
    const int64_t count = r->group.ranks > 1 ? starts[1] - starts[0] : INT64_MAX;
    spf_matrix *own = NULL;
    SPFI_TRY(spf_matrix_read_rows(r->ctx, r->path, r->type, r->options, starts[0], count, &r->file,
                                  &own));
    const spf_status status = copy_out(r, own);
    spf_matrix_destroy(own);
    return status;
}

/* A file that grew after it was counted has rows that no rank took. */
static spf_status check_unchanged(const reading *r)
{
    if (r->group.ranks > 1 && r->file.rows != r->starts[r->group.ranks])
        return SPFI_MPI_FAIL(SPF_ERROR_FILE, "%s: the file changed while it was read", r->path);
    return SPF_OK;
}

static int64_t own_columns(const reading *r)
{
    const int64_t cols = r->file.cols;
    if (cols == r->file.rows)
        return r->rows;
    return cols * (r->group.rank + 1) / r->group.ranks - cols * r->group.rank / r->group.ranks;
}

static spf_status read_matrix(reading *r, const spf_mpi_options *options, spf_mpi_matrix **out)
{
    const spfi_group *group = &r->group;
    SPFI_TRY(spfi_group_agree(group, start(r, out)));
    if (group->ranks > 1)
        SPFI_TRY(deal_rows(r));
    SPFI_TRY(spfi_group_agree(group, read_own_rows(r)));
    SPFI_TRY(check_same_file(group, r->path, r->file.checksum));
    SPFI_TRY(check_unchanged(r));
    return spf_mpi_matrix_from_csr(r->ctx, group->comm, r->rows, own_columns(r), r->offsets,
                                   r->columns, r->values, options, out);
}

spf_status spf_mpi_matrix_read(spf_context *ctx, MPI_Comm comm, const char *path, spf_type type,
                               const spf_file_options *file_options, const spf_mpi_options *options,
                               spf_mpi_matrix **out)
{
    reading r = {ctx, .path = path, .type = type, .options = file_options,
                 .file = SPF_FILE_INFO_INIT};
    if (out != NULL)
        *out = NULL;
    SPFI_TRY(spfi_group_open(comm, &r.group));
    const spf_status status = read_matrix(&r, options, out);
    free(r.starts);
    free(r.offsets.data);
    free(r.columns.data);
    free(r.values.data);
    spfi_group_close(&r.group);
    return status;
}

static spf_status read_own_elements(const spf_mpi_matrix *a, const char *path,
                                    const spf_file_options *options, spf_file_info *file,
                                    spf_array *out)
{
    const int64_t *starts = a->row_starts + a->group.rank;
    const int64_t rows = a->row_starts[a->group.ranks];
    SPFI_TRY(spf_array_read_rows(a->ctx, path, spf_matrix_type(a->parts.local), options, starts[0],
                                 starts[1] - starts[0], file, out));
    if (file->rows != rows)
        return SPFI_MPI_INVALID("%s: the vector has %" PRId64
                                " elements, but the matrix has %" PRId64 " rows",
                                path, file->rows, rows);
    return SPF_OK;
}

spf_status spf_mpi_array_read(const spf_mpi_matrix *a, const char *path,
                              const spf_file_options *options, spf_array *out)
{
    spf_file_info file = SPF_FILE_INFO_INIT;
    if (out != NULL)
        *out = (spf_array){NULL, 0, SPF_TYPE_OF_FILE};
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    const spfi_group *group = &a->group;
    SPFI_TRY(spfi_group_agree(group, out != NULL ? check_path(group, path) : SPFI_MPI_NULL("out")));
    spf_status status = spfi_group_agree(group, read_own_elements(a, path, options, &file, out));
    if (status == SPF_OK)
        status = check_same_file(group, path, file.checksum);
    if (status != SPF_OK)
        spf_array_free(a->ctx, out);
    return status;
}
