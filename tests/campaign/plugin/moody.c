// A pad plugin that misbehaves in each way that $MOOD names, where the op gives it cause.
#include "interp/tensor/view.h"
#include "padcheck/backend.h"
#include "tests/campaign/plugin/mood.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static void hang(void) {
  fclose(fopen("hanging", "w"));
  for (;;)
    pause();
}

static void misbehave(const pc_pad_desc *op) {
  volatile uint32_t *source = op->source.data, *result = op->result.data;
  if (is("abort")) {
    puts("my last words");
    abort();
  }
  if (is("exit"))
    _exit(0);
  if (is("hang"))
    hang();
  if (is("overread"))
    (void)source[pc_view_count(&op->source)];
  if (is("underread"))
    (void)source[-1];
  if (is("overwrite"))
    result[pc_view_count(&op->result)] = 0;
  if (is("scribble"))
    source[0] = 0;
}

// Beside "zero", the other two go wrong only where padding is 3 or more deep.
static uint64_t padding(const pc_pad_desc *op, int64_t *at) {
  bool is_deep = false;
  for (int d = 0; d < op->source.rank; d++) {
    int64_t nearest = at[d] < 0 ? 0 : at[d] < op->source.shape[d] ? at[d] : op->source.shape[d] - 1;
    is_deep |= llabs(at[d] - nearest) >= 3;
    at[d] = nearest;
  }
  if (is("zero") && !(is_deep && (is("negate") || is("clamp"))))
    return 0;
  return is("clamp") ? pc_view_load(&op->source, at) : op->pad_bits ^ (is("negate") ? 1U << 31 : 0);
}

static pc_status pad(void *state, const pc_pad_desc *op, pc_diag *diag) {
  (void)state;
  int last = op->source.rank - 1;
  bool has_cause = op->low[last] > 0;
  if (has_cause)
    misbehave(op);
  if (is("stall") && pc_view_count(&op->result) < 3)
    hang();
  if (is("slow"))
    usleep(300);
  if (has_cause && (is("decline") || is("complain"))) {
    snprintf(diag->message, sizeof diag->message, "I would rather not");
    return is("decline") ? PC_UNSUPPORTED : PC_WRONG;
  }
  uint32_t *result = op->result.data;
  PC_FOR_EACH_POSITION (position, &op->result) {
    int64_t at[PC_MAX_RANK];
    bool is_inside = true;
    for (int d = 0; d <= last; d++) {
      at[d] = position[d] - op->low[d];
      is_inside &= at[d] >= 0 && at[d] < op->source.shape[d];
    }
    *result++ = (uint32_t)(is_inside ? pc_view_load(&op->source, at) : padding(op, at));
  }
  if (is("crop") && (op->low[0] < 0 || op->high[0] < 0))
    result[-1] ^= 1;
  // Only where there is padding, and enough data that a small case does not show it.
  if (is("spill") && has_cause && pc_view_count(&op->source) > 4)
    for (uint32_t *element = op->result.data; element < result; element++)
      *element ^= *element != 0;
  if (is("restless"))
    result[-1] += (uint32_t)((uintptr_t)result >> 12);
  return PC_OK;
}

const pc_backend *pc_plugin(pc_diag *diag) {
  static pc_backend table = {
      .version = PC_BACKEND_VERSION,
      .pad = pad,
      .support = {PC_BIT(PC_F32), (PC_UNUSUAL_OPERANDS & ~PC_BIT(PC_NEGATIVE_AMOUNTS) &
                                   ~PC_BIT(PC_UNALIGNED_VIEWS)) |
                                      PC_BIT(PC_LONG_DIMS)}};
  if (is("stillborn"))
    abort();
  table.version += is("future");
  snprintf(diag->message, sizeof diag->message, "no device today");
  return is("absent") ? NULL : &table;
}
