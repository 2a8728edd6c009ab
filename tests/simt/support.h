// Launching kernels in tests.
#ifndef PADCHECK_TESTS_SIMT_SUPPORT_H
#define PADCHECK_TESTS_SIMT_SUPPORT_H

#include "interp/simt/launch.h"
#include "tests/support/programs.h"

#define GRID(workgroups, threads, lanes)                                                           \
  ((pc_launch_grid){{workgroups, 1, 1}, {threads, 1, 1}, lanes})

// Small integers but for 0, for each argument.
pc_tensors draw_buffers(const pc_function *function, uint64_t seed);
// Launches the program's function on copies of `inputs`, which come back as `outputs`. Those are to
// be released whatever the status.
pc_status launch_text(const char *text, pc_launch_grid grid, const pc_tensors *inputs,
                      pc_tensors *outputs);

// A kernel on `%out: memref<COUNTxi32>`, which starts undefined. `body` has the indices %t (its
// thread), %w (its workgroup) and %c0 to %c4, their i32s %ti, %wi and %i0 to %i4, and `%shared:
// memref<8xi32, 3>`. Its first line is line 3.
const char *kernel_text(int count, const char *body);
// Gives what such a kernel leaves in %out, or null with `diag` set.
const char *run_kernel(pc_launch_grid grid, int count, const char *body);

// The same for a kernel that must run.
const char *must_run(pc_launch_grid grid, int count, const char *body);

#define CHECK_FAULT(grid, count, body, part)                                                       \
  (CHECK(!run_kernel(grid, count, body)), CHECK_CONTAINS(diag.message, part))

#endif
