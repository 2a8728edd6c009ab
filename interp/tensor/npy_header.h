// The header of NumPy's .npy format.
#ifndef PADCHECK_INTERP_TENSOR_NPY_HEADER_H
#define PADCHECK_INTERP_TENSOR_NPY_HEADER_H

#include "interp/tensor/view.h"

#include <stdio.h>

#define PC_NPY_MAGIC "\x93NUMPY"

typedef struct pc_npy_header {
  char descr[16]; // "<f4"
  bool is_fortran_order;
  int rank;
  int64_t shape[PC_MAX_RANK];
} pc_npy_header;

// Leaves the stream at the first element.
pc_status pc_npy_read_header(FILE *stream, pc_npy_header *header, pc_diag *diag);
pc_status pc_npy_check_dtype(const pc_npy_header *header, pc_dtype dtype, pc_diag *diag);

enum { PC_NPY_HEADER_ROOM = 320 };
// Returns the length.
size_t pc_npy_write_header(const pc_view *view, char header[PC_NPY_HEADER_ROOM]);

#endif
