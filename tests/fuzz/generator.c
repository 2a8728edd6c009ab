// What the generator reaches, as seen in its programs' text and by a backend that only looks.
#include "fuzz/families/coverage.h"
#include "tests/support/programs.h"

SUITE(generator);

enum { CASES = 1200, LEAST_HITS = 3, MAX_CLASSES = 80 };

static struct {
  const char *name;
  int hits;
} classes[MAX_CLASSES];

static void count_class(const char *name, bool is_hit) {
  int i = 0;
  while (i < MAX_CLASSES && classes[i].name && strcmp(classes[i].name, name) != 0)
    i++;
  CHECK(i < MAX_CLASSES);
  classes[i].name = name;
  classes[i].hits += is_hit;
}

// Each condition that is written this way must hold in several cases.
#define REACH(condition) count_class(#condition, condition)

static bool ascends(const int *dims, int count) {
  for (int i = 1; i < count; i++)
    if (dims[i] < dims[i - 1])
      return false;
  return true;
}

static bool any_above(const int64_t *values, int count, int64_t bound) {
  for (int i = 0; i < count; i++)
    if (values[i] > bound)
      return true;
  return false;
}

static bool any_negative(const int64_t *values, int count) {
  for (int i = 0; i < count; i++)
    if (values[i] < 0)
      return true;
  return false;
}

static void look_at_view(const pc_view *view) {
  REACH(pc_view_count(view) == 0);
  REACH(pc_view_count(view) > 4000);
  REACH(view->rank == PC_MAX_DRAWN_RANK);
  for (pc_dtype dtype = 0; dtype < PC_DTYPE_COUNT; dtype++)
    count_class(pc_dtype_name(dtype), view->dtype == dtype);
  int64_t row_bytes =
      view->rank ? view->shape[view->rank - 1] * (int64_t)pc_dtype_size(view->dtype) : 0;
  REACH(row_bytes > 16 && row_bytes % 16 == 0);
  REACH(row_bytes > 16 && row_bytes % 16 != 0);
}

static pc_status decline(void *state, pc_diag *reason) {
  ++*(int *)state;
  return PC_FAIL(reason, PC_UNSUPPORTED, "only looking");
}

static pc_status look_at_im2col(void *state, const pc_im2col_desc *op, pc_diag *reason) {
  int rank = op->output.rank, input_rank = op->input.rank;
  look_at_view(&op->output);
  REACH(op->batch_count == 0);
  REACH(!ascends(op->batch_pos, op->batch_count));
  REACH(op->m_count == 3);
  REACH(!ascends(op->m_pos, op->m_count));
  REACH(!ascends(op->k_pos, op->k_count));
  REACH(op->k_count == 1 && op->m_count > 0 && op->k_pos[0] < op->m_pos[0]);
  REACH(!ascends(op->input_k_perm, op->m_count + op->k_count));
  REACH(!ascends(op->output_perm, rank));
  REACH(any_above(op->strides, op->m_count, 1) && any_above(op->dilations, op->m_count, 1));
  REACH(op->output_size_counts[op->batch_count] > 1);
  REACH(rank > op->batch_count + 2);
  REACH(any_above(op->offsets, rank, 0));
  REACH(any_above(op->offsets, rank, INT32_MAX));
  REACH(any_negative(op->offsets, rank));
  REACH(input_rank > 0 && op->input_pad_low[input_rank - 1] > 0);
  REACH(any_above(op->input_pad_low, input_rank, 0) && any_above(op->output_pad_low, rank, 0));
  REACH(any_above(op->input_pad_high, input_rank, 0) && any_above(op->output_pad_high, rank, 0));
  REACH(op->output.shape[0] > 0 &&
        op->output_pad_low[0] + op->output_pad_high[0] >= op->output.shape[0]);
  REACH(op->pad_bits != 0);
  return decline(state, reason);
}

static pc_status look_at_pad(void *state, const pc_pad_desc *op, pc_diag *reason) {
  int rank = op->source.rank;
  look_at_view(&op->result);
  REACH(rank == 0);
  REACH(any_above(op->low, rank, 0) && any_above(op->high, rank, 0));
  REACH(any_negative(op->low, rank));
  REACH(any_negative(op->high, rank));
  REACH(pc_view_count(&op->source) == 0 && pc_view_count(&op->result) > 0);
  return decline(state, reason);
}

