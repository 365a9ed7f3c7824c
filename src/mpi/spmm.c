/* The product with a block of vectors, whose halos travel together as the rows of one block.
 * Products with selection matrices pack and unpack those rows, for blocks of any order. */
#include "mpi/distributed.h"

#include <stdlib.h>

static const spf_complex zero = {0, 0};

/* Ones at (i, indices[i]), or at their mirrors. COO costs by the entries and not by the rows. */
static spf_status make_selection(const spf_mpi_matrix *a, spf_array indices, int64_t size,
                                 bool mirrors, spf_array ones, int32_t *counting, spf_matrix **out)
{
    const spf_array own = spf_array_i32(counting, indices.size);
    spf_matrix *plain = NULL;
    for (int32_t i = 0; i < indices.size; i++)
        counting[i] = i;
    SPFI_TRY(spf_vector_fill(a->ctx, 1, ones));
    SPFI_TRY(mirrors ? spf_matrix_from_coo(a->ctx, size, own.size, indices, own, ones, 0, &plain)
                     : spf_matrix_from_coo(a->ctx, own.size, size, own, indices, ones, 0, &plain));
    const spf_status status =
        spf_convert(plain, mirrors ? SPF_FORMAT_COO : SPF_FORMAT_CSR, NULL, out);
    spf_matrix_destroy(plain);
    return status;
}

/* The ones are real, so that they spread no infinite part of a complex value to the other. */
static spf_status need_selection(const spf_mpi_matrix *a, spf_array indices, int64_t size,
                                 bool mirrors, spf_matrix **selection)
{
    spf_array ones = {0};
    int32_t *counting = NULL;
    if (*selection != NULL)
        return SPF_OK;
    SPFI_TRY(spfi_mpi_alloc(indices.size, sizeof *counting, &counting));
    spf_status status = spf_array_alloc(
        a->ctx, spfi_mpi_is_single(spfi_mpi_type(a)) ? SPF_F32 : SPF_F64, indices.size, &ones);
    if (status == SPF_OK)
        status = make_selection(a, indices, size, mirrors, ones, counting, selection);
    spf_array_free(a->ctx, &ones);
    free(counting);
    return status;
}

static spf_dense rows_of(spf_array values, int64_t rows, int64_t width)
{
    return (spf_dense){values, rows, width, width, SPF_ROW_MAJOR};
}

/* A matrix gains work arrays in its first block product, which must not fail in mid-exchange. */
static spf_status warm_up(const spf_mpi_matrix *a, spf_transpose op, const spf_matrix *m)
{
    const int64_t in = op == SPF_NO_TRANSPOSE ? spf_matrix_cols(m) : spf_matrix_rows(m);
    const int64_t out = spf_matrix_rows(m) + spf_matrix_cols(m) - in;
    spf_array both = {0};
    SPFI_TRY(spf_array_alloc(a->ctx, spfi_mpi_type(a), in + out, &both));
    const spf_status status = spf_spmm(op, 1, m, rows_of(spf_array_slice(both, 0, in), in, 1), 0,
                                       rows_of(spf_array_slice(both, in, out), out, 1));
    spf_array_free(a->ctx, &both);
    return status;
}

static spf_status prepare_direction(spf_mpi_matrix *a, spf_transpose op)
{
    const bool back = op != SPF_NO_TRANSPOSE;
    spfi_mpi_packing *packing = &a->blocks.packing[back];
    if (packing->is_ready)
        return SPF_OK;
    SPFI_TRY(need_selection(a, a->halo.wanted, spf_matrix_cols(a->parts.local), back,
                            back ? &packing->unpack : &packing->pack));
    SPFI_TRY(need_selection(a, a->parts.boundary_rows, spfi_mpi_rows(a), !back,
                            back ? &packing->pack : &packing->unpack));
    SPFI_TRY(warm_up(a, SPF_NO_TRANSPOSE, packing->pack));
    SPFI_TRY(warm_up(a, SPF_NO_TRANSPOSE, packing->unpack));
    SPFI_TRY(warm_up(a, op, a->parts.local));
    SPFI_TRY(warm_up(a, op, a->parts.remote));
    packing->is_ready = true;
    return SPF_OK;
}

