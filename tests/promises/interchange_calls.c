/* The calls of interchange.h, on arrays that the scene has for other purposes. */
#include "spoil.h"

#define S (t->scene)

enum { N = SCENE_ORDER, SLOTS = SCENE_ORDER * SCENE_WIDTH };

static spf_array first(trial *t, spf_array whole, int64_t size, unsigned demands)
{
    return array(t, spf_array_slice(whole, 0, size), demands);
}

static spf_order order(trial *t)
{
    return (spf_order)enumerator(t, SPF_COLUMN_MAJOR);
}

/* The scene's first row is full, so two offsets describe N entries. */
void interchange_input_calls(trial *t)
{
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_from_csc(context(t), dimension(t, N), dimension(t, N),
                            array(t, S->offsets, SIZED), array(t, S->columns, SIZED),
                            array(t, S->host_values, SIZED), SPF_SKIP_NEGATIVE, out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_from_bsr(context(t), dimension(t, 2), dimension(t, 2 * N), dimension(t, 2),
                            dimension(t, 2), order(t), first(t, S->offsets, 2, SIZED),
                            first(t, S->columns, N, SIZED), array(t, S->y_block.values, SIZED), 0,
                            out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_from_dia(context(t), dimension(t, N), dimension(t, N),
                            array(t, S->permutation, SIZED), any_block(t, S->x_block, 0),
                            SPF_KEEP_ASSEMBLY, out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_from_ell(context(t), dimension(t, N), first(t, S->columns, SLOTS, SIZED),
                            any_block(t, S->y_block, 0), 0, out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_from_blocked_ell(context(t), dimension(t, 2 * N), dimension(t, 2),
                                    array(t, S->permutation, SIZED), any_block(t, S->x_block, 0), 0,
                                    out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_from_sliced_ell(context(t), dimension(t, 12), dimension(t, N), dimension(t, 12),
                                   first(t, S->offsets, 2, SIZED), array(t, S->permutation, SIZED),
                                   array(t, S->x, SIZED), 0, out_matrix(t)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_from_dense(context(t), any_block(t, S->y_block, 0), 0, out_matrix(t)));
}

/* The scene's b is diagonal, so the sizes are known. */
void interchange_output_calls(trial *t)
{
    const spf_array room = test_host_array(t->cell.type, NULL, (int64_t)N * N);
    int64_t count = 0;
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_to_csc(matrix(t), array(t, S->offsets, SIZED),
                          array(t, S->triplet_columns, SIZED),
                          array(t, S->host_values, SIZED | TYPED)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_bsr_blocks(matrix(t), dimension(t, 2), dimension(t, 3), required(t, &count)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_to_bsr(required(t, S->b), dimension(t, 2), dimension(t, 2), order(t),
                          first(t, S->offsets, N / 2 + 1, SIZED),
                          first(t, S->columns, N / 2, SIZED),
                          first(t, S->values, 2 * N, SIZED | TYPED)));
    TRY(t, CALL_SYNCHRONOUS, spf_matrix_dia_diagonals(matrix(t), required(t, &count)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_to_dia(required(t, S->b), first(t, S->columns, 1, SIZED),
                          any_block(t, (spf_dense){S->x, 1, N, 1, SPF_COLUMN_MAJOR}, TYPED)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_to_ell(required(t, S->b), first(t, S->columns, SLOTS, SIZED),
                          any_block(t, S->y_block, TYPED)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_sliced_ell_slots(matrix(t), dimension(t, 32), required(t, &count)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_to_sliced_ell(required(t, S->b), dimension(t, 32),
                                 first(t, S->offsets, 6, SIZED), first(t, S->columns, 160, SIZED),
                                 first(t, S->values, 160, SIZED | TYPED)));
    TRY(t, CALL_SYNCHRONOUS,
        spf_matrix_to_dense(matrix(t),
                            any_block(t, (spf_dense){room, N, N, N, SPF_ROW_MAJOR}, TYPED)));
}
