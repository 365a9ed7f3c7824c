/* Zeroing rows, or rows and columns, as for a Dirichlet condition. The core does the local part.
 * The remote part has no diagonal, and only loses entries. */
#include "mpi/distributed.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    spf_mpi_matrix *a;
    bool zeroes_columns;
    spf_array rows;
    double diagonal;
    spf_array x, b;
    bool lifts; /* there is a right-hand side */
    /* Planning a halo of the named rows tells their owners, as naming.wanted. */
    int64_t *named, *own, *boundary_rows;
    spfi_halo naming, marking;
    /* On the host, whether each row and each ghost is named; and the same in the context. */
    int32_t *row_marks, *ghost_marks;
    spf_array resident_rows, resident_ghosts;
    spfi_host_csr remote;
    spf_array free_ghosts, zeros; /* spf_vector_permute zeroes the ghosts of x with these */
} condition;

static spf_status read_rows(condition *c)
{
    const spf_mpi_matrix *a = c->a;
    const int64_t rows = a->row_starts[a->group.ranks];
    SPFI_TRY(spfi_mpi_download_indices(a->ctx, "rows", c->rows, c->rows.size, &c->named));
    if (c->rows.size > INT_MAX)
        return SPFI_MPI_FAIL(SPF_ERROR_SIZE_LIMIT, "one rank may name at most %d rows", INT_MAX);
    for (int64_t i = 0; i < c->rows.size; i++)
        if (c->named[i] < 0 || c->named[i] >= rows)
            return SPFI_MPI_INVALID("rows[%" PRId64 "] is %" PRId64
                                    ", outside the matrix's %" PRId64 " rows",
                                    i, c->named[i], rows);
    return SPF_OK;
}

static bool has_vectors(const condition *c)
{
    return c->x.size != 0 || c->b.size != 0;
}

static spf_status check_arguments(condition *c)
{
    const spf_mpi_matrix *a = c->a;
    const spf_type type = spfi_mpi_type(a);
    SPFI_TRY(spfi_mpi_check_scalar("the diagonal value", (spf_complex){c->diagonal, 0}, type));
    if (c->zeroes_columns || c->diagonal != 0)
        SPFI_TRY(spfi_mpi_check_square_blocks(a, "a Dirichlet condition"));
    if (has_vectors(c)) {
        SPFI_TRY(spfi_mpi_check_vector(a->ctx, "x", c->x, type, spfi_mpi_rows(a)));
        SPFI_TRY(spfi_mpi_check_vector(a->ctx, "b", c->b, type, spfi_mpi_rows(a)));
        const uintptr_t x = (uintptr_t)c->x.data;
        const uintptr_t b = (uintptr_t)c->b.data;
        if ((x > b ? x - b : b - x) < (size_t)c->x.size * spf_type_size(type))
            return SPFI_MPI_INVALID("x and b overlap");
    } else {
        c->x = c->b = (spf_array){NULL, 0, type};
    }
    return read_rows(c);
}

/* A rank without rows cannot show whether it means a right-hand side. */
static spf_status agree_on_arguments(condition *c)
{
    spfi_group *group = &c->a->group;
    const double unsigned_zero = c->diagonal == 0 ? 0 : c->diagonal;
    spfi_setting setting = {"the diagonal value", 0};
    memcpy(&setting.value, &unsigned_zero, sizeof unsigned_zero);
    SPFI_TRY(spfi_group_agree_on(group, check_arguments(c), &setting, 1));
    double with_and_without[] = {has_vectors(c), !has_vectors(c) && spfi_mpi_rows(c->a) > 0};
    SPFI_TRY(spfi_group_sum(with_and_without, 2, group));
    c->lifts = with_and_without[0] > 0;
    if (c->lifts && with_and_without[1] > 0)
        return SPFI_MPI_INVALID("some ranks gave x and b, and others with rows did not");
    return SPF_OK;
}

static spf_status mark_rows(condition *c)
{
    const spf_mpi_matrix *a = c->a;
    const spf_array own = c->naming.wanted;
    const int64_t ghosts = spf_matrix_cols(a->parts.remote);
    SPFI_TRY(spfi_mpi_download_indices(a->ctx, "the named rows", own, own.size, &c->own));
    SPFI_TRY(spfi_mpi_alloc(spfi_mpi_rows(a), sizeof *c->row_marks, &c->row_marks));
    SPFI_TRY(spfi_mpi_alloc(ghosts, sizeof *c->ghost_marks, &c->ghost_marks));
    for (int64_t i = 0; i < own.size; i++) {
        if (c->diagonal != 0 && !a->parts.has_diagonal[c->own[i]])
            return SPFI_MPI_FAIL(SPF_ERROR_ZERO_DIAGONAL,
                                 "global row %" PRId64 " has no diagonal entry",
                                 a->row_starts[a->group.rank] + c->own[i]);
        c->row_marks[c->own[i]] = 1;
    }
    if (!c->zeroes_columns)
        return SPF_OK;
    SPFI_TRY(
        spfi_mpi_upload(a->ctx, spf_array_i32(c->row_marks, spfi_mpi_rows(a)), &c->resident_rows));
    return spf_array_alloc(a->ctx, SPF_I32, ghosts, &c->resident_ghosts);
}

