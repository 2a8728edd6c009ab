// The mistakes that a convolution kernel makes, besides those that all ops with windows share.
#include "check/compare/tolerance.h"
#include "fuzz/families/problem/explain/conv.h"

#include <inttypes.h>

// A sum in chunks has no GEMM, and so is checked only on results up to this much work.
enum { MOST_CHUNKED_WORK = 1 << 29 };
enum { MOST_PARTS = 16, TILE_SIZES = 6, CHUNK_SIZES = 12, MOST_SPLITS = 8 };
enum { BOTH_FACTORS = 2 };

static pc_conv_problem_node *edited(const pc_edit *edit) {
  return (pc_conv_problem_node *)edit->node;
}

static pc_problem *problem_of(const pc_edit *edit) { return &edited(edit)->base.problem; }

static bool set_number(double *number, double value) {
  bool differs = *number != value;
  *number = value;
  return differs;
}

// ---- Windows

static bool move_stride(const pc_edit *edit) {
  int64_t *stride = edit->node->windows[edit->dim].stride;
  // Down to 1 is to ignore it.
  return *stride + edit->amount > 1 && pc_set_parameter(stride, *stride + edit->amount);
}

static bool move_dilation(const pc_edit *edit) {
  int64_t *dilation = edit->node->windows[edit->dim].dilation;
  return *dilation + edit->amount > 1 && pc_set_parameter(dilation, *dilation + edit->amount);
}

static bool flip_filter(const pc_edit *edit) {
  bool has_order = edit->node->windows[edit->dim].taps > 1;
  edited(edit)->flipped |= (unsigned)has_order << edit->dim;
  return has_order && (edited(edit)->gives != PC_GIVES_WIDE ||
                       pc_word_edit(edit, "filter not flipped (or flipped once too often)"));
}

static bool swap_window_extents(const pc_edit *edit) {
  return edited(edit)->splits_steps_wrongly =
             problem_of(edit)->spatial_dims == 2 && edited(edit)->gives < PC_GIVES_FILTER;
}

static bool keep_remainders(const pc_edit *edit) {
  return edited(edit)->keeps_remainders = edited(edit)->gives == PC_GIVES_WIDE;
}

static int64_t output_padding(const pc_edit *edit) {
  return problem_of(edit)->direction == PC_FORWARD ? problem_of(edit)->output_padding[edit->dim - 2]
                                                   : 0;
}

static bool ignore_output_padding(const pc_edit *edit) {
  return pc_set_parameter(&edited(edit)->unreached[edit->dim], output_padding(edit));
}

static bool put_output_padding_low(const pc_edit *edit) {
  int64_t *low = &edit->node->low[edit->dim];
  return pc_set_parameter(low, *low - output_padding(edit));
}

static bool multiply_padding(const pc_edit *edit) {
  *(edit->amount ? &edit->node->clamped : &edit->node->unchecked) =
      ~edit->node->fixed_dims ? ~0U : 0;
  return edited(edit)->multiplies_padding = pc_dtype_is_float(problem_of(edit)->dtype);
}

// ---- Addresses

static bool misplace_groups(const pc_edit *edit) {
  edited(edit)->group_start = (pc_group_start)edit->amount;
  return problem_of(edit)->groups > 1;
}

static bool misread_layout(const pc_edit *edit) {
  pc_conv_factor *factor = &edited(edit)->factors[edit->amount];
  return pc_mistake_layout(edit, pc_say(edit->analysis, "%s is read", factor->input->name),
                           factor->input, &factor->view);
}

static bool mistake_column(const pc_edit *edit, const char *what, pc_index_mistake *mistake) {
  return pc_mistake_index(edit, what, &edit->node->gemm[PC_GEMM_COLUMNS],
                          edit->node->type.shape[edited(edit)->column_dim], mistake);
}

// With one group and no bias, this is the same as to take the result from there.
static bool read_other_column(const pc_edit *edit) {
  pc_conv_problem_node *conv = edited(edit);
  return (problem_of(edit)->bias || problem_of(edit)->groups > 1) && conv->gives != PC_GIVES_BIAS &&
         mistake_column(edit, conv->column_dim ? "weights" : "operand", &conv->column_mistake);
}

