// padcheck check
#include "check/diff/examine.h"
#include "check/diff/report.h"
#include "cli/job.h"
#include "fuzz/families/family.h"
#include "interp/tensor/tensor_file.h"
#include "interp/tensor/tensor_text.h"

typedef struct check_state {
  cli_job job;
  pc_tensors inputs, actual;
  pc_explanation explanation;
  pc_verdict verdict;
} check_state;

// Raw bytes, as `run --output` writes them, take their type from the function.
static pc_status read_actual(const char *text, const pc_type *type, pc_tensor *actual,
                             pc_diag *diag) {
  const char *extension = strrchr(text, '.');
  if (text[0] != '@' || !extension || strchr(extension, '/') || !pc_path_is_raw(text))
    return pc_tensor_parse_or_map(text, type->dtype, actual, diag);
  if (pc_count_dynamic(type->shape, type->rank))
    return PC_FAIL(diag, PC_INVALID, "%s is raw bytes for a %s, so give its shape: SHAPEx%s=%s",
                   text + 1, pc_type_format(type).text, pc_dtype_name(type->dtype), text);
  pc_view like = pc_type_view(type);
  return pc_raw_load(text + 1, &like, actual, diag);
}

static pc_status judge(const cli_arguments *arguments, check_state *state, pc_diag *diag) {
  PC_TRY(cli_load_function(arguments, &state->job, diag));
  const pc_function *function = state->job.function;
  const cli_list *values = &arguments->options[OPTION_ACTUAL];
  PC_TRY(cli_require_all_inputs(arguments, &state->job, diag));
  if (values->count != pc_function_output_count(function))
    return PC_FAIL(diag, PC_INVALID,
                   "@%s has %d outputs, but --actual is given %d times; give it once for each "
                   "result, and then for each memref argument",
                   function->name, pc_function_output_count(function), values->count);

  PC_TRY(pc_tensors_grow(&state->actual, values->count, diag));
  for (int i = 0; i < values->count; i++) {
    pc_status status = read_actual(values->items[i], pc_function_output_type(function, i),
                                   &state->actual.items[i], diag);
    if (status != PC_OK) {
      pc_diag_prefix(diag, "actual %d", i);
      return status;
    }
  }
  pc_filler filler = pc_filler_for(function, 1);
  PC_TRY(pc_complete_inputs(&state->job.given, NULL, &filler, &state->inputs, diag));
  state->explanation.node_classes = pc_family_nodes;
  state->explanation.picture = cli_text(arguments, OPTION_PICTURE);
  return pc_examine_candidate(function, &state->inputs, &state->actual, &state->explanation,
                              &state->verdict, diag);
}

static cli_exit check(const cli_arguments *arguments) {
  check_state state = {0};
  pc_diag diag;
  pc_status status = judge(arguments, &state, &diag);
  const pc_verdict *verdict = &state.verdict;
  json_t *fields = pc_verdict_json(verdict, state.explanation.report);
  if (status == PC_OK && !cli_text(arguments, OPTION_JSON))
    pc_print_verdict(verdict, state.explanation.report, stdout);
  if (status == PC_OK)
    cli_note_picture(arguments, state.explanation.report);
  json_decref(state.explanation.report);
  pc_tensors_release(&state.actual);
  pc_tensors_release(&state.inputs);
  cli_close_job(&state.job);
  if (status != PC_OK)
    return cli_fail_with(arguments, status, &diag, fields);
  return cli_finish(arguments, verdict->failure ? EXIT_WRONG : EXIT_AGREES, fields);
}

const cli_command cli_check = {
    .name = "check",
    .files = "FILE",
    .least_files = 1,
    .most_files = 1,
    .summary = "Judge a result that was made elsewhere, and explain what is wrong with it.\n"
               "The report gives the pattern of the wrong elements, where their values came from,\n"
               "a map, and a cause if one simple change to an op reproduces the whole result.",
    .example =
        "padcheck check examples/debugging/im2col.mlir --input=@examples/debugging/image.npy "
        "--actual=@examples/debugging/wrong.npy --picture=wrong.png",
    .options = {{OPTION_FUNCTION, CLI_HELP_FUNCTION},
                {OPTION_INPUT, CLI_HELP_INPUT},
                {OPTION_ACTUAL, "one for each output, in order: @x.npy, raw bytes as @x.bin or\n"
                                "2x3xbf16=@x.bin, or values as --input takes them"},
                {OPTION_PICTURE, CLI_HELP_PICTURE},
                {OPTION_JSON, CLI_HELP_JSON}},
    .run = check,
};
