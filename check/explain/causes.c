// Trying each change on the graph, and deciding whether one that fits may be called the cause.
#include "check/explain/fit.h"
#include "check/explain/guards.h"

enum { MOST_CANDIDATES = 8, ALL_DIMS = -1, COSTLIEST_ELEMENT = 1 << 24 };

// With less to go on, some other fault could well give the same output.
enum { ENOUGH_VALUES = 4, ENOUGH_ELEMENTS = 12, ENOUGH_LANES = 3, WRONG_FOR_EACH_UNKNOWN = 8 };

typedef struct search {
  pc_inquiry *inquiry;
  pc_probes probes;
  pc_node *saved;           // By node.
  const char **matched_ids; // By node: the last id that fitted it.
  pc_node exact;            // The last changed node that gave every element.
  int64_t wrong_count;
  bool has_exact;     // Some candidate leaves no element unknown.
  bool is_convincing; // Of the last candidate.
} search;

// A fault in one or two lanes repeats in every row, and so looks like a change to the op however
// many rows there are. No such fault gives a changed sum, though.
static bool is_convincing(const search *state, const pc_mutation *change, const pc_fit *fit) {
  bool has_sums = true;
  for (int i = 0; i < state->inquiry->output_count; i++)
    has_sums &=
        !state->inquiry->outputs[i].wrong_count || state->inquiry->outputs[i].root->cost > 2;
  if (WRONG_FOR_EACH_UNKNOWN * fit->unknown > state->wrong_count)
    return false;
  if (fit->values >= ENOUGH_VALUES)
    return fit->lanes >= ENOUGH_LANES || has_sums;
  return fit->unknown == 0 && state->wrong_count >= ENOUGH_ELEMENTS && fit->lanes >= ENOUGH_LANES &&
         (fit->has_nonzero || (change->proof == PC_BY_ZEROS && !has_sums));
}

// A transfer must also show the run in the dim that is changed, which takes an output of its kind.
static bool shows_a_run(const pc_node *only, int dim, const pc_fit *fit) {
  if (!only || fit->run < ENOUGH_VALUES)
    return false;
  if (only->kind == PC_NODE_WRITE)
    return fit->root->kind == PC_NODE_WRITE && fit->indices[dim] >= ENOUGH_LANES;
  for (int j = 0; only->kind == PC_NODE_READ && j < only->type.rank; j++)
    if (only->transfer.memory_dim[j] == dim)
      return fit->root == only && fit->indices[j] >= ENOUGH_LANES;
  return true;
}

// Different changes often make the same op, and a large output is then gone through only once.
static bool fits_everywhere(search *state, const pc_node *only, pc_fit *fit) {
  if (only && memcmp((const char *)only, (const char *)&state->exact, sizeof *only) == 0)
    return true;
  if (!pc_fits_everywhere(state->inquiry, fit))
    return false;
  if (only && !fit->unknown)
    memcpy(&state->exact, only, sizeof *only);
  return true;
}

static bool apply(const search *state, const pc_mutation *change, pc_node *node, int dim) {
  pc_edit edit = {&state->inquiry->arena, node, dim, change->amount, dim == ALL_DIMS};
  if (dim != ALL_DIMS)
    return change->apply(&edit);
  bool differs = false;
  for (edit.dim = 0; edit.dim < PC_MAX_RANK; edit.dim++)
    differs |= change->apply(&edit);
  return differs;
}

// A weight gradient sums over the output positions and has a result for each tap, so its loops
// give the names "stride" and "dilation" to each other's factor.
static bool may_trade_names(const pc_mutation *change, const pc_node *node) {
  if (!node || node->kind != PC_NODE_CONV || node->op->kind != PC_OP_GENERIC ||
      !(change->kinds >> PC_NODE_IM2COL & 1))
    return false;
  for (const pc_conv_axis *axis = node->conv.axes; axis < node->conv.axes + node->conv.axis_count;
       axis++)
    if (axis->role == PC_ROLE_SPATIAL && node->filter->type.shape[axis->dims[PC_CONV_FILTER]] >
                                             node->type.shape[axis->dims[PC_CONV_OUTPUT]])
      return true;
  return false;
}

