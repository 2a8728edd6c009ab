// padcheck check
#include "check/compare/math_modes.h"
#include "check/diff/examine.h"
#include "check/diff/report.h"
#include "check/support/archive.h"
#include "cli/job.h"
#include "fuzz/families/family.h"
#include "interp/tensor/tensor_file.h"

// Raw bytes, as `run --output` writes them, take their type from the function.
static pc_status read_actual(const char *text, const pc_type *type, pc_tensor *actual,
                             pc_diag *diag) {
  const char *extension = strrchr(text, '.');
  if (text[0] != '@' || !extension || strchr(extension, '/') || !pc_path_is_raw(text) ||
      pc_path_is_archive(text + 1))
    return pc_read_value(text, type->dtype, actual, diag);
  if (pc_count_dynamic(type->shape, type->rank))
    return PC_FAIL(diag, PC_INVALID, "%s is raw bytes for a %s, so give its shape: SHAPEx%s=%s",
                   text + 1, pc_type_format(type).text, pc_dtype_name(type->dtype), text);
  pc_view like = pc_type_view(type);
  return pc_raw_load(text + 1, &like, actual, diag);
}

static pc_status load(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  PC_TRY(cli_load_whole_case(arguments, job, diag));
  const pc_function *function = job->function;
  const cli_list *values = &arguments->options[OPTION_ACTUAL];
  if (values->count != pc_function_output_count(function))
    return PC_FAIL(diag, PC_INVALID,
                   "@%s has %d outputs, but --actual is given %d times; give it once for each "
                   "result, and then for each memref argument",
                   function->name, pc_function_output_count(function), values->count);

  PC_TRY(pc_tensors_grow(&job->outputs, values->count, diag));
  for (int i = 0; i < values->count; i++) {
    pc_status status = read_actual(values->items[i], pc_function_output_type(function, i),
                                   &job->outputs.items[i], diag);
    if (status != PC_OK) {
      pc_diag_prefix(diag, "actual %d", i);
      return status;
    }
  }
  return cli_fill_inputs(job, diag);
}

static pc_status check(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  pc_explanation explanation = {pc_family_nodes, .picture = cli_text(arguments, OPTION_PICTURE)};
  pc_verdict verdict = {0};
  unsigned math;
  PC_TRY(pc_parse_math(cli_text(arguments, OPTION_MATH), &math, diag));
  pc_status status = load(arguments, job, diag);
  if (status == PC_OK)
    status = pc_examine_candidate(job->function, &job->inputs, &job->outputs, math, &explanation,
                                  &verdict, diag);
  job->is_wrong = verdict.failure;
  job->fields = pc_verdict_json(&verdict, explanation.report);
  if (status == PC_OK && !cli_text(arguments, OPTION_JSON))
    pc_print_verdict(&verdict, explanation.report, stdout);
  if (status == PC_OK)
    cli_note_picture(arguments, explanation.report);
  json_decref(explanation.report);
  return status;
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
                {OPTION_MATH, CLI_HELP_MATH},
                {OPTION_PICTURE, CLI_HELP_PICTURE},
                {OPTION_JSON, CLI_HELP_JSON}},
    .run = check,
};
