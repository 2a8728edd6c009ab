// Laying a convolution out as a matrix product, and choosing its tiles.
#include "gpu/kernels/plans/conv_plan.h"

#include "gpu/kernels/launch.h"
#include "gpu/kernels/plans/space_plan.h"
#include "gpu/kernels/view.h"
#include "interp/base/diag.h"

static pc_status find_number(const pc_conv_desc *op, bool rounds, gpu_number *number,
                             pc_diag *diag) {
  static const pc_dtype operands[] = {
      [GPU_F32] = PC_F32, [GPU_F16] = PC_F16, [GPU_BF16] = PC_BF16, [GPU_I8] = PC_I8};
  for (*number = GPU_F32; *number <= GPU_I8; ++*number) {
    pc_dtype operand = operands[*number], sum = *number == GPU_I8 ? PC_I32 : PC_F32;
    if (op->input.dtype == operand && op->filter.dtype == operand &&
        op->output.dtype == (rounds ? operand : sum) && (!rounds || pc_dtype_size(operand) == 2))
      return PC_OK;
  }
  return PC_FAIL(diag, PC_UNSUPPORTED, "the GPU convolution %s",
                 rounds ? "rounds only f16 and bf16, to their own type"
                        : "takes f32, f16 or bf16 into f32, or i8 into i32");
}

// How many of `count` positions, `step` apart, start before `end`. The rest read only padding, and
// leaving them out keeps coordinates within 64 bits.
static int64_t count_reaching(int64_t count, int64_t step, int64_t end) {
  return GPU_MIN(count, end == 0 ? 0 : (end - 1) / step + 1);
}

static void add_axis(gpu_space *space, int64_t extent, int64_t live, uint64_t target,
                     uint64_t filter, gpu_digit step) {
  if (extent <= 1)
    return;
  gpu_axis *axis = gpu_add_axis(space, extent, target, step);
  axis->extra = filter;
  gpu_limit_axis(axis, 0, live);
}

static void describe_space(const pc_conv_desc *op, gpu_conv *conv) {
  const pc_view *input = &op->input, *filter = &op->filter, *output = &op->output;
  gpu_space *space = &conv->space;
  gpu_begin_space(space);
  if (gpu_is_empty(input))
    gpu_pad_everything(space);

  gpu_digit unit[PC_CONV_SPATIAL];
  int64_t positions[PC_CONV_SPATIAL], taps[PC_CONV_SPATIAL];
  for (int i = 0; i < PC_CONV_SPATIAL; i++) {
    int64_t extent = input->shape[SPATIAL + i], end = op->pad_low[i] + extent;
    positions[i] = count_reaching(output->shape[SPATIAL + i], op->strides[i], end);
    taps[i] = count_reaching(filter->shape[SPATIAL + i], op->dilations[i], end);
    int64_t above = GPU_MAX(positions[i] - 1, 0) * op->strides[i] - end +
                    GPU_MAX(taps[i] - 1, 0) * op->dilations[i] + 1;
    unit[i] = gpu_add_source_dim(space, gpu_byte_stride(input, SPATIAL + i), extent,
                                 -op->pad_low[i], op->pad_low[i], above);
  }

  add_axis(space, filter->shape[CHANNEL], INT64_MAX, 0, gpu_byte_stride(filter, CHANNEL),
           gpu_plain_step(gpu_byte_stride(input, CHANNEL)));
  // Channels stay innermost where the input has them so; else the filter's order decides.
  int fixed = input->strides[CHANNEL] == 1 ? space->axis_count : 0;
  for (int i = 0; i < PC_CONV_SPATIAL; i++)
    add_axis(space, filter->shape[SPATIAL + i], taps[i], 0, gpu_byte_stride(filter, SPATIAL + i),
             gpu_scale_step(unit[i], op->dilations[i]));
  gpu_sort_axes(space, fixed, GPU_EXTRA);
  conv->depth = gpu_make_side(space, 0, space->axis_count);
  if (gpu_is_empty(filter))
    conv->depth.count = 0;

  add_axis(space, output->shape[BATCH], INT64_MAX, gpu_byte_stride(output, BATCH), 0,
           gpu_plain_step(gpu_byte_stride(input, BATCH)));
  for (int i = 0; i < PC_CONV_SPATIAL; i++)
    add_axis(space, output->shape[SPATIAL + i], positions[i], gpu_byte_stride(output, SPATIAL + i),
             0, gpu_scale_step(unit[i], op->strides[i]));
  gpu_sort_axes(space, conv->depth.axis_end, GPU_TARGET);
  conv->rows = gpu_make_side(space, conv->depth.axis_end, space->axis_count);
  gpu_finish_space(space);

  conv->columns = (uint64_t)output->shape[CHANNEL];
  conv->column_step = conv->group_step = (gpu_place){0};
  if (conv->columns > 1)
    conv->column_step = (gpu_place){.target = gpu_byte_stride(output, CHANNEL),
                                    .extra = gpu_byte_stride(filter, FILTER_OUTPUT)};
  if (output->shape[GROUP] > 1)
    conv->group_step = (gpu_place){.source = gpu_byte_stride(input, GROUP),
                                   .target = gpu_byte_stride(output, GROUP),
                                   .extra = gpu_byte_stride(filter, FILTER_GROUP)};
}

