#include "formats/fill.h"

#include "formats/fill_kernels.h"

spf_status spfi_fill(const spf_matrix *a, const spfi_rows *slots, const spfi_selection *selection)
{
    fill_head_args args = {.to = *slots, .rows = a->rows, .type = a->type};
    args.only_pads = selection == NULL;
    if (!args.only_pads) {
        args.selection = *selection;
        SPFI_TRY(run_fill_tail(a->ctx, slots->tail_offsets, a->rows, slots->tail_entries, &args));
    }
    return run_fill_head(a->ctx, spfi_head_places(slots->width, slots->stride), &args);
}
