// The baseline: every attribute is drawn evenly from a plain range, and every option by a coin. Its
// data, placements, passes and oracle are the generator's own.
#include "bench/strength/strength.h"
#include "fuzz/families/conv/conv.h"
#include "fuzz/families/im2col/im2col.h"
#include "fuzz/families/pad/pad.h"
#include "fuzz/families/transfer/transfer.h"
#include "interp/ir/structured.h"

#include <ctype.h>
#include <math.h>

// Extents range up to what gives these counts on average.
enum { RESULT_ELEMENTS = 2100, CONV_OUTPUTS = 600, CONV_DEPTH = 30, MOST_STEP = 3, MOST_PAD = 3 };
enum { MOST_TRANSFERS = 4, MOST_LANES = 1 << 16 };

static bool toss(pc_generator *generator) { return pc_chance(generator->random, 50); }

static pc_numbers draw_list(pc_generator *generator, int count, int64_t least, int64_t most) {
  pc_numbers list = {.count = count};
  for (int i = 0; i < count; i++)
    list.at[i] = pc_between(generator->random, least, most);
  return list;
}

static int64_t largest_extent(double product, int count) {
  return lround(2 * pow(product, 1.0 / count) - 1);
}

static int add_pad(pc_generator *generator, int source) {
  const pc_step *step = &generator->spec->steps[source];
  pc_numbers low = draw_list(generator, step->shape.count, 0, MOST_PAD);
  pc_numbers high = draw_list(generator, step->shape.count, 0, MOST_PAD);
  return pc_add_pad(generator, source, low.at, high.at, pc_draw_pad_value(generator, step->dtype));
}

// Shape inference gives an operand of an im2col or a convolution the shape that it needs.
static int add_operand(pc_generator *generator, pc_dtype dtype, int rank) {
  pc_numbers shape = pc_numbers_filled(1, rank);
  return pc_add_input(generator, dtype, &shape);
}

static int add_tensor(pc_generator *generator, pc_dtype dtype, double elements) {
  int rank = 1 + pc_below(generator->random, 4);
  pc_numbers shape = draw_list(generator, rank, 1, largest_extent(elements, rank));
  return pc_add_input(generator, dtype, &shape);
}

static void draw_pad(pc_generator *generator, pc_dtype dtype) {
  int source = add_tensor(generator, dtype, RESULT_ELEMENTS / 3.0);
  source = toss(generator) ? add_pad(generator, source) : source;
  generator->spec->steps[add_pad(generator, source)].is_result = true;
}

static void draw_result_dims(pc_generator *generator, pc_im2col_spec *op) {
  int batches = op->batch_pos.count, first_k = batches + op->m_pos.count;
  bool is_expanded = toss(generator), is_tiled = toss(generator);
  for (int i = 0; i < op->sizes.count; i++) {
    if (i <= batches || i == first_k ||
        (is_expanded && op->size_counts.count < PC_MAX_DRAWN_RANK - 1 && toss(generator)))
      pc_numbers_append(&op->size_counts, 0, PC_STATIC);
    op->size_counts.at[op->size_counts.count - 1]++;
  }
  int rank = op->size_counts.count;
  op->starts = pc_numbers_filled(0, op->sizes.count);
  op->lengths = pc_numbers_filled(PC_TO_THE_END, rank);
  for (int c = 0, first = 0; c < rank && is_tiled; first += (int)op->size_counts.at[c++]) {
    int entries = (int)op->size_counts.at[c];
    int64_t total = pc_shape_count(op->sizes.at + first, entries);
    op->lengths.at[c] = pc_between(generator->random, 1, total);
    pc_position_at(pc_between(generator->random, 0, total - op->lengths.at[c]),
                   op->sizes.at + first, entries, op->starts.at + first);
  }
  op->output_perm = pc_draw_permutation(generator, rank);
  op->has_output_padding = toss(generator);
  op->output_low = draw_list(generator, rank, 0, op->has_output_padding ? 2 : 0);
  op->output_high = draw_list(generator, rank, 0, op->has_output_padding ? 2 : 0);
}

