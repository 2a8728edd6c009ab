// A *row* spans the last dim that is padded and all after it, so it has at most one run of data.
#include "interp/fast/pending_pad.h"

#include "interp/base/checked.h"
#include "interp/fast/convert.h"

void pc_finish_pad(pc_pending_pad *pad) {
  if (!pad || !pad->write)
    return;
  pad->write(&pad->desc);
  pad->write = NULL;
}

static int last_padded_dim(const pc_pad_desc *pad) {
  int dim = pad->result.rank - 1;
  while (dim > 0 && !pad->low[dim] && !pad->high[dim])
    dim--;
  return dim;
}

bool pc_pad_suits_reading(const pc_pending_pad *pad, int64_t length) {
  enum { LONG_RUN = 128 };
  const pc_view *result = &pad->desc.result;
  int dim = last_padded_dim(&pad->desc);
  return pad->write && length >= LONG_RUN &&
         pc_shape_count(result->shape + dim, result->rank - dim) >= LONG_RUN;
}

static void fill(char *target, const uint64_t *bits, int64_t count, size_t size) {
  if (count > 0 && *bits == 0)
    memset(target, 0, (size_t)count * size);
  else if (count > 0)
    pc_copy_run(target, 1, bits, 0, count, size);
}

void pc_convert_padded(void *target, pc_dtype to, const pc_pad_desc *pad, const void *source,
                       int64_t count) {
  const pc_view *given = &pad->source, *result = &pad->result;
  int dim = last_padded_dim(pad);
  size_t size = pc_dtype_size(to), given_size = pc_dtype_size(given->dtype);
  uint64_t padding = 0;
  pc_convert(&padding, to, &pad->pad_bits, given->dtype, 1);
  int64_t inner = pc_shape_count(result->shape + dim + 1, result->rank - dim - 1);
  int64_t length = result->shape[dim] * inner, low = pad->low[dim] * inner;
  int64_t first = ((const char *)source - (const char *)result->data) / (int64_t)given_size;
  int64_t position[PC_MAX_RANK] = {0};
  pc_position_at(first / length, result->shape, dim, position);
  for (int64_t begin = first % length; count > 0; begin = 0) {
    int64_t end = pc_min(length, begin + count), row = 0;
    bool has_data = true;
    for (int d = 0; d < dim; d++) {
      int64_t index = position[d] - pad->low[d];
      has_data &= index >= 0 && index < given->shape[d];
      row = has_data ? row * given->shape[d] + index : 0;
    }
    int64_t data_length = has_data ? given->shape[dim] * inner : 0;
    int64_t from = pc_clamp(low, begin, end), until = pc_clamp(low + data_length, from, end);
    fill(target, &padding, from - begin, size);
    if (until > from)
      pc_convert((char *)target + (size_t)(from - begin) * size, to,
                 (const char *)given->data + (size_t)(row * data_length + from - low) * given_size,
                 given->dtype, until - from);
    fill((char *)target + (size_t)(until - begin) * size, &padding, end - until, size);
    target = (char *)target + (size_t)(end - begin) * size;
    count -= end - begin;
    pc_next_position(position, result->shape, dim);
  }
}
