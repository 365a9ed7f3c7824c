#include "systems.h"

#include "../watch/watch.h"

test_reference generated(const char *spec)
{
    spf_matrix *a = NULL;
    EXPECT_OK(spf_gallery_matrix(test_context(SPF_BACKEND_CPU), spec, NULL, SPF_F64, &a));
    return test_entries(test_keep(a));
}

static spf_array own_values(const linear_system *s)
{
    const int64_t *offsets = s->whole.offsets + s->rows.first;
    return spf_array_slice(test_values_of(s->cell.type, s->whole), offsets[0],
                           offsets[s->rows.size] - offsets[0]);
}

linear_system system_of(test_cell cell, test_reference whole, partition how, int node_size)
{
    const block nodes = block_of(how, whole.rows / node_size);
    linear_system s = {cell, whole, .rows = {nodes.first * node_size, nodes.size * node_size}};
    s.a = distribute(share_of_rows(cell, whole, s.rows, s.rows.size));
    s.b = noise_of(&s, 1);
    s.x = test_zeros(cell.ctx, cell.type, s.rows.size);
    return s;
}

spf_array noise_of(const linear_system *s, uint64_t seed)
{
    const int64_t n = s->whole.rows;
    const spf_type type = s->cell.type;
    const spf_array whole =
        test_host_pairs(type, test_reals(type, n, seed), test_reals(type, n, ~seed), n);
    return test_resident(s->cell.ctx, spf_array_slice(whole, s->rows.first, s->rows.size));
}

void change_values(linear_system *s, test_reference whole)
{
    s->whole = whole;
    EXPECT_OK(spf_mpi_matrix_set_values(s->a, own_values(s)));
}

static double norm_of(const linear_system *s, spf_array v)
{
    double norm = 0;
    EXPECT_OK(spf_vector_norm(s->cell.ctx, v, SPF_NORM_FROBENIUS, &norm));
    MPI_Allreduce(MPI_IN_PLACE, &norm, 1, MPI_DOUBLE, MPI_SUM, MPI_COMM_WORLD);
    return norm;
}

int64_t iterations_of(const linear_system *s, spf_solver *solver)
{
    const spf_array r = test_zeros(s->cell.ctx, s->cell.type, s->rows.size);
    spf_solver_result result = SPF_SOLVER_RESULT_INIT;
    EXPECT_OK(spf_vector_fill(s->cell.ctx, 0, s->x));
    EXPECT_OK(spf_solver_solve(solver, s->b, s->x, &result));
    EXPECT_OK(spf_vector_copy(s->cell.ctx, s->b, r));
    EXPECT_OK(spf_mpi_spmv(-1, s->a, s->x, 1, r));
    EXPECT(norm_of(s, r) <=
           ranks * (test_real_type(s->cell.type) == SPF_F32 ? 2e-5 : 2e-8) * norm_of(s, s->b));
    return result.iterations;
}

void expect_failures_to_be_shared(spf_status (*calls)(const linear_system *s),
                                  const linear_system *s, int failing_rank)
{
    EXPECT_OK(calls(s));
    const int64_t blocks = watch_read().live_blocks;
    for (int64_t failing = 0, has_refused = 1; has_refused; failing++) {
        test_label(TEST_LABEL_STEP, "allocation %d", (int)failing);
        watch_restart(rank == failing_rank ? failing : WATCH_NO_FAILURE);
        const spf_status status = calls(s);
        has_refused = watch_read().has_refused;
        watch_restart(WATCH_NO_FAILURE);
        int64_t most[] = {has_refused, status, -(int64_t)status};
        MPI_Allreduce(MPI_IN_PLACE, most, TEST_COUNT(most), MPI_INT64_T, MPI_MAX, MPI_COMM_WORLD);
        has_refused = most[0];
        EXPECT(most[1] == -most[2] && watch_read().live_blocks == blocks);
        EXPECT_MSG(status == SPF_OK || (has_refused && status == SPF_ERROR_OUT_OF_MEMORY), "%s",
                   spf_last_error());
        EXPECT(has_refused || failing > 100);
    }
}
