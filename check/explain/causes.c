// Trying each mutation on the graph, and deciding whether one that fits may be called the cause.
#include "check/compare/tolerance.h"
#include "check/explain/fit.h"
#include "check/explain/mutations.h"

enum { ALL_DIMS = -1, COSTLIEST_ELEMENT = 1 << 24 };

// With less to go on, some other fault could well give the same output.
enum { ENOUGH_VALUES = 4, ENOUGH_ELEMENTS = 12, ENOUGH_BYTES = 4, WRONG_FOR_EACH_UNKNOWN = 8 };
// Where very many mutations are tried, or only in part of the output; and for tiny errors.
enum { ENOUGH_VALUES_FOR_SEARCH = 6, ENOUGH_ELEMENTS_FOR_SEARCH = 12 };

typedef struct search {
  pc_analysis *analysis;
  pc_probes probes;
  pc_causes *causes;
  const pc_node_class *owner;  // Of the table that is being tried; null for the shared one.
  const pc_mutation *mutation; // The first row of the mistake that is being tried.
  const pc_mutation *form;     // And the row itself.
  int variant;
  char text[PC_EDIT_TEXT_SIZE];
  const char *scope_text;                       // Null while mutations are to give every element.
  void **saved;                                 // Each node as it is written.
  const pc_mutation *matched[PC_MAX_NODES + 1]; // The last that fitted each node, and all at once.
  const pc_node *exact; // A copy of the last mutated node that gave every element.
  int64_t wrong_count;
  bool has_exact;     // Some candidate leaves no element unknown.
  bool is_convincing; // Of the last candidate.
} search;

bool pc_has_cause_id(const pc_cause_ids *ids, const char *id) {
  for (int i = 0; i < ids->count; i++)
    if (strcmp(ids->items[i], id) == 0)
      return true;
  return false;
}

static void add_id(pc_cause_ids *ids, const char *id) {
  if (ids->count < PC_MOST_CAUSE_IDS && !pc_has_cause_id(ids, id))
    ids->items[ids->count++] = id;
}

// No fault in a few lanes gives a mutated sum, so sums need not be wrong in many.
static bool is_convincing(const search *state, const pc_fit *fit) {
  bool has_sums = true;
  for (int i = 0; i < state->analysis->output_count; i++)
    has_sums &=
        !state->analysis->outputs[i].wrong_count || state->analysis->outputs[i].root->cost > 2;
  if (WRONG_FOR_EACH_UNKNOWN * fit->unknown > state->wrong_count)
    return false;
  if (state->mutation->proof == PC_BY_POISON)
    return state->wrong_count * (int64_t)pc_dtype_size(fit->root->type.dtype) >= ENOUGH_BYTES;
  if (state->mutation->proof == PC_BY_BLANKS)
    return state->wrong_count >= ENOUGH_ELEMENTS;
  if (state->form->variants || state->scope_text || state->mutation->is_math)
    return fit->values >= ENOUGH_VALUES_FOR_SEARCH &&
           state->wrong_count >= ENOUGH_ELEMENTS_FOR_SEARCH;
  if (fit->values >= ENOUGH_VALUES)
    return fit->lanes >= PC_ENOUGH_LANES || has_sums;
  return fit->unknown == 0 && state->wrong_count >= ENOUGH_ELEMENTS &&
         fit->lanes >= PC_ENOUGH_LANES &&
         (fit->has_nonzero || (state->mutation->proof == PC_BY_ZEROS && !has_sums));
}

static bool shows_a_run(const pc_node *only, int dim, const pc_fit *fit) {
  return only && fit->run >= ENOUGH_VALUES &&
         (!only->class->shows_run || only->class->shows_run(only, dim, fit));
}

static void *copy_node(const search *state, const pc_node *node) {
  return memcpy(PC_NEW(&state->analysis->arena, char, node->class->size), node, node->class->size);
}

// Different mutations often make the same op, and a large output is then gone through only once.
static bool fits_everywhere(search *state, const pc_node *only, pc_fit *fit) {
  if (only && state->exact && only->class == state->exact->class &&
      memcmp((const char *)only, (const char *)state->exact, only->class->size) == 0)
    return true;
  if (!pc_fits_everywhere(state->analysis, fit))
    return false;
  if (only && !fit->unknown)
    state->exact = copy_node(state, only);
  return true;
}

static bool suits(const search *state, const pc_node *node) {
  return (!state->owner || state->owner == node->class) &&
         !(state->form->features & ~node->features);
}

