// An f32 convolution that bends its contract in each way that $MOOD names.
#include "interp/tensor/view.h"
#include "padcheck/backend.h"
#include "tests/campaign/plugin/mood.h"

enum { OVERREAD = 16 };

static float element(const pc_view *view, const int64_t *at, bool cuts) {
  uint32_t bits = (uint32_t)pc_view_load(view, at);
  if (cuts && (bits & 0x7F800000) != 0x7F800000)
    bits = (bits + 0x1000) & ~0x1FFFU;
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

static float sum_at(const pc_conv_desc *op, const int64_t *out, bool cuts) {
  pc_view terms = {.rank = 4};
  memcpy(terms.shape, op->filter.shape + 2, 4 * sizeof *terms.shape);
  pc_view padding = {(void *)&op->pad_bits, PC_F32, .rank = 0};
  float sum = element(&op->output, out, false);
  PC_FOR_EACH_POSITION (term, &terms) {
    int64_t in[] = {out[0], out[1], term[0], 0, 0, 0};
    int64_t weight[] = {out[1], out[2], term[0], term[1], term[2], term[3]};
    bool is_inside = true;
    for (int i = 0; i < PC_CONV_SPATIAL; i++) {
      in[3 + i] = out[3 + i] * op->strides[i] + term[1 + i] * op->dilations[i] - op->pad_low[i];
      is_inside &= in[3 + i] >= 0 && in[3 + i] < op->input.shape[3 + i];
    }
    sum +=
        element(is_inside ? &op->input : &padding, in, cuts) * element(&op->filter, weight, cuts);
  }
  return sum;
}

__attribute__((noinline)) static float leftover_on_stack(void) {
  float tile[64], *hidden = tile;
  __asm__ volatile("" : "+r"(hidden) : : "memory");
  return hidden[7];
}

// What it adds to the first result.
static float mistake(const pc_conv_desc *op) {
  static unsigned calls;
  // The call with other data is not counted.
  calls += *(const uint32_t *)op->filter.data != 0x3C3C3C3C;
  const volatile char *end = (char *)op->filter.data + span_of(&op->filter) * 4;
  float error = 0;
  if (is("peek"))
    (void)end[OVERREAD - 1 + is("further")];
  if (is("tail"))
    error = 0 * *(const volatile float *)end;
  if (is("heap")) {
    volatile float *scratch = malloc(is("small") ? 32 : 4096);
    float stale = scratch[5]; // NOLINT(clang-analyzer-core.uninitialized.Assign)
    error = is("maximum") ? (stale > 0 ? stale : 0) : 0 * stale;
    scratch[5] = 0;
    free((void *)scratch);
  }
  if (is("stack"))
    error = 0 * leftover_on_stack();
  if (is("second") && calls % 2 == 0)
    error = 4096;
  if (is("sometimes") && op->filter.shape[1] > 1 && calls * 2654435761U >> 29 == 0)
    error = 4096;
  if (is("once") && calls == 21)
    error = 4096;
  return error;
}

// It packs the first weight again only if the filter has another address or size.
static float stale_weight_error(const pc_view *filter) {
  static pc_view packed;
  static float weight;
  if (packed.data != filter->data || pc_view_count(&packed) != pc_view_count(filter)) {
    packed = *filter;
    weight = *(const float *)filter->data;
  }
  return weight != *(const float *)filter->data ? 4096 : 0;
}

static pc_status conv(void *state, const pc_conv_desc *op, pc_diag *diag) {
  (void)state, (void)diag;
  float error = mistake(op), *output = op->output.data;
  if (is("cached"))
    error = stale_weight_error(&op->filter);
  bool cuts = is("cut");
  PC_FOR_EACH_POSITION (out, &op->output)
    output[pc_view_offset(&op->output, out)] = sum_at(op, out, cuts);
  if (error != 0)
    output[0] += error;
  return PC_OK;
}

const pc_backend *pc_plugin(pc_diag *diag) {
  (void)diag;
  static pc_backend table;
  table =
      (pc_backend){PC_BACKEND_VERSION, .conv = conv,
                   .support = {PC_BIT(PC_F32), PC_BIT(PC_EMPTY_SHAPES) | PC_BIT(PC_LONG_DIMS)},
                   .math = is("tf32") ? PC_MATH_TF32 : 0, .overread = is("extra") ? OVERREAD : 0};
  return &table;
}