static void add_candidate(search *state, const pc_mutation *change, const pc_node *node, int dim,
                          int64_t unknown) {
  pc_inquiry *inquiry = state->inquiry;
  bool has_dim = change->scope != PC_WHOLE_OP && dim != ALL_DIMS;
  const char *text = pc_say(inquiry, "%s: %s%s", node ? pc_say_op(inquiry, node) : "each op",
                            change->text, has_dim ? pc_say(inquiry, ", in dim %d", dim) : "");
  if (may_trade_names(change, node))
    text =
        pc_say(inquiry, "%s (in a weight gradient, read stride and dilation for each other)", text);
  json_t *candidate = pc_report_add(inquiry, "candidates",
                                    json_pack("{ss ss? ss sI}", "id", change->id, "op",
                                              node ? pc_op_name(node->op->kind) : NULL, "text",
                                              text, "unpredicted", (json_int_t)unknown));
  if (has_dim)
    pc_report_set(inquiry, candidate, "dim", json_integer(dim));
}

static bool suits(const pc_mutation *change, const pc_node *node) {
  return change->kinds >> node->kind & 1;
}

// Changes the nodes from `begin` to `end` that are of the right kind, and puts them back.
static bool try_mutation(search *state, const pc_mutation *change, int begin, int end, int dim) {
  pc_node *const *nodes = state->inquiry->graph.nodes;
  const pc_node *only = end - begin == 1 ? nodes[begin] : NULL;
  int changed = 0;
  for (int i = begin; i < end; i++)
    changed += suits(change, &state->saved[i]) && apply(state, change, nodes[i], dim);
  pc_fit fit;
  bool fits = changed > (end - begin > 1) && pc_fits_probes(state->inquiry, &state->probes, &fit) &&
              fits_everywhere(state, only, &fit);
  for (int i = begin; i < end; i++)
    if (suits(change, &state->saved[i]))
      *nodes[i] = state->saved[i];
  // A change that leaves elements unknown yields to one that gives them too.
  if (!fits || 2 * fit.unknown_wrong > state->wrong_count || (fit.unknown && state->has_exact))
    return false;
  if (!fit.unknown && !state->has_exact)
    json_array_clear(json_object_get(state->inquiry->report, "candidates"));
  state->has_exact |= !fit.unknown;
  add_candidate(state, change, only, dim, fit.unknown);
  state->is_convincing = is_convincing(state, change, &fit) &&
                         (change->proof != PC_BY_A_RUN || shows_a_run(only, dim, &fit));
  for (int i = begin; i < end; i++)
    state->is_convincing &=
        !suits(change, nodes[i]) || !pc_is_ambiguous(&state->inquiry->graph, change, nodes[i], dim);
  return true;
}

static bool try_dims(search *state, const pc_mutation *change, int begin, int end) {
  bool fits = false;
  for (int dim = 0; dim < (change->scope == PC_WHOLE_OP ? 1 : PC_MAX_RANK); dim++)
    fits |= try_mutation(state, change, begin, end, dim);
  return fits ||
         (change->scope == PC_ONE_DIM_OR_ALL && try_mutation(state, change, begin, end, ALL_DIMS));
}

// A fault in a kernel is in every op that it runs, so that is tried if no single op will do.
static void try_nodes(search *state, const pc_mutation *change) {
  const pc_graph *graph = &state->inquiry->graph;
  bool fits = false;
  int count = 0;
  for (int i = 0; i <= graph->count; i++) {
    const char **matched = &state->matched_ids[i];
    bool is_all = i == graph->count;
    if (is_all ? fits || count < 2 : !suits(change, graph->nodes[i]))
      continue;
    count++;
    if ((*matched && strcmp(*matched, change->id) == 0) ||
        try_dims(state, change, is_all ? 0 : i, is_all ? i : i + 1)) {
      *matched = change->id;
      fits = true;
    }
  }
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

  state.matched_ids = PC_NEW(&inquiry->arena, const char *, count);
  pc_drop_kept(&inquiry->graph);
  for (int i = 0; i < inquiry->graph.count; i++)
    state.saved[i] = *inquiry->graph.nodes[i];
  state.probes = pc_choose_probes(inquiry);
  json_t *candidates = json_object_get(inquiry->report, "candidates");
  for (const pc_mutation *change = pc_mutations();
       change->id && json_array_size(candidates) <= MOST_CANDIDATES; change++)
    try_nodes(&state, change);

  if (json_array_size(candidates) == 1 && state.is_convincing)
    pc_report_set(inquiry, inquiry->report, "cause", json_incref(json_array_get(candidates, 0)));
  // Data on which so much fits tells nothing.
  if (json_array_size(candidates) > MOST_CANDIDATES)
    json_array_clear(candidates);
}
