#include "tests/lower/support.h"

#include "interp/tensor/tensor.h"

enum { MOST_VALUES = 12 };

text format(const char *pattern, ...) {
  text made;
  va_list arguments;
  va_start(arguments, pattern);
  int length = vsnprintf(made.chars, sizeof made.chars, pattern, arguments);
  va_end(arguments);
  CHECK((size_t)length < sizeof made.chars);
  return made;
}

text function_of(const char *arguments, const char *body, const char *type) {
  return format("func.func @main(%s) -> %s {\n%%pad = arith.constant -7 : i32\n%s\n"
                "return %%r : %s\n}\n",
                arguments, type, body, type);
}

static pc_program *parse(const char *source) {
  pc_program *program;
  const pc_function *function;
  CHECK_OK(pc_program_parse("test", source, strlen(source), &program, &diag));
  CHECK_OK(pc_program_function(program, NULL, &function, &diag));
  return program;
}

static void keep_remark(void *context, const pc_diag *remark) {
  text *remarks = context;
  *remarks = format("%s%s\n", remarks->chars, remark->message);
}

outcome apply_passes(const char *source, const char *passes) {
  outcome result = {0};
  pc_program *program = parse(source);
  text specs = format("%s", passes);
  char *rest = specs.chars, *printed;
  for (const char *spec; (spec = strtok_r(rest, " ", &rest));)
    CHECK_OK(pc_apply_pass(program->functions[0], spec, keep_remark, &result.remarks,
                           &result.applied, &diag));
  CHECK_OK(pc_program_print(program, PC_CUSTOM_SYNTAX, &printed, &diag));
  result.program = format("%s", printed);
  free(printed);
  pc_program_free(program);
  return result;
}

static pc_tensor make_input(const pc_type *type, char **words) {
  pc_tensor tensor;
  char *word = NULL;
  if (type->kind == PC_SCALAR || pc_count_dynamic(type->shape, type->rank)) {
    word = strtok_r(*words, " ", words);
    CHECK_THAT(word, "an input is missing");
  }
  if (type->kind == PC_SCALAR) {
    CHECK_OK(pc_tensor_parse(word, type->dtype, &tensor, &diag));
    return tensor;
  }
  int64_t shape[PC_MAX_RANK];
  for (int d = 0; d < type->rank; d++)
    shape[d] = word ? strtoll(word + (d > 0), &word, 10) : type->shape[d];
  CHECK_OK(pc_tensor_create(type->dtype, type->rank, shape, &tensor, &diag));
  for (int64_t i = 0; i < pc_tensor_count(&tensor); i++)
    pc_store_bits(tensor.view.data, pc_dtype_size(type->dtype), i,
                  pc_scalar_from_int(type->dtype, i + 1));
  return tensor;
}

static void run(const pc_program *program, const pc_tensor *inputs, pc_tensor *outputs) {
  const pc_function *function = program->functions[0];
  CHECK_OK(pc_run(function, NULL, inputs, pc_function_input_count(function), outputs, NULL, &diag));
}

// Returns how many elements it compared.
static int64_t compare_on(const pc_program *before, const pc_program *after, char *words) {
  text label = format("%s", words);
  const pc_values *arguments = &before->functions[0]->body->arguments;
  pc_tensor inputs[MOST_VALUES], expected[MOST_VALUES], actual[MOST_VALUES];
  for (int i = 0; i < arguments->count; i++)
    inputs[i] = make_input(arguments->items[i]->type, &words);
  CHECK_THAT(!strtok_r(words, " ", &words), "an input is left over in '%s'", label.chars);
  run(before, inputs, expected);
  run(after, inputs, actual);

  int64_t compared = 0;
  for (int i = 0; i < pc_function_output_count(before->functions[0]); i++) {
    CHECK_THAT(pc_view_same_shape(&expected[i].view, &actual[i].view), "on '%s'", label.chars);
    for (int64_t at = 0; at < pc_tensor_count(&expected[i]); at++, compared++) {
      pc_scalar wanted = pc_tensor_get(&expected[i], at), got = pc_tensor_get(&actual[i], at);
      CHECK_THAT(!wanted.is_undefined && !got.is_undefined && wanted.bits == got.bits,
                 "element %ld of output %d differs on '%s'", (long)at, i, label.chars);
    }
    pc_tensor_release(&expected[i]);
    pc_tensor_release(&actual[i]);
  }
  for (int i = 0; i < arguments->count; i++)
    pc_tensor_release(&inputs[i]);
  return compared;
}

outcome expect_rewrite(const char *source, const char *passes, const char *inputs) {
  outcome result = apply_passes(source, passes);
  CHECK_THAT(result.applied > 0, "'%s' rewrote nothing: %s", passes, result.remarks.chars);
  pc_program *before = parse(source), *after = parse(result.program.chars);
  text sets = format("%s", inputs);
  int64_t compared = 0;
  for (char *rest = sets.chars; rest;)
    compared += compare_on(before, after, strsep(&rest, "|"));
  CHECK(compared > 0);
  pc_program_free(before);
  pc_program_free(after);
  return result;
}

void expect_refusal(const char *source, const char *pass, const char *reason) {
  outcome result = apply_passes(source, pass), untouched = apply_passes(source, "");
  CHECK_EQUAL(result.applied, 0);
  CHECK_TEXT(result.program.chars, untouched.program.chars);
  CHECK_CONTAINS(result.remarks.chars, reason);
}

void expect_count(const outcome *rewritten, const char *part, int count) {
  int found = 0;
  for (const char *at = rewritten->program.chars; (at = strstr(at, part)); at++)
    found++;
  CHECK_THAT(found == count, "'%s' stands %d times, not %d, in\n%s", part, found, count,
             rewritten->program.chars);
}
