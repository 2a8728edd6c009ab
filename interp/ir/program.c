// Programs and their functions, as the C API shows them.
#include "interp/ir/edit.h"

#include <stdlib.h>

pc_status pc_program_create(pc_program **program, pc_diag *diag) {
  *program = calloc(1, sizeof **program);
  if (!*program)
    return PC_OUT_OF_MEMORY(diag);
  (*program)->source = (pc_source){.name = "<generated>", .text = ""};
  return PC_OK;
}

void pc_program_free(pc_program *program) {
  if (program)
    pc_arena_free(&program->arena);
  free(program);
}

pc_status pc_function_check_usable(const pc_function *function, pc_diag *diag) {
  if (!function->refusal)
    return PC_OK;
  *diag = *function->refusal;
  return PC_UNSUPPORTED;
}

static pc_status fail_with_choices(const pc_program *program, const char *name, pc_diag *diag) {
  enum { SHOWN = 8 };
  char choices[SHOWN * 64] = "";
  size_t used = 0;
  for (int i = 0; i < program->function_count && i < SHOWN; i++)
    used += (size_t)snprintf(choices + used, sizeof choices - used, "%s%.60s", i ? ", " : "",
                             program->functions[i]->name);
  const char *more = program->function_count > SHOWN ? " and more" : "";
  if (name)
    return PC_FAIL(diag, PC_INVALID, "%s has no function '%s'; it has %s%s", program->source.name,
                   name, choices, more);
  return PC_FAIL(diag, PC_INVALID, "%s has several functions, so name one of %s%s",
                 program->source.name, choices, more);
}

pc_status pc_program_function(const pc_program *program, const char *name,
                              const pc_function **function, pc_diag *diag) {
  if (program->function_count == 0)
    return PC_FAIL(diag, PC_INVALID, "%s has no function", program->source.name);
  const char *wanted = name                           ? name + (*name == '@')
                       : program->function_count == 1 ? program->functions[0]->name
                                                      : "main";
  *function = NULL;
  for (int i = 0; i < program->function_count; i++) {
    const pc_function *candidate = program->functions[i];
    if (strcmp(candidate->name, wanted) != 0)
      continue;
    if (*function) {
      pc_diag_set(diag, "there is more than one function '%s', and this is the second", wanted);
      pc_diag_locate(diag, &program->source, candidate->location);
      return PC_INVALID;
    }
    *function = candidate;
  }
  if (!*function)
    return fail_with_choices(program, name, diag);
  return pc_function_check_usable(*function, diag);
}

int pc_function_input_count(const pc_function *function) { return function->body->arguments.count; }

pc_dtype pc_function_input_dtype(const pc_function *function, int index) {
  return function->body->arguments.items[index]->type->dtype;
}

int pc_function_output_count(const pc_function *function) { return function->outputs.count; }
