// Reports on problems: in a kernel author's words, with the right cause and no other.
#include "check/diff/examine.h"
#include "check/diff/report.h"
#include "check/explain/node.h"
#include "check/problem/program.h"
#include "fuzz/families/family.h"
#include "interp/base/file.h"
#include "tests/explain/faulty_conv.h"
#include "tests/support/programs.h"

SUITE(problems);

typedef struct result {
  pc_verdict verdict;
  pc_explanation explanation;
  const char *text, *cause_id, *cause; // The last two are null if none is named.
} result;

static void print_result(const void *context, FILE *stream) {
  const result *found = context;
  pc_print_verdict(&found->verdict, found->explanation.report, stream);
}

static void add_tensor(const pc_problem_tensor *tensor, pc_tensors *list, pc_view *view) {
  pc_view like = pc_in_memory_order(tensor, view);
  CHECK_OK(pc_tensors_grow(list, list->count + 1, &diag));
  CHECK_OK(pc_tensor_create_like(&like, &list->items[list->count - 1], &diag));
  view->data = list->items[list->count - 1].view.data;
}

// With `is_rough` the inputs are no integers, and sums round.
static void fill(const pc_view *view, bool is_rough, pc_random *random) {
  for (int64_t i = 0; i < pc_view_count(view); i++)
    pc_store_bits(view->data, pc_dtype_size(view->dtype), i,
                  is_rough ? pc_float_encode(view->dtype, pc_below(random, 1 << 24) * 0x1p-22 - 2)
                           : pc_scalar_from_int(view->dtype, pc_below(random, 15) - 7));
}

static result run(const char *text, conv_fault fault, bool is_rough, uint64_t seed) {
  pc_problem problem;
  pc_program *program;
  CHECK_OK(pc_problem_parse(text, &problem, &diag));
  CHECK_OK(pc_problem_program(&problem, &program, &diag));
  pc_problem_tensors tensors = pc_operators[problem.op]->list_tensors(&problem);
  pc_problem_desc desc = pc_describe_problem(&problem);
  pc_tensors inputs = {0}, outputs = {0};
  pc_random random = pc_random_for(seed, 0);
  for (int i = 0; i < desc.input_count; i++) {
    add_tensor(&tensors.items[i], &inputs, &desc.inputs[i]);
    fill(&desc.inputs[i], is_rough, &random);
  }
  add_tensor(&tensors.items[desc.input_count], &outputs, &desc.output);
  memset(desc.output.data, PC_MODEST_BYTE,
         (size_t)pc_view_count(&desc.output) * pc_dtype_size(desc.output.dtype));
  faulty_conv(fault, &desc);

  result found = {.explanation = {.node_classes = pc_family_nodes}};
  CHECK_OK(pc_examine_candidate(main_function(program), &inputs, &outputs, 0, &found.explanation,
                                &found.verdict, &diag));
  char *printed;
  CHECK_OK(pc_capture(print_result, &found, &printed, &diag));
  found.text = keep(printed);
  if (found.explanation.causes.is_named) {
    found.cause_id = found.explanation.causes.candidates->id;
    found.cause = text_of("%s", found.explanation.causes.candidates->text);
  }
  json_decref(found.explanation.report);
  pc_tensors_release(&inputs);
  pc_tensors_release(&outputs);
  pc_program_free(program);
  return found;
}

#define WINDOWS "size=9x8 window=3x4 stride=2x3 dilation=3x2 padding=2x3 padding_high=4x1 "
#define SMALL "batch=2 in_channels=6 out_channels=4 " WINDOWS
#define TILED "conv2d batch=3 in_channels=21 out_channels=19 size=5x5 window=3x3 padding=1 "
#define QUANTIZED "conv2d dtype=i8 image_zero_point=5 filter_zero_point=-3 " SMALL

