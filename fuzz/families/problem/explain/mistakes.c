// What the mutations of several operators share.
#include "fuzz/families/problem/explain/problem_node.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { LARGEST_TILE = 1024 };

// Those of whole groups or images come first, then those of large tiles: they say most.
static pc_index_mistake index_mistake(int variant, int64_t period) {
  const pc_index_mistake plain[] = {
      {.modulus = period}, {.modulus = 1}, {.shift = 1}, {.shift = -1}};
  if (variant < PC_COUNT_OF(plain))
    return plain[variant];
  int64_t tile = LARGEST_TILE >> (variant - PC_COUNT_OF(plain)) / 4;
  const pc_index_mistake by_tile[] = {
      {.modulus = tile}, {.shift = -tile}, {.shift = tile}, {.toggle = tile}};
  return by_tile[variant % 4];
}

bool pc_mistake_index(const pc_edit *edit, const char *what, const pc_gemm_axis *axis,
                      int64_t extent, pc_index_mistake *mistake) {
  *mistake = index_mistake(edit->variant, axis->period);
  int64_t size = mistake->modulus + mistake->toggle + labs(mistake->shift);
  if (size == 0 || size >= extent)
    return false;
  const char *one = axis->one;
  if (edit->variant == 0)
    return pc_word_edit(edit, "each %s gets the %s of the first", axis->whole, what);
  if (mistake->modulus == 1)
    return pc_word_edit(edit, "each %s gets the %s of %s 0", one, what, one);
  const char *sign = mistake->modulus     ? "mod"
                     : mistake->toggle    ? "xor"
                     : mistake->shift < 0 ? "-"
                                          : "+";
  return pc_word_edit(edit, "%s i gets the %s of %s i %s %" PRId64, one, what, one, sign, size);
}

// A tile that would lie outside is taken from the other end, so that it is not simply unknown.
int64_t pc_mistaken_index(const pc_index_mistake *mistake, int64_t index, int64_t extent) {
  int64_t other =
      ((mistake->modulus ? index % mistake->modulus : index) ^ mistake->toggle) + mistake->shift;
  if (other >= 0 && other < extent)
    return other;
  return mistake->toggle ? index : labs(mistake->shift) > 1 ? pc_floor_mod(other, extent) : -1;
}

bool pc_mistake_layout(const pc_edit *edit, const char *what, const pc_node *tensor,
                       pc_view *view) {
  // The first two dims, and the spatial ones: in order, or reversed.
  static const char *const layouts[PC_LAYOUT_MISTAKES] = {"01s", "0s1", "10s", "s10", "01r", "0r1"};
  if (view->rank < 3)
    return false;
  int order[PC_MAX_RANK] = {0}, count = 0;
  for (const char *part = layouts[edit->variant]; *part; part++) {
    if (*part <= '1')
      order[count++] = *part - '0';
    for (int d = 2; *part > '1' && d < view->rank; d++)
      order[count++] = *part == 's' ? d : view->rank + 1 - d;
  }
  char letters[PC_MAX_RANK + 1] = "";
  bool differs = false;
  for (int64_t stride = 1; count-- > 0; stride *= view->shape[order[count]]) {
    int d = order[count];
    differs |= view->shape[d] > 1 && view->strides[d] != stride;
    view->strides[d] = stride;
    letters[count] = tensor->letters.logical[d];
  }
  return differs && pc_word_edit(edit, "%s as %s", what, letters);
}

bool pc_absorbs_sums(const pc_edit *edit) {
  pc_dtype dtype = edit->node->type.dtype;
  if (!pc_dtype_is_float(dtype))
    return false;
  double old = pc_float_decode(dtype, pc_repeat_byte(dtype, edit->amount));
  return !(fabs(old) < ldexp(1, pc_dtype_precision(dtype)));
}
