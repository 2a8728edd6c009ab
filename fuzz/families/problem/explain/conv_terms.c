// Finding which terms a sum leaves out, or counts twice. With running totals of the products of
// some wrong elements, each range of terms is tried in a step or two.
#include "check/compare/tolerance.h"
#include "check/explain/fit.h"
#include "fuzz/families/problem/explain/conv.h"

#include <inttypes.h>
#include <math.h>

enum { MOST_SAMPLES = 24, MOST_PRODUCTS = 1 << 21, MOST_CUTS = 256, MOST_SPLITS = 16 };
enum { LEFT_OUT, DOUBLED };

// A wrong element.
typedef struct sample {
  double least, most; // What has been added to its sum.
  double *products, *totals;
} sample;

typedef struct ranking {
  int count, scores[PC_RANGES_TRIED];
  pc_term_span ranges[PC_RANGES_TRIED];
} ranking;

typedef struct pc_term_search {
  bool is_done;
  int sample_count;
  sample samples[MOST_SAMPLES];
  ranking found[2][PC_TERM_ORDERS];
} search;

search *pc_new_term_search(pc_arena *arena) { return PC_NEW(arena, search, 1); }

// False if the element tells nothing.
static bool take_sample(pc_arena *arena, const pc_conv_problem_node *conv, const pc_probe *probe,
                        sample *taken) {
  pc_trace_step logical;
  pc_step_back(probe->output->root, probe->at.position, &logical);
  pc_dtype dtype = conv->base.node.type.dtype;
  pc_scalar element = pc_tensor_get(probe->output->actual, probe->at.index);
  int64_t terms = pc_term_count(conv);
  if (!taken->products) {
    taken->products = PC_NEW(arena, double, terms);
    taken->totals = PC_NEW(arena, double, terms + 1);
  }
  pc_gather_products(conv, logical.next.position, 0, terms, taken->products);
  double sum = 0, squares = 0, actual = pc_number_of(dtype, element.bits);
  for (int64_t i = 0; i < terms; i++) {
    sum += taken->products[i];
    squares += taken->products[i] * taken->products[i];
  }
  double error = actual - pc_conv_biased(conv, logical.next.position, sum);
  double slack =
      probe->output->reference->report.inexact_sums ? pc_conv_slack(conv, sum, squares) : 0;
  if (pc_dtype_is_float(dtype))
    slack += ldexp(fmax(fabs(actual), pc_smallest_normal(dtype)), -pc_dtype_precision(dtype));
  taken->least = conv->base.problem.relu && actual == 0 ? -INFINITY : error - slack;
  taken->most = error + slack;
  return !element.is_undefined && isfinite(error);
}

static void make_totals(const pc_conv_problem_node *conv, pc_term_order order, sample *of) {
  int64_t extent = pc_order_extent(conv, order);
  memset(of->totals, 0, (size_t)(extent + 1) * sizeof *of->totals);
  for (int64_t step = 0; step < conv->step_count; step++) {
    int64_t first = pc_term_number(conv, order, 0, step),
            gap = pc_term_number(conv, order, 1, step) - first;
    for (int64_t outer = 0; outer < conv->outer_count; outer++)
      of->totals[1 + first + outer * gap] += of->products[step * conv->outer_count + outer];
  }
  for (int64_t i = 0; i < extent; i++)
    of->totals[i + 1] += of->totals[i];
}

static bool fits(const search *state, const pc_term_span *range, int64_t extent, double sign) {
  for (const sample *of = state->samples; of < state->samples + state->sample_count; of++) {
    double added = 0;
    for (int64_t start = 0; start + range->begin < extent;
         start += range->period ? range->period : extent)
      added += of->totals[pc_min(start + range->end, extent)] - of->totals[start + range->begin];
    if (sign * added < of->least || sign * added > of->most)
      return false;
  }
  return true;
}

// Terms that are 0 make several ranges fit. Those at an end, and on round numbers, are likelier.
static int score_of(const pc_term_span *range, int64_t extent) {
  int score = range->period ? -64 : range->end == extent ? 256 : range->begin == 0 ? 128 : 0;
  score += range->begin ? __builtin_ctzll((uint64_t)range->begin) : 0;
  return score + (range->end < extent ? __builtin_ctzll((uint64_t)range->end) : 0);
}

static void try_range(search *state, pc_term_span range, int64_t extent) {
  // That every term is left out is another mutation.
  for (int how = range.end - range.begin == extent ? DOUBLED : LEFT_OUT; how <= DOUBLED; how++) {
    if (!fits(state, &range, extent, how == LEFT_OUT ? -1 : 1))
      continue;
    ranking *best = &state->found[how][range.order];
    int place = best->count, score = score_of(&range, extent);
    best->count += best->count < PC_RANGES_TRIED;
    for (; place > 0 && best->scores[place - 1] < score; place--) {
      if (place < PC_RANGES_TRIED) {
        best->scores[place] = best->scores[place - 1];
        best->ranges[place] = best->ranges[place - 1];
      }
    }
    if (place < PC_RANGES_TRIED) {
      best->scores[place] = score;
      best->ranges[place] = range;
    }
  }
}

