/* Changing values in place. Each operation is one action of formats/visit.h. */
#include "ops/calls.h"
#include "ops/lines.h"
#include "ops/transposed_copy.h"

#include <sparsefmt/operations.h>

static spf_status launch_update(spf_matrix *a, spfi_visit visit)
{
    spfi_call call;
    SPFI_TRY(spfi_enter(a->ctx, SPFI_LAUNCHES, &call));
    return spfi_leave(&call, spfi_update(a, visit));
}

spf_status spf_matrix_scale(spf_matrix *a, spf_part part, double factor)
{
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_part(part));
    SPFI_TRY(spfi_check_scalar(a, "the factor", &factor));
    return launch_update(a,
                         (spfi_visit){.action = SPFI_VISIT_SCALE, .part = part, .alpha = factor});
}

spf_status spf_matrix_divide(spf_matrix *a, double divisor)
{
    SPFI_REQUIRE(a);
    if (spfi_round(a->type, divisor) == 0)
        return SPFI_INVALID("the divisor is %g, which is zero in %s", divisor,
                            spf_type_name(a->type));
    SPFI_TRY(spfi_check_scalar(a, "the divisor", &divisor));
    return launch_update(a, (spfi_visit){.action = SPFI_VISIT_DIVIDE, .alpha = divisor});
}

spf_status spf_matrix_add_scalar(spf_matrix *a, spf_part part, double value)
{
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_part(part));
    SPFI_TRY(spfi_check_scalar(a, "the value", &value));
    if (part == SPF_PART_DIAGONAL && !a->has_whole_diagonal) {
        spfi_call call;
        SPFI_TRY(spfi_check_first_use(a->ctx, "checking the diagonal", "spf_matrix_add_scalar"));
        SPFI_TRY(spfi_enter(a->ctx, SPFI_WAITS, &call));
        SPFI_TRY(spfi_leave(&call, spfi_require_diagonal(a, NULL)));
    }
    return launch_update(a, (spfi_visit){.action = SPFI_VISIT_ADD, .part = part, .alpha = value});
}

spf_status spf_matrix_scale_rows(spf_matrix *a, spf_array d)
{
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_vector(a->ctx, "d", d, a->type, a->rows));
    return launch_update(a, (spfi_visit){.action = SPFI_VISIT_SCALE_ROWS, .vector = d.data});
}

spf_status spf_matrix_scale_columns(spf_matrix *a, spf_array d)
{
    SPFI_REQUIRE(a);
    SPFI_TRY(spfi_check_vector(a->ctx, "d", d, a->type, a->cols));
    return launch_update(a, (spfi_visit){.action = SPFI_VISIT_SCALE_COLUMNS, .vector = d.data});
}

static spf_status put_values(spf_matrix *a, spf_array values, spfi_assembly assembly)
{
    spfi_call call;
    SPFI_TRY(spfi_check_shape("values", values, a->type, assembly.inputs));
    const bool resident = values.size == 0 || spfi_is_resident(a->ctx, values.data);
    SPFI_TRY(spfi_enter(a->ctx, resident ? SPFI_LAUNCHES : SPFI_WAITS, &call));
    spf_status status = resident ? SPF_OK : spfi_stage(a->ctx, &values);
    if (status == SPF_OK)
        status = spfi_update(
            a, (spfi_visit){.action = SPFI_VISIT_PUT, .vector = values.data, .assembly = assembly});
    return spfi_leave(&call, status);
}

spf_status spf_matrix_set_values(spf_matrix *a, spf_array values)
{
    SPFI_REQUIRE(a);
    return put_values(a, values, (spfi_assembly){.inputs = a->nnz});
}

spf_status spf_matrix_assemble(spf_matrix *a, spf_array values)
{
    SPFI_REQUIRE(a);
    if (!a->assembly.kept)
        return SPFI_INVALID("the matrix has no assembly map; make it with SPF_KEEP_ASSEMBLY");
    return put_values(a, values, a->assembly);
}

spf_status spf_matrix_values_changed(spf_matrix *a)
{
    SPFI_REQUIRE(a);
    /* A private layout has no views through which its values could have changed. */
    return spfi_has_rows(a) ? spfi_refresh_transposed(a) : SPF_OK;
}