// ---- Sums

static bool leave_out_sum(const pc_edit *edit) {
  edited(edit)->weighted = (pc_term_span){PC_BY_OUTER, 0, edited(edit)->outer_count, 0};
  return problem_of(edit)->bias;
}

static bool run_past_end(const pc_edit *edit) {
  pc_conv_problem_node *conv = edited(edit);
  int64_t tile = (int64_t)4 << (TILE_SIZES - 1 - edit->variant);
  return pc_set_parameter(&conv->outer_count, pc_ceil_div(conv->outer_count, tile) * tile) &&
         pc_word_edit(edit, "the sum runs on past the last %s, to fill a tile of %" PRId64,
                      conv->outer_noun, tile);
}

// The variants are sizes, and then numbers of equal chunks, in three orders.
static bool sum_in_chunks(const pc_edit *edit) {
  static const pc_term_order orders[] = {PC_BY_OUTER, PC_OUTER_FASTEST, PC_STEP_FASTEST};
  static const char *const texts[] = {
      [PC_ROUNDS_SUM] = "the running sum is rounded to the result's type after",
      [PC_ROUNDS_CHUNK] = "a partial sum is rounded to the result's type for",
      [PC_CLAMPS_SUM] = "the ReLU is applied to the running sum after",
      [PC_CLAMPS_CHUNK] = "the ReLU is applied to the partial sum of"};
  pc_conv_problem_node *conv = edited(edit);
  int size = edit->variant / PC_COUNT_OF(orders);
  conv->chunk_end = (pc_chunk_end)edit->amount;
  conv->chunk_order = orders[edit->variant % PC_COUNT_OF(orders)];
  int64_t extent = pc_order_extent(conv, conv->chunk_order);
  conv->chunk = size < CHUNK_SIZES ? 1 << (CHUNK_SIZES - 1 - size)
                                   : pc_ceil_div(extent, size - CHUNK_SIZES + 2);
  bool applies = conv->chunk_end >= PC_CLAMPS_SUM ? problem_of(edit)->relu
                                                  : pc_dtype_bits(edit->node->type.dtype) == 16;
  bool is_flat = conv->chunk_order != PC_BY_OUTER;
  return applies && conv->chunk < extent && !(is_flat && conv->step_count == 1) &&
         pc_term_count(conv) <= PC_MOST_CHUNKED_TERMS &&
         edit->node->cost * (double)pc_view_count(&edit->node->type) <= MOST_CHUNKED_WORK &&
         pc_word_edit(
             edit, "%s every %s", texts[conv->chunk_end],
             pc_say_count(edit->analysis, conv->chunk, is_flat ? "term" : conv->outer_noun));
}

static bool add_old_contents(const pc_edit *edit) {
  pc_dtype dtype = edit->node->type.dtype;
  edited(edit)->start = pc_number_of(dtype, pc_repeat_byte(dtype, edit->amount));
  return pc_word_edit(
      edit, pc_absorbs_sums(edit)
                ? "what the result held, which is huge or NaN, is added to, or multiplied by 0"
                : "the sum is added to what the result held, which it must overwrite");
}

static bool add_old_contents_last(const pc_edit *edit) {
  pc_conv_problem_node *conv = edited(edit);
  add_old_contents(edit);
  conv->added_last = conv->start;
  conv->start = 0;
  return problem_of(edit)->relu;
}

// ---- Bias and ReLU

static bool weigh_bias(const pc_edit *edit) {
  return problem_of(edit)->bias && set_number(&edited(edit)->bias_weight, edit->amount);
}

static bool repeat_bias(const pc_edit *edit) {
  edited(edit)->bias_weight = 3 + edit->variant;
  return problem_of(edit)->bias && pc_word_edit(edit, "bias added %d times", 3 + edit->variant);
}

static bool read_other_bias(const pc_edit *edit) {
  return problem_of(edit)->bias && mistake_column(edit, "bias", &edited(edit)->bias_mistake);
}

