// Tensors in files that hold several: NumPy's .npz, and .safetensors.
#ifndef PADCHECK_CHECK_SUPPORT_ARCHIVE_H
#define PADCHECK_CHECK_SUPPORT_ARCHIVE_H

#include "interp/tensor/tensor.h"

// Whether `path` names such a file, or one array of it as in "x.npz:image".
bool pc_path_is_archive(const char *path);

// pc_tensor_parse_or_map(), which also takes those paths.
pc_status pc_read_value(const char *text, pc_dtype dtype, pc_tensor *tensor, pc_diag *diag);

#endif
