#include "check/explain/fit.h"

#include "interp/base/parallel.h"

#include <math.h>
#include <stdatomic.h>

enum { MOST_PROBES = 24 };

typedef struct pc_probe {
  const pc_output *output;
  pc_cursor at;
} probe;

typedef enum outcome { DIFFERS, FITS, UNKNOWN } outcome;

static outcome compare(const pc_output *output, const pc_cursor *at) {
  pc_prediction predicted = pc_predict(output->root, at->position);
  pc_scalar actual = pc_tensor_get(output->actual, at->index);
  if (!actual.is_undefined && !predicted.value.is_undefined && predicted.value.bits == actual.bits)
    return FITS;
  bool is_wrong = pc_has_bit(output->is_wrong, at->index);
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
  bool is_near =
      output->reference->report.inexact_sums && isfinite(a) && fabs(a - b) <= predicted.tolerance;
  // Of a wrong element's error, it must leave less than half.
  double want = pc_float_decode(dtype, pc_tensor_get(output->expected, at->index).bits);
  is_near &= !is_wrong || !(2 * fabs(a - b) > fabs(want - b));
  is_near |= a == 0 && b == 0 && !is_wrong;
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

static int64_t lane_of(const probe *element) {
  const pc_view *view = &element->output->expected->view;
  for (int d = view->rank - 1; d >= 0; d--)
    if (view->shape[d] > 1)
      return element->at.position[d];
  return 0;
}

// What a destination held before, or a pad value, is there after any fault that skips the element,
// so it tells no more than 0.
static uint64_t telling_bits(const pc_graph *graph, const probe *element) {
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
  const probe *previous = NULL;
  for (int i = 0; i < probes->count; i++) {
    const probe *element = &probes->items[i];
    outcome found = compare(element->output, &element->at);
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
  atomic_bool differs;
  _Atomic int64_t unknown, unknown_wrong;
} scan;

static void scan_words(const void *context, int64_t begin, int64_t end) {
  scan *job = (scan *)context;
  const pc_view *view = &job->output->expected->view;
  int64_t unknown = 0, unknown_wrong = 0;
  for (int64_t word = begin; word < end && !job->differs; word++) {
    if (job->is_recheck && !job->suspects[word])
      continue;
    for (pc_cursor at = pc_cursor_at(job->output, 64 * word);
         at.index < pc_min(64 * word + 64, job->output->count);
         at.index++, pc_next_position(at.position, view->shape, view->rank)) {
      if (job->is_recheck && !pc_has_bit(job->suspects, at.index))
        continue;
      outcome found = compare(job->output, &at);
      if (found == DIFFERS && job->suspects && !job->is_recheck)
        pc_set_bit(job->suspects, at.index);
      else if (found == DIFFERS)
        job->differs = true;
      unknown += found == UNKNOWN;
      unknown_wrong += found == UNKNOWN && pc_has_bit(job->output->is_wrong, at.index);
    }
  }
  job->unknown += unknown;
  job->unknown_wrong += unknown_wrong;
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
  bool has_cached = cache_results(&analysis->graph);
  for (int pass = 0; pass <= has_cached; pass++) {
    job.is_recheck = pass == 1;
    for (int i = 0; i < analysis->output_count; i++) {
      job.output = &analysis->outputs[i];
      int64_t words = pc_ceil_div(job.output->count, 64);
      if (has_cached && !job.is_recheck)
        suspects[i] = PC_NEW(&analysis->arena, uint64_t, words + 1);
      job.suspects = suspects[i];
      if (job.output->root)
        pc_parallel_for(words, 64 * job.output->count, scan_words, &job);
    }
    drop_cached(&analysis->graph);
  }
  fit->unknown = job.unknown;
  fit->unknown_wrong = job.unknown_wrong;
  return !job.differs;
}

// The first wrong elements and some from all over, and then some elements of any kind.
pc_probes pc_choose_probes(pc_analysis *analysis) {
  const pc_output *end = analysis->outputs + analysis->output_count;
  pc_probes probes = {
      .items = PC_NEW(&analysis->arena, probe, 2 * (int64_t)analysis->output_count * MOST_PROBES)};
  for (const pc_output *output = analysis->outputs; output < end; output++) {
    pc_cursor at = {0};
    for (int64_t i = 0, from = 0; i < MOST_PROBES && pc_seek_wrong(output, from, &at); i++) {
      probes.items[probes.count++] = (probe){output, at};
      from = pc_max(at.index + 1, i < MOST_PROBES / 2 ? 0 : output->count / MOST_PROBES * i);
    }
  }
  probes.wrong_count = probes.count;
  for (const pc_output *output = analysis->outputs; output < end; output++)
    for (uint64_t i = 0; i < MOST_PROBES && output->root && output->count / 4 > MOST_PROBES; i++)
      probes.items[probes.count++] = (probe){
          output,
          pc_cursor_at(output, (int64_t)(i * 0x9E3779B97F4A7C15 % (uint64_t)output->count))};
  return probes;
}
