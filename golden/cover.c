// Choosing, from many generated cases, a few that reach every class in little space.
#include "check/diff/case_folder.h"
#include "fuzz/families/coverage.h"
#include "golden/writer.h"

#include <inttypes.h>
#include <stdlib.h>

enum {
  LEAST_CANDIDATES = 12000,
  CANDIDATES_A_CASE = 4,
  RECIPES = 4,
  BLOCK_BYTES = 4096,
  TELLING_ELEMENTS = 48, // With fewer, in or out, a fault may well change none.
};

typedef struct candidate {
  pc_classes goals;
  int64_t blocks; // On disk. It is 0 for a case that is taken, or of no use.
} candidate;

typedef struct chooser {
  pc_set_writer *writer;
  int count;
  candidate *candidates;
  pc_classes reached;
} chooser;

// Such a case is one that a compiler's runtime can take too.
static bool is_portable(int index) { return index % RECIPES == 0; }

typedef struct drawn_case {
  pc_case generated;
  pc_reference reference;
} drawn_case;

static pc_status draw(const pc_golden_request *request, int index, drawn_case *drawn,
                      pc_diag *diag) {
  pc_random random = pc_random_for(request->seed, (uint64_t)index);
  pc_recipe recipe = {.families = request->families,
                      .audience = is_portable(index) ? PC_FOR_RUNTIMES : PC_FOR_KERNELS};
  // The classes that need long tensors are cheapest in bytes.
  recipe.support.dtypes = index % RECIPES == 1 ? PC_BIT(PC_I8) : 0;
  *drawn = (drawn_case){0};
  PC_TRY(pc_generate(&random, &recipe, &drawn->generated, diag));
  return pc_run_reference(drawn->generated.function, &drawn->generated.inputs, &drawn->reference,
                          diag);
}

static void release(drawn_case *drawn) {
  pc_reference_release(&drawn->reference);
  pc_case_release(&drawn->generated);
}

static int64_t count_blocks(const pc_tensors *tensors, bool are_expected) {
  enum { HEADER_BYTES = 128 };
  int64_t blocks = 0;
  for (int i = 0; i < tensors->count; i++) {
    pc_dtype dtype = tensors->items[i].view.dtype;
    int64_t bytes =
        HEADER_BYTES + pc_tensor_count(&tensors->items[i]) * (int64_t)pc_dtype_size(dtype);
    blocks += pc_ceil_div(bytes, BLOCK_BYTES) * (1 + pc_needs_raw_file(dtype, are_expected));
  }
  return blocks;
}

static bool is_a_copy(const pc_view *output, const pc_tensors *inputs) {
  for (int i = 0; i < inputs->count; i++) {
    const pc_view *input = &inputs->items[i].view;
    if (input->dtype == output->dtype && pc_view_count(input) == pc_view_count(output) &&
        !memcmp(input->data, output->data,
                (size_t)pc_view_count(input) * pc_dtype_size(input->dtype)))
      return true;
  }
  return false;
}

static bool is_uniform(const pc_view *output) {
  size_t size = pc_dtype_size(output->dtype), count = (size_t)pc_view_count(output);
  return count < 2 || !memcmp(output->data, (const char *)output->data + size, (count - 1) * size);
}

// The elements of those outputs that are neither a copy nor all padding.
static int64_t count_made(const pc_reference *reference) {
  int64_t made = 0;
  for (int i = 0; i < reference->outputs.count; i++) {
    const pc_view *output = &reference->outputs.items[i].view;
    made += is_uniform(output) || is_a_copy(output, reference->inputs) ? 0 : pc_view_count(output);
  }
  return made;
}

static bool is_telling(const pc_reference *reference) {
  int64_t largest = 0;
  for (int i = 0; i < reference->inputs->count; i++)
    largest = pc_max(largest, pc_tensor_count(&reference->inputs->items[i]));
  return pc_min(largest, count_made(reference)) >= TELLING_ELEMENTS;
}

// An op that moves nothing says little about its other traits, and one that needs a corner on
// which upstream is silent must not be the only case for them. Such a case counts for that alone.
static pc_classes goals_of(const pc_reference *reference, const pc_classes *classes) {
  const uint64_t corners = PC_BIT(PC_EMPTY_SHAPES) | PC_BIT(PC_VOID_TILES) |
                           PC_BIT(PC_EMPTY_MASKS) | PC_BIT(PC_STARTS_PAST_END) |
                           PC_BIT(PC_RANK_ZERO) | PC_BIT(PC_NEGATIVE_AMOUNTS) |
                           PC_BIT(PC_HUGE_INDICES);
  pc_classes goals = {0}, taps = {0}, types = {0}, others = {0};
  bool has_corner = false;
  PC_FOR_EACH_CLASS (id, classes) {
    int edge = pc_class_edge(id);
    bool is_of_op = pc_class_scope(id) != PC_PROGRAM,
         is_corner = is_of_op && corners & pc_trait_bit(edge);
    has_corner |= is_corner;
    if (is_corner || (edge == PC_HUGE_OFFSETS && count_made(reference)))
      pc_add_class(&goals, id);
    else if (id == pc_class_id(PC_ENTRY_conv, PC_MANY_TAPS)) // They tell, however few the sums.
      pc_add_class(&taps, id);
    else if (!is_of_op && pc_is_dtype_edge(edge))
      pc_add_class(&types, id);
    else if (is_of_op ? edge != PC_ANY_OP : pc_is_listed_class(id))
      pc_add_class(&others, id);
  }
  if (has_corner)
    return goals;
  pc_unite_classes(&goals, &taps);
  if (!is_telling(reference))
    return goals;
  pc_unite_classes(&goals, &types);
  // With two values, half of the wrong elements would look right.
  if (!pc_has_edge(classes, PC_PROGRAM, PC_FIRST_DTYPE + PC_I1))
    pc_unite_classes(&goals, &others);
  return goals;
}

