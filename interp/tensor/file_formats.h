// Files that people take for a .npy or a raw file, and what to tell them.
#ifndef PADCHECK_INTERP_TENSOR_FILE_FORMATS_H
#define PADCHECK_INTERP_TENSOR_FILE_FORMATS_H

#include "interp/base/names.h"

// Each gives words such as "an HDF5 file; save each array with numpy.save", or null.
const char *pc_format_by_extension(const char *path);
const char *pc_format_by_magic(pc_span start);

#endif
