// Tensors as iree-run-module spells them: "2x3xf32=[1 2 3][4 5 6]". pc_tensor_parse() reads them.
#ifndef PADCHECK_INTERP_TENSOR_TENSOR_TEXT_H
#define PADCHECK_INTERP_TENSOR_TENSOR_TEXT_H

#include "interp/tensor/tensor.h"

#include <stdio.h>

// As pc_tensor_parse(), but a large file is mapped, and must not change while the tensor lives.
pc_status pc_tensor_parse_or_map(const char *text, pc_dtype dtype, pc_tensor *tensor,
                                 pc_diag *diag);

// Whether `text` is only a type, as in "2x3xf32". If so `type` gets its element type and shape.
bool pc_parse_bare_type(const char *text, pc_view *type);
// `stated` may stand for `wanted` if they are equal, or are i64 and index.
pc_status pc_check_stated_dtype(pc_dtype stated, pc_dtype wanted, pc_diag *diag);

// An undefined element prints as "?".
void pc_tensor_print(const pc_tensor *tensor, FILE *stream);

#endif
