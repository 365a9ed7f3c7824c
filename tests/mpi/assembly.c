/* Assembly from triplets, and new values. Every rank knows what each rank gives, so it can make the
 * serial matrix from all of it in the order of the ranks. */
#include "suites.h"

#include <math.h>

typedef struct {
    int64_t *rows, *columns, count;
    int64_t height, width;
    block own; /* the triplets that this rank gives */
} triplets;

/* Random places, many of them twice. Unless `crosses`, a rank gives only its own rows. */
static triplets random_triplets(partition how, bool crosses, bool skips)
{
    enum { EACH = 300, HEIGHT = 23, WIDTH = 19 };
    const int64_t most = (int64_t)EACH * ranks;
    triplets t = {test_alloc(most, sizeof(int64_t)),
                  test_alloc(most, sizeof(int64_t)),
                  0,
                  HEIGHT,
                  WIDTH,
                  {0}};
    uint64_t state = 1;
    for (int giver = 0; giver < ranks; giver++) {
        const block rows = crosses ? (block){0, HEIGHT} : block_of_rank(how, HEIGHT, giver);
        const int64_t count =
            rows.size == 0 || (giver == 2 && how == ALL_ON_LAST) ? 0 : EACH - giver;
        if (giver == rank)
            t.own = (block){t.count, count};
        for (int64_t i = 0; i < count; i++, t.count++) {
            t.rows[t.count] = rows.first + test_random_below(&state, rows.size);
            t.columns[t.count] = test_random_below(&state, WIDTH);
            if (skips && i % 7 < 2)
                (i % 7 == 0 ? t.rows : t.columns)[t.count] = -3;
        }
    }
    return t;
}

static spf_array own_of(triplets t, spf_array all)
{
    return spf_array_slice(all, t.own.first, t.own.size);
}

static spf_array own_indices(test_cell cell, triplets t, const int64_t *all, int base)
{
    const spf_array indices = test_host_array(base == 0 ? SPF_I64 : SPF_I32, NULL, t.own.size);
    for (int64_t i = 0; i < t.own.size; i++)
        test_set(indices, i, (double)(all[t.own.first + i] + base));
    return base == 0 ? indices : test_resident(cell.ctx, indices);
}

/* Their sums round, so the order shows. */
static spf_array random_values(test_cell cell, int64_t count, uint64_t seed)
{
    return test_host_pairs(cell.type, test_reals(SPF_F64, count, seed),
                           test_reals(SPF_F64, count, seed + 100), count);
}

static spf_status from_coo(test_cell cell, partition how, triplets t, spf_array values,
                           unsigned flags, spf_mpi_matrix **out)
{
    const int base = (flags & SPF_ONE_BASED) != 0;
    const spf_mpi_options options = options_of(cell);
    const spf_status status = spf_mpi_matrix_from_coo(
        cell.ctx, MPI_COMM_WORLD, block_of(how, t.height).size, block_of(how, t.width).size,
        own_indices(cell, t, t.rows, base), own_indices(cell, t, t.columns, base), values, flags,
        &options, out);
    test_defer(destroy_matrix, *out);
    return status;
}

static test_reference serial_entries(test_cell cell, triplets t, spf_array values)
{
    spf_matrix *a = NULL;
    EXPECT_OK(spf_matrix_from_coo(cell.ctx, t.height, t.width, spf_array_i64(t.rows, t.count),
                                  spf_array_i64(t.columns, t.count), values, SPF_SKIP_NEGATIVE,
                                  &a));
    return test_entries(test_keep(a));
}

static int64_t used_bytes(test_cell cell)
{
    spf_memory_usage usage = SPF_MEMORY_USAGE_INIT;
    EXPECT_OK(spf_context_memory_usage(cell.ctx, &usage));
    return usage.used_bytes;
}