static spf_status mark_ghosts(condition *c)
{
    SPFI_TRY(spfi_halo_fetch(&c->marking, c->resident_rows, c->resident_ghosts));
    return spf_array_copy(c->a->ctx, c->resident_ghosts,
                          spf_array_i32(c->ghost_marks, c->resident_ghosts.size));
}

/* The remote part is small, so its new values are worked out on the host. */
static spf_status zero_remote_copy(condition *c)
{
    const spfi_parts *parts = &c->a->parts;
    const spfi_host_csr *remote = &c->remote;
    const size_t size = spf_type_size(spfi_mpi_type(c->a));
    SPFI_TRY(spfi_host_csr_of(parts->remote, &c->remote));
    SPFI_TRY(spfi_mpi_download_indices(c->a->ctx, "the boundary rows", parts->boundary_rows,
                                       remote->rows, &c->boundary_rows));
    for (int64_t row = 0; row < remote->rows; row++)
        for (int64_t i = remote->offsets[row]; i < remote->offsets[row + 1]; i++)
            if (c->row_marks[c->boundary_rows[row]] || c->ghost_marks[remote->columns[i]])
                memset((char *)remote->values.data + (size_t)i * size, 0, size);
    return SPF_OK;
}

/* The last use of the ghosts' marks, which become the indices. */
static spf_status list_free_ghosts(condition *c)
{
    const int64_t ghosts = c->resident_ghosts.size;
    for (int32_t i = 0; i < ghosts; i++)
        c->ghost_marks[i] = c->ghost_marks[i] ? -1 : i;
    SPFI_TRY(spfi_mpi_upload(c->a->ctx, spf_array_i32(c->ghost_marks, ghosts), &c->free_ghosts));
    return spf_array_alloc(c->a->ctx, spfi_mpi_type(c->a), ghosts, &c->zeros);
}

static spf_status prepare(condition *c)
{
    if (c->zeroes_columns)
        SPFI_TRY(mark_ghosts(c));
    SPFI_TRY(zero_remote_copy(c));
    return c->lifts ? list_free_ghosts(c) : SPF_OK;
}

/* b -= the remote part's share of A x, over the named columns. */
static spf_status lift_remote(const condition *c)
{
    spf_mpi_matrix *a = c->a;
    SPFI_TRY(spfi_halo_begin(&a->halo, c->x));
    SPFI_TRY(spfi_halo_end(&a->halo));
    SPFI_TRY(spf_vector_permute(a->ctx, c->zeros, c->free_ghosts, a->halo.in.values));
    SPFI_TRY(
        spf_spmv(SPF_NO_TRANSPOSE, -1, a->parts.remote, a->halo.in.values, 0, a->boundary_sums));
    return spf_vector_scatter_add(a->ctx, a->boundary_sums, a->parts.boundary_rows, c->b);
}

static spf_status change(const condition *c)
{
    const spfi_parts *parts = &c->a->parts;
    const spf_array own = c->naming.wanted;
    if (c->lifts)
        SPFI_TRY(lift_remote(c));
    SPFI_TRY(c->zeroes_columns
                 ? spf_matrix_zero_rows_columns(parts->local, own, c->diagonal, c->x, c->b)
                 : spf_matrix_zero_rows(parts->local, own, c->diagonal));
    return spf_matrix_set_values(parts->remote, c->remote.values);
}

static spf_status impose(condition *c)
{
    spf_mpi_matrix *a = c->a;
    const spfi_group *group = &a->group;
    SPFI_TRY(agree_on_arguments(c));
    /* No values travel, so none needs staging. */
    c->naming = (spfi_halo){a->ctx, group, .transfer = SPF_MPI_TRANSFER_DIRECT};
    SPFI_TRY(spfi_halo_plan(&c->naming, SPF_I32, a->row_starts, c->named, (int)c->rows.size));
    SPFI_TRY(spfi_group_agree(group, mark_rows(c)));
    if (c->zeroes_columns)
        SPFI_TRY(spfi_mpi_plan_ghosts(a, SPF_I32, &c->marking));
    SPFI_TRY(spfi_group_agree(group, prepare(c)));
    return spfi_group_agree(group, change(c));
}

static spf_status impose_and_release(condition c)
{
    if (c.a == NULL)
        return SPFI_MPI_NULL("a");
    const spf_status status = impose(&c);
    spf_array_free(c.a->ctx, &c.resident_rows);
    spf_array_free(c.a->ctx, &c.resident_ghosts);
    spf_array_free(c.a->ctx, &c.free_ghosts);
    spf_array_free(c.a->ctx, &c.zeros);
    spfi_halo_release(&c.naming);
    spfi_halo_release(&c.marking);
    spfi_host_csr_release(&c.remote);
    free(c.named);
    free(c.own);
    free(c.boundary_rows);
    free(c.row_marks);
    free(c.ghost_marks);
    return status;
}

spf_status spf_mpi_matrix_zero_rows(spf_mpi_matrix *a, spf_array rows, double diagonal)
{
    return impose_and_release((condition){a, false, rows, .diagonal = diagonal});
}

spf_status spf_mpi_matrix_zero_rows_columns(spf_mpi_matrix *a, spf_array rows, double diagonal,
                                            spf_array x, spf_array b)
{
    return impose_and_release((condition){a, true, rows, diagonal, x, .b = b});
}
