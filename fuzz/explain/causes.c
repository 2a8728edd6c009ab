// Trying each change on the graph. One that fits a few elements is then held to all of them.
#include "fuzz/explain/changes.h"
#include "fuzz/explain/inquiry.h"
#include "interp/base/parallel.h"

#include <math.h>
#include <stdatomic.h>

enum {
  MOST_PROBES = 24,
  MOST_CANDIDATES = 8,
  ALL_DIMS = -1,
  // Less than this and some other fault could well give the same output.
  ENOUGH_VALUES = 4,
  ENOUGH_ELEMENTS = 12,
  COSTLIEST_ELEMENT = 1 << 24,
  CHEAP_IN_ALL = 1 << 12,
};

typedef struct probe {
  const pc_output *output;
  pc_cursor at;
} probe;

typedef struct search {
  pc_inquiry *inquiry;
  int probe_count, wrong_probe_count; // Those of wrong elements come first.
  probe *probes;
  pc_node *saved;           // By node.
  bool *is_changed;         // By node.
  const char **matched_ids; // By node: the last id that fitted it.
  int64_t wrong_count;
  bool is_convincing; // Of the last candidate.
} search;

typedef enum outcome { DIFFERS, FITS, UNKNOWN } outcome;

static bool is_close(const pc_reference *reference, pc_dtype dtype, pc_prediction predicted,
                     pc_scalar actual) {
  if (predicted.value.is_undefined || actual.is_undefined)
    return predicted.value.is_undefined;
  if (predicted.value.bits == actual.bits)
    return true;
  if (predicted.slack == 0 || !pc_dtype_is_float(dtype))
    return false;
  double a = pc_float_decode(dtype, predicted.value.bits), b = pc_float_decode(dtype, actual.bits);
  return (isnan(a) && isnan(b)) ||
         (reference->report.inexact_sums && isfinite(a) && fabs(a - b) <= predicted.slack);
}

static outcome hold(const pc_reference *reference, const pc_output *output, const pc_cursor *at) {
  pc_prediction predicted = pc_predict(output->root, at->position);
  pc_scalar actual = pc_tensor_get(output->actual, at->index);
  if (!actual.is_undefined && !predicted.value.is_undefined && predicted.value.bits == actual.bits)
    return FITS;
  bool is_wrong = pc_has_bit(output->is_wrong, at->index);
  if (!is_wrong && pc_tensor_get(output->expected, at->index).is_undefined)
    return FITS;
  if (predicted.is_guess || predicted.value.is_undefined)
    return UNKNOWN;
  // A change must account for the error, and not merely come near it.
  return is_close(reference, output->expected->view.dtype, predicted, actual) &&
                 !(is_wrong &&
                   pc_element_agrees(reference, output->number, at->index, predicted.value))
             ? FITS
             : DIFFERS;
}

// How many different wrong values the changed graph gives among the probes; -1 if one differs.
static int try_probes(const search *state) {
  uint64_t values[MOST_PROBES];
  int count = 0, fitting = 0;
  for (int i = 0; i < state->probe_count; i++) {
    const probe *at = &state->probes[i];
    outcome found = hold(state->inquiry->reference, at->output, &at->at);
    if (found == DIFFERS)
      return -1;
    if (found != FITS || i >= state->wrong_probe_count)
      continue;
    uint64_t bits = pc_tensor_get(at->output->actual, at->at.index).bits;
    bool is_new = count < MOST_PROBES;
    for (int seen = 0; seen < count; seen++)
      is_new &= values[seen] != bits;
    if (is_new)
      values[count++] = bits;
    fitting++;
  }
  return fitting ? count : -1;
}

typedef struct scan {
  const pc_reference *reference;
  const pc_output *output;
  atomic_bool *differs;
  _Atomic int64_t *unknown, *unknown_wrong;
  uint64_t *doubted; // If it is set, an element that differs is marked here and the scan goes on.
  bool only_doubted;
} scan;

static void scan_words(const void *context, int64_t begin, int64_t end) {
  const scan *job = context;
  const pc_view *view = &job->output->expected->view;
  int64_t unknown = 0, unknown_wrong = 0;
  for (int64_t word = begin; word < end && !*job->differs; word++) {
    if (job->only_doubted && !job->doubted[word])
      continue;
    for (pc_cursor at = pc_cursor_at(job->output, 64 * word);
         at.index < pc_min(64 * word + 64, job->output->count);
         at.index++, pc_next_position(at.position, view->shape, view->rank)) {
      if (job->only_doubted && !pc_has_bit(job->doubted, at.index))
        continue;
      outcome found = hold(job->reference, job->output, &at);
      if (found == DIFFERS && job->doubted && !job->only_doubted)
        pc_set_bit(job->doubted, at.index);
      else if (found == DIFFERS)
        *job->differs = true;
      unknown += found == UNKNOWN;
      unknown_wrong += found == UNKNOWN && pc_has_bit(job->output->is_wrong, at.index);
    }
  }
  *job->unknown += unknown;
  *job->unknown_wrong += unknown_wrong;
}

