#include "interp/ir/type.h"

#include "interp/base/limits.h"

#include <inttypes.h>

const pc_type *pc_scalar_type(pc_dtype dtype) {
#define SCALAR(name) [name] = {.kind = PC_SCALAR, .dtype = (name) }
  static const pc_type scalars[PC_DTYPE_COUNT] = {
      SCALAR(PC_I1),       SCALAR(PC_I8),         SCALAR(PC_I16),        SCALAR(PC_I32),
      SCALAR(PC_I64),      SCALAR(PC_INDEX),      SCALAR(PC_F16),        SCALAR(PC_BF16),
      SCALAR(PC_F32),      SCALAR(PC_F64),        SCALAR(PC_F8E5M2),     SCALAR(PC_F8E4M3),
      SCALAR(PC_F8E4M3FN), SCALAR(PC_F8E5M2FNUZ), SCALAR(PC_F8E4M3FNUZ), SCALAR(PC_F8E4M3B11FNUZ),
      SCALAR(PC_F8E3M4),   SCALAR(PC_F8E8M0FNU)};
#undef SCALAR
  return &scalars[dtype];
}

const pc_type *pc_shaped_type(pc_arena *arena, pc_type_kind kind, pc_dtype dtype, int rank,
                              const int64_t *shape) {
  if (rank > pc_limit(PC_LIMIT_RANK))
    pc_arena_give_up(
        arena, PC_PAST_LIMIT(pc_arena_diag(arena), PC_LIMIT_RANK, "a type has rank %d", rank));
  pc_type *type = PC_NEW(arena, pc_type, 1);
  type->kind = kind;
  type->dtype = dtype;
  type->rank = rank;
  for (int d = 0; d < rank; d++)
    type->shape[d] = shape[d];
  return type;
}

const pc_type *pc_type_with_dtype(pc_arena *arena, const pc_type *type, pc_dtype dtype) {
  return pc_shaped_type(arena, type->kind, dtype, type->rank, type->shape);
}

const pc_type *pc_element_type(pc_arena *arena, const pc_type *type) {
  if (!type->holds_vectors)
    return pc_scalar_type(type->dtype);
  return pc_shaped_type(arena, PC_VECTOR, type->dtype, type->vector_rank,
                        type->shape + type->rank - type->vector_rank);
}

pc_view pc_type_view(const pc_type *type) {
  pc_view view = {.dtype = type->dtype, .rank = type->rank};
  memcpy(view.shape, type->shape, sizeof view.shape);
  return view;
}

bool pc_type_same_shape(const pc_type *a, const pc_type *b) {
  return a->kind == b->kind && a->rank == b->rank &&
         !memcmp(a->shape, b->shape, (size_t)a->rank * sizeof(int64_t));
}

pc_memory_space pc_memory_space_of(const pc_type *type) {
  const char *text = type->text ? type->text : "";
  if (!strcmp(text, "#gpu.address_space<workgroup>") || !strcmp(text, "3"))
    return PC_WORKGROUP_MEMORY;
  if (!strcmp(text, "#gpu.address_space<private>") || !strcmp(text, "5"))
    return PC_PRIVATE_MEMORY;
  return strcmp(text, "#amdgpu.address_space<fat_raw_buffer>") ? PC_GLOBAL_MEMORY
                                                               : PC_FAT_BUFFER_MEMORY;
}

bool pc_type_equal(const pc_type *a, const pc_type *b) {
  if (!pc_type_same_shape(a, b) || a->dtype != b->dtype || a->has_layout != b->has_layout ||
      a->holds_vectors != b->holds_vectors || a->vector_rank != b->vector_rank)
    return false;
  if (a->has_layout && (a->offset != b->offset ||
                        memcmp(a->strides, b->strides, (size_t)a->rank * sizeof(int64_t)) != 0))
    return false;
  return a->text && b->text ? strcmp(a->text, b->text) == 0 : a->text == b->text;
}

bool pc_type_is_scalar_of(const pc_type *type, pc_dtype dtype) {
  return type->kind == PC_SCALAR && type->dtype == dtype;
}

int pc_count_dynamic(const int64_t *values, int count) {
  int dynamic = 0;
  for (int i = 0; i < count; i++)
    dynamic += values[i] == PC_DYNAMIC;
  return dynamic;
}

bool pc_extents_agree(int64_t a, int64_t b) { return a == b || a == PC_DYNAMIC || b == PC_DYNAMIC; }

bool pc_type_admits_shape(const pc_type *type, int rank, const int64_t *shape) {
  bool admits = type->rank == rank;
  for (int d = 0; d < rank && admits; d++)
    admits = pc_extents_agree(type->shape[d], shape[d]);
  return admits;
}

static void print_extent(const char *before, int64_t extent, FILE *stream) {
  if (extent == PC_DYNAMIC)
    fprintf(stream, "%s?", before);
  else
    fprintf(stream, "%s%" PRId64, before, extent);
}

void pc_type_print(const pc_type *type, FILE *stream) {
  if (type->kind == PC_OPAQUE || type->kind == PC_SCALAR) {
    fputs(type->kind == PC_OPAQUE ? type->text : pc_dtype_name(type->dtype), stream);
    return;
  }
  fputs(type->kind == PC_TENSOR   ? "tensor<"
        : type->kind == PC_VECTOR ? "vector<"
                                  : "memref<",
        stream);
  for (int d = 0; d <= type->rank; d++) {
    fputs(type->holds_vectors && d == type->rank - type->vector_rank ? "vector<" : "", stream);
    if (d < type->rank) {
      print_extent("", type->shape[d], stream);
      fputc('x', stream);
    }
  }
  fprintf(stream, "%s%s", pc_dtype_name(type->dtype), type->holds_vectors ? ">" : "");
  if (type->has_layout) {
    fputs(", strided<[", stream);
    for (int d = 0; d < type->rank; d++)
      print_extent(d ? ", " : "", type->strides[d], stream);
    fputc(']', stream);
    if (type->offset != 0)
      print_extent(", offset: ", type->offset, stream);
    fputc('>', stream);
  }
  if (type->text)
    fprintf(stream, ", %s", type->text);
  fputc('>', stream);
}

pc_type_text pc_type_format(const pc_type *type) {
  pc_type_text out = {"a type"};
  FILE *stream = fmemopen(out.text, sizeof out.text - 1, "w");
  if (stream) {
    pc_type_print(type, stream);
    fclose(stream);
  }
  return out;
}
