#include "check/compile/compiler.h"

#include "check/compare/subject.h"
#include "check/support/tool_failure.h"
#include "interp/ir/host.h"

#include <stdlib.h>

// The output is the host program as it is once every dispatch is in LLVM. A flag that the command
// has too is overridden, since these come last.
#define COMMON_FLAGS " - -o - --compile-to=executable-targets --mlir-disable-threading"
#define CONVERSIONS "iree-convert-to-rocdl,iree-convert-to-nvvm,iree-convert-to-llvm"

static const char *const dump_flags[] = {
    [PC_LAST_DUMPS] = " --mlir-print-ir-after=iree-hal-materialize-interfaces"
                      " --mlir-print-ir-before=iree-hal-translate-all-executables," CONVERSIONS,
    [PC_EVERY_DUMP] = " --mlir-print-ir-after-all --mlir-print-ir-after-change"
                      " --mlir-print-ir-before=" CONVERSIONS,
    [PC_EVERY_START] = " --mlir-print-ir-before-all",
};

pc_status pc_compile(const pc_command *command, const char *source, pc_dump_choice dumps,
                     const char *log_name, pc_compilation *compilation, pc_diag *diag) {
  *compilation = (pc_compilation){0};
  pc_command whole = *command;
  char *text;
  if (asprintf(&text, "%s" COMMON_FLAGS "%s", command->text, dump_flags[dumps]) < 0)
    return PC_OUT_OF_MEMORY(diag);
  whole.text = text;
  pc_command_result *result = &compilation->result;
  pc_status status = (dumps == PC_LAST_DUMPS ? pc_run_compiler
                                             : pc_run_command)(&whole, source, NULL, result, diag);
  free(text);
  if (status != PC_OK || dumps == PC_EVERY_START)
    return status;
  return pc_read_history(log_name, result->errors, result->output, &compilation->history, diag);
}

void pc_compilation_release(pc_compilation *compilation) {
  pc_history_release(&compilation->history);
  pc_command_result_release(&compilation->result);
}

// IREE may narrow f64 and i64 throughout a program, which then takes and gives other numbers.
static pc_status require_same_elements(const pc_values *source, const pc_values *compiled,
                                       const char *what, pc_diag *diag) {
  if (source->count != compiled->count)
    return PC_FAIL(diag, PC_UNSUPPORTED, "the source has %d %ss, and the compiled program %d",
                   source->count, what, compiled->count);
  for (int i = 0; i < source->count; i++) {
    const pc_type *before = source->items[i]->type, *after = compiled->items[i]->type;
    if (!pc_type_is_buffer_view(after) && before->dtype != after->dtype)
      return PC_FAIL(diag, PC_UNSUPPORTED, "the compiler has changed %s %d from %s to %s", what, i,
                     pc_type_format(before).text, pc_type_format(after).text);
  }
  return PC_OK;
}

static pc_status run_entry(const pc_program *program, const char *name, const pc_request *request,
                           pc_response *response, pc_diag *diag) {
  const pc_function *entry, *source = request->function;
  PC_TRY(pc_program_function(program, name, &entry, diag));
  PC_TRY(require_same_elements(&source->body->arguments, &entry->body->arguments, "input", diag));
  PC_TRY(require_same_elements(&source->outputs, &entry->outputs, "output", diag));
  return pc_run_in_place_of(entry, NULL, request, response, diag);
}

// IREE has verified the program, so what padcheck finds malformed is padcheck's to learn.
pc_status pc_run_compiled(const pc_program *program, const char *name, const pc_request *request,
                          pc_response *response, pc_diag *diag) {
  response->outcome = PC_UNREADABLE;
  pc_status status = run_entry(program, name, request, response, diag);
  return status == PC_INVALID ? PC_UNSUPPORTED : status;
}

static pc_status run_last_stage(const pc_compile_history *history, const pc_request *request,
                                pc_response *response, pc_diag *diag) {
  response->outcome = PC_UNREADABLE;
  if (*history->gap.message) {
    *diag = history->gap;
    return PC_UNSUPPORTED;
  }
  pc_program *program;
  pc_status status =
      pc_stage_program(history, history->stage_count - 1, &program, &response->text, diag);
  if (status == PC_OK)
    status = pc_run_compiled(program, "main", request, response, diag);
  pc_program_free(program);
  return status == PC_INVALID ? PC_UNSUPPORTED : status;
}

// A case may be tried on several sets of inputs, so the last compile is kept.
typedef struct compiler {
  pc_command command;
  char *source;
  pc_compilation compilation;
} compiler;

static void forget_compilation(compiler *state) {
  pc_compilation_release(&state->compilation);
  free(state->source);
  state->source = NULL;
}

static pc_status compile_case(compiler *state, const pc_function *function, pc_diag *diag) {
  char *source;
  PC_TRY(pc_case_text(function, &source, diag));
  if (state->source && strcmp(source, state->source) == 0) {
    free(source);
    return PC_OK;
  }
  forget_compilation(state);
  state->source = source;
  pc_status status =
      pc_compile(&state->command, source, PC_LAST_DUMPS, "<output>", &state->compilation, diag);
  if (status != PC_OK)
    forget_compilation(state);
  return status;
}

static pc_status run(const pc_subject *self, const pc_request *request, pc_response *response,
                     pc_diag *diag) {
  compiler *state = self->state;
  pc_status status = compile_case(state, request->function, diag);
  response->is_invalid = status == PC_WRONG;
  PC_TRY(status);
  return run_last_stage(&state->compilation.history, request, response, diag);
}

static void close_compiler(pc_subject *self) {
  forget_compilation(self->state);
  free(self->state);
}

pc_status pc_open_compiler(const pc_command *command, pc_subject *subject, pc_diag *diag) {
  compiler *state = calloc(1, sizeof *state);
  if (!state)
    return PC_OUT_OF_MEMORY(diag);
  state->command = *command;
  *subject = (pc_subject){command->text, state, run, close_compiler, .kind = PC_SUBJECT_COMPILE};
  return PC_OK;
}
