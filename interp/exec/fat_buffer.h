// AMD's fat raw buffers. An access is checked against the buffer's valid bytes, and not against the
// memref's sizes: a read outside them gives 0, and a write does nothing.
#ifndef PADCHECK_INTERP_EXEC_FAT_BUFFER_H
#define PADCHECK_INTERP_EXEC_FAT_BUFFER_H

#include "interp/exec/exec.h"

static inline bool pc_is_fat(const pc_exec *exec, const pc_value *memref) {
  return pc_cell_of(exec, memref)->base.is_fat;
}

// For an argument or a binding, which is a fat raw buffer already if its type says so.
void pc_adopt_fat_buffer(const pc_exec *exec, const pc_value *memref);

// Whether all of the memref's elements are among the valid bytes.
bool pc_lies_in_valid_bytes(const pc_cell *memref);

// Lane `lane` of one instruction that moves `count` adjacent elements.
typedef struct pc_fat_lane {
  uint64_t offset; // Of this lane, in elements from the memref's first. It may have wrapped.
  int64_t lane, count;
} pc_fat_lane;

typedef struct pc_fat_place {
  int64_t byte; // From the base, in 32 bits as the hardware has it.
  bool is_inside;
  bool is_sure; // Whether every chip treats the lane so.
} pc_fat_place;

// For a lane whose offset counts from the base.
pc_fat_place pc_place_in_fat_buffer(pc_fat_lane at, int64_t size, int64_t valid_bytes);

// The offset of any position, inside the memref or not.
uint64_t pc_fat_offset(const pc_view *memref, const int64_t *position);
// Loads into `*element`, or stores it, and reports the access.
pc_status pc_fat_access(const pc_exec *exec, const pc_op *op, const pc_value *memref,
                        pc_fat_lane at, bool is_write, pc_scalar *element);
// PC_UNSUPPORTED if `op` takes as a whole a fat memref that reaches past its valid bytes.
pc_status pc_check_fat_operand(const pc_exec *exec, const pc_op *op, const pc_value *memref);

#endif
