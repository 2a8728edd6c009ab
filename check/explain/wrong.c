// Marking the wrong elements of an output, and going through them.
#include "check/explain/analysis.h"
#include "interp/base/parallel.h"

static void mark_words(const void *context, int64_t begin, int64_t end) {
  const pc_output *output = context;
  const char *expected = output->expected->view.data, *actual = output->actual->view.data;
  size_t size = pc_dtype_size(output->expected->view.dtype);
  bool is_defined = !pc_tensor_may_be_undefined(output->actual);
  for (int64_t first = 64 * begin; first < 64 * end; first += 64) {
    int64_t count = pc_min(64, output->count - first);
    if (is_defined && !memcmp(expected + (size_t)first * size, actual + (size_t)first * size,
                              (size_t)count * size))
      continue;
    for (int64_t i = first; i < first + count; i++)
      if (!pc_element_agrees(output->reference, output->number, i,
                             pc_tensor_get(output->actual, i)))
        pc_set_bit(output->is_wrong, i);
  }
}

const pc_output *pc_find_wrong(pc_analysis *analysis, int number) {
  static const pc_node unknown = {.class = &pc_fill_nodes};
  pc_output *output = &analysis->outputs[number];
  *output = (pc_output){analysis->reference, number, .root = analysis->graph.roots[number]};
  output->expected = &analysis->reference->outputs.items[number];
  output->actual = &analysis->actual->items[number];
  output->count = pc_tensor_count(output->expected);
  for (output->shaping = output->root ? output->root : &unknown; output->shaping->keeps_positions;)
    output->shaping = output->shaping->source;
  int64_t words = pc_ceil_div(output->count, 64);
  output->is_wrong = PC_NEW(&analysis->arena, uint64_t, words + 1);
  pc_parallel_for(words, 8 * output->count, mark_words, output);
  for (int64_t word = 0; word < words; word++)
    output->wrong_count += __builtin_popcountll(output->is_wrong[word]);
  return output;
}

pc_cursor pc_cursor_at(const pc_output *output, int64_t index) {
  pc_cursor cursor = {.index = index};
  pc_position_at(index, output->expected->view.shape, output->expected->view.rank, cursor.position);
  return cursor;
}

bool pc_seek_wrong(const pc_output *output, int64_t index, pc_cursor *cursor) {
  const pc_view *view = &output->expected->view;
  uint64_t ahead = 0;
  for (; index < output->count && !(ahead = output->is_wrong[index >> 6] >> (index & 63));)
    index = (index | 63) + 1;
  if (!ahead)
    return false;
  index += __builtin_ctzll(ahead);
  int last = view->rank - 1;
  int64_t along = last < 0 ? -1 : cursor->position[last] + index - cursor->index;
  if (along >= 0 && along < view->shape[last])
    cursor->position[last] = along;
  else
    pc_position_at(index, view->shape, view->rank, cursor->position);
  cursor->index = index;
  return true;
}
