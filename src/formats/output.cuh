/* The last step of every SpMV on the GPU. */
#ifndef SPFI_FORMATS_OUTPUT_CUH
#define SPFI_FORMATS_OUTPUT_CUH

#include "formats/matrix.h"
#include "vector/epilogue.h"

namespace spfi
{

/* y[row] = alpha sum + beta y[row]. */
template <class T>
struct Output {
    T alpha, beta;
    T *y;
    bool conjugates; /* the values of A */

    static Output of(const spfi_spmv *spmv)
    {
        return {spfi_element_of(spmv->alpha), spfi_element_of(spmv->beta),
                static_cast<T *>(spmv->y), spmv->conjugates};
    }

    __device__ void put(int64_t row, T sum) const
    {
        y[row] = SPFI_EPILOGUE(alpha, sum, beta, y[row]);
    }

    __device__ void put_empty(int64_t row) const
    {
        if (beta != 1)
            y[row] = beta == 0 ? T(0) : beta * y[row];
    }
};

} // namespace spfi

#endif
