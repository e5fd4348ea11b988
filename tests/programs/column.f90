module column
  implicit none
  real, pointer :: flux(:) => null()
  integer :: steps = 0
contains
  subroutine radiate(level)
    integer, intent(in) :: level
    flux(level) = 1.0 ! frame 0
  end subroutine

  subroutine step()
    call radiate(3) ! frame 1
    steps = steps + 1
  end subroutine
end module

program climate
  use column
  call step() ! frame 2
  print *, steps
end program
