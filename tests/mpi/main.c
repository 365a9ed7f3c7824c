#include "suites.h"

#include <stdio.h>
#include <stdlib.h>

int rank, ranks;

/* A rank that fails leaves the others waiting, so it must end the job. */
static void end_job(const char *message)
{
    fprintf(stderr, "FAIL: %s\n", message);
    MPI_Abort(MPI_COMM_WORLD, EXIT_FAILURE);
}

int main(int argc, char **argv)
{
    static Suite *(*const suites[])(void) = {distributed_suite, agreement_suite, assembly_suite,
                                             complex_suite,     factors_suite,   memory_suite,
                                             operations_suite,  multigrid_suite, automatic_suite,
                                             placement_suite,   reading_suite};
    int threading = 0;
    MPI_Init_thread(&argc, &argv, MPI_THREAD_FUNNELED, &threading);
    MPI_Comm_rank(MPI_COMM_WORLD, &rank);
    MPI_Comm_size(MPI_COMM_WORLD, &ranks);
    test_on_failure(end_job);
    const int exit_code = test_main(suites, TEST_COUNT(suites));
    MPI_Finalize();
    return exit_code;
}