// `offsets` is the bitwise or of the operand's address and of its steps outside the space, and
// `line_step` is the distance between neighbouring rows or columns.
static gpu_feed choose_feed(gpu_conv *conv, gpu_tensor tensor, uint64_t width, uint64_t offsets,
                            uint64_t line_step) {
  gpu_space *space = &conv->space;
  uint64_t run = width, depth_step = 0;
  bool is_run = true;
  for (int a = 0; a < space->axis_count; a++) {
    const gpu_axis *axis = &space->axes[a];
    const gpu_digit *digit = gpu_low_digit(space, a);
    uint64_t step = tensor == GPU_SOURCE ? digit->source : axis->extra;
    bool is_tested = digit->guard != 0 || digit->bound != GPU_NO_BOUND || !gpu_is_all_live(axis);
    is_run &= a < conv->depth.axis_end && step == run && !(tensor == GPU_SOURCE && is_tested);
    if (is_run)
      run *= axis->extent.value;
    else
      offsets |= step;
    if (a == 0)
      depth_step = step;
  }
  if ((offsets | run) % GPU_CHUNK == 0)
    return GPU_FEED_CHUNKS;
  // Neighbouring threads along the depth are a chunk of elements apart.
  return line_step <= depth_step * (GPU_CHUNK / width) ? GPU_FEED_ALONG_LINES
                                                       : GPU_FEED_ALONG_DEPTH;
}

static void choose_feeds(const pc_conv_desc *op, gpu_conv *conv) {
  gpu_space *space = &conv->space;
  uint64_t width = pc_dtype_size(op->input.dtype);
  int first_row_axis = conv->rows.axis_begin;
  conv->input_feed = choose_feed(
      conv, GPU_SOURCE, width,
      ((uintptr_t)op->input.data + space->origin.source) | conv->group_step.source,
      first_row_axis < space->axis_count ? gpu_low_digit(space, first_row_axis)->source : 0);
  conv->filter_feed =
      choose_feed(conv, GPU_EXTRA, width,
                  (uintptr_t)op->filter.data | conv->group_step.extra | conv->column_step.extra,
                  conv->column_step.extra);
  bool all_chunks = conv->input_feed == GPU_FEED_CHUNKS && conv->filter_feed == GPU_FEED_CHUNKS;
  conv->is_streamed = all_chunks && conv->pad == 0;
  conv->depth_shift = all_chunks ? gpu_log2_up(GPU_CHUNK / width) : 0;

  uint64_t offsets = (uintptr_t)op->output.data | conv->group_step.target |
                     conv->columns * pc_dtype_size(op->output.dtype);
  for (int a = first_row_axis; a < space->axis_count; a++)
    offsets |= space->axes[a].target;
  conv->has_target_chunks = op->output.strides[CHANNEL] == 1 && offsets % GPU_CHUNK == 0;
}

static void choose_warpgroup_tile(gpu_launch *launch, gpu_number number, bool rounds) {
  gpu_conv *conv = &launch->parameters.conv;
  launch->kernel =
      (rounds ? GPU_ID_conv_wgmma_rounded_f16 : GPU_ID_conv_wgmma_f16) + number - GPU_F16;
  conv->warp_columns_shift = 0;
  conv->rows.tile = GPU_WGMMA_TILE;
  conv->columns_tile = conv->columns > GPU_WGMMA_TILE / 2 ? GPU_WGMMA_TILE : GPU_WGMMA_TILE / 2;
  launch->threads = GPU_WARPGROUP;
}

