// pad-to-intrinsics: the innermost M, N and K axes are padded up to multiples, and the result is
// sliced back. Extra M and N only feed outputs that are sliced away. Extra K joins every sum, so it
// is padded in both factors: a window is never padded, since 0 times an image's inf is NaN.
#include "gpu/lower/conv_op.h"
#include "gpu/lower/rewrites.h"

// A larger stride or dilation would make the padded image absurdly large.
enum { LARGEST_STEP = 1 << 20 };

typedef enum gemm_dim { GEMM_M, GEMM_N, GEMM_K, GEMM_BATCH } gemm_dim;

static gemm_dim gemm_dim_of(pc_conv_role role) {
  return role == PC_ROLE_GROUP     ? GEMM_BATCH
         : role == PC_ROLE_FEATURE ? GEMM_N
         : role == PC_ROLE_CHANNEL ? GEMM_K
                                   : GEMM_M;
}

// The operand that orders a GEMM dim's axes, and gives their extents.
static int owner_of(gemm_dim dim) { return dim == GEMM_K ? PC_CONV_IMAGE : PC_CONV_OUTPUT; }

// Null if the op has none.
static const pc_conv_axis *innermost_axis(const pc_conv_form *form, gemm_dim dim) {
  const pc_conv_axis *found = NULL;
  for (const pc_conv_axis *axis = form->axes; axis < form->axes + form->axis_count; axis++)
    if (gemm_dim_of(axis->role) == dim &&
        (!found || axis->dims[owner_of(dim)] > found->dims[owner_of(dim)]))
      found = axis;
  return found;
}

// How much the image lacks for `outputs` windows. Rows that it had to spare count towards them.
static pc_index_expr image_growth(pc_rewriter *rewriter, const pc_conv *conv,
                                  const pc_conv_axis *axis, pc_index_expr outputs) {
  if (axis->stride > LARGEST_STEP || axis->dilation > LARGEST_STEP)
    pc_refuse(rewriter, "the stride or dilation of its M axis is above %d", LARGEST_STEP);
  pc_index_expr window = pc_emit_axis_extent(rewriter, conv, axis, PC_CONV_FILTER);
  pc_index_expr image = pc_emit_axis_extent(rewriter, conv, axis, PC_CONV_IMAGE);
  pc_index_expr last = pc_add_scaled((pc_index_expr){0}, axis->stride, pc_shift(outputs, -1));
  last = pc_add_scaled(last, axis->dilation, pc_shift(window, -1));
  return pc_emit_positive_part(rewriter, pc_subtract(pc_shift(last, 1), image));
}

// Fills in the high padding that the dim needs in each operand. False if it needs none.
static bool plan_growth(pc_rewriter *rewriter, const pc_conv *conv, gemm_dim dim, int64_t multiple,
                        pc_margins *growth) {
  const pc_conv_axis *axis = innermost_axis(&conv->form, dim);
  if (!axis)
    return false;
  pc_index_expr extent = pc_emit_axis_extent(rewriter, conv, axis, owner_of(dim));
  pc_index_expr lacking = pc_emit_mod(rewriter, pc_negate(extent), multiple);
  if (pc_is(lacking, 0))
    return false;
  pc_index_expr amounts[3] = {lacking, lacking, lacking};
  if (axis->role == PC_ROLE_SPATIAL) {
    amounts[PC_CONV_IMAGE] = image_growth(rewriter, conv, axis, pc_add(extent, lacking));
    amounts[PC_CONV_FILTER] = (pc_index_expr){0};
  }
  for (int operand = 0; operand < 3; operand++)
    if (axis->dims[operand] >= 0)
      growth[operand].high[axis->dims[operand]] = amounts[operand];
  return true;
}

static bool has_cast(const pc_conv *conv, int operand, pc_op_kind kind) {
  int input = operand == PC_CONV_IMAGE ? conv->form.image : conv->form.filter;
  const pc_op *cast = conv->op->structured->casts[input];
  return cast && cast->kind == kind;
}

