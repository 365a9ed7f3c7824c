/* What sparsefmt solve is asked, what it makes, and what it finds. */
#ifndef SPARSEFMT_TOOLS_SOLVE_JOB_H
#define SPARSEFMT_TOOLS_SOLVE_JOB_H

#include "../save.h"
#include "history.h"

enum {
    PRECOND_NONE,
    PRECOND_JACOBI,
    PRECOND_CHEBYSHEV,
    PRECOND_AMG,
    PRECOND_ILU0,
    PRECOND_IC0,
    PRECOND_BLOCK_JACOBI
};

extern const cli_choice preconditioners[];

typedef struct {
    const char *rhs, *rhs_member, *coordinates, *svg;
    save_request output;
    int method, preconditioner, format;
    bool is_automatic, plots;
    spf_solver_options options;

    spf_matrix *a;
    spf_dense b, x; /* column-major, without gaps */
    spf_dense nodes;
    spf_operator *op, *m;
    spf_solver *solver;
    spf_auto_choice choice; /* the solver's, or else the user's */
    spf_factor_info factors;

    int64_t column;             /* that is being solved */
    spf_solver_result *results; /* one for each column */
    /* The first failure's reason, the iterations of all, and the largest residuals. */
    spf_solver_result result;
    char failure[1100]; /* its message */
    history history;    /* without curves unless a plot is asked for */
    double setup_seconds, seconds;
} solve_job;

static inline bool job_can_use_coordinates(const solve_job *job)
{
    return job->is_automatic || job->preconditioner == PRECOND_AMG;
}

static inline spf_array job_column(spf_dense block, int64_t j)
{
    return spf_array_slice(block.values, j * block.rows, block.rows);
}

/* system.c: A, b, x = 0 and the coordinates. */
spf_status job_load_system(const cli_session *session, solve_job *job);

/* solver.c. Columns that do not converge are no error here; `result` tells of them. */
spf_status job_make_solver(solve_job *job);
spf_status job_solve(solve_job *job);

/* report.c */
void job_print_json(const cli_session *session, const solve_job *job);
void job_print_text(FILE *stream, const cli_session *session, const solve_job *job);

#endif