static void choose_tile(gpu_launch *launch, gpu_architecture architecture, gpu_number number,
                        bool rounds) {
  gpu_conv *conv = &launch->parameters.conv;
  // The large kernels do not test bounds. They have one or two warps along each side.
  uint32_t large = GPU_LARGE_PATCHES * GPU_PATCH;
  bool fills_large = gpu_fills_large_tiles((double)conv->rows.count, (double)conv->columns) &&
                     conv->space.bound_count == 0;
  if (fills_large && architecture == GPU_HOPPER && number != GPU_F32) {
    choose_warpgroup_tile(launch, number, rounds);
    return;
  }
  bool is_large = fills_large || rounds;
  launch->kernel = number + (rounds     ? GPU_ID_conv_rounded_f16 - GPU_F16
                             : is_large ? GPU_ID_conv_large_f32
                                        : GPU_ID_conv_small_f32);
  uint32_t warp_rows_shift = is_large && conv->rows.count > large;
  conv->warp_columns_shift = is_large && conv->columns > large;
  conv->rows.tile = (is_large ? large : GPU_PATCH) << warp_rows_shift;
  conv->columns_tile = (is_large ? large : GPU_PATCH) << conv->warp_columns_shift;
  launch->threads = GPU_MATRIX_WARP(architecture) << (warp_rows_shift + conv->warp_columns_shift);
}

static void lay_out_shared_memory(gpu_launch *launch) {
  gpu_conv *conv = &launch->parameters.conv;
  conv->lines_at_once_shift = gpu_log2_up(launch->threads / (GPU_STEP_BYTES / GPU_CHUNK));
  conv->depth.tile = GPU_MAX(launch->threads, GPU_STEP_BYTES);

  conv->first_column_slot = gpu_table_slots(&conv->space, conv->rows.tile + conv->depth.tile);
  launch->table_slots = conv->first_column_slot + conv->columns_tile;
  conv->stage_offset = launch->table_slots * (uint32_t)sizeof(gpu_pair);
  conv->step_bytes = (conv->rows.tile + conv->columns_tile) * GPU_STEP_BYTES;
  conv->last_stage = conv->stage_offset + (GPU_STEPS_STAGED - 1) * conv->step_bytes;
  launch->stage_bytes = GPU_STEPS_STAGED * conv->step_bytes;
}

static pc_status plan_conv(const pc_conv_desc *op, gpu_architecture architecture, bool rounds,
                           gpu_plan *plan, pc_diag *diag) {
  gpu_number number;
  PC_TRY(find_number(op, rounds, &number, diag));
  gpu_begin_plan(plan, &op->input, &op->output, &op->filter);
  if (gpu_is_empty(&op->output))
    return PC_OK;

  gpu_launch *launch = &plan->launches[plan->launch_count++];
  gpu_conv *conv = &launch->parameters.conv;
  describe_space(op, conv);
  if (rounds && conv->space.bound_count != 0)
    return PC_FAIL(diag, PC_UNSUPPORTED, "the padding is too large for the rounding convolution");
  conv->pad = gpu_repeat_bits(op->pad_bits, pc_dtype_size(op->input.dtype));
  choose_feeds(op, conv);
  choose_tile(launch, architecture, number, rounds);
  lay_out_shared_memory(launch);
  conv->column_tiles = gpu_make_divider(gpu_divide_up(conv->columns, conv->columns_tile));
  conv->row_tiles = gpu_make_divider(gpu_divide_up(conv->rows.count, conv->rows.tile));
  conv->tile_count =
      conv->column_tiles.value * conv->row_tiles.value * (uint64_t)op->output.shape[GROUP];
  return gpu_set_grid(launch, conv->tile_count, diag);
}

pc_status gpu_plan_conv(const pc_conv_desc *op, gpu_architecture architecture, gpu_plan *plan,
                        pc_diag *diag) {
  return plan_conv(op, architecture, false, plan, diag);
}

pc_status gpu_plan_rounded_conv(const pc_conv_desc *op, gpu_architecture architecture,
                                gpu_plan *plan, pc_diag *diag) {
  return plan_conv(op, architecture, true, plan, diag);
}
