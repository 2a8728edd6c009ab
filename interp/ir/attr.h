// Attributes. They are immutable.
#ifndef PADCHECK_INTERP_IR_ATTR_H
#define PADCHECK_INTERP_IR_ATTR_H

#include "interp/ir/affine.h"
#include "interp/ir/type.h"

typedef enum pc_attr_kind {
  PC_ATTR_UNIT,
  PC_ATTR_SCALAR, // `type` and `bits`: 1 : i64, 2.0 : f32, true
  PC_ATTR_DENSE,  // `type`, and `count` elements at `data`; one element is a splat
  PC_ATTR_INTS,   // `count` `ints` of `type`: array<i64: 1, 2>
  PC_ATTR_LIST,   // `count` `items`: [a, b]
  PC_ATTR_MAP,
  PC_ATTR_STRING, // `text`, with its escapes and without its quotes
  PC_ATTR_SYMBOL, // `text`, without the @
  PC_ATTR_OPAQUE, // `text`: anything else, as it was written; `type` if it is a constant
} pc_attr_kind;

typedef struct pc_attr {
  pc_attr_kind kind;
  bool needs_aliases; // Its text names an alias, so it cannot be printed on its own.
  int count;
  const pc_type *type;
  union {
    uint64_t bits;
    const void *data;
    const int64_t *ints;
    const struct pc_attr *const *items;
    const pc_map *map;
    const char *text;
  };
} pc_attr;

const pc_attr *pc_attr_unit(void);
const pc_attr *pc_attr_scalar(pc_arena *arena, pc_dtype dtype, uint64_t bits);
const pc_attr *pc_attr_map(pc_arena *arena, const pc_map *map);
// `text` is not copied.
const pc_attr *pc_attr_text(pc_arena *arena, pc_attr_kind kind, const char *text);
// These copy their arrays.
const pc_attr *pc_attr_ints(pc_arena *arena, const int64_t *ints, int count);
const pc_attr *pc_attr_list(pc_arena *arena, const pc_attr *const *items, int count);
const pc_attr *pc_attr_dense(pc_arena *arena, const pc_type *type, const void *data, int count);
// [true, false]
const pc_attr *pc_attr_bools(pc_arena *arena, const bool *values, int count);

// A dense attribute's elements; a splat has strides of 0.
pc_view pc_attr_view(const pc_attr *dense);

#endif
