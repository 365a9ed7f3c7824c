/* Making near-null-space vectors, and their Cholesky QR factorization on each aggregate. */
#ifndef SPFI_PRECOND_AMG_MODES_KERNELS_H
#define SPFI_PRECOND_AMG_MODES_KERNELS_H

#include "precond/amg/weight.h"

typedef struct {
    const double *coordinates, *origin;
    int dimensions, block_size;
    spfi_modes modes;
} amg_rigid_mode_args;

typedef struct {
    spfi_modes modes;
    int block_size;
    const int32_t *of_node;
    int32_t *keys;        /* each node's aggregate plus 1 */
    spfi_indices members; /* the nodes by key, and where each key's begin */
    spfi_indices firsts;
    spfi_wide *triangles; /* R for each aggregate, row-major */
    spfi_wide *tentative; /* Q */
} amg_qr, amg_key_node_args, amg_gram_args, amg_cholesky_args, amg_orthonormalize_args;

#ifdef SPFI_TYPED

/* A constant for each unknown of a node, or translations and then rotations. */
SPFI_INLINE void amg_rigid_mode(const amg_rigid_mode_args *k, int64_t row)
{
    const int dimensions = k->dimensions;
    const int unknown = (int)(row % k->block_size);

    spfi_wide *values = k->modes.values + row * k->modes.count;
    for (int mode = 0; mode < k->modes.count; mode++)
        values[mode] = mode == unknown;
    for (int mode = dimensions; unknown < dimensions && mode < k->modes.count; mode++) {
        const int axis = dimensions == 2 ? 2 : mode - 3;
        const int other = 3 - axis - unknown;
        if (unknown != axis)
            values[mode] =
                (k->coordinates[row / k->block_size * dimensions + other] - k->origin[other]) *
                (other == (axis + 1) % 3 ? 1 : -1);
    }
}

SPFI_INLINE void amg_key_node(const amg_qr *k, int64_t node)
{
    k->keys[node] = k->of_node[node] + 1;
    spfi_set_index(k->members, node, node);
}

SPFI_INLINE void amg_gram(const amg_qr *k, int64_t element)
{
    const int m = k->modes.count;
    const int64_t key = element / m / m + 1;
    const int i = (int)(element / m % m);
    const int j = (int)(element % m);
    const int64_t end = i <= j ? spfi_index(k->firsts, key + 1) : 0;
    spfi_wide sum = 0;
    for (int64_t member = spfi_index(k->firsts, key); member < end; member++) {
        const spfi_wide *row = k->modes.values + spfi_index(k->members, member) * k->block_size * m;
        for (int unknown = 0; unknown < k->block_size; unknown++, row += m)
            sum += spfi_conjugate(row[i]) * row[j];
    }
    k->triangles[element] = sum;
}

/* A mode that depends on the earlier ones here gets a row of zeros. */
SPFI_INLINE void amg_cholesky(const amg_qr *k, int64_t aggregate)
{
    const double noise = 1e-13;
    const int m = k->modes.count;
    spfi_wide *r = k->triangles + aggregate * m * m;
    for (int i = 0; i < m; i++) {
        const double square = spfi_real_part(r[i * m + i]);
        for (int j = i; j < m; j++)
            for (int above = 0; above < i; above++)
                r[i * m + j] -= spfi_conjugate(r[above * m + i]) * r[above * m + j];
        const double pivot = spfi_real_part(r[i * m + i]);
        const double factor = pivot > noise * square ? 1 / sqrt(pivot) : 0;
        for (int j = i; j < m; j++)
            r[i * m + j] *= factor;
    }
}

SPFI_INLINE void amg_orthonormalize(const amg_qr *k, int64_t row)
{
    const int m = k->modes.count;
    const int64_t aggregate = k->of_node[row / k->block_size];
    if (aggregate == SPFI_NO_AGGREGATE)
        return;
    const spfi_wide *r = k->triangles + aggregate * m * m;
    spfi_wide *q = k->tentative + row * m;
    for (int j = 0; j < m; j++) {
        spfi_wide rest = k->modes.values[row * m + j];
        for (int i = 0; i < j; i++)
            rest -= q[i] * r[i * m + j];
        const double diagonal = spfi_real_part(r[j * m + j]);
        q[j] = diagonal != 0 ? rest / diagonal : 0;
    }
}

#endif

SPFI_TYPED_KERNEL(MAP, amg_rigid_mode)
SPFI_TYPED_KERNEL(MAP, amg_key_node)
SPFI_TYPED_KERNEL(MAP, amg_gram)
SPFI_TYPED_KERNEL(MAP, amg_cholesky)
SPFI_TYPED_KERNEL(MAP, amg_orthonormalize)

#endif