static void expect_set_values(test_cell cell, spf_mpi_matrix *a, test_reference whole,
                              partition how, bool may_allocate)
{
    whole.values = test_small_integers(whole.nnz, 5);
    whole.imaginary = test_is_complex(cell.type) ? test_small_integers(whole.nnz, 6) : NULL;
    const spf_array values = share_of(cell, whole, how).values;
    const int64_t before = used_bytes(cell);
    EXPECT_OK(spf_mpi_matrix_set_values(a, values));
    EXPECT(may_allocate || used_bytes(cell) == before);
    expect_rows(cell, a, whole, how);
    whole.values = test_small_integers(whole.nnz, 7);
    EXPECT_OK(
        spf_mpi_matrix_set_values(a, test_on_host(cell.ctx, share_of(cell, whole, how).values)));
    expect_rows(cell, a, whole, how);
}

static void expect_assembly(test_cell cell, partition how, bool crosses, unsigned flags)
{
    const triplets t = random_triplets(how, crosses, flags & SPF_SKIP_NEGATIVE);
    const spf_array first = random_values(cell, t.count, 1);
    const spf_array second = random_values(cell, t.count, 2);
    const test_reference whole = serial_entries(cell, t, first);
    spf_mpi_matrix *a = NULL;
    EXPECT_OK(from_coo(cell, how, t, own_of(t, first), flags, &a));
    expect_rows(cell, a, whole, how);
    expect_set_values(cell, a, whole, how, false);
    if (!(flags & SPF_KEEP_ASSEMBLY)) {
        EXPECT_INVALID(spf_mpi_matrix_assemble(a, own_of(t, first)), "SPF_KEEP_ASSEMBLY");
        return;
    }
    const spf_array resident = test_resident(cell.ctx, own_of(t, second));
    const int64_t before = used_bytes(cell);
    EXPECT_OK(spf_mpi_matrix_assemble(a, resident));
    EXPECT(used_bytes(cell) == before);
    expect_rows(cell, a, serial_entries(cell, t, second), how);
    EXPECT_OK(spf_mpi_matrix_assemble(a, own_of(t, first)));
    expect_rows(cell, a, whole, how);
}

START_TEST(triplets_sum_as_they_do_in_one_process)
{
    static const unsigned flags[] = {SPF_KEEP_ASSEMBLY, 0,
                                     SPF_KEEP_ASSEMBLY | SPF_ONE_BASED | SPF_SKIP_NEGATIVE,
                                     SPF_ONE_BASED | SPF_SKIP_NEGATIVE};
    test_cell cell = any_cell_of(_i);
    for (int turn = 0; turn < TEST_COUNT(flags) * PARTITIONS; turn++) {
        cell.format = (spf_format)(turn % test_last_format() + 1);
        test_label(TEST_LABEL_STEP, "turn %d", turn);
        expect_assembly(cell, (partition)(turn % PARTITIONS), turn % 5 != 1, flags[turn % 4]);
    }
}
END_TEST

/* The same rows, back to front. */
static share reversed(share s)
{
    const int64_t *offsets = s.offsets.data;
    int64_t *mirror = test_alloc(s.values.size, sizeof *mirror);
    const spf_array columns = test_zeros(s.ctx, SPF_I64, s.values.size);
    const spf_array values = test_zeros(s.ctx, s.values.type, s.values.size);
    for (int64_t row = 0; row < s.rows; row++)
        for (int64_t i = offsets[row]; i < offsets[row + 1]; i++)
            mirror[i] = offsets[row] + offsets[row + 1] - 1 - i;
    const spf_array p = test_resident(s.ctx, spf_array_i64(mirror, s.values.size));
    EXPECT_OK(spf_vector_permute(s.ctx, test_resident(s.ctx, s.columns), p, columns));
    EXPECT_OK(spf_vector_permute(s.ctx, s.values, p, values));
    s.columns = columns;
    s.values = values;
    return s;
}