static spf_status prepare(spf_transpose op, spf_complex alpha, spf_mpi_matrix *a, spf_dense x,
                          spf_complex beta, spf_dense y)
{
    spfi_mpi_blocks *blocks = &a->blocks;
    /* This checks the blocks and does no work. */
    SPFI_TRY(spf_spmm(op, 0, a->parts.local, x, 1, y));
    SPFI_TRY(spfi_mpi_check_operands(alpha, a, x.values, beta));
    SPFI_TRY(prepare_direction(a, op));
    SPFI_TRY(spfi_halo_reserve(&a->halo, x.cols, &blocks->buffers));
    const int64_t needed = a->parts.boundary_rows.size * x.cols;
    if (blocks->boundary.size >= needed && blocks->boundary.type != 0)
        return SPF_OK;
    spf_array_free(a->ctx, &blocks->boundary);
    return spf_array_alloc(a->ctx, spfi_mpi_type(a), needed, &blocks->boundary);
}

static spf_status multiply(spf_transpose op, spf_complex alpha, spf_mpi_matrix *a, spf_dense x,
                           spf_complex beta, spf_dense y)
{
    const bool back = op != SPF_NO_TRANSPOSE;
    const spfi_mpi_packing *packing = &a->blocks.packing[back];
    spfi_halo wide = spfi_halo_widened(&a->halo, &a->blocks.buffers, x.cols);
    const spf_dense wanted = rows_of(wide.out.values, a->halo.out.values.size, x.cols);
    const spf_dense ghosts = rows_of(wide.in.values, a->halo.in.values.size, x.cols);
    const spf_dense boundary = rows_of(a->blocks.boundary, a->parts.boundary_rows.size, x.cols);
    SPFI_TRY(spf_spmm(SPF_NO_TRANSPOSE, 1, packing->pack, x, 0, back ? boundary : wanted));
    if (back)
        SPFI_TRY(spf_spmm_z(op, alpha, a->parts.remote, boundary, zero, ghosts));
    SPFI_TRY(spfi_halo_send(&wide, back));
    const spf_status local = spf_spmm_z(op, alpha, a->parts.local, x, beta, y);
    SPFI_TRY(spfi_halo_receive(&wide, back));
    SPFI_TRY(local);
    if (!back)
        SPFI_TRY(spf_spmm_z(op, alpha, a->parts.remote, ghosts, zero, boundary));
    return spf_spmm(SPF_NO_TRANSPOSE, 1, packing->unpack, back ? wanted : boundary, 1, y);
}

spf_status spf_mpi_spmm_z(spf_transpose op, spf_complex alpha, spf_mpi_matrix *a, spf_dense x,
                          spf_complex beta, spf_dense y)
{
    const spfi_setting settings[] = {{"op", op}, {"the number of vectors", x.cols}};
    if (a == NULL)
        return SPFI_MPI_NULL("a");
    SPFI_TRY(spfi_group_agree_on(&a->group, prepare(op, alpha, a, x, beta, y), settings, 2));
    return x.cols > 0 ? multiply(op, alpha, a, x, beta, y) : SPF_OK;
}

spf_status spf_mpi_spmm(spf_transpose op, double alpha, spf_mpi_matrix *a, spf_dense x, double beta,
                        spf_dense y)
{
    return spf_mpi_spmm_z(op, (spf_complex){alpha, 0}, a, x, (spf_complex){beta, 0}, y);
}

void spfi_mpi_blocks_release(spf_context *ctx, spfi_mpi_blocks *blocks)
{
    for (int back = 0; back < 2; back++) {
        spf_matrix_destroy(blocks->packing[back].pack);
        spf_matrix_destroy(blocks->packing[back].unpack);
    }
    spf_array_free(ctx, &blocks->boundary);
    spfi_halo_buffers_release(ctx, &blocks->buffers);
}