static pc_status appraise(const drawn_case *drawn, candidate *entry, pc_diag *diag) {
  const pc_reference *reference = &drawn->reference;
  if (!pc_reference_is_exact(reference) || !pc_count_defined(&reference->outputs))
    return PC_OK;
  pc_classes classes;
  PC_TRY(pc_classes_as_checked(reference, drawn->generated.placement, &classes, diag));
  entry->goals = goals_of(reference, &classes);
  // The folder and case.mlir take one each.
  if (pc_entries_reached(&classes))
    entry->blocks =
        2 + count_blocks(reference->inputs, false) + count_blocks(&reference->outputs, true);
  return PC_OK;
}

// The candidate with the most new goals for its size, or -1. Portable ones come first.
static int choose(const chooser *state) {
  int best = -1;
  int64_t best_gain = 0, best_blocks = 1;
  for (int pass = 0; pass < 2 && best < 0; pass++) {
    for (int i = 0; i < state->count; i++) {
      const candidate *entry = &state->candidates[i];
      if (!entry->blocks || is_portable(i) == pass)
        continue;
      int64_t gain = pc_count_new_classes(&entry->goals, &state->reached);
      if (gain * best_blocks > best_gain * entry->blocks)
        best = i, best_gain = gain, best_blocks = entry->blocks;
    }
  }
  return best;
}

static pc_status store(chooser *state, int index, int64_t place, pc_diag *diag) {
  drawn_case drawn;
  char *mlir = NULL;
  pc_status status = draw(state->writer->request, index, &drawn, diag);
  if (status == PC_OK)
    status = pc_case_text(drawn.generated.function, &mlir, diag);
  pc_path name = pc_path_format("%03" PRId64 "-%s", place, pc_family_name(drawn.generated.family));
  pc_golden_draft draft = {name.text,
                           is_portable(index) ? "generated for runtimes" : "generated for kernels",
                           mlir, drawn.generated.placement};
  if (status == PC_OK)
    status = pc_store_case(state->writer, &draft, &drawn.reference, diag);
  free(mlir);
  release(&drawn);
  state->candidates[index].blocks = 0;
  pc_unite_classes(&state->reached, &state->candidates[index].goals);
  return status;
}

static pc_status choose_all(chooser *state, pc_diag *diag) {
  const pc_golden_request *request = state->writer->request;
  for (int i = 0; i < state->count; i++) {
    drawn_case drawn;
    PC_TRY(pc_check_not_abandoned(state->writer, diag));
    pc_status status = draw(request, i, &drawn, diag);
    if (status == PC_OK)
      status = appraise(&drawn, &state->candidates[i], diag);
    release(&drawn);
    PC_TRY(status);
  }
  for (int64_t place = 0; place < request->cases || !request->cases; place++) {
    int index = choose(state);
    // Once all is reached, further cases reach it again.
    if (index < 0 && request->cases) {
      state->reached = (pc_classes){0};
      index = choose(state);
    }
    if (index < 0)
      break;
    PC_TRY(store(state, index, place, diag));
  }
  return PC_OK;
}

static pc_status list_missed_classes(pc_set_writer *writer, pc_diag *diag) {
  pc_classes scope = pc_classes_in_scope(&(pc_recipe){.families = writer->request->families});
  json_t *missed = json_array();
  PC_FOR_EACH_CLASS (id, &scope)
    if (!pc_has_class(&writer->classes, id))
      pc_json_append(&missed, json_string(pc_name_class(id).text));
  return json_object_set_new(writer->manifest, "classes_missed", missed) == 0
             ? PC_OK
             : PC_OUT_OF_MEMORY(diag);
}

pc_status pc_add_generated(pc_set_writer *writer, pc_diag *diag) {
  int64_t cases = writer->request->cases;
  // A few cases cannot hold the rare classes, so they need no search for them.
  int64_t least =
      cases ? pc_min(cases * cases * CANDIDATES_A_CASE + 100, LEAST_CANDIDATES) : LEAST_CANDIDATES;
  chooser state = {writer, .count = (int)pc_max(least, cases * CANDIDATES_A_CASE)};
  state.candidates = calloc((size_t)state.count, sizeof *state.candidates);
  pc_status status = state.candidates ? choose_all(&state, diag) : PC_OUT_OF_MEMORY(diag);
  free(state.candidates);
  return status == PC_OK ? list_missed_classes(writer, diag) : status;
}