static bool set_relu(const pc_edit *edit) {
  bool differs = problem_of(edit)->relu != edit->amount;
  problem_of(edit)->relu = edit->amount;
  return differs;
}

static bool put_relu_first(const pc_edit *edit) {
  edited(edit)->has_early_relu = problem_of(edit)->relu && problem_of(edit)->bias;
  problem_of(edit)->relu = edit->amount;
  return edited(edit)->has_early_relu;
}

static bool round_before_bias(const pc_edit *edit) {
  return edited(edit)->rounds_before_bias =
             problem_of(edit)->bias && pc_dtype_bits(edit->node->type.dtype) == 16;
}

// ---- Integers

static bool is_for(const pc_edit *edit, int factor) {
  return edit->amount == factor || edit->amount == BOTH_FACTORS;
}

static bool scale_zero_points(const pc_edit *edit, double by) {
  bool differs = false;
  for (int i = 0; i < 2; i++) {
    double *zero_point = &edited(edit)->factors[i].zero_point;
    differs |= is_for(edit, i) && set_number(zero_point, by * *zero_point);
  }
  return differs;
}

static bool ignore_zero_points(const pc_edit *edit) { return scale_zero_points(edit, 0); }

// Taps in the padding are skipped, or filled with what makes them 0.
static bool skip_padding(const pc_edit *edit) {
  edited(edit)->pad_value = edited(edit)->factors[PC_ROW_FACTOR].zero_point;
  return true;
}

static bool ignore_zero_points_in_padding_too(const pc_edit *edit) {
  return ignore_zero_points(edit) && skip_padding(edit);
}

static bool add_zero_points(const pc_edit *edit) {
  return scale_zero_points(edit, -1) && skip_padding(edit);
}

static bool swap_zero_points(const pc_edit *edit) {
  pc_conv_factor *factors = edited(edit)->factors;
  double first = factors[0].zero_point;
  return set_number(&factors[0].zero_point, factors[1].zero_point) &&
         set_number(&factors[1].zero_point, first) && skip_padding(edit);
}

static bool pad_with_zero(const pc_edit *edit) { return set_number(&edited(edit)->pad_value, 0); }

static bool lose_product_of_zero_points(const pc_edit *edit) {
  pc_conv_problem_node *conv = edited(edit);
  return set_number(&conv->start, -(double)pc_term_count(conv) * conv->factors[0].zero_point *
                                      conv->factors[1].zero_point);
}

// As if each part of a split sum had the whole depth.
static bool repeat_product_of_zero_points(const pc_edit *edit) {
  bool differs = lose_product_of_zero_points(edit);
  edited(edit)->start *= -1 - edit->variant;
  return differs && pc_word_edit(edit, "the product of the zero points is counted %d times",
                                 2 + edit->variant);
}

static bool extend_unsigned(const pc_edit *edit) {
  for (int i = 0; i < 2; i++)
    edited(edit)->factors[i].is_unsigned = is_for(edit, i);
  return problem_of(edit)->dtype == PC_I8;
}

// ---- Precision

static bool round_otherwise(const pc_edit *edit) {
  edited(edit)->rounding = (pc_cut)edit->amount;
  return pc_dtype_bits(edit->node->type.dtype) == 16;
}

static bool pass_through_f32(const pc_edit *edit) {
  return edited(edit)->passes_f32 = edit->node->type.dtype == PC_I32;
}

static bool flush_operands(const pc_edit *edit) {
  pc_dtype dtype = problem_of(edit)->dtype;
  for (int i = 0; i < 2 && pc_dtype_is_float(dtype); i++)
    edited(edit)->factors[i].smallest = pc_smallest_normal(dtype);
  return pc_dtype_is_float(dtype);
}

#define CUT(bits, cut) ((bits)*4 + (cut))

static bool cut_operands(const pc_edit *edit) {
  pc_dtype dtype = problem_of(edit)->dtype;
  for (int i = 0; i < 2; i++) {
    edited(edit)->factors[i].kept_bits = edit->amount / 4;
    edited(edit)->factors[i].cut = (pc_cut)(edit->amount % 4);
  }
  return pc_dtype_is_float(dtype) && pc_dtype_precision(dtype) > edit->amount / 4;
}

