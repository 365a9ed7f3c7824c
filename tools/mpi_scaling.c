/* Markdown tables of how CG with multigrid scales over MPI, with one thread to a rank. Run it on
 * one node, as mpi_scaling.sh does:
 *
 *     mpirun -n RANKS tools/mpi_scaling weak|iterations|overhead|values cpu|cuda SIDE
 *
 * Each table goes through 1, 2, 4 ... of the ranks, while the others sleep. Times are medians. */
#include "mpi_problem.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { FEW_ROUNDS = 3, ROUNDS = 7, SPMVS = 20, LARGEST_SIDE = 1000 };

static int rank, ranks, side;
static spf_backend backend;

#define REPORT(...) (rank == 0 ? (void)printf(__VA_ARGS__) : (void)0)

static void on_growing_groups(void (*measure)(MPI_Comm comm, int size, void *data), void *data)
{
    for (int size = 1; size <= ranks; size *= 2) {
        MPI_Comm comm;
        MPI_Comm_split(MPI_COMM_WORLD, rank < size ? 0 : MPI_UNDEFINED, rank, &comm);
        if (rank < size) {
            measure(comm, size, data);
            MPI_Comm_free(&comm);
        }
        fflush(stdout);
        sleep_until_all_arrive();
    }
}

static const spf_solver_options to_convergence = {sizeof to_convergence, .relative_tolerance = 1e-8,
                                                  .max_iterations = 10000};

static void set_up_jacobi(problem *p)
{
    problem_set_up(p, false, &to_convergence);
}

static void set_up_multigrid(problem *p)
{
    problem_set_up(p, true, &to_convergence);
}

static void solve(problem *p)
{
    problem_solve(p);
    if (p->result.reason != SPF_REASON_CONVERGED)
        check(SPF_ERROR_NOT_CONVERGED);
}

static void spmv(problem *p)
{
    check(p->serial != NULL ? spf_spmv(SPF_NO_TRANSPOSE, 1, p->serial, p->b, 0, p->x)
                            : spf_mpi_spmv(1, p->distributed, p->b, 0, p->x));
}

static double milliseconds(problem *p, void (*step)(problem *), int repeats, int rounds)
{
    double seconds[ROUNDS];
    for (int i = 0; i < rounds; i++)
        seconds[i] = problem_time(p, step, repeats);
    return 1e3 * median(seconds, rounds);
}

static void list_levels(const problem *p, int size, FILE *table)
{
    for (int i = 0; i < spf_operator_amg_levels(p->preconditioner); i++) {
        spf_amg_level level = SPF_AMG_LEVEL_INIT;
        check(spf_operator_amg_level(p->preconditioner, i, &level));
        const int64_t sent[] = {level.messages, level.message_bytes};
        int64_t most[2], total[2];
        MPI_Allreduce(sent, most, 2, MPI_INT64_T, MPI_MAX, p->comm);
        MPI_Allreduce(sent, total, 2, MPI_INT64_T, MPI_SUM, p->comm);
        fprintf(table,
                "| %d | %d | %" PRId64 " | %" PRId64 " | %" PRId64 " | %" PRId64 " | %" PRId64
                " | %" PRId64 " | %" PRId64 " |\n",
                size, i, level.rows, level.entries, level.processes, most[0], total[0], most[1],
                total[1]);
    }
}

static void measure_weak_scaling(MPI_Comm comm, int size, void *levels)
{
    problem p = problem_open(backend, 1, comm);
    problem_assemble_poisson(&p, side, false, SPF_FORMAT_AUTO);
    const double set_up = milliseconds(&p, set_up_multigrid, 1, FEW_ROUNDS);
    const double solving = milliseconds(&p, solve, 1, FEW_ROUNDS);
    const double product = milliseconds(&p, spmv, SPMVS, ROUNDS);
    REPORT("| %d | %" PRId64 " | %.0f | %.1f | %" PRId64 " | %.2f | %.3f |\n", size,
           size * p.b.size, set_up, solving, p.result.iterations,
           solving / (double)p.result.iterations, product);
    list_levels(&p, size, levels);
    problem_close(&p);
}

