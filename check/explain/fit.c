#include "check/explain/fit.h"

#include "check/compare/tolerance.h"
#include "check/explain/blocks.h"
#include "interp/fast/vectorized.h"

#include <math.h>
#include <stdatomic.h>

enum { MOST_PROBES = 24 };

typedef enum outcome { DIFFERS, FITS, UNKNOWN } outcome;

static bool is_in_scope(const pc_confinement *scope, const int64_t *position) {
  for (int i = 0; i < 2; i++)
    if (scope->tiles[i] &&
        !pc_has_bit(scope->tiles[i]->bits, pc_index_along(&scope->tiles[i]->axis, position)))
      return false;
  return !scope->is_only_wrong;
}

static outcome compare(const pc_output *output, const pc_cursor *at) {
  bool is_wrong = pc_has_bit(output->is_wrong, at->index);
  // Outside its scope a mutation changes nothing, and there every element is right.
  if (!is_wrong && !is_in_scope(&output->scope, at->position))
    return FITS;
  pc_prediction predicted = pc_predict(output->root, at->position);
  pc_scalar actual = pc_tensor_get(output->actual, at->index);
  if (!actual.is_undefined && !predicted.value.is_undefined && predicted.value.bits == actual.bits)
    return FITS;
  if (!is_wrong && pc_tensor_get(output->expected, at->index).is_undefined)
    return FITS;
  if (predicted.is_guess || predicted.value.is_undefined)
    return UNKNOWN;
  pc_dtype dtype = output->expected->view.dtype;
  // A mutation must account for the error, and not merely come near it.
  if (actual.is_undefined || predicted.tolerance == 0 || !pc_dtype_is_float(dtype) ||
      (is_wrong &&
       pc_element_agrees(output->reference, output->number, at->index, predicted.value)))
    return DIFFERS;
  double a = pc_float_decode(dtype, predicted.value.bits), b = pc_float_decode(dtype, actual.bits);
  bool rounds = output->reference->report.inexact_sums ||
                output->reference->tolerance->bounds.divided_sums.count;
  bool is_near = rounds && isfinite(a) && fabs(a - b) <= predicted.tolerance;
  // Of a wrong element's error, it must leave less than half.
  double want = pc_float_decode(dtype, pc_tensor_get(output->expected, at->index).bits);
  is_near &= !is_wrong || !(2 * fabs(a - b) > fabs(want - b));
  is_near |= a == 0 && b == 0;
  return is_near || (isnan(a) && isnan(b)) ? FITS : DIFFERS;
}

// False if it was there already.
static bool add_to_set(uint64_t *set, int *count, uint64_t item) {
  for (int i = 0; i < *count; i++)
    if (set[i] == item)
      return false;
  if (*count < MOST_PROBES)
    set[(*count)++] = item;
  return true;
}

static int64_t lane_of(const pc_probe *element) {
  const pc_view *view = &element->output->expected->view;
  for (int d = view->rank - 1; d >= 0; d--)
    if (view->shape[d] > 1)
      return element->at.position[d];
  return 0;
}

// What a destination held before, or a pad value, is there after any fault that skips the element,
// so it tells no more than 0.
static uint64_t telling_bits(const pc_graph *graph, const pc_probe *element) {
  const pc_node *root = element->output->root;
  uint64_t bits = pc_tensor_get(element->output->actual, element->at.index).bits;
  bool is_old =
      root->destination && pc_predict(root->destination, element->at.position).value.bits == bits;
  for (int i = 0; i < graph->count; i++)
    if (pc_node_pads_with(graph->nodes[i], root->type.dtype, bits) && root->cost <= 2)
      return 0;
  return is_old ? 0 : bits;
}

bool pc_fits_probes(const pc_analysis *analysis, const pc_probes *probes, pc_fit *fit) {
  uint64_t values[MOST_PROBES] = {0}, lanes[MOST_PROBES] = {0}, run[MOST_PROBES] = {0};
  uint64_t indices[PC_MAX_RANK][MOST_PROBES] = {0};
  int run_length = 0;
  *fit = (pc_fit){0};
  const pc_probe *previous = NULL;
  for (int i = 0; i < probes->count; i++) {
    const pc_probe *element = &probes->items[i];
    outcome found = compare(element->output, &element->at);
    fit->gives_wrong_probes = i >= probes->wrong_count - (found != DIFFERS);
    if (found == DIFFERS)
      return false;
    if (found != FITS || i >= probes->wrong_count)
      continue;
    uint64_t bits = telling_bits(&analysis->graph, element);
    add_to_set(values, &fit->values, bits);
    if (element->output != probes->items->output)
      continue;
    add_to_set(lanes, &fit->lanes, (uint64_t)lane_of(element));
    for (int d = 0; d < PC_MAX_RANK; d++)
      add_to_set(indices[d], &fit->indices[d], (uint64_t)element->at.position[d]);
    fit->root = element->output->root;
    fit->has_nonzero |= bits != 0;
    bool goes_on = previous && previous->at.index + 1 == element->at.index && lane_of(element) > 0;
    if (!goes_on || !add_to_set(run, &run_length, bits)) {
      run[0] = bits;
      run_length = 1;
    }
    fit->run = (int)pc_max(fit->run, run_length);
    previous = element;
  }
  return fit->values > 0;
}

typedef struct scan {
  const pc_output *output;
  uint64_t *suspects; // Elements that differ from a cached result; null if nothing is cached.
  bool is_recheck;    // Of the suspects alone.
  _Atomic int64_t unknown, unknown_wrong;
} scan;

