// vector.transfer_read and transfer_write. A read is the step that gives a vector.
#ifndef PADCHECK_FUZZ_FAMILIES_TRANSFER_TRANSFER_H
#define PADCHECK_FUZZ_FAMILIES_TRANSFER_TRANSFER_H

#include "fuzz/families/generator.h"

typedef enum pc_mask_kind {
  PC_NO_MASK,
  PC_CREATED_MASK,
  PC_CONSTANT_MASK,
  PC_DENSE_MASK,
  PC_ARGUMENT_MASK,
} pc_mask_kind;

typedef struct pc_transfer_spec {
  pc_numbers lanes, memory_dims, in_bounds; // For each vector dim.
  pc_numbers starts;                        // For each memory dim.
  pc_mask_kind mask;
  bool mask_is_region, has_passthru;
  // Of a prefix mask: for each memory dim, then one for a transfer that walks none.
  pc_numbers bounds;
  pc_view scattered; // Of the other masks: a dim for each memory dim. It is borrowed.
} pc_transfer_spec;
PC_DEFINE_OP_ACCESSOR(pc_transfer_of, pc_transfer_spec);

// The operand of a write: the read whose vector it takes.
enum { PC_WRITTEN_VECTOR };

// For a step that has just been appended.
void pc_set_transfer_direction(const pc_case_spec *spec, pc_step *step, bool is_read);

// Draws the map and the starts; and the vector's shape, unless `lanes` gives it.
void pc_draw_access(pc_generator *generator, const pc_numbers *memory, const pc_numbers *lanes,
                    bool may_broadcast, pc_transfer_spec *op);
// Draws a mask and in_bounds under which the access has no undefined behaviour.
void pc_draw_guards(pc_generator *generator, const pc_numbers *memory, pc_transfer_spec *op);

void pc_draw_transfers(pc_generator *generator);
pc_value *pc_transfer_to_ir(pc_emitter *emitter, const pc_step *step);
pc_value *pc_emit_vector_result(pc_emitter *emitter, pc_value *vector);
bool pc_transfer_from_ir(pc_lifter *lifter, const pc_op *op);

#endif
