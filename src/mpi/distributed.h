/* The distributed matrix. */
#ifndef SPFI_MPI_DISTRIBUTED_H
#define SPFI_MPI_DISTRIBUTED_H

#include "mpi/halo.h"
#include "mpi/split.h"

/* How new values reach the parts. */
typedef struct {
    int64_t given; /* the values that the constructor took */
    bool is_kept;  /* spf_mpi_matrix_assemble works */
    /* The parts' assembly maps take the rank's rows in sorted order. */
    bool is_sorted;
    spfi_halo contributions; /* the values that other ranks give to this one's rows */
    /* If the maps take another order: where the parts' entries are among the sorted ones. */
    spf_array places;
    spf_array work; /* for values that cross ranks, or that `places` reorders */
} spfi_mpi_assembly;

/* Selection matrices that take the rows of a block that leave it, and add those that arrive. */
typedef struct {
    spf_matrix *pack, *unpack;
    bool is_ready;
} spfi_mpi_packing;

/* What products with blocks of vectors add on first use. */
typedef struct {
    spfi_mpi_packing packing[2]; /* for A, and for its transposes */
    spfi_halo_buffers buffers;
    spf_array boundary; /* as boundary_sums */
} spfi_mpi_blocks;

struct spf_mpi_matrix {
    spf_context *ctx;
    spfi_group group;
    /* Where each rank's rows and columns start, and after them the totals. */
    int64_t *row_starts, *col_starts;
    spfi_parts parts;
    spfi_halo halo;
    spf_array boundary_sums; /* the remote part's product */
    spf_operator *op;
    spfi_mpi_assembly assembly;
    spfi_mpi_blocks blocks;
    bool has_transposes; /* both parts have their transposed copies */
};

/* Of this rank's block. */
static inline int64_t spfi_mpi_rows(const spf_mpi_matrix *a)
{
    return spf_matrix_rows(a->parts.local);
}

static inline int64_t spfi_mpi_nnz(const spf_mpi_matrix *a)
{
    return spf_matrix_nnz(a->parts.local) + spf_matrix_nnz(a->parts.remote);
}

static inline spf_type spfi_mpi_type(const spf_mpi_matrix *a)
{
    return spf_matrix_type(a->parts.local);
}

static inline bool spfi_mpi_has_remote(const spf_mpi_matrix *a)
{
    return spf_matrix_nnz(a->parts.remote) > 0;
}

/* The size that a public struct gives for itself. */
spf_status spfi_mpi_check_size(const char *name, size_t size, size_t known_size);

/* Whether each rank's local part holds its share of the diagonal. Every rank gets one answer. */
spf_status spfi_mpi_check_square_blocks(const spf_mpi_matrix *a, const char *what);

/* A product's scalars, and the type of its vectors. */
spf_status spfi_mpi_check_operands(spf_complex alpha, const spf_mpi_matrix *a, spf_array x,
                                   spf_complex beta);

/* Plans another halo of the matrix's ghosts, for any type; otherwise as spfi_halo_plan. */
spf_status spfi_mpi_plan_ghosts(const spf_mpi_matrix *a, spf_type type, spfi_halo *halo);

void spfi_mpi_blocks_release(spf_context *ctx, spfi_mpi_blocks *blocks);

/* Frees all but the communicator. */
void spfi_mpi_matrix_release(spf_mpi_matrix *a);

/* Replaces this rank's values by the array that its parts assemble from: what earlier ranks give to
 * its rows, all of its own, and what later ranks give. Copies nothing if no value crosses. */
spf_status spfi_mpi_collect_values(spf_mpi_matrix *a, spf_array *values);

/* Adds what spf_mpi_matrix_set_values needs, if it is not there. */
spf_status spfi_mpi_prepare_sorted_values(spf_mpi_matrix *a);
void spfi_mpi_assembly_release(spf_context *ctx, spfi_mpi_assembly *assembly);

/* Sets a->op, once the rest is there. */
spf_status spfi_mpi_make_operator(spf_mpi_matrix *a);

#endif