SPECIALIZED bool has_copies_of_size(const pc_element_block *block, const void *actual,
                                    size_t size) {
  uint64_t differences = 0;
  for (int64_t i = 0; i < block->count; i++)
    differences |= pc_load_bits(block->data, size, block->start + block->offsets[i]) ^
                   pc_load_bits(actual, size, block->first.index + i);
  return !differences;
}

static bool has_copies(const pc_element_block *block, const pc_tensor *actual) {
  size_t size = pc_dtype_size(actual->view.dtype);
  return block->data && !pc_tensor_may_be_undefined(actual) &&
         (size == 2   ? has_copies_of_size(block, actual->view.data, 2)
          : size == 4 ? has_copies_of_size(block, actual->view.data, 4)
                      : has_copies_of_size(block, actual->view.data, size));
}

static bool scan_block(void *context, const pc_element_block *block) {
  scan *job = context;
  int64_t end = block->first.index + block->count, unknown = 0, unknown_wrong = 0;
  if (job->is_recheck ? pc_next_bit(job->suspects, block->first.index, end) == end
                      : has_copies(block, job->output->actual))
    return true;
  PC_FOR_EACH_IN_BLOCK(at, block, job->output) {
    if (job->is_recheck && !pc_has_bit(job->suspects, at.index))
      continue;
    outcome found = compare(job->output, &at);
    if (found == DIFFERS && (!job->suspects || job->is_recheck))
      return false;
    if (found == DIFFERS)
      __atomic_fetch_or(&job->suspects[at.index >> 6], (uint64_t)1 << (at.index & 63),
                        __ATOMIC_RELAXED);
    unknown += found == UNKNOWN;
    unknown_wrong += found == UNKNOWN && pc_has_bit(job->output->is_wrong, at.index);
  }
  if (unknown) {
    job->unknown += unknown;
    job->unknown_wrong += unknown_wrong;
  }
  return true;
}

// Caches what makes it cheap to work out every element. False if nothing does.
static bool cache_results(const pc_graph *graph) {
  bool has_cached = false;
  for (int i = 0; i < graph->count; i++) {
    pc_node *node = graph->nodes[i];
    if (!node->class->cache)
      continue;
    pc_require(graph->arena, node->class->cache(graph->arena, node, pc_arena_diag(graph->arena)));
    has_cached |= node->held.storage != NULL;
  }
  return has_cached;
}

static void drop_cached(const pc_graph *graph) {
  for (int i = 0; i < graph->count; i++)
    if (graph->nodes[i]->class->cache)
      pc_tensor_release(&graph->nodes[i]->held);
}

// A cached result knows neither its guesses nor each element's tolerance, so what it cannot confirm
// is worked out again, term by term.
bool pc_fits_everywhere(pc_analysis *analysis, pc_fit *fit) {
  scan job = {0};
  uint64_t **suspects = PC_NEW(&analysis->arena, uint64_t *, analysis->output_count);
  bool has_cached = cache_results(&analysis->graph), fits = true;
  for (int pass = 0; pass <= has_cached; pass++) {
    job.is_recheck = pass == 1;
    for (int i = 0; i < analysis->output_count; i++) {
      job.output = &analysis->outputs[i];
      if (has_cached && !job.is_recheck)
        suspects[i] = pc_new_bits(&analysis->arena, job.output->count);
      job.suspects = suspects[i];
      fits = fits && (!job.output->root || pc_visit_blocks(analysis, job.output, scan_block, &job));
    }
    drop_cached(&analysis->graph);
  }
  fit->unknown = job.unknown;
  fit->unknown_wrong = job.unknown_wrong;
  return fits;
}

// The first wrong elements, and some from all over.
static void add_wrong_probes(const pc_output *output, pc_probes *probes) {
  enum { FIRST = MOST_PROBES / 2 };
  int64_t gap = pc_max((output->wrong_count - FIRST) / (MOST_PROBES - FIRST), 1);
  int64_t passed = 0, wanted = 0; // Wrong elements before this word; and before the next probe.
  for (int64_t word = 0, taken = 0; 64 * word < output->count && taken < MOST_PROBES; word++) {
    uint64_t wrong = output->is_wrong[word];
    if (passed + __builtin_popcountll(wrong) <= wanted) {
      passed += __builtin_popcountll(wrong);
      continue;
    }
    for (; wrong && taken < MOST_PROBES; wrong &= wrong - 1) {
      if (passed++ < wanted)
        continue;
      probes->items[probes->count++] =
          (pc_probe){output, pc_cursor_at(output, 64 * word + __builtin_ctzll(wrong))};
      wanted += ++taken < FIRST ? 1 : gap;
    }
  }
}

// Wrong elements, and then some of any kind.
pc_probes pc_choose_probes(pc_analysis *analysis) {
  const pc_output *end = analysis->outputs + analysis->output_count;
  pc_probes probes = {.items = PC_NEW(&analysis->arena, pc_probe,
                                      2 * (int64_t)analysis->output_count * MOST_PROBES)};
  for (const pc_output *output = analysis->outputs; output < end; output++)
    add_wrong_probes(output, &probes);
  probes.wrong_count = probes.count;
  for (const pc_output *output = analysis->outputs; output < end; output++)
    for (uint64_t i = 0; i < MOST_PROBES && output->root && output->count / 4 > MOST_PROBES; i++)
      probes.items[probes.count++] = (pc_probe){
          output,
          pc_cursor_at(output, (int64_t)(i * 0x9E3779B97F4A7C15 % (uint64_t)output->count))};
  return probes;
}