START_TEST(rows_take_new_values_in_either_order)
{
    const test_cell cell = any_cell_of(_i);
    const test_reference whole = reference_of(cell, test_shape("wide"));
    const test_reference other = test_with_values(whole, test_small_integers(whole.nnz, 3));
    for (partition how = EVEN; how < PARTITIONS; how++) {
        spf_mpi_matrix *sorted = distribute(share_of(cell, whole, how));
        spf_mpi_matrix *unsorted = distribute(reversed(share_of(cell, whole, how)));
        expect_rows(cell, unsorted, whole, how);
        expect_set_values(cell, sorted, whole, how, false);
        expect_set_values(cell, unsorted, whole, how, true);
        expect_set_values(cell, unsorted, whole, how, false);
        EXPECT_OK(spf_mpi_matrix_assemble(sorted, share_of(cell, other, how).values));
        EXPECT_OK(spf_mpi_matrix_assemble(unsorted, reversed(share_of(cell, other, how)).values));
        expect_rows(cell, sorted, other, how);
        expect_rows(cell, unsorted, other, how);
    }
}
END_TEST

static void expect_refusal(test_cell cell, int64_t row, int64_t column, unsigned flags,
                           const char *words)
{
    int64_t rows[] = {is_last() ? row : 1};
    int64_t columns[] = {is_last() ? column : 1};
    spf_mpi_matrix *a = NULL;
    const int64_t size = block_of(EVEN, 6).size;
    EXPECT_INVALID(spf_mpi_matrix_from_coo(cell.ctx, MPI_COMM_WORLD, size, size,
                                           spf_array_i64(rows, 1), spf_array_i64(columns, 1),
                                           VECTOR(cell, 1), is_last() ? flags : 0, NULL, &a),
                   words);
    EXPECT(a == NULL);
}

START_TEST(one_ranks_bad_triplets_fail_on_all)
{
    const test_cell cell = cell_of(_i);
    expect_refusal(cell, 6, 0, 0, "row index 6, outside the matrix's 6 rows (one-based");
    expect_refusal(cell, 0, 9, 0, "column index 9");
    expect_refusal(cell, 0, -1, 0, "SPF_SKIP_NEGATIVE would");
    expect_refusal(cell, 0, 1, SPF_ONE_BASED | SPF_SKIP_NEGATIVE, "are the indices zero-based");
    expect_refusal(cell, 0, 0, SPF_SYMMETRIC, "takes only");
    if (ranks > 1)
        expect_refusal(cell, 0, 0, SPF_KEEP_ASSEMBLY, "disagree on SPF_KEEP_ASSEMBLY");
}
END_TEST

START_TEST(one_ranks_bad_values_change_nothing)
{
    const test_cell cell = cell_of(_i);
    const triplets t = random_triplets(EVEN, true, false);
    const spf_array values = random_values(cell, t.count, 1);
    const test_reference whole = serial_entries(cell, t, values);
    const int64_t nnz = share_of(cell, whole, EVEN).values.size;
    spf_array lost = test_filled(cell.ctx, cell.type, t.own.size, NAN);
    spf_mpi_matrix *a = NULL;
    lost.data = is_last() ? NULL : lost.data;
    EXPECT_OK(from_coo(cell, EVEN, t, own_of(t, values), SPF_KEEP_ASSEMBLY, &a));
    EXPECT_INVALID(spf_mpi_matrix_assemble(a, lost), "NULL");
    EXPECT_INVALID(
        spf_mpi_matrix_assemble(a, test_zeros(cell.ctx, cell.type, t.own.size + is_last())),
        "elements where");
    EXPECT_INVALID(spf_mpi_matrix_set_values(a, test_zeros(cell.ctx, cell.type, nnz + is_last())),
                   "elements where");
    EXPECT_INVALID(
        spf_mpi_matrix_set_values(a, test_zeros(cell.ctx, is_last() ? SPF_C64 : cell.type, nnz)),
        "type c64");
    EXPECT_INVALID(spf_mpi_matrix_to_csr(a, lost, lost, lost), "offsets has type");
    expect_rows(cell, a, whole, EVEN);
}
END_TEST

Suite *assembly_suite(void)
{
    const int cells = test_has_gpu() ? 4 : 2;
    Suite *suite = suite_create("assembly");
    test_add_loop(suite, triplets_sum_as_they_do_in_one_process, 2 * cells);
    test_add_loop(suite, rows_take_new_values_in_either_order, 2 * cells);
    test_add_loop(suite, one_ranks_bad_triplets_fail_on_all, cells);
    test_add_loop(suite, one_ranks_bad_values_change_nothing, cells);
    return suite;
}