static void weak_scaling(void)
{
    char *text = NULL;
    size_t length = 0;
    FILE *levels = open_memstream(&text, &length);
    if (levels == NULL)
        check(spf_set_error(SPF_ERROR_OUT_OF_MEMORY, "out of host memory for a table"));
    REPORT(
        "Weak scaling on a 7-point Poisson problem, with a cube of %d^3 rows to a rank, in ms:\n\n"
        "| Ranks | Rows | Set-up | Solve | Iterations | Per iteration | SpMV |\n"
        "| --: | --: | --: | --: | --: | --: | --: |\n",
        side);
    on_growing_groups(measure_weak_scaling, levels);
    fclose(levels);
    REPORT("\nWhat one cycle sends, from the busiest rank and from all:\n\n"
           "| Ranks | Level | Rows | Entries | Ranks with rows | Most messages | All messages "
           "| Most bytes | All bytes |\n"
           "| --: | --: | --: | --: | --: | --: | --: | --: | --: |\n%s",
           text);
    free(text);
}

static problem open_gallery(const char *name, MPI_Comm comm)
{
    const spf_gallery_options options = {sizeof options, .n = side};
    problem p = problem_open(backend, 1, comm);
    spf_matrix *whole = NULL;
    check(spf_gallery_matrix(p.ctx, name, &options, SPF_F64, &whole));
    problem_take(&p, whole);
    spf_matrix_destroy(whole);
    return p;
}

static void count_iterations(MPI_Comm comm, int size, void *name)
{
    problem p = open_gallery(name, comm);
    set_up_multigrid(&p);
    solve(&p);
    if (size == 0)
        REPORT("| %s | %" PRId64 " |", (const char *)name, p.b.size);
    REPORT(" %" PRId64 " |", p.result.iterations);
    problem_close(&p);
}

static void iterations(void)
{
    static char names[][16] = {"poisson3d", "layers", "tet_heat"};
    REPORT("Iterations with n = %d, in even blocks of rows:\n\n| Matrix | Rows | Serial |", side);
    for (int size = 1; size <= ranks; size *= 2)
        REPORT(" %d rank%s |", size, size > 1 ? "s" : "");
    REPORT("\n| --- | --: | --: |");
    for (int size = 1; size <= ranks; size *= 2)
        REPORT(" --: |");
    REPORT("\n");
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (rank == 0)
            count_iterations(MPI_COMM_NULL, 0, names[i]);
        sleep_until_all_arrive();
        on_growing_groups(count_iterations, names[i]);
        REPORT("\n");
    }
}

/* The two take turns, so that a drift in the machine's speed reaches both alike. */
static void compare(problem pair[2], const char *name, void (*step)(problem *), int repeats)
{
    double seconds[2][ROUNDS];
    for (int round = 0; round < ROUNDS; round++)
        for (int i = 0; i < 2; i++)
            seconds[i][round] = problem_time(&pair[i], step, repeats);
    const double serial = 1e3 * median(seconds[0], ROUNDS);
    const double distributed = 1e3 * median(seconds[1], ROUNDS);
    REPORT("| %s", name);
    if (step == solve)
        REPORT(", %" PRId64 " and %" PRId64 " iterations", pair[0].result.iterations,
               pair[1].result.iterations);
    REPORT(" | %.4g | %.4g | %+.1f%% |\n", serial, distributed, 100 * (distributed / serial - 1));
    fflush(stdout);
}

static void overhead(void)
{
    if (rank > 0)
        return;
    problem pair[] = {open_gallery("poisson3d", MPI_COMM_NULL),
                      open_gallery("poisson3d", MPI_COMM_SELF)};
    REPORT("One rank against the serial library, for poisson3d:n=%d as %s on %s, in ms:\n\n"
           "| Step | Serial | One rank | Difference |\n| --- | --: | --: | --: |\n",
           side, spf_format_name(spf_matrix_format(pair[0].serial)),
           spf_context_device_name(pair[0].ctx));
    compare(pair, "SpMV", spmv, 5 * SPMVS);
    set_up_jacobi(&pair[0]);
    set_up_jacobi(&pair[1]);
    compare(pair, "Jacobi solve", solve, 1);
    compare(pair, "Multigrid set-up", set_up_multigrid, 1);
    compare(pair, "Multigrid solve", solve, 1);
    problem_close(&pair[0]);
    problem_close(&pair[1]);
}

