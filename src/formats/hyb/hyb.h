/* HYB: each row's first entries as ELL, and the rest as COO. */
#ifndef SPFI_FORMATS_HYB_HYB_H
#define SPFI_FORMATS_HYB_HYB_H

#include "formats/coo/coo.h"
#include "formats/ell/ell.h"

SPF_BEGIN_DECLARATIONS

typedef struct {
    spfi_ell ell;
    spfi_coo coo;
} spfi_hyb;

extern const spfi_format spfi_hyb_format;

static inline spfi_hyb *spfi_hyb_of(const spf_matrix *a)
{
    return (spfi_hyb *)a->storage;
}

SPF_END_DECLARATIONS

#endif
