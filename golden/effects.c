#include "golden/effects.h"

#include "fuzz/runner/placement.h"
#include "interp/exec/run.h"

enum { STEPS_OVER_INPUT, SPREADS_TAPS, STARTS_INSIDE_A_WORD, HAS_GAPS, EFFECTS };

static void note(pc_effects *effects, pc_entry entry, int effect, bool is_there) {
  effects->ordinary |= (uint64_t)is_there << ((int)entry * EFFECTS + effect);
}

static void note_huge(pc_effects *effects, pc_entry entry, int64_t index) {
  effects->huge |= (uint64_t)(index > INT32_MAX) << entry;
}

// Ends an entry point: the interpreter is to run the op.
static pc_status note_source(pc_effects *effects, pc_entry entry, const pc_view *source,
                             pc_diag *diag) {
  note(effects, entry, STARTS_INSIDE_A_WORD,
       pc_view_count(source) > 1 && (uintptr_t)source->data % 4);
  note(effects, entry, HAS_GAPS, pc_view_span(source) > pc_view_count(source));
  return PC_FAIL(diag, PC_UNSUPPORTED, "only observed");
}

static pc_status see_im2col(void *effects, const pc_im2col_desc *op, pc_diag *diag) {
  for (int i = 0; i < op->m_count; i++) {
    int64_t extent = op->input.shape[op->m_pos[i]];
    note(effects, PC_ENTRY_im2col, STEPS_OVER_INPUT,
         op->strides[i] > 1 && extent > op->strides[i] + op->kernel_size[i] * op->dilations[i]);
    note(effects, PC_ENTRY_im2col, SPREADS_TAPS,
         op->dilations[i] > 1 && op->kernel_size[i] > 1 && extent > op->dilations[i]);
  }
  for (int d = 0; d < op->output.rank; d++)
    note_huge(effects, PC_ENTRY_im2col, op->offsets[d]);
  return note_source(effects, PC_ENTRY_im2col, &op->input, diag);
}

static pc_status see_pad(void *effects, const pc_pad_desc *op, pc_diag *diag) {
  return note_source(effects, PC_ENTRY_pad, &op->source, diag);
}

static pc_status see_read(void *effects, const pc_transfer_desc *op, pc_diag *diag) {
  return note_source(effects, PC_ENTRY_transfer_read, &op->memory, diag);
}

static pc_status see_write(void *effects, const pc_transfer_desc *op, pc_diag *diag) {
  return note_source(effects, PC_ENTRY_transfer_write, &op->memory, diag);
}

static pc_status see_conv(void *effects, const pc_conv_desc *op, pc_diag *diag) {
  for (int i = 0, d = op->input.rank - PC_CONV_SPATIAL; i < PC_CONV_SPATIAL; i++, d++) {
    bool has_room = op->input.shape[d] > 1;
    note(effects, PC_ENTRY_conv, STEPS_OVER_INPUT,
         has_room && op->strides[i] > 1 && op->output.shape[d] > 1);
    note(effects, PC_ENTRY_conv, SPREADS_TAPS,
         has_room && op->dilations[i] > 1 && op->filter.shape[d] > 1);
  }
  return note_source(effects, PC_ENTRY_conv, &op->input, diag);
}

pc_status pc_effects_of(const pc_case *generated, pc_effects *effects, pc_diag *diag) {
  *effects = (pc_effects){0};
  pc_backend observer = {
      PC_BACKEND_VERSION,          .name = "an observer", .state = effects,
      .im2col = see_im2col,        .pad = see_pad,        .transfer_read = see_read,
      .transfer_write = see_write, .conv = see_conv};
  pc_placement placement;
  pc_tensors outputs;
  pc_status status =
      pc_run_into(generated->function, pc_place(&placement, &observer, generated->placement),
                  &generated->inputs, &outputs, NULL, diag);
  pc_tensors_release(&outputs);
  return status;
}