static const struct {
  conv_fault fault;
  const char *problem, *id, *words;
} mistakes[] = {
    {FILTER_ROWS_AS_COLUMNS, "conv2d " SMALL, "input_layout", "filter is read as KCSR"},
    {FIRST_GROUP_FOR_ALL, "conv2d groups=2 " SMALL, "groups_mixed_up", "channels of the first"},
    {OUTPUT_PADDING_LOW, "conv_transpose2d output_padding=1x2 " SMALL, "output_padding_shifts",
     "low side"},
    {CHANNEL_TAIL_DROPPED, TILED, "sum_cut_short",
     "leaves out channels 16 to 20 of 21: the ragged tile after 1 whole tile of 16"},
    {LAST_TAP_DROPPED, TILED "bias=true relu=true", "sum_cut_short", "leaves out tap 8 of 9"},
    {SPLIT_CHUNK_TWICE, "conv2d " SMALL "groups=2", "terms_counted_twice", "tap 1 of 3 in H"},
    {SPLIT_CHUNK_TWICE, "conv1d in_channels=100 out_channels=5 size=9 window=4",
     "terms_counted_twice", "terms 134 to 267 of 400 (with the channel running fastest)"},
    {POSITION_TAIL_DROPPED,
     "conv2d direction=backward_weights in_channels=3 out_channels=5 size=7x7 window=3x3",
     "sum_cut_short", "leaves out positions 16 to 24 of 25"},
    {FILTER_TAIL_UNWRITTEN, TILED, "not_written", "not written, only in filters 16 to 18"},
    {POSITION_TAIL_UNWRITTEN, TILED, "not_written", "not written, only in positions 64 to 74"},
    {FILTER_TAIL_FROM_FIRST_TILE, TILED, "taken_from_elsewhere", "filter i mod 16"},
    {FILTER_TAIL_FROM_FIRST_TILE, TILED "bias=true", "taken_from_elsewhere", "filter i mod 16"},
    {FILTER_TAIL_WITHOUT_BIAS, TILED "bias=true", "bias_missing", "only in filters 16 to 18"},
    {ACCUMULATES, TILED, "result_accumulated", "must overwrite"},
    {BIAS_MISSING, TILED "bias=true relu=true", "bias_missing", "bias missing"},
    {BIAS_TWICE, TILED "bias=true", "bias_repeated", "twice"},
    {BIAS_BY_TILE, TILED "bias=true", "bias_from_elsewhere", "filter i mod 8"},
    {RELU_MISSING, TILED "relu=true", "relu_missing", "ReLU missing"},
    {RELU_FIRST, TILED "bias=true relu=true", "relu_before_bias", "ReLU before the bias"},
    {IMAGE_ZERO_POINT_IGNORED, QUANTIZED, "zero_point_ignored", "the image's zero point"},
    {PADS_WITH_ZERO, QUANTIZED, "pad_value_zero", "in place of the image's zero point"},
    {TRUNCATES, TILED "dtype=bf16", "result_truncated", "truncated"},
};

static void check_cause(const char *problem, conv_fault fault, bool is_rough, const char *id,
                        const char *words) {
  result found = run(problem, fault, is_rough, 1);
  CHECK_THAT(found.cause && !strcmp(found.cause_id, id) && strstr(found.cause, words),
             "expected %s, \"%s\", in\n%s", id, words, found.text);
  const char *const foreign[] = {"linalg", "tensor.", "arith.", "dim ", "generic"};
  for (int i = 0; i < PC_COUNT_OF(foreign); i++)
    CHECK_THAT(!strstr(found.text, foreign[i]), "'%s' in\n%s", foreign[i], found.text);
}

Test(problems, each_mistake_is_named_in_both_layouts_and_where_sums_round) {
  for (int i = 0; i < PC_COUNT_OF(mistakes); i++) {
    const char *problem = mistakes[i].problem;
    check_cause(problem, mistakes[i].fault, false, mistakes[i].id, mistakes[i].words);
    if (mistakes[i].fault != FILTER_ROWS_AS_COLUMNS)
      check_cause(text_of("%s layout=channels_last", problem), mistakes[i].fault,
                  !strstr(problem, "i8"), mistakes[i].id, mistakes[i].words);
  }
}

static const char *in_direction(int form, const char *words) {
  return text_of("%s direction=%s %s", form < 3 ? "conv2d" : "conv_transpose2d",
                 pc_direction_name((pc_direction)(form % 3)), words);
}

