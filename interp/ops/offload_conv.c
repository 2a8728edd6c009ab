// Describing a multiply-add as the backend's convolution.
#include "interp/ops/describe.h"
#include "interp/ops/loop_nest.h"
#include "interp/ops/pad.h"

enum { FIRST_SPATIAL = 3, CONV_RANK = FIRST_SPATIAL + PC_CONV_SPATIAL };

// Where an axis of each role but the spatial one lies in the image, the filter and the output.
static const int places[][3] = {[PC_ROLE_BATCH] = {0, -1, 0},
                                [PC_ROLE_GROUP] = {1, 0, 1},
                                [PC_ROLE_FEATURE] = {-1, 1, 2},
                                [PC_ROLE_CHANNEL] = {2, 2, -1}};

// Gives each axis a spatial place, or -1 for its role's own. A further batch or channel axis is a
// spatial one with a single window or output position. False if there are too many.
static bool assign_places(const pc_conv_form *form, int *spatial_place) {
  bool is_taken[PC_ROLE_SPATIAL] = {0};
  int free_place = CONV_RANK;
  for (int i = form->axis_count - 1; i >= 0; i--) {
    pc_conv_role role = form->axes[i].role;
    bool has_own_place = role != PC_ROLE_SPATIAL && !is_taken[role];
    spatial_place[i] = has_own_place ? -1 : --free_place;
    if (has_own_place)
      is_taken[role] = true;
    else if (role == PC_ROLE_GROUP || role == PC_ROLE_FEATURE || free_place < FIRST_SPATIAL)
      return false;
  }
  return true;
}

// If a tensor.pad made the image and pads only spatial places, the kernel gets the inside alone and
// pads by masking. It gets a copy, so that it finds no padding where it should not read.
static pc_status leave_padding_to_kernel(const pc_exec *exec, const pc_value *value,
                                         const pc_conv_form *form, const int *spatial_place,
                                         pc_tensor *image, pc_conv_desc *desc) {
  const pc_op *pad = pc_defined_by(value, PC_OP_PAD);
  if (!pad || !pc_pad_is_uniform(pad))
    return PC_OK;
  pc_pad_desc amounts = {0};
  PC_TRY(pc_pad_amounts(exec, pad, &amounts));
  for (int d = 0; d < value->type->rank; d++)
    if (amounts.low[d] < 0 || amounts.high[d] < 0 ||
        (amounts.low[d] + amounts.high[d] > 0 &&
         (spatial_place[d] < 0 || form->axes[d].role != PC_ROLE_SPATIAL)))
      return PC_OK;
  desc->pad_bits = pc_scalar_operand(exec, pad->regions[0]->last, 0).bits;
  for (int d = 0; d < value->type->rank; d++) {
    if (spatial_place[d] < 0)
      continue;
    desc->pad_low[spatial_place[d] - FIRST_SPATIAL] = amounts.low[d];
    desc->pad_high[spatial_place[d] - FIRST_SPATIAL] = amounts.high[d];
    pc_view_narrow(&image->view, d, amounts.low[d],
                   image->view.shape[d] - amounts.low[d] - amounts.high[d], 1);
  }
  return pc_tensor_make_private(image, exec->diag);
}

static void describe(const pc_loop_nest *nest, const pc_conv_form *form, const int *spatial_place,
                     const pc_view *image, pc_conv_desc *desc) {
  const pc_view *operands[] = {image, &nest->tensors[form->filter]->view, &nest->tensors[2]->view};
  pc_view *views[] = {&desc->input, &desc->filter, &desc->output};

  for (int operand = 0; operand < 3; operand++)
    *views[operand] = (pc_view){
        operands[operand]->data, operands[operand]->dtype, CONV_RANK, {1, 1, 1, 1, 1, 1}, {0}};
  for (int i = 0; i < form->axis_count; i++) {
    const pc_conv_axis *axis = &form->axes[i];
    for (int operand = 0; operand < 3; operand++) {
      int dim = axis->dims[operand],
          place = spatial_place[i] < 0 ? places[axis->role][operand] : spatial_place[i];
      if (dim >= 0) {
        views[operand]->shape[place] = operands[operand]->shape[dim];
        views[operand]->strides[place] = operands[operand]->strides[dim];
      }
    }
    if (spatial_place[i] >= 0) {
      desc->strides[spatial_place[i] - FIRST_SPATIAL] = axis->stride;
      desc->dilations[spatial_place[i] - FIRST_SPATIAL] = axis->dilation;
    }
  }
}

static const char *obstacle(const pc_loop_nest *nest) {
  bool is_output_in_place = nest->structured->operands[2]->type->kind == PC_MEMREF;
  for (int operand = 0; operand < 3; operand++)
    if (pc_tensor_count_undefined(nest->tensors[operand], NULL))
      return "an operand has undefined elements";
  for (int input = 0; input < 2; input++) {
    const pc_op *cast = nest->structured->casts[input];
    if (cast && cast->kind != PC_OP_EXTF && cast->kind != PC_OP_EXTSI)
      return "an input is cast by something other than extf or extsi";
    if (is_output_in_place && nest->tensors[input]->storage == nest->tensors[2]->storage)
      return "an input shares its buffer with the output";
  }
  return NULL;
}

static pc_status describe_nest(const pc_exec *exec, const pc_loop_nest *nest,
                               pc_description *description) {
  pc_conv_form form;
  int spatial_place[2 * PC_MAX_RANK] = {0};
  if (!pc_match_conv(nest->structured, &form) || !assign_places(&form, spatial_place)) {
    description->obstacle = "its loops are not those of a convolution with up to 3 spatial dims";
    return PC_OK;
  }
  description->obstacle = obstacle(nest);
  if (description->obstacle)
    return PC_OK;
  description->descriptor =
      (pc_descriptor){PC_ENTRY_conv, .conv = {.strides = {1, 1, 1}, .dilations = {1, 1, 1}}};
  pc_conv_desc *desc = &description->descriptor.conv;
  pc_tensor *image = &description->held;
  *image = (pc_tensor){.view = nest->tensors[form.image]->view};
  PC_TRY(leave_padding_to_kernel(exec, nest->structured->operands[form.image], &form, spatial_place,
                                 image, desc));
  describe(nest, &form, spatial_place, &image->view, desc);
  return PC_OK;
}

pc_status pc_describe_conv(pc_exec *exec, const pc_op *op, pc_description *description) {
  pc_loop_nest nest;
  PC_TRY(pc_read_loop_nest(exec, op, &nest));
  description->obstacle = pc_obstacle_to_contraction(&nest);
  return description->obstacle ? PC_OK : describe_nest(exec, &nest, description);
}

pc_status pc_offload_conv(pc_exec *exec, const pc_op *op, const pc_loop_nest *nest, bool *ran) {
  if (!exec->backend)
    return PC_OK;
  pc_description description = {0};
  pc_status status = describe_nest(exec, nest, &description);
  if (status == PC_OK)
    status = description.obstacle ? pc_decline(exec, op, description.obstacle)
                                  : pc_offload(exec, op, &description.descriptor, ran);
  pc_tensor_drop(&description.held);
  return status;
}
