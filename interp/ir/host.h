// What an IREE program has beside its functions, and what its flow and stream ops say of their
// operands.
#ifndef PADCHECK_INTERP_IR_HOST_H
#define PADCHECK_INTERP_IR_HOST_H

#include "interp/ir/ir.h"

// A resource, a binding, a file and a util.buffer are memrefs of bytes. A buffer view is a tensor
// of any type, and a timepoint a number. Each has its own name as `text`.
static inline bool pc_type_is_handle(const pc_type *type) {
  return type->kind != PC_OPAQUE && type->text && *type->text == '!';
}
static inline bool pc_type_is_bytes(const pc_type *type) {
  return type->kind == PC_MEMREF && pc_type_is_handle(type);
}
static inline bool pc_type_is_buffer_view(const pc_type *type) {
  return type->kind == PC_TENSOR && pc_type_is_handle(type);
}

// `tensor<?x8xf32>{%rows} in !stream.resource<*>{%size}`, or a part of that.
typedef struct pc_sized_type {
  const pc_type *tensor; // May be null.
  pc_values dims;        // One for each of its dynamic extents.
  pc_value *size;        // Of the resource, in bytes; may be null.
  pc_value *tied;        // The operand that this result takes the place of; may be null.
} pc_sized_type;

typedef struct pc_sized_types {
  int count;
  pc_sized_type *items;
} pc_sized_types;

typedef struct pc_host_types {
  pc_sized_types operands, results;
} pc_host_types;

// The operand groups of a dispatch. Each resource in the operands or the bindings has a range.
enum {
  PC_DISPATCH_WORKLOAD,
  PC_DISPATCH_OPERANDS,
  PC_DISPATCH_BINDINGS,
  PC_DISPATCH_OFFSETS,
  PC_DISPATCH_LENGTHS,
};

// How a dispatch function is launched: an export, or an iree_codegen.dispatch_config.
typedef struct pc_export {
  const char *name;
  bool is_config;
  int64_t workgroup_size[3], subgroup_size; // Or zeros.
  const pc_function *count; // From the workload; null while the function itself decides.
  const pc_diag *refusal;   // Why it cannot be used, if it cannot.
} pc_export;

// A util.global.
typedef struct pc_global {
  const char *name;
  const pc_attr *initial; // May be null.
} pc_global;

typedef struct pc_host_parts {
  int export_count, global_count, initializer_count;
  pc_export *exports;
  pc_global *globals;
  pc_function **initializers;
} pc_host_parts;

#endif
