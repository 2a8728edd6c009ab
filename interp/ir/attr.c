#include "interp/ir/attr.h"

static const pc_attr *keep(pc_arena *arena, pc_attr attr) {
  pc_attr *kept = PC_NEW(arena, pc_attr, 1);
  *kept = attr;
  return kept;
}

static const void *keep_array(pc_arena *arena, const void *items, int count, size_t size) {
  void *kept = pc_arena_allocate(arena, (size_t)count, size);
  return count ? memcpy(kept, items, (size_t)count * size) : kept;
}

const pc_attr *pc_attr_unit(void) {
  static const pc_attr unit = {.kind = PC_ATTR_UNIT};
  return &unit;
}

const pc_attr *pc_attr_scalar(pc_arena *arena, pc_dtype dtype, uint64_t bits) {
  return keep(arena, (pc_attr){PC_ATTR_SCALAR, .type = pc_scalar_type(dtype), .bits = bits});
}

const pc_attr *pc_attr_map(pc_arena *arena, const pc_map *map) {
  return keep(arena, (pc_attr){PC_ATTR_MAP, .map = map});
}

const pc_attr *pc_attr_text(pc_arena *arena, pc_attr_kind kind, const char *text) {
  return keep(arena, (pc_attr){kind, .text = text});
}

const pc_attr *pc_attr_ints(pc_arena *arena, const int64_t *ints, int count) {
  return keep(arena, (pc_attr){PC_ATTR_INTS, .count = count, .type = pc_scalar_type(PC_I64),
                               .ints = keep_array(arena, ints, count, sizeof *ints)});
}

const pc_attr *pc_attr_list(pc_arena *arena, const pc_attr *const *items, int count) {
  pc_attr list = {PC_ATTR_LIST, .count = count,
                  .items = keep_array(arena, items, count, sizeof(pc_attr *))};
  for (int i = 0; i < count; i++)
    list.needs_aliases |= items[i]->needs_aliases;
  return keep(arena, list);
}

const pc_attr *pc_attr_dense(pc_arena *arena, const pc_type *type, const void *data, int count) {
  return keep(arena, (pc_attr){PC_ATTR_DENSE, .count = count, .type = type,
                               .data = keep_array(arena, data, count, pc_dtype_size(type->dtype))});
}

const pc_attr *pc_attr_bools(pc_arena *arena, const bool *values, int count) {
  const pc_attr **items = PC_NEW(arena, const pc_attr *, count);
  for (int i = 0; i < count; i++)
    items[i] = pc_attr_scalar(arena, PC_I1, values[i]);
  return keep(arena, (pc_attr){PC_ATTR_LIST, .count = count, .items = items});
}

pc_view pc_attr_view(const pc_attr *dense) {
  pc_view view = pc_type_view(dense->type);
  view.data = (void *)dense->data;
  if (dense->count > 1)
    pc_view_set_dense_strides(&view);
  return view;
}
