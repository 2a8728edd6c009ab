// Marking the wrong elements of an output, and going through them.
#include "check/compare/outputs.h"
#include "check/explain/analysis.h"
#include "interp/base/parallel.h"

static void mark_words(const void *context, int64_t begin, int64_t end) {
  const pc_output *output = context;
  for (int64_t word = begin; word < end; word++) {
    uint64_t undecided;
    uint64_t wrong =
        pc_plain_mismatches(output->reference, output->number, output->actual, 64 * word,
                            pc_min(64, output->count - 64 * word), &undecided);
    for (; undecided; undecided &= undecided - 1) {
      int64_t i = 64 * word + __builtin_ctzll(undecided);
      if (!pc_element_agrees(output->reference, output->number, i,
                             pc_tensor_get(output->actual, i)))
        wrong |= (uint64_t)1 << (i & 63);
    }
    output->is_wrong[word] = wrong;
  }
}

pc_output *pc_find_wrong(pc_analysis *analysis, int number) {
  static const pc_node unknown = {.class = &pc_fill_nodes};
  pc_output *output = &analysis->outputs[number];
  *output = (pc_output){analysis->reference, number, .root = analysis->graph.roots[number]};
  output->expected = &analysis->reference->outputs.items[number];
  output->actual = &analysis->actual->items[number];
  output->count = pc_tensor_count(output->expected);
  for (output->shaping = output->root ? output->root : &unknown; output->shaping->keeps_positions;)
    output->shaping = output->shaping->source;
  int64_t words = pc_ceil_div(output->count, 64);
  output->is_wrong = pc_new_bits(&analysis->arena, output->count);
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
  if ((index = pc_next_bit(output->is_wrong, index, output->count)) == output->count)
    return false;
  int last = view->rank - 1;
  int64_t along = last < 0 ? -1 : cursor->position[last] + index - cursor->index;
  if (along >= 0 && along < view->shape[last])
    cursor->position[last] = along;
  else
    pc_position_at(index, view->shape, view->rank, cursor->position);
  cursor->index = index;
  return true;
}

// Adds the wrong elements of a row, from `begin` to `end`. The first goes to `start`.
static void project_row(const pc_output *output, int64_t begin, int64_t end, int64_t start,
                        int64_t weight, uint64_t *set) {
  for (int64_t i = begin; i < end; i += 64) {
    uint64_t word = pc_word_at(output->is_wrong, i, end);
    if (weight == 1)
      pc_set_word_at(set, start + i - begin, word);
    for (; weight != 1 && word; word &= word - 1) {
      pc_set_bit(set, start + (i - begin + __builtin_ctzll(word)) * weight);
      if (weight == 0)
        return;
    }
  }
}

uint64_t *pc_project_wrong(pc_analysis *analysis, const pc_output *output, const int64_t *weights,
                           int64_t extent, const int64_t *through) {
  uint64_t *set = pc_new_bits(&analysis->arena, extent);
  pc_view rows = output->expected->view;
  pc_view_set_dense_strides(&rows);
  int64_t begin = 0, length = 1, weight = 0;
  for (int d = 0; d < rows.rank; d++) {
    if (through && !weights[d]) {
      begin += through[d] * rows.strides[d];
      rows.shape[d] = 1;
    }
  }
  // A row takes in as many inner dims as go on evenly, in the output and in the set.
  for (int d = rows.rank - 1; d >= 0 && rows.strides[d] == length; d--) {
    weight = length == 1 ? weights[d] : weight;
    if (weights[d] != weight * length)
      break;
    length *= rows.shape[d];
    rows.rank = d;
  }
  PC_FOR_EACH_POSITION (row, &rows) {
    int64_t first = begin, start = 0;
    for (int d = 0; d < rows.rank; d++) {
      first += row[d] * rows.strides[d];
      start += row[d] * weights[d];
    }
    project_row(output, first, first + length, start, weight, set);
  }
  return set;
}
