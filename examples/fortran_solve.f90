! Assembles Poisson's equation on a grid from triplets, and solves it.
program fortran_solve
    use, intrinsic :: iso_fortran_env, only: dp => real64
    use sparsefmt
    implicit none
    integer, parameter :: n = 80
    integer :: node(n, n), from(2*n*(n - 1)), to(2*n*(n - 1)), k
    real(dp) :: u(n*n) = 0, f(n*n) = 1, r(n*n)
    type(spf_context) :: ctx
    type(spf_matrix) :: a
    type(spf_solver_result) :: outcome

    node = reshape([(k, k=1, n*n)], [n, n])
    from = [node(2:, :), node(:, 2:)] ! each edge of the grid, once
    to = [node(:n - 1, :), node(:, :n - 1)]

    call spf_context_create(SPF_BACKEND_AUTO, ctx) ! the GPU, else the CPU
    call spf_matrix_from_coo(ctx, n*n, n*n, [node, from], [node, to], &
                             [spread(4.0_dp, 1, n*n), spread(-1.0_dp, 1, size(to))], a, &
                             flags=SPF_SYMMETRIC)
    call spf_solve(a, f, u, spf_auto_options(relative_tolerance=1e-10_dp), outcome)

    r = f
    call spf_spmv(SPF_NO_TRANSPOSE, -1.0_dp, a, u, 1.0_dp, r) ! r = f - A u
    print '(i0, a, es8.2)', outcome%iterations, ' iterations, largest residual ', maxval(abs(r))
    if (maxval(abs(r)) > 1e-8_dp) error stop 'the residual is too large'

    call spf_matrix_destroy(a)
    call spf_context_destroy(ctx)
end program