static pc_status look_at_transfer(void *state, const pc_transfer_desc *op, pc_diag *reason) {
  look_at_view(&op->memory);
  REACH(op->vector.rank == 0);
  REACH(op->vector.rank >= 3);
  REACH(op->has_mask && !ascends(op->memory_dim, op->vector.rank));
  for (int j = 0; j < op->vector.rank; j++) {
    int d = op->memory_dim[j];
    REACH(d == PC_BROADCAST && op->has_mask);
    if (d == PC_BROADCAST)
      continue;
    bool overruns = op->indices[d] + op->vector.shape[j] > op->memory.shape[d];
    REACH(overruns && !op->in_bounds[j] && !op->has_mask);
    REACH(overruns && op->in_bounds[j] && op->has_mask);
    REACH(op->indices[d] >= op->memory.shape[d]);
    REACH(op->indices[d] > INT32_MAX);
    REACH(op->indices[d] < 0);
  }
  return decline(state, reason);
}

static pc_status look_at_conv(void *state, const pc_conv_desc *op, pc_diag *reason) {
  REACH(op->input.dtype == PC_I8);
  REACH(op->input.dtype == PC_F16);
  REACH(op->input.dtype == PC_BF16);
  REACH(op->input.dtype == PC_F32);
  REACH(op->input.shape[1] > 1 && op->input.shape[2] > 1);
  REACH(op->filter.shape[3] > 1 && op->filter.shape[4] > 1 && op->filter.shape[5] > 1);
  REACH(any_above(op->strides, 3, 1) && any_above(op->dilations, 3, 1));
  REACH(any_above(op->pad_low, 3, 0) && op->pad_bits != 0);
  REACH(pc_view_count(&op->filter) == 0);
  return decline(state, reason);
}

// `spellings` ends in a null.
static void check_reach(pc_family family, const char *const *spellings) {
  int looks = 0;
  // Other families pad too, but need not reach the edges of pad.
  pc_backend looker = {PC_BACKEND_VERSION,
                       "looker",
                       "nothing",
                       &looks,
                       .im2col = look_at_im2col,
                       .pad = family == PC_FAMILY_PAD ? look_at_pad : NULL,
                       .transfer_read = look_at_transfer,
                       .transfer_write = look_at_transfer,
                       .conv = look_at_conv};
  for (int i = 0; i < CASES; i++) {
    pc_case generated = generate_case(1, i, 1U << family, PC_FOR_KERNELS);
    CHECK_EQUAL(generated.family, family);
    REACH(generated.placement != 0);
    const char *text = program_text(generated.program, PC_CUSTOM_SYNTAX);
    for (const char *const *spelling = spellings; *spelling; spelling++)
      count_class(*spelling, strstr(text, *spelling));
    pc_tensors outputs = run_function(generated.function, &looker, &generated.inputs, NULL);
    // An undefined element would be compared with nothing.
    for (int output = 0; output < outputs.count; output++)
      CHECK_EQUAL(pc_tensor_count_undefined(&outputs.items[output], NULL), 0);
    pc_tensors_release(&outputs);
    pc_case_release(&generated);
  }
  CHECK(looks >= CASES);
  for (int i = 0; i < MAX_CLASSES && classes[i].name; i++)
    CHECK_THAT(classes[i].hits >= LEAST_HITS, "only %d times: %s", classes[i].hits,
               classes[i].name);
}

Test(generator, reaches_the_edges_of_im2col) {
  check_reach(PC_FAMILY_IM2COL,
              (const char *[]){"kernel_size = [%", "offsets = [%", "output_sizes = [[%",
                               "input_pad_low = [%", "input_pad_high = [%", "output_pad_low = [%",
                               "output_pad_high = [%", "tensor<?", "tensor.pad", NULL});
}

Test(generator, reaches_the_edges_of_pad) {
  check_reach(PC_FAMILY_PAD, (const char *[]){"low[%", "high[%", "tensor<?", NULL});
}

Test(generator, reaches_the_edges_of_transfers) {
  check_reach(PC_FAMILY_TRANSFER,
              (const char *[]){"vector.transfer_read", "vector.transfer_write", "vector.mask",
                               "vector.create_mask", "vector.constant_mask", "memref<", "tensor<?",
                               NULL});
}

Test(generator, reaches_the_edges_of_convolutions) {
  check_reach(PC_FAMILY_CONV,
              (const char *[]){"linalg.generic", "nhwc_hwcf", "nhwc_fhwc", "nchw_fchw", "depthwise",
                               "linalg.matmul", "linalg.fill", "tensor<?", NULL});
}

