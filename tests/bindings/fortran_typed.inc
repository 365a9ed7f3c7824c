! The body of a test in fortran.f90, whose implicit statement gives the value type to the names from
! v on, and the index kind to those from i to l. `z` is 1, or i for a complex type.
type(spf_matrix) :: a, b
dimension :: v(6), vdense(3, 4), vout(6), x(4), y(3), xblock(4, 2), yblock(5, 2), wide(2, 6)
dimension :: irows(6), icols(6), ioffsets(4), icolumns(6), lengths(3)
integer :: n

irows = [3, 1, 1, 2, 3, 2]
icols = [4, 2, 1, 2, 1, 3]
v = [6, 2, 1, 3, 5, 4] + z
vdense = 0
do n = 1, 6
    vdense(irows(n), icols(n)) = v(n)
end do
x = [1, -2, 3, 5]*z

call spf_matrix_from_coo(ctx, 3, 4_int64, irows, icols, v, a)
call spf_matrix_to_csr(a, ioffsets, icolumns, vout)
call expect(all(ioffsets == [1, 3, 5, 7]), 'offsets')
call expect(all(icolumns == [1, 2, 2, 3, 1, 4]), 'columns')
call expect(all(vout == [1, 2, 3, 4, 5, 6] + z), 'values')
call spf_matrix_row_lengths(a, lengths)
call expect(all(lengths == 2), 'lengths, which are not indices')

call spf_matrix_from_csr(ctx, 3, 4, int(ioffsets, int64), icolumns, vout, b)
y = 1
call spf_spmv(SPF_NO_TRANSPOSE, 2.0_dp, b, x, -1.0_dp, y)
call expect(all(y == 2*matmul(vdense, x) - 1), 'SpMV')
call spf_matrix_destroy(b)

wide = 7
wide(1, 4:1:-1) = x
call spf_spmv(SPF_NO_TRANSPOSE, 1.0_dp, a, wide(1, 4:1:-1), 0.0_dp, wide(2, ::2))
call expect(all(wide(2, ::2) == matmul(vdense, x)) .and. all(wide(2, 2::2) == 7), 'sections')

xblock = reshape([x, x + 1], [4, 2])
yblock = 7
call spf_spmm(SPF_NO_TRANSPOSE, 1.0_dp, a, xblock, 0.0_dp, yblock(2:4, :))
call expect(all(yblock(2:4, :) == matmul(vdense, xblock)) .and. all(yblock(::4, :) == 7), 'SpMM')

call spf_matrix_row(a, 3, x)
call expect(all(x == vdense(3, :)), 'the last row')
call spf_matrix_column(a, 1, y)
call expect(all(y == vdense(:, 1)), 'the first column')
call spf_vector_gather(ctx, v, icols(:3), y)
call expect(all(y == v(icols(:3))), 'gather')
call spf_matrix_destroy(a)
