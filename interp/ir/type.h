// Types. They are immutable, and compared by content.
#ifndef PADCHECK_INTERP_IR_TYPE_H
#define PADCHECK_INTERP_IR_TYPE_H

#include "interp/tensor/view.h"

#include <stdio.h>

// An extent, stride, offset or list entry that is known only at run time, as MLIR encodes it.
#define PC_DYNAMIC INT64_MIN

typedef enum pc_type_kind { PC_SCALAR, PC_TENSOR, PC_VECTOR, PC_MEMREF, PC_OPAQUE } pc_type_kind;

typedef struct pc_type {
  pc_type_kind kind;
  pc_dtype dtype;
  int rank, vector_rank;
  bool holds_vectors; // A memref of vectors, whose dims are the last `vector_rank` of the shape.
  bool has_layout;    // A memref's `strided<[strides], offset: offset>`.
  int64_t shape[PC_MAX_RANK], strides[PC_MAX_RANK], offset;
  const char *text; // A memref's memory space or null; all of an opaque type.
} pc_type;

const pc_type *pc_scalar_type(pc_dtype dtype);
const pc_type *pc_shaped_type(pc_arena *arena, pc_type_kind kind, pc_dtype dtype, int rank,
                              const int64_t *shape);
// The same shape with other elements; a scalar stays a scalar.
const pc_type *pc_type_with_dtype(pc_arena *arena, const pc_type *type, pc_dtype dtype);

// A scalar, or the vector that a memref holds.
const pc_type *pc_element_type(pc_arena *arena, const pc_type *type);
// Its element type and shape, which may hold PC_DYNAMIC, with no data and no strides.
pc_view pc_type_view(const pc_type *type);

typedef enum pc_memory_space {
  PC_GLOBAL_MEMORY,
  PC_WORKGROUP_MEMORY,
  PC_PRIVATE_MEMORY,
  PC_FAT_BUFFER_MEMORY
} pc_memory_space;
// A memref in a space that has no other meaning is global.
pc_memory_space pc_memory_space_of(const pc_type *type);

bool pc_type_equal(const pc_type *a, const pc_type *b);
bool pc_type_same_shape(const pc_type *a, const pc_type *b);
bool pc_type_is_scalar_of(const pc_type *type, pc_dtype dtype);
int pc_count_dynamic(const int64_t *values, int count);
// Whether the two are equal, or either is PC_DYNAMIC.
bool pc_extents_agree(int64_t a, int64_t b);
// Whether a value of this shape has the type's rank and static extents.
bool pc_type_admits_shape(const pc_type *type, int rank, const int64_t *shape);

// A format for refusing an opaque type, and its arguments.
#define PC_TYPE_REFUSAL(opaque)                                                                    \
  "the type %.100s is not supported (docs/semantics.md lists the types; the rank limit is %d)",    \
      (opaque)->text, PC_MAX_RANK

void pc_type_print(const pc_type *type, FILE *stream);
typedef struct pc_type_text {
  char text[200];
} pc_type_text;
// For messages; a long type is cut short.
pc_type_text pc_type_format(const pc_type *type);

#endif
