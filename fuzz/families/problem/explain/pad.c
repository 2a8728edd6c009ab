// Explaining a pad in any mode.
#include "check/problem/parameters.h"
#include "fuzz/families/problem/explain/problem_node.h"

// These go on from pc_pad_mode.
enum { SYMMETRIC = PC_PAD_CIRCULAR + 1, MODE_COUNT };
enum { LOW = 1, HIGH = 2, BOTH = 3 };

// Mutations edit the modes, and set the rest.
typedef struct pad_node {
  pc_problem_node base;
  int modes[PC_MAX_RANK][2]; // Of each dim's low and high side.
  bool has_blank_corners, quiets_nans;
  uint64_t corner_bits;
} pad_node;

// For a coordinate outside the image. In constant mode it stays there.
static int64_t source_of(int mode, int64_t at, int64_t size) {
  switch (mode) {
  case PC_PAD_REFLECT:
    return at < 0 ? -at : 2 * size - 2 - at;
  case SYMMETRIC:
    return at < 0 ? -1 - at : 2 * size - 1 - at;
  case PC_PAD_REPLICATE:
    return at < 0 ? 0 : size - 1;
  case PC_PAD_CIRCULAR:
    return pc_floor_mod(at, size);
  default:
    return at;
  }
}

static void step_back(const pc_node *node, const int64_t *position, pc_trace_step *step) {
  const pad_node *pad = (const pad_node *)node;
  const pc_view *image = &node->source->type;
  int64_t *at = step->next.position;
  for (int d = 0; d < image->rank; d++)
    at[d] = position[d] - node->low[d];
  unsigned sides = pc_sides_beyond(image, at), mapped = sides & ~node->clamped & ~node->unchecked;
  for (int d = 2; d < image->rank; d++)
    if (mapped & (PC_LOW_SIDE(d) | PC_HIGH_SIDE(d)))
      at[d] = source_of(pad->modes[d][at[d] >= 0], at[d], image->shape[d]);
  pc_enter_source(node, true, step);
  if (sides && step->region == PC_REGION_DATA && pad->base.problem.mode != PC_PAD_CONSTANT) {
    step->region = PC_REGION_PADDING;
    step->sides = sides;
  }
}

static pc_prediction predict(const pc_node *node, const int64_t *position) {
  const pad_node *pad = (const pad_node *)node;
  pc_dtype dtype = node->type.dtype;
  pc_trace_step step = {0};
  step_back(node, position, &step);
  if (pad->has_blank_corners && __builtin_popcount(step.sides) > 1)
    return (pc_prediction){.value.bits = pad->corner_bits};
  if (!step.next.node)
    return (pc_prediction){.value = node->padding, .is_guess = step.region == PC_REGION_STRAY};
  pc_prediction element = pc_predict(step.next.node, step.next.position);
  if (pad->quiets_nans && pc_is_nan(dtype, element.value.bits))
    element.value.bits |= PC_BIT(pc_dtype_precision(dtype) - 2);
  return element;
}

// ---- Mutations

static pad_node *edited(const pc_edit *edit) { return (pad_node *)edit->node; }

// The amount has the mode, and above it the sides.
#define ON(sides, mode) ((sides)*MODE_COUNT + (mode))

static bool set_mode(const pc_edit *edit) {
  static const char *const words[MODE_COUNT] = {
      [PC_PAD_CONSTANT] = "pads with 0",
      [PC_PAD_REFLECT] = "reflects",
      [PC_PAD_CIRCULAR] = "wraps round",
      [SYMMETRIC] = "mirrors with the edge repeated (symmetric padding)"};
  static const char *const places[] = {
      [LOW] = ", on the low side", [HIGH] = ", on the high side", [BOTH] = ""};
  const pc_problem *problem = &edited(edit)->base.problem;
  int mode = edit->amount % MODE_COUNT, sides = edit->amount / MODE_COUNT;
  if (mode == (int)problem->mode || edit->dim >= edit->node->type.rank)
    return false;
  for (int side = 0; side < 2; side++)
    if (sides >> side & 1)
      edited(edit)->modes[edit->dim][side] = mode;
  return pc_word_edit(edit, "%s in place of %s padding%s", words[mode],
                      pc_format_parameter(problem, PC_PARAM_MODE).text, places[sides]);
}

static bool leave_corners(const pc_edit *edit) {
  edited(edit)->corner_bits = pc_repeat_byte(edit->node->type.dtype, edit->amount);
  return edited(edit)->has_blank_corners = true;
}

static bool quiet_nans(const pc_edit *edit) { return edited(edit)->quiets_nans = true; }

#define MODE(id, proof, sides, mode)                                                               \
  PC_MUTATION(id, proof, NULL, 0, ONE_DIM_OR_ALL, set_mode, ON(sides, mode), "")
#define EITHER_SIDE(id, proof, mode)                                                               \
  MODE(id, proof, BOTH, mode), MODE(NULL, proof, LOW, mode), MODE(NULL, proof, HIGH, mode)
#define WHOLE(id, proof, ...) PC_MUTATION(id, proof, NULL, 0, WHOLE_OP, __VA_ARGS__)
#define NO_CORNERS "the corners of the padding are not written"

// To replicate in place of another mode is the shared "clamped_to_edge".
static const pc_mutation mutations[] = {
    EITHER_SIDE("symmetric_padding", VALUES, SYMMETRIC),
    EITHER_SIDE("reflect_padding", VALUES, PC_PAD_REFLECT),
    EITHER_SIDE("circular_padding", VALUES, PC_PAD_CIRCULAR),
    EITHER_SIDE("constant_padding", ZEROS, PC_PAD_CONSTANT),
    WHOLE("corners_left_out", ZEROS, leave_corners, 0, "the corners of the padding are 0"),
    WHOLE(NULL, VALUES, leave_corners, PC_POISON_BYTE, NO_CORNERS),
    WHOLE(NULL, VALUES, leave_corners, PC_MODEST_BYTE, NO_CORNERS),
    WHOLE("nans_quieted", VALUES, quiet_nans, 0,
          "signalling NaNs are made quiet, as by a conversion or arithmetic"),
    {0},
};

// ---- The class

static pc_node *build_problem(pc_graph *graph) {
  pad_node *pad = pc_add_problem_node(graph, &pc_pad_problem_nodes, 0);
  const pc_problem *problem = &pad->base.problem;
  pc_node *node = &pad->base.node;
  node->features = PC_CHECKS_BOUNDS | PC_PADS_LOW | PC_PADS_HIGH;
  node->padding.bits = pc_scalar_from_int(problem->dtype, problem->pad_value);
  for (int d = 2; d < node->type.rank; d++) {
    pad->modes[d][0] = pad->modes[d][1] = (int)problem->mode;
    node->has_padding |= problem->mode == PC_PAD_CONSTANT && (node->low[d] || node->high[d]);
  }
  return node;
}

const pc_node_class pc_pad_problem_nodes = {
    .size = sizeof(pad_node),
    .step_back = step_back,
    .build_problem = build_problem,
    .predict = predict,
    .padding_id = "padding",
    .padding_words = "padding of",
    .mutations = mutations,
};