static pc_edit edit_of(search *state, pc_node *node, int dim) {
  return (pc_edit){&state->analysis->graph,
                   node,
                   dim,
                   state->form->amount,
                   dim == ALL_DIMS,
                   state->variant,
                   state->analysis,
                   &state->probes,
                   state->text};
}

static bool apply_in_dim(const search *state, const pc_edit *edit) {
  bool is_fixed = state->form->scope != PC_WHOLE_OP && edit->node->fixed_dims >> edit->dim & 1;
  return !is_fixed && state->form->apply(edit);
}

static bool apply(const search *state, pc_edit edit) {
  if (!edit.is_for_all_dims)
    return apply_in_dim(state, &edit);
  bool differs = false;
  for (edit.dim = 0; edit.dim < PC_MAX_RANK; edit.dim++)
    differs |= apply_in_dim(state, &edit);
  return differs;
}

static bool is_ambiguous(const search *state, pc_edit edit) {
  return edit.node->may_overflow ||
         (state->mutation->is_ambiguous && state->mutation->is_ambiguous(&edit));
}

static void add_candidate(const search *state, const pc_node *node, int dim, int64_t unknown) {
  if (state->causes->count++ >= PC_MOST_CANDIDATES)
    return;
  pc_cause *cause = &state->causes->candidates[state->causes->count - 1];
  *cause = (pc_cause){state->mutation->id, .unpredicted = unknown};
  cause->op = node ? node->op_name : NULL;
  cause->dim = state->form->scope == PC_WHOLE_OP ? ALL_DIMS : dim;
  cause->is_math = state->mutation->is_math;
  pc_analysis *analysis = state->analysis;
  const char *op = analysis->graph.is_problem ? NULL : node ? pc_say_op(analysis, node) : "each op";
  const char *where = cause->dim == ALL_DIMS
                          ? ""
                          : pc_say(analysis, ", in %s",
                                   pc_say_dim(analysis, node ? node->source_letters : "", dim));
  bool has_note = node && node->window_note && state->form->features & PC_HAS_WINDOWS;
  snprintf(cause->text, sizeof cause->text, "%s%s%s%s%s%s", op ? op : "", op ? ": " : "",
           *state->text ? state->text : state->form->text, where,
           state->scope_text ? state->scope_text : "", has_note ? node->window_note : "");
}

// Mutates the nodes from `begin` to `end` that are of the right kind, and puts them back.
static bool try_mutation(search *state, int begin, int end, int dim) {
  pc_node *const *nodes = state->analysis->graph.nodes;
  const pc_node *only = end - begin == 1 ? nodes[begin] : NULL;
  int changed = 0;
  *state->text = '\0';
  for (int i = begin; i < end; i++)
    changed += suits(state, nodes[i]) && apply(state, edit_of(state, nodes[i], dim));
  pc_fit fit = {0};
  bool fits = changed > (end - begin > 1) &&
              pc_fits_probes(state->analysis, &state->probes, &fit) &&
              fits_everywhere(state, only, &fit);
  for (int i = begin; i < end; i++)
    memcpy(nodes[i], state->saved[i], nodes[i]->class->size);
  if (fit.gives_wrong_probes && state->analysis->graph.is_problem)
    add_id(&state->causes->possible, state->mutation->id);
  // A mutation that leaves elements unknown yields to one that gives them too.
  if (!fits || 2 * fit.unknown_wrong > state->wrong_count || (fit.unknown && state->has_exact))
    return false;
  if (!fit.unknown && !state->has_exact)
    state->causes->count = 0;
  state->has_exact |= !fit.unknown;
  add_candidate(state, only, dim, fit.unknown);
  state->is_convincing = is_convincing(state, &fit) &&
                         (state->mutation->proof != PC_BY_A_RUN || shows_a_run(only, dim, &fit));
  for (int i = begin; i < end; i++)
    if (suits(state, nodes[i]) && is_ambiguous(state, edit_of(state, nodes[i], dim)))
      state->is_convincing = false;
  return true;
}

static bool try_dims(search *state, int begin, int end) {
  pc_mutation_scope scope = state->form->scope;
  bool fits = false;
  for (state->variant = 0; state->variant < state->form->variants; state->variant++)
    if (try_mutation(state, begin, end, 0))
      return true;
  if (state->form->variants)
    return false;
  for (int dim = 0; dim < (scope == PC_WHOLE_OP ? 1 : PC_MAX_RANK); dim++)
    fits |= try_mutation(state, begin, end, dim);
  return fits || (scope == PC_ONE_DIM_OR_ALL && try_mutation(state, begin, end, ALL_DIMS));
}