static void assemble(problem *p)
{
    check(spf_mpi_matrix_assemble(p->distributed, p->contributions));
}

static spf_array new_values;

static void set_values(problem *p)
{
    check(spf_mpi_matrix_set_values(p->distributed, new_values));
}

static void fetch_values(const problem *p, int64_t nnz)
{
    spf_array offsets, columns;
    check(spf_array_alloc(p->ctx, SPF_I64, p->b.size + 1, &offsets));
    check(spf_array_alloc(p->ctx, SPF_I64, nnz, &columns));
    check(spf_array_alloc(p->ctx, SPF_F64, nnz, &new_values));
    check(spf_mpi_matrix_to_csr(p->distributed, offsets, columns, new_values));
    spf_array_free(p->ctx, &offsets);
    spf_array_free(p->ctx, &columns);
}

static void measure_values(MPI_Comm comm, int size, void *format)
{
    const spf_format asked = *(const spf_format *)format;
    problem p = problem_open(backend, 1, comm);
    spf_mpi_info info = SPF_MPI_INFO_INIT;
    problem_assemble_poisson(&p, side, true, asked);
    check(spf_mpi_matrix_info(p.distributed, &info));
    fetch_values(&p, info.local_nnz + info.remote_nnz);
    const double product = milliseconds(&p, spmv, SPMVS, ROUNDS);
    const double setting = milliseconds(&p, set_values, 2, ROUNDS);
    const double assembling = milliseconds(&p, assemble, 2, ROUNDS);
    REPORT("| %s | %d | %s%s | %.4g | %.1f | %.1f |\n", spf_backend_name(backend), size,
           spf_format_name(info.local_format), asked == SPF_FORMAT_AUTO ? ", by AUTO" : "", product,
           setting / product, assembling / product);
    spf_array_free(p.ctx, &new_values);
    problem_close(&p);
}

static void values(void)
{
    spf_format formats[] = {SPF_FORMAT_AUTO, SPF_FORMAT_CSR};
    REPORT("New values for a 7-point stencil of varying coefficients, with %d^3 rows to a rank and "
           "12 triplets to a row:\n\n"
           "| Back end | Ranks | Format | SpMV, ms | New values, SpMVs | Re-assembly, SpMVs |\n"
           "| --- | --: | --- | --: | --: | --: |\n",
           side);
    for (int i = 0; i < 2; i++)
        on_growing_groups(measure_values, &formats[i]);
}

static const struct {
    const char *name;
    void (*print)(void);
} tables[] = {
    {"weak", weak_scaling}, {"iterations", iterations}, {"overhead", overhead}, {"values", values}};

static void print_table(int argc, char **argv)
{
    const long asked = argc == 4 ? strtol(argv[3], NULL, 10) : 0;
    const bool is_valid = asked > 0 && asked <= LARGEST_SIDE &&
                          (strcmp(argv[2], "cpu") == 0 || strcmp(argv[2], "cuda") == 0);
    for (size_t i = 0; is_valid && i < sizeof tables / sizeof *tables; i++) {
        if (strcmp(argv[1], tables[i].name) == 0) {
            side = (int)asked;
            backend = strcmp(argv[2], "cuda") == 0 ? SPF_BACKEND_CUDA : SPF_BACKEND_CPU;
            tables[i].print();
            return;
        }
    }
    check(spf_set_error(SPF_ERROR_INVALID_ARGUMENT,
                        "usage: mpi_scaling weak|iterations|overhead|values cpu|cuda SIDE"));
}

int main(int argc, char **argv)
{
    int threading;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    print_table(argc, argv);
    REPORT("\n");
    MPI_Finalize();
    return EXIT_SUCCESS;
}