// Each whole chunk of that size; and the first or the last term of them all.
static void try_chunks(search *state, pc_term_order order, int64_t extent, int64_t size,
                       int64_t grain) {
  if (size < 2 || size >= extent)
    return;
  for (int64_t begin = size; begin + size < extent && size % grain; begin += size)
    try_range(state, (pc_term_span){order, begin, begin + size, 0}, extent);
  try_range(state, (pc_term_span){order, 0, 1, size}, extent);
  try_range(state, (pc_term_span){order, size - 1, size, size}, extent);
}

static void try_order(search *state, pc_term_order order, int64_t extent) {
  int64_t grain = 1;
  while (extent / grain > MOST_CUTS)
    grain *= 2;
  for (int64_t cut = 0; cut < extent; cut++) {
    try_range(state, (pc_term_span){order, cut, extent, 0}, extent);
    if (cut == 0)
      continue;
    try_range(state, (pc_term_span){order, 0, cut, 0}, extent);
    if (grain > 1 && cut + 1 < extent)
      try_range(state, (pc_term_span){order, cut, cut + 1, 0}, extent);
    for (int64_t end = cut + grain; cut % grain == 0 && end < extent; end += grain)
      try_range(state, (pc_term_span){order, cut, end, 0}, extent);
  }
  for (int64_t size = 2; size < extent; size *= 2)
    try_chunks(state, order, extent, size, grain);
  for (int64_t splits = 2; splits <= MOST_SPLITS; splits++) {
    try_chunks(state, order, extent, extent / splits, grain);
    if (extent % splits)
      try_chunks(state, order, extent, extent / splits + 1, grain);
  }
}

// Whether an earlier order numbers the terms in the same way, or there is nothing to number.
static bool is_needless(const pc_conv_problem_node *conv, pc_term_order order) {
  int64_t extent = pc_order_extent(conv, order);
  for (pc_term_order other = PC_BY_STEP_IN_DIM; order == PC_BY_STEP && other < order; other++)
    if (pc_order_extent(conv, other) == extent)
      return true;
  return order > PC_BY_STEP ? conv->outer_count == 1 || conv->step_count == 1 : extent == 1;
}

static void find_ranges(const pc_edit *edit, const pc_conv_problem_node *conv, search *state) {
  int64_t most = pc_min(MOST_SAMPLES, MOST_PRODUCTS / pc_term_count(conv));
  // The last probes are spread over the output, and so tell most.
  for (int i = edit->probes->wrong_count - 1; i >= 0 && state->sample_count < most; i--)
    state->sample_count += take_sample(edit->graph->arena, conv, &edit->probes->items[i],
                                       &state->samples[state->sample_count]);
  for (pc_term_order order = 0; order < PC_TERM_ORDERS && state->sample_count; order++) {
    if (is_needless(conv, order))
      continue;
    for (int i = 0; i < state->sample_count; i++)
      make_totals(conv, order, &state->samples[i]);
    try_order(state, order, pc_order_extent(conv, order));
  }
}

// "channels 64 to 79 of 80: the ragged tile after 1 whole tile of 64"
static const char *say_range(pc_analysis *analysis, const pc_conv_problem_node *conv,
                             const pc_term_span *range) {
  pc_term_order order = range->order;
  int64_t extent = pc_order_extent(conv, order);
  const char *noun = order == PC_BY_OUTER ? conv->outer_noun
                     : order > PC_BY_STEP ? "term"
                                          : conv->step_noun;
  const char *counted = "";
  if (order > PC_BY_STEP)
    counted = pc_say(analysis, " (with the %s running fastest)",
                     order == PC_OUTER_FASTEST ? conv->outer_noun : conv->step_noun);
  else if (order != PC_BY_OUTER && order != PC_BY_STEP)
    counted =
        pc_say(analysis, " in %c", conv->base.node.source_letters[2 + order - PC_BY_STEP_IN_DIM]);
  if (range->period)
    return pc_say(analysis, "the %s %s of every %" PRId64 "%s", range->begin ? "last" : "first",
                  noun, range->period, counted);
  pc_stretch at = {range->begin, range->end};
  return pc_say(analysis, "%s of %" PRId64 "%s%s",
                pc_say_stretch(analysis, noun, pc_say(analysis, "%ss", noun), at), extent, counted,
                at.end - at.begin == extent ? "" : pc_name_stretch(analysis, at, extent).text);
}

bool pc_weigh_terms(const pc_edit *edit) {
  pc_conv_problem_node *conv = (pc_conv_problem_node *)edit->node;
  if (!conv->search->is_done)
    find_ranges(edit, conv, conv->search);
  conv->search->is_done = true;
  const ranking *best =
      &conv->search->found[edit->amount ? DOUBLED : LEFT_OUT][edit->variant / PC_RANGES_TRIED];
  if (edit->variant % PC_RANGES_TRIED >= best->count)
    return false;
  conv->weighted = best->ranges[edit->variant % PC_RANGES_TRIED];
  conv->weight = edit->amount;
  return pc_word_edit(edit, edit->amount ? "the sum counts twice %s" : "the sum leaves out %s",
                      say_range(edit->analysis, conv, &conv->weighted));
}