// Keeps whatever makes it cheap to work out every element. True if that is a convolution's result.
static bool prepare_scan(pc_inquiry *inquiry) {
  bool keeps_sums = false;
  for (int i = 0; i < inquiry->graph.count; i++) {
    pc_node *node = inquiry->graph.nodes[i];
    if (node->kind == PC_NODE_IM2COL)
      pc_keep_im2col_shares(&inquiry->arena, node);
    if (node->kind != PC_NODE_CONV ||
        node->cost * (double)pc_view_count(&node->type) < CHEAP_IN_ALL)
      continue;
    pc_require(&inquiry->arena,
               pc_conv_keep_result(&inquiry->arena, node, pc_arena_diag(&inquiry->arena)));
    keeps_sums = true;
  }
  return keeps_sums;
}

static void drop_kept(const pc_graph *graph) {
  for (int i = 0; i < graph->count; i++) {
    graph->nodes[i]->shares = NULL;
    if (graph->nodes[i]->kind == PC_NODE_CONV)
      pc_tensor_release(&graph->nodes[i]->held);
  }
}

// A kept result knows neither its guesses nor each element's slack, so what it cannot confirm is
// worked out again, term by term.
static bool fits_everywhere(const search *state, int64_t *unknown_count) {
  pc_inquiry *inquiry = state->inquiry;
  atomic_bool differs = false;
  _Atomic int64_t unknown = 0, unknown_wrong = 0;
  scan *jobs = PC_NEW(&inquiry->arena, scan, inquiry->output_count);
  bool keeps_sums = prepare_scan(inquiry);
  for (int pass = 0; pass <= keeps_sums; pass++) {
    for (int i = 0; i < inquiry->output_count; i++) {
      const pc_output *output = &inquiry->outputs[i];
      int64_t words = pc_ceil_div(output->count, 64);
      if (!output->root)
        continue;
      if (pass == 0)
        jobs[i] =
            (scan){inquiry->reference,
                   output,
                   &differs,
                   &unknown,
                   &unknown_wrong,
                   .doubted = keeps_sums ? PC_NEW(&inquiry->arena, uint64_t, words + 1) : NULL};
      jobs[i].only_doubted = pass == 1;
      pc_parallel_for(words, 64 * output->count, scan_words, &jobs[i]);
    }
    drop_kept(&inquiry->graph);
  }
  *unknown_count = unknown;
  return !differs && 2 * unknown_wrong <= state->wrong_count;
}

static bool apply(const search *state, const pc_change *change, int index, int dim) {
  pc_node *node = state->inquiry->graph.nodes[index];
  pc_edit edit = {&state->inquiry->arena, node, dim, change->amount, dim == ALL_DIMS};
  if (!state->is_changed[index])
    state->saved[index] = *node;
  state->is_changed[index] = true;
  if (dim != ALL_DIMS)
    return change->apply(&edit);
  int dims = 0;
  for (edit.dim = 0; edit.dim < PC_MAX_RANK; edit.dim++)
    dims += change->apply(&edit);
  return dims > 0;
}

static void add_candidate(search *state, const pc_change *change, const pc_node *node, int dim,
                          int64_t unknown) {
  pc_inquiry *inquiry = state->inquiry;
  bool has_dim = change->scope != PC_WHOLE_OP && dim != ALL_DIMS;
  const char *text = pc_say(inquiry, "%s: %s%s", node ? pc_say_op(inquiry, node) : "each op",
                            change->text, has_dim ? pc_say(inquiry, ", in dim %d", dim) : "");
  json_t *candidate = pc_report_add(inquiry, "candidates",
                                    json_pack("{ss ss? ss sI}", "id", change->id, "op",
                                              node ? pc_op_name(node->op->kind) : NULL, "text",
                                              text, "unpredicted", (json_int_t)unknown));
  if (has_dim)
    pc_report_set(inquiry, candidate, "dim", json_integer(dim));
}

