// What the wrong values have in common: poison, old contents, the pad value.
#include "check/explain/analysis.h"

typedef struct element {
  pc_dtype dtype;
  pc_scalar expected, actual, first; // The last is the first wrong element's actual value.
  const int64_t *position;
  const pc_node *old; // What the output's last op writes over; may be null.
  bool is_problem;
} element;

static bool is_undefined(const element *at) { return at->actual.is_undefined; }

static bool has_bits(const element *at, uint64_t bits) {
  return !at->actual.is_undefined && at->actual.bits == bits;
}

static bool is_poison(const element *at) { return has_bits(at, pc_poison_bits(at->dtype)); }

static bool is_prefilled(const element *at) {
  return at->is_problem && (has_bits(at, pc_repeat_byte(at->dtype, PC_MODEST_BYTE)) ||
                            has_bits(at, pc_repeat_byte(at->dtype, PC_HUGE_BYTE)) ||
                            has_bits(at, pc_repeat_byte(at->dtype, PC_NAN_BYTE)));
}

static bool is_old(const element *at) {
  if (!at->old || at->old->cost > 1)
    return false;
  pc_scalar old = pc_predict(at->old, at->position).value;
  return !old.is_undefined && has_bits(at, old.bits);
}

static bool is_zero(const element *at) { return has_bits(at, 0); }

static bool is_nan(const element *at) {
  return !at->actual.is_undefined && pc_is_nan(at->dtype, at->actual.bits);
}

static bool is_other_nan(const element *at) {
  return is_nan(at) && pc_is_nan(at->dtype, at->expected.bits);
}

static bool is_negated(const element *at) {
  return pc_dtype_is_float(at->dtype) &&
         has_bits(at, at->expected.bits ^ (uint64_t)1 << (pc_dtype_bits(at->dtype) - 1));
}

static bool is_last_bit_off(const element *at) {
  return pc_dtype_is_float(at->dtype) &&
         (has_bits(at, at->expected.bits + 1) || has_bits(at, at->expected.bits - 1));
}

static bool all_are_like(const pc_output *output, pc_scalar first) {
  const pc_view *actual = &output->actual->view;
  size_t size = pc_dtype_size(actual->dtype);
  bool is_defined = !pc_tensor_may_be_undefined(output->actual);
  for (int64_t word = 0; 64 * word < output->count; word++) {
    for (uint64_t wrong = output->is_wrong[word]; wrong; wrong &= wrong - 1) {
      int64_t i = 64 * word + __builtin_ctzll(wrong);
      if ((!is_defined && pc_tensor_get(output->actual, i).is_undefined) ||
          pc_load_bits(actual->data, size, i) != first.bits)
        return false;
    }
  }
  return true;
}

static bool all_are(const pc_output *output, element *at, bool (*holds)(const element *),
                    bool is_first_enough) {
  PC_FOR_EACH_WRONG (wrong, output) {
    at->expected = pc_tensor_get(output->expected, wrong.index);
    at->actual = pc_tensor_get(output->actual, wrong.index);
    at->position = wrong.position;
    bool does_hold = holds(at);
    at->position = NULL;
    if (!does_hold || is_first_enough)
      return does_hold;
  }
  return true;
}

// For wrong elements that all have the same value.
static bool report_pad_value(pc_analysis *analysis, const pc_output *output, const element *at) {
  for (const pc_node *node = output->root; node && !pc_node_computes(node); node = node->source) {
    if (!pc_node_pads_with(node, at->dtype, at->first.bits))
      continue;
    pc_add_common_pattern(analysis, output, "pad_value",
                          pc_say(analysis, "%s, the pad value of %s, where it does not belong",
                                 pc_scalar_format(at->dtype, at->first.bits).text,
                                 pc_say_op(analysis, node)));
    return true;
  }
  return false;
}

void pc_explain_values(pc_analysis *analysis, const pc_output *output) {
  static const struct {
    bool (*holds)(const element *);
    bool is_by_value; // It looks at nothing else.
    const char *id, *text;
  } kinds[] = {
      {is_undefined, true, "never_written",
       "undefined: never written, or read from what never was"},
      {is_poison, true, "never_written",
       "poison (bytes 0xA5): never written, or read from what never was"},
      {is_prefilled, true, "old_contents", "what padcheck filled the result with before the run"},
      {is_old, false, "old_contents", "what the destination held before, as if never written"},
      {is_zero, true, "zero", "0, as memory that was never written often is"},
      {is_other_nan, false, "nan_payload", "NaN, as expected, but with other bits"},
      {is_nan, true, "nan", "NaN"},
      {is_negated, false, "sign", "right but for the sign"},
      {is_last_bit_off, false, "last_place", "off by one unit in the last place"},
  };
  const pc_node *root = output->root;
  pc_cursor first = {0};
  pc_seek_wrong(output, 0, &first);
  element at = {output->expected->view.dtype, .first = pc_tensor_get(output->actual, first.index),
                .old = root ? root->destination : NULL, .is_problem = analysis->graph.is_problem};
  // A wrong i1 can only be the other value.
  bool has_choice = at.dtype != PC_I1, is_constant = all_are_like(output, at.first);
  bool is_told = has_choice && is_constant && report_pad_value(analysis, output, &at);
  for (int i = 0; i < (has_choice ? PC_COUNT_OF(kinds) : 2); i++) {
    if (all_are(output, &at, kinds[i].holds, is_constant && kinds[i].is_by_value)) {
      pc_add_common_pattern(analysis, output, kinds[i].id, kinds[i].text);
      return;
    }
  }
  if (is_constant && !is_told && output->wrong_count > 1)
    pc_add_common_pattern(analysis, output, "constant",
                          pc_scalar_format(at.dtype, at.first.bits).text);
}
