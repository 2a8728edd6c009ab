// Which indices the wrong elements have, in each dim of an output.
#include "check/explain/analysis.h"

// So few elements are simply listed.
enum { FEW_ELEMENTS = 4 };

static void report(pc_analysis *analysis, const pc_output *output, const pc_index_set *set,
                   pc_phrase said, const char *field, int number) {
  json_t *pattern = pc_report_indices(analysis, output, set, said);
  pc_report_set(analysis, pattern, field, json_integer(number));
}

// For a dim that joins several coordinates: each of them alone.
static void report_coordinates(pc_analysis *analysis, const pc_output *output,
                               pc_delinearized_dim dim, const pc_index_set *set) {
  int64_t inner = pc_shape_count(dim.sizes, dim.count);
  if (dim.count < 2 || set->count < 2 || dim.offset + set->first < 0 ||
      dim.offset + set->last >= inner || set->first < dim.begin || set->last >= dim.end)
    return;
  for (int c = 0; c < dim.count; c++) {
    inner /= dim.sizes[c];
    if (dim.sizes[c] > set->extent)
      continue;
    uint64_t *bits = pc_new_bits(&analysis->arena, dim.sizes[c]);
    for (int64_t i = set->first; i <= set->last; i++)
      if (pc_has_bit(set->bits, i))
        pc_set_bit(bits, (dim.offset + i) / inner % dim.sizes[c]);
    pc_index_set part = pc_measure_bits(bits, dim.sizes[c]);
    pc_phrase said = pc_describe_indices(analysis, &part, dim.names[c]);
    if (said.id)
      report(analysis, output, &part, said, "coordinate", dim.first + c);
  }
}

static bool report_dim(pc_analysis *analysis, const pc_output *output, int dim) {
  const pc_index_set *set = &output->wrong_indices[dim];
  const pc_node *node = output->shaping;
  const char *role = *node->letters.by_dim ? NULL : node->roles[dim];
  pc_phrase said =
      pc_describe_indices(analysis, set,
                          role ? pc_say(analysis, role[1] ? "%s dim %d" : "%s (dim %d)", role, dim)
                               : pc_say_dim(analysis, node->letters.by_dim, dim));
  if (said.id)
    report(analysis, output, set, said, "dim", dim);
  if (node->class->delinearize && set->count < set->extent)
    report_coordinates(analysis, output, node->class->delinearize(analysis, node, dim), set);
  return said.id || set->count == set->extent;
}

// Gives the number of elements that have those indices.
static int64_t find_wrong_indices(pc_analysis *analysis, pc_output *output) {
  const pc_view *view = &output->expected->view;
  int64_t box = 1;
  for (int d = 0; d < view->rank; d++) {
    int64_t weights[PC_MAX_RANK] = {0};
    weights[d] = 1;
    output->wrong_indices[d] = pc_measure_bits(
        pc_project_wrong(analysis, output, weights, view->shape[d], NULL), view->shape[d]);
    box *= output->wrong_indices[d].count;
  }
  return box;
}

void pc_explain_indices(pc_analysis *analysis, pc_output *output) {
  const pc_view *view = &output->expected->view;
  pc_index_set flat = pc_measure_bits(output->is_wrong, output->count);
  int64_t box = find_wrong_indices(analysis, output);
  unsigned told = pc_explain_tiles(analysis, output);
  if (flat.count == output->count) {
    pc_add_pattern(analysis, output, "everything", "every element is wrong");
    return;
  }
  if (flat.count == 1) {
    if (flat.first == 0 || flat.first == output->count - 1)
      pc_add_pattern(analysis, output, flat.first ? "last_element" : "first_element",
                     flat.first ? "it is the last element" : "it is the first element");
    return;
  }
  bool is_all_told = true;
  for (int d = 0; d < view->rank; d++)
    is_all_told &= told >> d & 1 || report_dim(analysis, output, d);
  if (box == flat.count && is_all_told && view->rank > 1)
    pc_add_pattern(analysis, output, "whole_box", "every element at those indices is wrong");
  bool is_told_by_dims = analysis->graph.is_problem && is_all_told && box < output->count;
  if (box == flat.count || flat.count <= FEW_ELEMENTS || told || is_told_by_dims)
    return;
  pc_phrase said = pc_describe_indices(analysis, &flat, "the flattened output");
  if (said.id)
    pc_report_indices(analysis, output, &flat, said);
}