// Changes the nodes from `begin` to `end` that are of the right kind, and puts them back.
static bool try_change(search *state, const pc_change *change, int begin, int end, int dim) {
  const pc_graph *graph = &state->inquiry->graph;
  int changed = 0;
  for (int i = begin; i < end; i++)
    if (change->kinds >> graph->nodes[i]->kind & 1)
      changed += apply(state, change, i, dim);
  int values = changed > (end - begin > 1) ? try_probes(state) : -1;
  int64_t unknown = 0;
  bool fits = values >= 0 && fits_everywhere(state, &unknown);
  for (int i = begin; i < end; i++) {
    if (state->is_changed[i])
      *graph->nodes[i] = state->saved[i];
    state->is_changed[i] = false;
  }
  if (!fits)
    return false;
  add_candidate(state, change, end - begin == 1 ? graph->nodes[begin] : NULL, dim, unknown);
  state->is_convincing =
      values >= ENOUGH_VALUES || (unknown == 0 && state->wrong_count >= ENOUGH_ELEMENTS);
  return true;
}

static bool try_dims(search *state, const pc_change *change, int begin, int end) {
  bool fits = false;
  for (int dim = 0; dim < (change->scope == PC_WHOLE_OP ? 1 : PC_MAX_RANK); dim++)
    fits |= try_change(state, change, begin, end, dim);
  return fits ||
         (change->scope == PC_ONE_DIM_OR_ALL && try_change(state, change, begin, end, ALL_DIMS));
}

// A fault in a kernel is in every op that it runs, so that is tried if no single op will do.
static void try_nodes(search *state, const pc_change *change) {
  const pc_graph *graph = &state->inquiry->graph;
  bool fits = false;
  int count = 0;
  for (int i = 0; i <= graph->count; i++) {
    const char **matched = &state->matched_ids[i];
    bool is_all = i == graph->count;
    if (is_all ? fits || count < 2 : !(change->kinds >> graph->nodes[i]->kind & 1))
      continue;
    count++;
    if ((*matched && strcmp(*matched, change->id) == 0) ||
        try_dims(state, change, is_all ? 0 : i, is_all ? i : i + 1)) {
      *matched = change->id;
      fits = true;
    }
  }
}

// The first wrong elements and some from all over, and then some elements of any kind.
static void choose_probes(search *state) {
  pc_inquiry *inquiry = state->inquiry;
  state->probes = PC_NEW(&inquiry->arena, probe, 3 * MOST_PROBES * inquiry->output_count);
  for (const pc_output *output = inquiry->outputs;
       output < inquiry->outputs + inquiry->output_count; output++) {
    pc_cursor at = {0};
    for (int64_t i = 0, from = 0; i < MOST_PROBES && pc_seek_wrong(output, from, &at); i++) {
      state->probes[state->probe_count++] = (probe){output, at};
      from = pc_max(at.index + 1, i < MOST_PROBES / 2 ? 0 : output->count / MOST_PROBES * i);
    }
  }
  state->wrong_probe_count = state->probe_count;
  for (const pc_output *output = inquiry->outputs;
       output < inquiry->outputs + inquiry->output_count; output++)
    for (uint64_t i = 0; i < MOST_PROBES && output->root && output->count > 4 * MOST_PROBES; i++)
      state->probes[state->probe_count++] = (probe){
          output,
          pc_cursor_at(output, (int64_t)(i * 0x9E3779B97F4A7C15 % (uint64_t)output->count))};
}

void pc_explain_causes(pc_inquiry *inquiry) {
  search state = {.inquiry = inquiry};
  for (int i = 0; i < inquiry->output_count; i++) {
    const pc_output *output = &inquiry->outputs[i];
    if (output->root ? output->root->cost > COSTLIEST_ELEMENT : output->wrong_count > 0)
      return;
    state.wrong_count += output->wrong_count;
  }
  int count = inquiry->graph.count + 1;
  state.saved = PC_NEW(&inquiry->arena, pc_node, count);
  state.is_changed = PC_NEW(&inquiry->arena, bool, count);
  state.matched_ids = PC_NEW(&inquiry->arena, const char *, count);
  drop_kept(&inquiry->graph);
  choose_probes(&state);
  json_t *candidates = json_object_get(inquiry->report, "candidates");
  for (const pc_change *change = pc_changes();
       change->id && json_array_size(candidates) <= MOST_CANDIDATES; change++)
    try_nodes(&state, change);

  if (json_array_size(candidates) == 1 && state.is_convincing)
    pc_report_set(inquiry, inquiry->report, "cause", json_incref(json_array_get(candidates, 0)));
  // Data on which so much fits tells nothing.
  if (json_array_size(candidates) > MOST_CANDIDATES)
    json_array_clear(candidates);
}
