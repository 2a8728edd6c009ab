// Tensors in .npy and raw files. pc_tensor_save() writes both.
#ifndef PADCHECK_INTERP_TENSOR_TENSOR_FILE_H
#define PADCHECK_INTERP_TENSOR_TENSOR_FILE_H

#include "interp/tensor/lazy.h"

#include <stdio.h>

// A file with this much data is mapped, and so must stay as it is while the tensor lives; or until
// pc_tensor_make_private() has copied it.
enum { PC_BYTES_WORTH_MAPPING = 8 << 20 };

bool pc_path_is_npy(const char *path);
// For reading. A file with the name of another format is not raw, even if its size happens to fit.
bool pc_path_is_raw(const char *path);

// The file's element type must be one that can hold `dtype`. `name` stands in messages.
pc_status pc_npy_read(FILE *stream, const char *name, pc_dtype dtype, pc_tensor *tensor,
                      pc_diag *diag);
pc_status pc_npy_load(const char *path, pc_dtype dtype, pc_tensor *tensor, pc_diag *diag);

// The file must hold exactly the elements of a dense tensor of `like`'s type and shape.
pc_status pc_raw_read(FILE *stream, const char *name, const pc_view *like, pc_tensor *tensor,
                      pc_diag *diag);
pc_status pc_raw_load(const char *path, const pc_view *like, pc_tensor *tensor, pc_diag *diag);

// pc_tensor_save() for several, of which none appears unless all can be written. Where `lazy` and
// its entry are not null, that stands for the tensor.
pc_status pc_tensors_save(const pc_tensor *tensors, pc_lazy_tensor *const *lazy,
                          const char *const *paths, int count, pc_diag *diag);

#endif