static void draw_im2col(pc_generator *generator, pc_dtype dtype) {
  int batches = pc_below(generator->random, 2), spatial = 1 + pc_below(generator->random, 3);
  int channels = 1 + pc_below(generator->random, 2), rank = batches + spatial + channels;
  pc_numbers dims = pc_draw_permutation(generator, rank);
  pc_im2col_spec op = {pc_numbers_of(dims.at, batches), pc_numbers_of(dims.at + batches, spatial),
                       pc_numbers_of(dims.at + batches + spatial, channels),
                       .kernel_size.count = spatial};
  op.k_perm = pc_draw_permutation(generator, spatial + channels);
  op.strides = draw_list(generator, spatial, 1, MOST_STEP);
  op.dilations = draw_list(generator, spatial, 1, MOST_STEP);
  op.sizes = draw_list(generator, rank + spatial, 1,
                       largest_extent(RESULT_ELEMENTS / 3.0, rank + spatial));
  op.slack = draw_list(generator, rank, 0, 2);
  op.has_input_padding = toss(generator);
  op.input_low = draw_list(generator, rank, 0, op.has_input_padding ? MOST_PAD : 0);
  op.input_high = draw_list(generator, rank, 0, op.has_input_padding ? MOST_PAD : 0);
  draw_result_dims(generator, &op);
  pc_draw_list_forms(generator, pc_im2col_dynamic_lists(&op));

  int input = add_operand(generator, dtype, rank), pad_place = pc_below(generator->random, 3);
  pc_step *step = pc_spec_append(generator->spec, &pc_im2col_family,
                                 pad_place == 0 ? add_pad(generator, input) : input);
  *pc_im2col_of(step) = op;
  step->shape.count = op.lengths.count;
  step->padding = pc_draw_pad_value(generator, dtype);
  // More dims than this, each padded, would make most of the elements.
  if (pad_place == 1 && step->shape.count <= 4)
    step = &generator->spec->steps[add_pad(generator, generator->spec->count - 1)];
  step->is_result = true;
}

static void draw_access(pc_generator *generator, pc_step *step, uint8_t *mask) {
  pc_random *random = generator->random;
  pc_transfer_spec *op = pc_transfer_of(step);
  int rank = step->shape.count;
  *op = (pc_transfer_spec){.scattered = {mask, PC_I1, .rank = rank}};
  op->memory_dims = pc_draw_permutation(generator, rank);
  op->memory_dims.count = 1 + pc_below(random, rank);
  op->bounds = pc_numbers_filled(1, rank + 1);
  for (int d = 0; d < rank; d++) {
    pc_numbers_append(&op->starts, pc_between(random, 0, step->shape.at[d] - 1), PC_STATIC);
    op->scattered.shape[d] = 1;
  }
  for (int j = 0; j < op->memory_dims.count; j++) {
    int64_t d = op->memory_dims.at[j], lanes = pc_between(random, 1, step->shape.at[d] + 2);
    bool broadcasts = step->is_vector && j > 0 && pc_below(random, rank + 1) == 0;
    bool is_promised = op->starts.at[d] + lanes <= step->shape.at[d] && toss(generator);
    pc_numbers_append(&op->lanes, lanes, PC_STATIC);
    pc_numbers_append(&op->in_bounds, broadcasts || is_promised, PC_STATIC);
    op->memory_dims.at[j] = broadcasts ? PC_BROADCAST : d;
    op->scattered.shape[d] = broadcasts ? 1 : lanes;
    op->bounds.at[d] = broadcasts ? 1 : pc_between(random, 0, lanes);
  }
  op->mask = toss(generator) ? PC_NO_MASK : (pc_mask_kind)pc_between(random, 1, PC_ARGUMENT_MASK);
  op->mask_is_region = op->mask != PC_NO_MASK && toss(generator);
  pc_view_set_dense_strides(&op->scattered);
  for (int64_t i = pc_view_count(&op->scattered); op->mask >= PC_DENSE_MASK && i-- > 0;)
    mask[i] = toss(generator);
  pc_draw_forms(generator, &op->starts);
}

static void draw_transfers(pc_generator *generator, pc_dtype dtype) {
  static uint8_t masks[MOST_TRANSFERS][MOST_LANES];
  pc_case_spec *spec = generator->spec;
  int memory = add_tensor(generator, dtype, RESULT_ELEMENTS);
  for (int i = pc_below(generator->random, MOST_TRANSFERS); i >= 0; i--) {
    bool writes = toss(generator);
    pc_step *step = pc_spec_append(spec, &pc_transfer_family, memory);
    pc_set_transfer_direction(spec, step, !writes);
    draw_access(generator, step, masks[i]);
    step->padding = pc_draw_pad_value(generator, dtype);
    step->is_result = true;
    memory = writes ? spec->count - 1 : memory;
  }
}