#define PLAIN(id, ...) PC_MUTATION(id, VALUES, NULL, 0, WHOLE_OP, __VA_ARGS__)
#define OR(...) PLAIN(NULL, __VA_ARGS__)
#define BY_DIM(id, guard, ...) PC_MUTATION(id, VALUES, guard, 0, ONE_DIM_OR_ALL, __VA_ARGS__)
#define MATH(id, bits, cut, text)                                                                  \
  { id, NULL, PC_BY_VALUES, 0, PC_WHOLE_OP, CUT(bits, cut), cut_operands, text, 0, true }

enum { CHUNK_VARIANTS = 3 * (CHUNK_SIZES + MOST_SPLITS - 1) };

const pc_mutation pc_conv_problem_mutations[] = {
    BY_DIM("stride_off_by_one", NULL, move_stride, 1, "stride too large by one"),
    BY_DIM(NULL, NULL, move_stride, -1, "stride too small by one"),
    BY_DIM("dilation_off_by_one", pc_has_two_taps, move_dilation, 1, "dilation too large by one"),
    BY_DIM(NULL, NULL, move_dilation, -1, "dilation too small by one"),
    BY_DIM("filter_flipped", pc_has_two_taps, flip_filter, 0, "filter flipped"),
    PLAIN("taps_misnumbered", swap_window_extents, 0,
          "a tap's number is split by the window's height, not its width"),
    PLAIN("stride_remainder_ignored", keep_remainders, 0,
          "taps that fall between strides are not skipped"),
    PC_MUTATION("output_padding_ignored", BLANKS, NULL, 0, ONE_DIM_OR_ALL, ignore_output_padding, 0,
                "no sums are made in the output padding"),
    BY_DIM("output_padding_shifts", NULL, put_output_padding_low, 0,
           "output padding put on the low side"),
    PLAIN("padding_multiplied", multiply_padding, 0,
          "padding made by multiplying what lies at its address by 0"),
    OR(multiply_padding, 1, "padding made by multiplying the nearest element by 0"),

    PLAIN("groups_mixed_up", misplace_groups, PC_AT_ZERO,
          "every group reads the channels of the first"),
    OR(misplace_groups, PC_BY_COLUMNS,
       "a group's input starts at the group times its output channels, not its input channels"),
    OR(misplace_groups, PC_INTERLEAVED, "the groups' channels are read as interleaved"),
    PC_SEARCH("input_layout", misread_layout, PC_ROW_FACTOR, PC_LAYOUT_MISTAKES),
    PC_SEARCH(NULL, misread_layout, PC_COLUMN_FACTOR, PC_LAYOUT_MISTAKES),
    PC_SEARCH("taken_from_elsewhere", read_other_column, 0, PC_INDEX_MISTAKES),

    PLAIN("sum_missing", leave_out_sum, 0, "the sum is missing, so that only the bias is left"),
    PC_SEARCH("sum_cut_short", pc_weigh_terms, 0, PC_TERM_VARIANTS),
    PC_SEARCH("terms_counted_twice", pc_weigh_terms, 2, PC_TERM_VARIANTS),
    PC_SEARCH("sum_runs_over", run_past_end, 0, TILE_SIZES),
    PC_MUTATION("result_accumulated", VALUES, pc_absorbs_sums, 0, WHOLE_OP, add_old_contents,
                PC_POISON_BYTE, ""),
    OR(add_old_contents, PC_MODEST_BYTE, ""),
    OR(add_old_contents, PC_HUGE_BYTE, ""),
    OR(add_old_contents, PC_NAN_BYTE, ""),
    OR(add_old_contents_last, PC_POISON_BYTE, ""),
    OR(add_old_contents_last, PC_MODEST_BYTE, ""),

    PLAIN("bias_missing", weigh_bias, 0, "bias missing"),
    PLAIN("bias_repeated", weigh_bias, 2, "bias added twice"),
    PC_SEARCH(NULL, repeat_bias, 0, MOST_PARTS - 2),
    PC_SEARCH("bias_from_elsewhere", read_other_bias, 0, PC_INDEX_MISTAKES),
    PLAIN("relu_missing", set_relu, false, "ReLU missing"),
    PC_MUTATION("relu_unwanted", BLANKS, NULL, 0, WHOLE_OP, set_relu, true,
                "a ReLU is applied, though the problem has none"),
    PLAIN("relu_before_bias", put_relu_first, false, "ReLU before the bias"),
    OR(put_relu_first, true, "ReLU before the bias, as well as after it"),
    PC_SEARCH("relu_of_partial_sums", sum_in_chunks, PC_CLAMPS_SUM, CHUNK_VARIANTS),
    PC_SEARCH(NULL, sum_in_chunks, PC_CLAMPS_CHUNK, CHUNK_VARIANTS),

    PLAIN("zero_point_ignored", ignore_zero_points_in_padding_too, PC_ROW_FACTOR,
          "the image's zero point ignored"),
    OR(ignore_zero_points, PC_ROW_FACTOR, "the image's zero point not subtracted"),
    OR(ignore_zero_points, PC_COLUMN_FACTOR, "the filter's zero point ignored"),
    OR(ignore_zero_points_in_padding_too, BOTH_FACTORS, "both zero points ignored"),
    PLAIN("zero_point_product", lose_product_of_zero_points, 0,
          "the product of the zero points is missing from the sum"),
    PC_SEARCH(NULL, repeat_product_of_zero_points, 0, MOST_PARTS - 1),
    PLAIN("zero_point_added", add_zero_points, PC_ROW_FACTOR,
          "the image's zero point added, not subtracted"),
    OR(add_zero_points, PC_COLUMN_FACTOR, "the filter's zero point added, not subtracted"),
    OR(add_zero_points, BOTH_FACTORS, "the zero points added, not subtracted"),
    PLAIN("zero_points_swapped", swap_zero_points, 0, "the zero points swapped"),
    PLAIN("pad_value_zero", pad_with_zero, 0, "padding with 0 in place of the image's zero point"),
    PLAIN("extended_unsigned", extend_unsigned, PC_ROW_FACTOR,
          "the first operand read as unsigned"),
    OR(extend_unsigned, PC_COLUMN_FACTOR, "the second operand read as unsigned"),
    OR(extend_unsigned, BOTH_FACTORS, "both operands read as unsigned"),

    PLAIN("result_truncated", round_otherwise, PC_TOWARD_ZERO,
          "the result is truncated, not rounded to nearest"),
    PLAIN("ties_away", round_otherwise, PC_TIES_AWAY,
          "ties are rounded away from zero, not to even"),
    PLAIN("rounded_before_bias", round_before_bias, 0,
          "the sum is rounded to the result's type before the bias is added"),
    {"partial_sums_rounded", NULL, PC_BY_VALUES, 0, PC_WHOLE_OP, PC_ROUNDS_SUM, sum_in_chunks, "",
     CHUNK_VARIANTS, true},
    PC_SEARCH(NULL, sum_in_chunks, PC_ROUNDS_CHUNK, CHUNK_VARIANTS),
    PLAIN("integers_through_f32", pass_through_f32, 0, "the integer result passes through f32"),
    {"subnormals_flushed", NULL, PC_BY_BLANKS, 0, PC_WHOLE_OP, 0, flush_operands,
     "subnormal operands read as 0", 0, true},
    MATH("operands_cut", 24, PC_TIES_TO_EVEN, "operands rounded to f32"),
    MATH(NULL, 11, PC_TIES_TO_EVEN, "operands rounded to TF32, or f16"),
    MATH(NULL, 11, PC_TIES_AWAY, "operands rounded to TF32"),
    MATH(NULL, 11, PC_TOWARD_ZERO, "operands truncated to TF32"),
    MATH(NULL, 8, PC_TIES_TO_EVEN, "operands rounded to bf16"),
    MATH(NULL, 8, PC_TIES_AWAY, "operands rounded to bf16, with ties away from zero"),
    MATH(NULL, 8, PC_TOWARD_ZERO, "operands truncated to bf16"),
    {0},
};