// -0, or -1 in a type that has none.
static uint64_t negative_factor(pc_dtype dtype) {
  uint64_t negative_zero = pc_dtype_is_float(dtype) ? pc_float_encode(dtype, -0.0) : 0;
  return negative_zero ? negative_zero : pc_scalar_from_int(dtype, -1);
}

// Chooses pad values whose product changes no sum. In floating point that is -0: adding +0 would
// turn a sum of -0 into +0. With two unsigned factors no product is -0, so no sum is.
static void choose_neutral_factors(const pc_rewriter *rewriter, const pc_conv *conv,
                                   uint64_t *pad_bits) {
  for (int operand = 0; operand < 3; operand++)
    if (conv->tensors[operand]->type->dtype == PC_F8E8M0FNU)
      pc_refuse(rewriter, "K cannot be padded, since f8E8M0FNU has no zero");
  if (!pc_dtype_is_float(conv->tensors[PC_CONV_OUTPUT]->type->dtype))
    return;
  if (has_cast(conv, PC_CONV_IMAGE, PC_OP_BITCAST) || has_cast(conv, PC_CONV_FILTER, PC_OP_BITCAST))
    pc_refuse(rewriter, "K cannot be padded, since a factor goes through a bitcast");
  int negative = has_cast(conv, PC_CONV_FILTER, PC_OP_UITOFP) ? PC_CONV_IMAGE : PC_CONV_FILTER;
  if (!has_cast(conv, negative, PC_OP_UITOFP))
    pad_bits[negative] = negative_factor(conv->tensors[negative]->type->dtype);
}

static pc_value *grow(pc_rewriter *rewriter, pc_value *tensor, const pc_margins *growth,
                      uint64_t pad_bits) {
  if (!pc_margins_may_pad(rewriter, growth))
    return tensor;
  pc_indices low = pc_emit_indices(rewriter, growth->low, tensor->type->rank);
  pc_indices high = pc_emit_indices(rewriter, growth->high, tensor->type->rank);
  pc_value *padding = pc_emit_scalar(rewriter, tensor->type->dtype, pad_bits);
  return pc_build_pad(pc_here(rewriter), tensor, &low, &high, padding);
}

pc_value *pc_pad_to_intrinsics(pc_rewriter *rewriter, pc_op *op, const pc_pass_options *options) {
  pc_conv conv = pc_read_conv(rewriter, op);
  pc_margins growth[3] = {0};
  bool grows[3];
  for (gemm_dim dim = GEMM_M; dim <= GEMM_K; dim++)
    grows[dim] = plan_growth(rewriter, &conv, dim, options->sizes[dim], growth);
  if (!grows[GEMM_M] && !grows[GEMM_N] && !grows[GEMM_K])
    pc_refuse(rewriter, "each of M, N and K that it has is a multiple already");
  uint64_t pad_bits[3] = {0};
  if (grows[GEMM_K])
    choose_neutral_factors(rewriter, &conv, pad_bits);

  pc_value *output = conv.tensors[PC_CONV_OUTPUT], *grown[3];
  for (int operand = 0; operand < 3; operand++)
    grown[operand] = grow(rewriter, conv.tensors[operand], &growth[operand], pad_bits[operand]);
  pc_op *padded = pc_copy_op(pc_here(rewriter), op);
  padded->operands[0].items[conv.form.image] = grown[PC_CONV_IMAGE];
  padded->operands[0].items[conv.form.filter] = grown[PC_CONV_FILTER];
  padded->operands[1].items[0] = grown[PC_CONV_OUTPUT];
  pc_result(padded)->type = grown[PC_CONV_OUTPUT]->type;
  if (grown[PC_CONV_OUTPUT] == output)
    return pc_result(padded);
  pc_slice_bounds original = pc_emit_whole(rewriter, output);
  return pc_emit_extract(rewriter, pc_result(padded), &original, output->type);
}