// A fault in a kernel is in every op that it runs, so that is tried if no single op will do.
static void try_nodes(search *state) {
  const pc_graph *graph = &state->analysis->graph;
  bool fits = false;
  int count = 0;
  for (int i = 0; i <= graph->count; i++) {
    bool is_all = i == graph->count;
    if (is_all ? fits || count < 2 : !suits(state, graph->nodes[i]))
      continue;
    count++;
    if (state->matched[i] == state->mutation ||
        try_dims(state, is_all ? 0 : i, is_all ? i : i + 1)) {
      state->matched[i] = state->mutation;
      fits = true;
    }
  }
}

// Errors that rounding could have made are so small that a search might fit them by chance.
static bool is_in_doubt(const search *state) {
  return state->analysis->reference->tolerance->is_strict;
}

static bool may_try(const search *state) {
  // In the tiles of a few elements, something always fits.
  bool has_few = state->scope_text && state->wrong_count < ENOUGH_ELEMENTS_FOR_SEARCH;
  if (has_few || state->analysis->outputs->scope.is_only_wrong)
    return state->mutation->proof == PC_BY_POISON;
  return !state->form->variants || !is_in_doubt(state);
}

static void try_table(search *state, const pc_node_class *owner) {
  const pc_mutation *row = owner ? owner->mutations : pc_shared_mutations;
  state->owner = owner;
  for (; row && row->apply && state->causes->count <= PC_MOST_CANDIDATES; row++) {
    state->mutation = row->id || !state->mutation ? row : state->mutation;
    state->form = row;
    if (may_try(state))
      try_nodes(state);
  }
}

static void try_tables(search *state) {
  const pc_graph *graph = &state->analysis->graph;
  try_table(state, NULL);
  for (int i = 0; i < graph->count; i++) {
    int first = 0;
    while (graph->nodes[first]->class != graph->nodes[i]->class)
      first++;
    if (first == i)
      try_table(state, graph->nodes[i]->class);
  }
}

// A tiled kernel may make its mistake only in some tiles. The widest scope comes first.
static void try_scopes(search *state, pc_output *output) {
  const pc_tiles *rows = &output->tiles[PC_GEMM_ROWS], *columns = &output->tiles[PC_GEMM_COLUMNS];
  const pc_confinement scopes[] = {
      {{columns}, false}, {{rows}, false}, {{columns, rows}, false}, {.is_only_wrong = true}};
  for (int i = 0; i < PC_COUNT_OF(scopes) && !state->causes->count; i++) {
    const pc_tiles *first = scopes[i].tiles[0], *second = scopes[i].tiles[1];
    if ((first && !first->text) || (second && !second->text))
      continue;
    output->scope = scopes[i];
    state->scope_text = !first ? ", at the wrong elements"
                               : pc_say(state->analysis, ", only in %s%s%s", first->text,
                                        second ? " at " : "", second ? second->text : "");
    state->exact = NULL;
    memset(state->matched, 0, sizeof state->matched);
    try_tables(state);
  }
  output->scope = (pc_confinement){0};
}

void pc_find_causes(pc_analysis *analysis, pc_causes *causes) {
  search state = {.analysis = analysis, .causes = causes};
  bool can_predict = true;
  for (int i = 0; i < analysis->output_count; i++) {
    const pc_output *output = &analysis->outputs[i];
    can_predict &= output->root ? output->root->cost <= COSTLIEST_ELEMENT : !output->wrong_count;
    state.wrong_count += output->wrong_count;
  }
  bool has_several = causes->is_telling = state.wrong_count >= ENOUGH_VALUES;
  if (!can_predict)
    return;
  state.saved = PC_NEW(&analysis->arena, void *, analysis->graph.count + 1);
  for (int i = 0; i < analysis->graph.count; i++)
    state.saved[i] = copy_node(&state, analysis->graph.nodes[i]);
  state.probes = pc_choose_probes(analysis);
  try_tables(&state);
  if (analysis->outputs && causes->possible.count > 0 && !is_in_doubt(&state))
    try_scopes(&state, analysis->outputs);

  causes->is_named = causes->count == 1 && state.is_convincing;
  // Data on which so much fits tells nothing.
  bool is_crowded = causes->count > PC_MOST_CANDIDATES;
  causes->count = is_crowded ? 0 : causes->count;
  for (int i = 0; i < causes->count; i++)
    add_id(&causes->possible, causes->candidates[i].id);
  // A problem has so many mutations that on a few elements one may fit, and hide that of a tile.
  causes->is_telling =
      analysis->graph.is_problem ? !is_crowded && has_several : causes->count > 0 || has_several;
}
