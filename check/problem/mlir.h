// What operators share in writing MLIR. It is written as text, so that values and loops have names
// that a reader knows.
#ifndef PADCHECK_CHECK_PROBLEM_MLIR_H
#define PADCHECK_CHECK_PROBLEM_MLIR_H

#include "check/problem/text.h"

#define PC_AXIS_LETTERS "DHW"

// Whose positions a tensor's spatial dims count.
enum { PC_OF_IMAGE, PC_OF_WINDOW, PC_OF_OUTPUT };

// A tensor whose dims have letters: n, g (group), c and k (input and output channels), and D, H and
// W. Several values have the same `stem`, such as "image".
typedef struct pc_named {
  const char *stem, *suffix;
  unsigned tensor; // One of the three above, if it has spatial dims.
  pc_dtype dtype;
  char dims[PC_MAX_RANK + 1];
  int64_t shape[PC_MAX_RANK];
} pc_named;

// With n, c and the spatial dims, in the order of its layout.
pc_named pc_name_tensor(const pc_problem_tensor *source, unsigned tensor);
// With only the spatial dims, in the logical order.
pc_named pc_name_plane(const pc_problem *problem, const char *stem, unsigned tensor, pc_dtype dtype,
                       const int64_t *extents);
int pc_named_rank(const pc_named *of);
// "%image_padded" and "tensor<2x3xf16>"
pc_problem_text pc_named_name(const pc_named *of);
pc_problem_text pc_named_type(const pc_named *of);
// The problem's axis that a dim is; or -1.
int pc_axis_of_letter(const pc_problem *problem, char dim);

// A number for each dim of a tensor.
typedef struct pc_by_dim {
  int64_t items[PC_MAX_RANK];
} pc_by_dim;

// From a number for each axis. The other dims get 0.
pc_by_dim pc_spread_over_dims(const pc_problem *problem, const pc_named *of,
                              const int64_t *by_axis);

// The loop that walks a dim: "n", or "ih", "fh" and "oh" for H of the image, window and output.
pc_problem_text pc_loop_name(unsigned tensor, char dim);
pc_problem_text pc_loop_names(const pc_named *of);
// Appends "oh * 2 + fh".
void pc_append_window_index(pc_problem_text *list, const pc_problem_text *position, int64_t stride,
                            const pc_problem_text *tap, int64_t dilation);
// Where a tap of a window lies in `image`: "n, c, oh * 2 + fh, ow * 2 + fw".
pc_problem_text pc_window_indices(const pc_problem *problem, const pc_named *image);

// Up to its `ins`. The first `parallel_count` loops are parallel, and the others are reductions.
void pc_begin_generic(FILE *stream, const pc_named *result, const pc_problem_text *loops,
                      int parallel_count, const pc_problem_text *maps, int map_count);
// Its `ins`, and its `outs`, which is called `start` and has the type of `result`.
void pc_write_generic_operands(FILE *stream, const pc_named *inputs, int input_count,
                               const char *start, const pc_named *result);
// Defines NAME_empty, and begins a generic that writes each of its elements, up to the body's
// arguments. It has at most two inputs.
void pc_begin_elementwise(FILE *stream, const pc_named *result, const pc_named *inputs,
                          int input_count);
// In a body. Gives the name of its argument `name` as a `to`.
pc_problem_text pc_write_widening(FILE *stream, char name, pc_dtype from, pc_dtype to);

// "0.0" or "0"
const char *pc_zero_literal(pc_dtype dtype);
// A tensor like this one that holds `literal`. Gives its name: NAME and then `suffix`.
pc_problem_text pc_write_filled(FILE *stream, const pc_named *like, const char *suffix,
                                const char *literal);
// result[i] is source[starts + steps * i], by linalg.index and tensor.extract, as front ends write
// it. IREE often fails to compile an indexing map that counts down. A step is -1, 0 or 1.
void pc_write_extraction(FILE *stream, const pc_named *result, const pc_named *source,
                         const int64_t *starts, const int64_t *steps);
// `strides` may be null for ones.
void pc_write_insertion(FILE *stream, const pc_named *result, const pc_named *source,
                        const char *destination, const int64_t *offsets, const int64_t *strides);
void pc_write_slice(FILE *stream, const pc_named *result, const pc_named *source,
                    const int64_t *offsets);
void pc_write_return(FILE *stream, const pc_named *result);

// Each of these writes ops and gives their result, or its operand if there is nothing to do.
pc_named pc_write_padding(FILE *stream, pc_named source, const int64_t *low, const int64_t *high,
                          const char *literal);
pc_named pc_write_rounding(FILE *stream, pc_named source, pc_dtype dtype);

#endif