Test(problems, mistakes_in_the_windows_are_named_in_every_direction) {
  for (int form = 0; form < 6; form++) {
    const char *problem = in_direction(form, form % 2 ? SMALL "groups=2 layout=NHWC" : SMALL);
    CHECK_THAT(!run(problem, NO_FAULT, false, 1).verdict.failure, "%s", problem);
    check_cause(problem, STRIDE_IGNORED, false, "stride_ignored", "stride ignored");
    check_cause(problem, STRIDE_ONE_MORE, false, "stride_off_by_one", "too large");
    check_cause(problem, DILATION_IGNORED, false, "dilation_ignored", "dilation ignored");
    check_cause(problem, PADDING_IGNORED, false, "low_padding_ignored", "padding ignored");
    check_cause(problem, FILTER_FLIPPED, false, "filter_flipped", "flipped");
  }
}

Test(problems, operands_that_are_cut_are_named) {
  check_cause(TILED, OPERANDS_AS_BF16, true, "operands_cut", "operands truncated to bf16");
}

Test(problems, a_bad_tile_is_told_and_shown_in_the_authors_terms) {
  const char *text = run(TILED "layout=NHWC", FILTER_TAIL_UNWRITTEN, false, 1).text;
  CHECK_CONTAINS(text, "differ: output[N=0, K=16, H=0, W=0] should be");
  CHECK_CONTAINS(text, "problem: conv2d ");
  CHECK_CONTAINS(text, "MIOpenDriver conv -n 3 -c 21 -H 5 -W 5 -k 19");
  CHECK_CONTAINS(text, "are in filters 16 to 18: the ragged tile after 1 whole tile of 16");
  CHECK_CONTAINS(text, "map of output, positions N*H*W down (4 a cell), filters K across:\n"
                       "     0       8       16\n"
                       "   0 ................XXX\n");
  CHECK_CONTAINS(run(TILED, POSITION_TAIL_UNWRITTEN, false, 1).text,
                 "positions 64 to 74 (N*H*W flattened): the ragged tile after 1 whole tile of 64");
  text = run(QUANTIZED, PADS_WITH_ZERO, false, 1).text;
  CHECK_CONTAINS(text, "on the padded border of conv2d");
  CHECK_CONTAINS(text, "map of output[N=0, K=0], H down, W across");
}

Test(problems, the_documented_example_is_what_is_printed) {
  const char *problem =
      "conv2d in_channels=8 out_channels=19 size=3x4 window=3x3 padding=1 bias=true";
  const char *text = run(problem, FILTER_TAIL_WITHOUT_BIAS, false, 2).text;
  CHECK_THAT(strstr(file_text(SOURCE_FOLDER "/docs/debugging.md"), text), "the docs lack\n%s",
             text);
}

Test(problems, one_element_against_a_cause_rules_it_out) {
  check_cause(TILED "bias=true", FILTER_TAIL_WITHOUT_BIAS, false, "bias_missing", "only in");
  const char *text = run(TILED "bias=true", FILTER_TAIL_WITHOUT_BIAS_BUT_ONCE, false, 1).text;
  CHECK_CONTAINS(text, "no simple change");
}

// Small problems are where chance would name a cause.
Test(problems, a_fault_that_no_mutation_makes_gets_no_cause) {
  int failures = 0;
  for (int seed = 0; seed < 300; seed++) {
    pc_random random = pc_random_for(2, (uint64_t)seed);
    int numbers[5];
    for (int i = 0; i < PC_COUNT_OF(numbers); i++)
      numbers[i] = 1 + pc_below(&random, 4);
    const char *problem = in_direction(
        seed % 6, text_of("in_channels=%d out_channels=%d size=%dx%d window=%dx2 padding=0x1",
                          numbers[0], numbers[1], numbers[2] + 3, numbers[3] + 1, numbers[4]));
    result found = run(problem, seed / 6 % 2 ? ODD_FILTERS_ONE_MORE : NEIGHBOURS_MIXED_IN, false,
                       (uint64_t)seed);
    failures += found.verdict.failure != PC_NO_FAILURE;
    CHECK_THAT(!found.cause, "%s", found.text);
  }
  CHECK(failures > 200);
}