static void draw_letters(pc_generator *generator, pc_contraction_spec *op, const char *operand,
                         double product) {
  int first = op->extents.count, count = first;
  for (; *operand && *operand != ' '; operand++)
    if (!strchr(op->letters, *operand))
      op->letters[count++] = *operand;
  while (op->extents.count < count)
    pc_numbers_append(&op->extents,
                      pc_between(generator->random, 1, largest_extent(product, count - first)),
                      PC_STATIC);
}

static void draw_conv(pc_generator *generator, pc_dtype unused) {
  (void)unused;
  pc_case_spec *spec = generator->spec;
  pc_dtype dtype = (pc_dtype)pc_pick_bit(generator->random, pc_conv_dtypes(generator->recipe));
  pc_contraction_spec op = {.kind = pc_draw_named_contraction(generator->random)};
  snprintf(op.layout, sizeof op.layout, "%s", pc_named_op_layout(op.kind));
  draw_letters(generator, &op, strrchr(op.layout, ' ') + 1, CONV_OUTPUTS);
  draw_letters(generator, &op, strchr(op.layout, ' ') + 1, CONV_DEPTH);
  int64_t most_step =
      !pc_op_is(op.kind, PC_CONVOLUTION) || pc_op_is(op.kind, PC_STRIDED) ? MOST_STEP : 1;
  op.strides = draw_list(generator, op.extents.count, 1, most_step);
  op.dilations = draw_list(generator, op.extents.count, 1, most_step);
  op.slack = draw_list(generator, op.extents.count, 0, 2);
  spec->filler.style = PC_FILL_SMALL;
  spec->filler.magnitude = dtype == PC_I8 ? 127 : 50;

  int image = add_operand(generator, dtype, pc_contraction_shape(&op, 0).count);
  if (toss(generator)) {
    pc_step *pad = &spec->steps[image = add_pad(generator, image)];
    pad->padding.bits = pc_scalar_from_int(dtype, toss(generator) ? -3 : 0);
    for (int d = 0; d < pad->shape.count; d++)
      if (!isupper((unsigned char)op.layout[d]))
        pc_pad_of(pad)->low.at[d] = pc_pad_of(pad)->high.at[d] = 0;
  }
  int weights = add_operand(generator, dtype, pc_contraction_shape(&op, 1).count);
  int start = add_operand(generator, pc_accumulator_of(dtype), pc_contraction_shape(&op, 2).count);
  pc_step *step = pc_spec_append(spec, &pc_conv_family, start);
  step->source = image;
  step->operands[PC_FILTER_OPERAND] = weights;
  step->operands[PC_INIT_OPERAND] = start;
  *pc_contraction_of(step) = op;
  step->is_result = true;
}

pc_status draw_uniform_trial(pc_trial *trial, pc_subject *subject, uint64_t seed, int64_t index,
                             pc_diag *diag) {
  static void (*const families[])(pc_generator *, pc_dtype) = {draw_im2col, draw_pad,
                                                               draw_transfers, draw_conv};
  static pc_case_spec spec;
  pc_random random = pc_random_for(seed, (uint64_t)index);
  pc_generator generator = {&random, &(pc_recipe){.families = PC_ALL_FAMILIES}, .spec = &spec,
                            .focus = PC_TRAIT_COUNT};
  memset(&spec, 0, offsetof(pc_case_spec, steps));
  generator.dynamic_percent = toss(&generator) ? 50 : 0;
  spec.placement = toss(&generator) ? (uint64_t)pc_between(&random, 1, 9999) : 0;
  spec.filler = (pc_filler){PC_FILL_ANY_BITS, .random.state = pc_random_bits(&random)};
  pc_dtype dtype = (pc_dtype)pc_below(&random, PC_DTYPE_COUNT);
  PC_PICK(&random, families)(&generator, dtype);

  *trial = (pc_trial){0};
  if (!pc_infer_shapes(&spec))
    return PC_FAIL(diag, PC_INVALID, "its shapes do not fit");
  PC_TRY(pc_case_from_spec(&spec, &trial->generated, diag));
  PC_TRY(pc_run_reference(trial->generated.function, &trial->generated.inputs, &trial->reference,
                          diag));
  PC_TRY(pc_trial_test(trial, subject, NULL, diag));
  return subject->tries_rewrites && !trial->verdict.failure
             ? pc_trial_rewrites(trial, &random, diag)
             : PC_OK;
}
