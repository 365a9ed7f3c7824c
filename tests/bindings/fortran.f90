! Tests of the Fortran module, on the CPU and on a GPU if there is one. With an argument, the
! program makes the call of that name, which must stop it.
module fortran_tests
    use, intrinsic :: iso_c_binding
    use, intrinsic :: iso_fortran_env, only: sp => real32, dp => real64, int32, int64
    use sparsefmt
    implicit none
    type(spf_context) :: ctx
    integer :: monitored

contains

    subroutine expect(holds, what)
        logical, intent(in) :: holds
        character(*), intent(in) :: what
        character(:), allocatable :: message
        message = 'FAIL: ['//spf_backend_name(spf_context_backend(ctx))//'] '//what
        if (.not. holds) error stop message
    end subroutine

    subroutine expect_failure(stat, wanted, words)
        integer, intent(in) :: stat, wanted
        character(*), intent(in) :: words
        character(:), allocatable :: message
        message = spf_last_error()
        call expect(stat == wanted .and. index(message, words) > 0, words//' is not in: '//message)
    end subroutine

    function dense_of(a) result(dense)
        type(spf_matrix), intent(in) :: a
        real(dp) :: dense(spf_matrix_rows(a), spf_matrix_cols(a))
        integer :: j
        do j = 1, size(dense, 2)
            call spf_matrix_column(a, j, dense(:, j))
        end do
    end function

    type(spf_matrix) function sparse_of(dense) result(a)
        real(dp), intent(in) :: dense(:, :)
        integer :: i, m, n
        m = size(dense, 1)
        n = size(dense, 2)
        call spf_matrix_from_coo(ctx, m, n, pack(spread([(i, i=1, m)], 2, n), dense /= 0), &
                                 pack(spread([(i, i=1, n)], 1, m), dense /= 0), &
                                 pack(dense, dense /= 0), a)
    end function

    ! Checks the matrix, and destroys it.
    subroutine expect_matrix(a, wanted, what)
        type(spf_matrix), intent(inout) :: a
        real(dp), intent(in) :: wanted(:, :)
        character(*), intent(in) :: what
        call expect(all([spf_matrix_rows(a), spf_matrix_cols(a)] == shape(wanted)), what)
        call expect(all(dense_of(a) == wanted), what)
        call spf_matrix_destroy(a)
    end subroutine

    ! Unsymmetric, with distinct entries.
    function tridiagonal() result(dense)
        real(dp) :: dense(4, 4)
        dense = reshape([11, 1, 0, 0, 2, 12, 3, 0, 0, 4, 13, 5, 0, 0, 6, 14], [4, 4])
    end function

    subroutine submatrices_count_from_one()
        type(spf_matrix) :: a, b
        real(dp) :: dense(4, 4), wanted(4, 4)
        integer :: p(4), stat
        dense = tridiagonal()
        a = sparse_of(dense)
        call spf_matrix_submatrix(a, 2, 1, 3, 2, b)
        call expect_matrix(b, dense(2:4, 1:2), 'a submatrix')
        call spf_matrix_indexed_submatrix(a, [4, 1], [1_int64, 4_int64, 3_int64], b)
        call expect_matrix(b, dense([4, 1], [1, 4, 3]), 'an indexed submatrix')
        p = [2, 4, 1, 3]
        wanted(p, :) = dense
        call spf_matrix_permute(a, p, p(:0), b)
        call expect_matrix(b, wanted, 'a permutation of the rows alone')
        wanted = dense
        wanted(:, 4) = p
        call spf_matrix_replace_column(a, 4, real(p, dp), b)
        call expect_matrix(b, wanted, 'a new column')

        b = sparse_of(0*dense)
        call expect_matrix(b, 0*dense, 'empty arrays')

        call spf_matrix_indexed_submatrix(a, [0], [1], b, stat)
        call expect(stat == SPF_ERROR_INVALID_ARGUMENT .and. .not. c_associated(b%handle), 'row 0')
        call spf_matrix_row(a, 5, wanted(:, 1), stat)
        call expect(stat == SPF_ERROR_INVALID_ARGUMENT, 'a row past the last')
        call spf_matrix_destroy(a)
    end subroutine

    subroutine orderings_count_from_one()
        type(spf_matrix) :: a
        type(spf_array) :: view
        integer :: p(4), again(4), moved(4), back(4), starts(4), i
        integer(int64) :: colors
        real(dp) :: x(4)
        a = sparse_of(tridiagonal())
        call spf_matrix_ordering(a, SPF_ORDERING_RCM, p)
        call expect(all([(count(p == i) == 1, i=1, 4)]), 'RCM is a permutation of 1 to n')
        call spf_matrix_coloring(a, p, starts, colors)
        call expect(starts(1) == 1 .and. starts(colors + 1) == 5, 'the colours'' starts')

        call spf_array_alloc(ctx, SPF_I32, 4, view)
        call spf_matrix_ordering(a, SPF_ORDERING_COLOR, view)
        call spf_array_copy(ctx, view, again)
        call expect(all(again == p), 'indices that are written to a view')
        call spf_vector_permute(ctx, [5, 6, 7, 8], view, moved)
        call expect(all(moved(p) == [5, 6, 7, 8]), 'indices that are read from a view')
        call spf_vector_unpermute(ctx, moved, p, back)
        call expect(all(back == [5, 6, 7, 8]), 'unpermuting')
        x = 1
        call spf_vector_scatter_add(ctx, [2.0_dp, 3.0_dp], [4, 1], x)
        call expect(all(x == [4, 1, 1, 3]), 'scattering')
        call spf_array_free(ctx, view)
        call spf_matrix_destroy(a)
    end subroutine

    subroutine boundary_rows_count_from_one()
        type(spf_matrix) :: a
        type(spf_dirichlet) :: condition
        real(dp) :: wanted(4, 4), b(4)
        wanted = tridiagonal()
        a = sparse_of(wanted)
        call spf_matrix_zero_rows(a, [4], 1.0_dp)
        wanted(4, :) = [0, 0, 0, 1]
        call spf_dirichlet_create(a, [1], 1.0_dp, condition)
        wanted(1, :) = [1, 0, 0, 0]
        wanted(:, 1) = [1, 0, 0, 0]
        call expect_matrix(a, wanted, 'boundary rows')
        b = 10
        call spf_dirichlet_apply(condition, [3.0_dp, 0.0_dp, 0.0_dp, 0.0_dp], b)
        call expect(all(b == [3, 7, 10, 10]), 'a right-hand side')
        call spf_dirichlet_destroy(condition)
    end subroutine

    subroutine lists_count_from_one()
        type(spf_matrix) :: a
        type(spf_operator) :: op
        type(spf_amg_level) :: level
        type(spf_factor_info) :: info
        call expect(spf_gallery_name(spf_gallery_find('mesh3d')) == 'mesh3d', 'a generator')
        call expect(all([spf_gallery_name(0) == '', spf_gallery_name(1) /= '']), 'the first one')
        call expect(spf_gallery_find('nothing') == 0, 'a generator that is not there')
        a = sparse_of(tridiagonal())
        call spf_operator_amg(a, op)
        call spf_operator_amg_level(op, 1, level)
        call expect(level%rows == 4, 'the finest level')
        call spf_operator_destroy(op)
        call spf_operator_ilu0(a, op)
        call spf_operator_factor_info(op, info)
        call expect(info%failed_row == 0, 'no failed row')
        call spf_operator_destroy(op)
        call spf_matrix_destroy(a)

        a = sparse_of(spread([1.0_dp, 1.0_dp], 1, 2))
        call spf_operator_ilu0(a, op)
        call spf_operator_factor_info(op, info)
        call expect(info%failed_row == 2, 'the failed row')
        call spf_operator_destroy(op)
        call spf_matrix_destroy(a)
    end subroutine

    subroutine views_stay_in_place()
        type(spf_matrix) :: a
        type(spf_array) :: both
        type(spf_csr_view) :: raw
        real(dp) :: y(4)
        integer :: offsets(5)
        a = sparse_of(tridiagonal())
        call spf_array_alloc(ctx, SPF_F64, 8, both)
        call spf_array_copy(ctx, [1.0_dp, 2.0_dp, 3.0_dp, 4.0_dp], spf_array_slice(both, 1, 4))
        call spf_spmv(SPF_TRANSPOSE, 1.0_dp, a, spf_array_slice(both, 1, 4), 0.0_dp, &
                      spf_array_slice(both, 5, 4))
        call spf_array_copy(ctx, spf_array_slice(both, 5, 4), y)
        call expect(all(y == matmul([1, 2, 3, 4], tridiagonal())), 'SpMV on slices')
        call spf_array_free(ctx, both)
        call spf_matrix_csr_view(a, raw)
        call spf_array_copy(ctx, raw%offsets, offsets)
        call expect(all(offsets == [0, 2, 5, 8, 10]), 'the matrix''s own arrays count from 0')
        call spf_matrix_destroy(a)
        call expect(.not. c_associated(a%handle), 'a destroyed handle is null')
    end subroutine

    subroutine parts_of_elements_are_arrays()
        type :: particle
            real(dp) :: x, mass
        end type
        type(particle) :: cloud(3)
        complex(dp) :: z(2), dot
        cloud = particle(1, 5)
        call spf_vector_axpby(ctx, 2.0_dp, cloud%mass, 1.0_dp, cloud%x)
        call expect(all(cloud%x == 11) .and. all(cloud%mass == 5), 'components')
        z = [(1, 2), (3, -1)]
        call spf_vector_scale_z(ctx, (0.0_dp, 2.0_dp), z)
        call expect(all(z == [(-4, 2), (2, 6)]), 'a complex factor')
        call spf_vector_dot_z(ctx, z, z + 1, dot)
        call expect(dot == dot_product(z, z + 1), 'a complex result')
        call spf_vector_copy(ctx, z%im, z%re)
        call expect(all(z == [(2, 2), (6, 6)]), 'real and imaginary parts')
    end subroutine

    subroutine strings_and_options()
        type(spf_matrix) :: a, b
        type(spf_profile) :: profile
        character(64) :: path, line
        integer :: unit, stat
        a = sparse_of(tridiagonal())
        call spf_convert(a, SPF_FORMAT_ELL, b, spf_convert_options(value_type=SPF_F32))
        call expect(spf_format_name(spf_matrix_format(b))//spf_type_name(spf_matrix_type(b)) &
                    == 'ellf32', 'options')
        call spf_matrix_destroy(b)
        call spf_matrix_profile(a, profile)
        call expect(profile%histogram(2) == 4 .and. profile%format_bytes(SPF_FORMAT_CSR) > 0 .and. &
                    len(profile%reason) > 0 .and. scan(profile%reason, c_null_char) == 0, 'profile')

        path = 'test_fortran.mtx'
        call spf_matrix_write_with(a, path, spf_file_options(comment='from Fortran'))
        call spf_matrix_read(ctx, path, SPF_F64, b)
        call expect_matrix(b, tridiagonal(), 'a file')
        open (newunit=unit, file=path, status='old')
        read (unit, '(/a)') line
        close (unit, status='delete')
        call expect(index(line, 'from Fortran') > 0, 'a comment')
        call spf_matrix_read(ctx, path, SPF_F64, b, stat)
        call expect_failure(stat, SPF_ERROR_FILE, trim(path))
        call spf_matrix_destroy(a)
    end subroutine

    subroutine refusals_change_nothing()
        type(spf_matrix) :: a, b
        real(dp) :: y(3)
        integer :: stat
        a = sparse_of(tridiagonal())
        y = 7
        call spf_matrix_row(a, 1, y, stat)
        call expect(stat == SPF_ERROR_INVALID_ARGUMENT .and. all(y == 7), 'a short vector')
        call spf_matrix_row(a, 99, y, stat)
        call expect_failure(stat, SPF_ERROR_INVALID_ARGUMENT, 'entries from 0')
        call spf_matrix_from_csr(ctx, 1, 1, [1, 2], [1], [1.0_dp], b, SPF_BORROW, stat)
        call expect_failure(stat, SPF_ERROR_UNSUPPORTED, 'SPF_BORROW')
        call spf_matrix_from_coo(ctx, 1, 1, [0], [1], [1.0_dp], b, stat=stat)
        call expect_failure(stat, SPF_ERROR_INVALID_ARGUMENT, 'index 0')
        call spf_matrix_diagonal(b, y, stat)
        call expect_failure(stat, SPF_ERROR_INVALID_ARGUMENT, 'NULL')
        call spf_matrix_destroy(a)
    end subroutine

    integer(c_int) function multiply(context, x, y, data) bind(C)
        type(spf_context), value :: context
        type(spf_array), value :: x, y
        type(c_ptr), value :: data
        call expect(c_associated(context%handle, ctx%handle), 'the callback''s context')
        call spf_spmv(SPF_NO_TRANSPOSE, 1.0_dp, spf_matrix(data), x, 0.0_dp, y, multiply)
    end function

    integer(c_int) function stop_at_two(iteration, residual, relative_residual, data) bind(C)
        integer(c_int64_t), value :: iteration
        real(c_double), value :: residual, relative_residual
        type(c_ptr), value :: data
        call expect(residual > relative_residual .and. .not. c_associated(data), 'the monitor')
        monitored = monitored + 1
        stop_at_two = merge(1, 0, iteration == 2)
    end function

    subroutine solvers_take_arrays_and_callbacks()
        type(spf_matrix) :: a
        type(spf_operator) :: op, halves(2), scaling
        type(spf_solver) :: solver
        type(spf_solver_options) :: options
        type(spf_solver_result) :: results(2)
        real(dp) :: b(4, 2), x(4, 2)
        integer :: stat
        a = sparse_of(tridiagonal())
        call spf_operator_create(ctx, 4, 4, SPF_F64, multiply, op, a%handle)
        call spf_operator_from_diagonal(ctx, [1.0_dp, 2.0_dp, 3.0_dp], halves(1))
        call spf_operator_from_diagonal(ctx, [4.0_dp], halves(2))
        call spf_operator_block_diagonal(halves, scaling)
        b = reshape([1, 2, 3, 4, 5, 6, 7, 8], [4, 2])
        call spf_operator_apply(scaling, b(:, 2), x(:, 1))
        call expect(all(x(:, 1) == b(:, 1)*b(:, 2)), 'a list of operators')

        call spf_solver_create(SPF_METHOD_GMRES, op, solver, preconditioner=scaling)
        x = 0
        call spf_solver_solve_block(solver, b, x, results)
        call expect(all(results%reason == SPF_REASON_CONVERGED), 'a result for each column')
        call expect(all(abs(matmul(tridiagonal(), x) - b) < 1e-6_dp), 'a block solve')
        call spf_solver_solve_block(solver, b, x, results(:1), stat)
        call expect_failure(stat, SPF_ERROR_INVALID_ARGUMENT, '1 results for 2 columns')

        options%monitor => stop_at_two
        call spf_solver_set_options(solver, options)
        x = 0
        monitored = 0
        call spf_solver_solve(solver, b(:, 1), x(:, 1), results(1), stat)
        call expect(stat == SPF_ERROR_NOT_CONVERGED .and. monitored == 3, 'a monitor')
        call expect(abs(norm2(matmul(tridiagonal(), x(:, 1)) - b(:, 1)) - results(1)%residual) &
                    < 1e-12_dp .and. any(x(:, 1) /= 0), 'an unconverged x comes back')
        call spf_solver_destroy(solver)
        call spf_operator_destroy(scaling)
        call spf_operator_destroy(halves(1))
        call spf_operator_destroy(halves(2))
        call spf_operator_destroy(op)
        call spf_matrix_destroy(a)
    end subroutine

    subroutine coordinates_reach_multigrid()
        character(*), parameter :: body = 'tet_elasticity:n=8'
        type(spf_matrix) :: a
        type(spf_array) :: nodes
        type(spf_solver) :: solver
        type(spf_auto_choice) :: choice
        type(spf_amg_level) :: level
        real(dp), allocatable, target :: xyz(:, :)
        real(dp), pointer :: flat(:)
        call spf_gallery_matrix(ctx, body, SPF_F64, a)
        call spf_gallery_coordinates(ctx, body, SPF_F64, nodes)
        allocate (xyz(3, nodes%size/3))
        flat(1:size(xyz)) => xyz
        call spf_array_copy(ctx, nodes, flat)
        call spf_solver_create_auto(a, solver, &
                                    spf_auto_options(coordinates=spf_view(xyz, transposed=.true.)))
        call spf_solver_choice(solver, choice)
        call expect(choice%preconditioner == 'amg' .and. .not. choice%scaled, choice%reason)
        call spf_operator_amg_level(choice%multigrid, 2, level)
        call expect(level%block_size == 6, 'six rigid-body modes')
        call spf_solver_destroy(solver)
        call spf_array_free(ctx, nodes)
        call spf_matrix_destroy(a)
    end subroutine

    subroutine fail_without_stat(name)
        character(*), intent(in) :: name
        type(spf_matrix) :: a
        real(dp) :: x(2)
        a = sparse_of(reshape([1.0_dp, 1.0_dp, 0.0_dp, 0.0_dp], [2, 2]))
        x = 0
        if (name == 'unconverged') call spf_solve(a, [1.0_dp, 2.0_dp], x)
        if (name == 'zero_diagonal') call spf_matrix_inverse_diagonal(a, x)
        if (name == 'real_index') call spf_matrix_row(a, 1.0, x)
    end subroutine

    subroutine f32_with_i32()
        implicit real(sp) (v-z), integer(int32) (i-l)
        parameter(z=1)
        include 'fortran_typed.fi'
    end subroutine

    subroutine f64_with_i64()
        implicit real(dp) (v-z), integer(int64) (i-l)
        parameter(z=1)
        include 'fortran_typed.fi'
    end subroutine

    subroutine c64_with_i64()
        implicit complex(sp) (v-z), integer(int64) (i-l)
        parameter(z=(0, 1))
        include 'fortran_typed.fi'
    end subroutine

    subroutine c128_with_i32()
        implicit complex(dp) (v-z), integer(int32) (i-l)
        parameter(z=(0, 1))
        include 'fortran_typed.fi'
    end subroutine

    subroutine run_all()
        type(spf_memory_usage) :: usage
        call f32_with_i32()
        call f64_with_i64()
        call c64_with_i64()
        call c128_with_i32()
        call submatrices_count_from_one()
        call orderings_count_from_one()
        call boundary_rows_count_from_one()
        call lists_count_from_one()
        call views_stay_in_place()
        call parts_of_elements_are_arrays()
        call strings_and_options()
        call refusals_change_nothing()
        call solvers_take_arrays_and_callbacks()
        call coordinates_reach_multigrid()
        call spf_context_memory_usage(ctx, usage)
        call expect(usage%used_bytes == 0, 'every copy is freed')
        print '(2a)', 'The Fortran tests passed on ', spf_context_device_name(ctx)
        call spf_context_destroy(ctx)
    end subroutine

end module

program test_fortran
    use fortran_tests
    implicit none
    character(32) :: word
    integer :: stat

    call spf_context_create(SPF_BACKEND_CPU, ctx)
    if (command_argument_count() > 0) then
        call get_command_argument(1, word)
        call fail_without_stat(word)
        stop
    end if
    call run_all()

    call get_environment_variable('SPF_REQUIRE_GPU', word)
    call spf_context_create(SPF_BACKEND_CUDA, ctx, stat)
    if (stat == SPF_OK) then
        call run_all()
    else
        call expect(word == '' .or. word == '0', 'SPF_REQUIRE_GPU is set, but '//spf_last_error())
        print '(2a)', 'SKIP: the GPU tests: ', spf_last_error()
    end if
end program
