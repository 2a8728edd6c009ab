// The benchmark's shapes, and the ops that they stand for. Dim 0 of every tensor but the filter is
// the batch, and images are square.
#ifndef PADCHECK_BENCH_GPU_CASES_H
#define PADCHECK_BENCH_GPU_CASES_H

#include "gpu/kernels/launch.h"

typedef enum bench_op { BENCH_IM2COL, BENCH_PAD, BENCH_READ, BENCH_WRITE, BENCH_CONV } bench_op;

// im2col gives [n, m, k], except that NCHW gives [n, k, m] as PyTorch does; NCHW_T transposes. A
// transfer moves [n, size, size], and transposes with NCHW_T. A convolution's filter is FHWC, FCHW
// or, with NHWC_HWCF, HWCF.
typedef enum bench_layout { BENCH_NHWC, BENCH_NCHW, BENCH_NCHW_T, BENCH_NHWC_HWCF } bench_layout;

typedef struct bench_case {
  bench_op op;
  bench_layout layout;
  pc_dtype dtype;
  bool masked;
  bool rounds; // A convolution overwrites an output of its operands' type.
  int64_t batch, channels, size;
  int64_t pad; // On each side of an image. A transfer starts this far into each row.
  int64_t window, stride, filters;
  int64_t m_multiple; // im2col pads its result's M to this, if it is not 0.
} bench_case;

extern const bench_case bench_cases[];
extern const size_t bench_case_count;

extern const char *const bench_op_names[], *const bench_layout_names[];
const char *bench_dtype_name(pc_dtype dtype);
void bench_name_case(const bench_case *item, char *name, size_t capacity);

// A case's op, on dense tensors that have no memory yet.
typedef struct bench_problem {
  bench_op op;
  union {
    pc_im2col_desc im2col;
    pc_pad_desc pad;
    pc_transfer_desc transfer;
    pc_conv_desc conv;
  };
} bench_problem;

bench_problem bench_describe(const bench_case *item);

// Null for a tensor that the op does not have.
pc_view *bench_tensor(bench_problem *problem, gpu_tensor tensor);

// What plans are made for.
typedef struct bench_target {
  gpu_architecture architecture;
  bool has_wgmma, is_experimental;
} bench_target;

pc_status bench_plan(const bench_problem *problem, bench_target target, gpu_plan *plan,
                     pc_diag *diag);

// Whether the case takes a kernel that only an experimental target has.
bool bench_is_experiment(const bench_case *item, bench_target target);

// The pad that takes a padded im2col's result from the same im2col without output padding.
bench_problem bench_describe_output_pad(const bench_problem *bare, const bench_problem *padded);

// The bits of a small integer in one of the cases' types.
uint32_t bench_encode(pc_dtype dtype, int value);

#endif