Test(generator, libfuzzers_bytes_steer_it_and_any_bytes_give_a_valid_case) {
  bool was_seen[PC_FAMILY_COUNT] = {0};
  for (int byte = 0; byte < 256; byte++) {
    uint8_t script[200];
    memset(script, byte, sizeof script);
    pc_random random = {.script = script, .script_length = sizeof script};
    pc_case generated;
    test_subject = text_of("every byte is %d", byte);
    CHECK_OK(pc_generate(&random, &(pc_recipe){PC_ALL_FAMILIES, .audience = PC_FOR_KERNELS},
                         &generated, &diag));
    pc_tensors outputs = run_function(generated.function, NULL, &generated.inputs, NULL);
    was_seen[generated.family] = true;
    pc_tensors_release(&outputs);
    pc_case_release(&generated);
  }
  for (pc_family family = 0; family < PC_FAMILY_COUNT; family++)
    CHECK_EQUAL(was_seen[family], pc_families[family]->draw != NULL);
}

// Which dims of the outputs and filters were long, as a bit for each.
static void note_long_dims(unsigned *seen, const pc_view *view) {
  for (int d = 0; d < view->rank; d++)
    *seen |= view->shape[d] > UINT16_MAX ? 1U << d : 0;
}

static pc_status look_for_long_dims(void *state, const pc_conv_desc *op, pc_diag *reason) {
  note_long_dims(state, &op->output);
  note_long_dims((unsigned *)state + 1, &op->filter);
  return PC_FAIL(reason, PC_UNSUPPORTED, "only looking");
}

Test(generator, each_role_of_a_convolution_is_long_once_in_its_first_cases) {
  unsigned seen[2] = {0};
  pc_backend looker = {PC_BACKEND_VERSION, "looker", "nothing", seen, .conv = look_for_long_dims};
  for (int index = 100; index < 5700; index += 101) {
    pc_case generated = generate_case(2, index, PC_ALL_FAMILIES, PC_FOR_KERNELS);
    pc_tensors outputs = run_function(generated.function, &looker, &generated.inputs, NULL);
    pc_tensors_release(&outputs);
    pc_case_release(&generated);
  }
  CHECK_EQUAL(seen[0] & 0x37, 0x37); // Batch, groups, features, height and width.
  CHECK(seen[1] & 1U << 2);          // Channels.
}

static pc_classes classes_of_conv(const pc_conv_desc *op) {
  pc_classes reached = {0};
  pc_classifier classifier;
  const pc_backend *backend = pc_classify(&classifier, NULL, &reached);
  CHECK_EQUAL(backend->conv(backend->state, op, &diag), PC_UNSUPPORTED);
  return reached;
}

static uint64_t conv_traits_reached(const pc_conv_desc *op) {
  pc_classes reached = classes_of_conv(op);
  uint64_t traits = 0;
  PC_FOR_EACH_CLASS (id, &reached)
    traits |= pc_class_scope(id) == PC_ENTRY_conv ? pc_trait_bit(pc_class_edge(id)) : 0;
  return traits;
}

Test(generator, a_step_that_is_never_taken_is_not_reached_but_can_be_lacked) {
  pc_view image = {.dtype = PC_F32, .rank = 6, {1, 1, 1, 1, 1, 4}, {4, 4, 4, 4, 4, 1}}, one = image;
  one.shape[5] = 1;
  const uint64_t steps = PC_BIT(PC_STRIDES) | PC_BIT(PC_DILATIONS);
  pc_conv_desc op = {image, one, one, .strides = {1, 1, 2}, .dilations = {1, 1, 2}};
  CHECK_EQUAL(pc_traits_of_conv(&op) & steps, steps);
  CHECK_EQUAL(conv_traits_reached(&op) & steps, 0);
  op.filter.shape[5] = 2;
  CHECK_EQUAL(conv_traits_reached(&op) & steps, PC_BIT(PC_DILATIONS));
  op.output.shape[0] = 0;
  CHECK_EQUAL(conv_traits_reached(&op), PC_BIT(PC_EMPTY_SHAPES));
}

Test(generator, needs_keep_their_stored_names_and_order) {
  pc_view image = {.dtype = PC_F16, .rank = 6, {1, 1, 1, 1, 1, 4}, {4, 4, 4, 4, 4, 1}}, one = image;
  one.shape[5] = 1;
  pc_classes reached = classes_of_conv(
      &(pc_conv_desc){image, one, one, .strides = {1, 1, 4}, .dilations = {1, 1, 1}});
  pc_classes needs = pc_needs_of(&reached, false);
  const char *names = "";
  PC_FOR_EACH_CLASS (id, &needs) {
    CHECK_EQUAL(pc_find_need(pc_name_class(id).text), id);
    names = text_of("%s%s; ", names, pc_name_class(id).text);
  }
  CHECK_CONTAINS(names, "conv; a stride; unused input; elements of 1 or 2 bytes; ");
  CHECK_EQUAL(pc_find_need("conv: a stride above 1"), -1);
}
