// pc_fill() against its definition, one element at a time. Seeds and golden files depend on it.
#include "check/inputs/fill.h"
#include "tests/support/check.h"

#include <math.h>
#ifdef _OPENMP
#include <omp.h>
#endif

SUITE(filling);

static uint64_t counting_bits(pc_dtype dtype, int64_t count) {
  bool is_float = pc_dtype_is_float(dtype);
  if (pc_dtype_size(dtype) == 1)
    return (uint64_t)(1 + count % (is_float ? 107 : 163));
  if (pc_dtype_size(dtype) == 2)
    return pc_scalar_from_int(dtype, 1) + (uint64_t)(count % (is_float ? 16381 : 32749));
  return pc_scalar_from_int(dtype, 1 + count % 16777213);
}

static uint64_t next_element(pc_filler *filler, pc_dtype dtype) {
  int64_t index = filler->counted++;
  if (dtype == PC_I1)
    return pc_random_bits(&filler->random) & 1;
  if (filler->style == PC_FILL_COUNTING)
    return counting_bits(dtype, index);
  for (;;) {
    uint64_t bits = pc_random_bits(&filler->random);
    if (filler->style == PC_FILL_SMALL) {
      int64_t size = 1 + (int64_t)((bits >> 32) * (uint64_t)filler->magnitude >> 32);
      return pc_scalar_from_int(dtype, bits & 1 && dtype != PC_F8E8M0FNU ? -size : size);
    }
    bits = pc_truncate(dtype, bits);
    if (bits && bits != pc_pad_bits(dtype) && bits != pc_truncate(dtype, 0xA5A5A5A5A5A5A5A5) &&
        (filler->style == PC_FILL_ANY_BITS || !pc_dtype_is_float(dtype) ||
         isfinite(pc_float_decode(dtype, bits))))
      return bits;
  }
}

static void check_fill(pc_filler *filler, pc_dtype dtype, int64_t count) {
  pc_filler plain = *filler;
  pc_tensor tensor;
  CHECK_OK(pc_tensor_create(dtype, 1, &count, &tensor, &diag));
  pc_fill(filler, &tensor.view);
  for (int64_t i = 0; i < count; i++)
    CHECK_THAT(pc_tensor_get(&tensor, i).bits == next_element(&plain, dtype),
               "style %d, %s, element %" PRId64, plain.style, pc_dtype_name(dtype), i);
  CHECK(filler->counted == plain.counted && filler->random.state == plain.random.state);
  pc_tensor_release(&tensor);
}

Test(filling, every_style_and_type_gives_the_defined_bytes_on_any_number_of_threads) {
  static const int magnitudes[] = {0, 3, 1024, 1025};
  for (int threads = 1; threads <= 3; threads += 2) {
#ifdef _OPENMP
    omp_set_num_threads(threads);
#endif
    for (pc_fill_style style = PC_FILL_COUNTING; style <= PC_FILL_SMALL; style++) {
      for (pc_dtype dtype = 0; dtype < PC_DTYPE_COUNT; dtype++) {
        pc_filler filler = {style, .counted = 16777000, .random = pc_random_for(style, dtype)};
        for (int i = 0; i < PC_COUNT_OF(magnitudes); i++) {
          filler.magnitude = magnitudes[i];
          check_fill(&filler, dtype, i);
          check_fill(&filler, dtype, i != 1 ? 2100 : style == PC_FILL_COUNTING ? 400001 : 50001);
        }
      }
    }
  }
}
