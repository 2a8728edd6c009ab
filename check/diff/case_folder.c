#include "check/diff/case_folder.h"

#include "check/problem/program.h"
#include "check/problem/text.h"
#include "interp/base/file.h"
#include "interp/ir/ir.h"
#include "interp/tensor/tensor_file.h"

#include <stdlib.h>
#include <unistd.h>

// `list` has room for all of the program's functions.
static void add_callees(const pc_block *block, pc_program *list, const pc_function *main_function) {
  PC_WALK (op, block) {
    bool is_new = op->callee && op->callee != main_function;
    for (int i = 0; i < list->function_count && is_new; i++)
      is_new = list->functions[i] != op->callee;
    if (is_new)
      list->functions[list->function_count++] = (pc_function *)op->callee;
  }
}

pc_status pc_text_with_callees(const pc_function *function, const char *name, char **text,
                               pc_diag *diag) {
  pc_function renamed = *function;
  renamed.name = name;
  renamed.is_private = false;
  pc_program list = {.function_count = 1};
  list.functions = calloc((size_t)function->program->function_count + 1, sizeof(pc_function *));
  if (!list.functions)
    return PC_OUT_OF_MEMORY(diag);
  list.functions[0] = &renamed;
  pc_status status = PC_OK;
  for (int i = 0; i < list.function_count && status == PC_OK; i++) {
    if (i > 0 && !strcmp(list.functions[i]->name, name))
      status = PC_FAIL(diag, PC_UNSUPPORTED, "it calls @%s, the name that it has in a case folder",
                       name);
    else
      add_callees(list.functions[i]->body, &list, strcmp(function->name, name) ? NULL : function);
  }
  if (status == PC_OK)
    status = pc_program_print(&list, PC_CUSTOM_SYNTAX, text, diag);
  free((void *)list.functions);
  return status;
}

bool pc_prints_the_same(const pc_function *first, const pc_function *second) {
  char *texts[2] = {NULL, NULL};
  pc_diag ignored;
  bool are_same = !first->refusal && !second->refusal && !first->needs_launch &&
                  !second->needs_launch &&
                  pc_text_with_callees(first, first->name, &texts[0], &ignored) == PC_OK &&
                  pc_text_with_callees(second, first->name, &texts[1], &ignored) == PC_OK &&
                  strcmp(texts[0], texts[1]) == 0;
  free(texts[0]);
  free(texts[1]);
  return are_same;
}

pc_status pc_case_text(const pc_function *function, char **text, pc_diag *diag) {
  return pc_text_with_callees(function, "main", text, diag);
}

pc_status pc_write_function(const char *folder, const char *name, const pc_function *function,
                            pc_diag *diag) {
  char *text;
  PC_TRY(pc_case_text(function, &text, diag));
  pc_status status = pc_write_text(folder, name, text, diag);
  free(text);
  return status;
}

pc_status pc_write_problem_json(const char *folder, const pc_function *function, pc_diag *diag) {
  pc_problem problem;
  if (!pc_find_problem(function, &problem))
    return PC_OK;
  json_t *object = pc_problem_object(&problem);
  pc_status status = pc_json_save(pc_path_format("%s/problem.json", folder).text, object, diag);
  json_decref(object);
  return status;
}

static bool exists(const char *stem, const char *extension) {
  return access(pc_path_format("%s.%s", stem, extension).text, F_OK) == 0;
}

bool pc_has_actual(const char *stem) { return exists(stem, "npy") || exists(stem, "bin"); }

pc_status pc_load_actual(const char *stem, const pc_view *like, pc_tensor *actual, pc_diag *diag) {
  pc_status status =
      !exists(stem, "npy") && exists(stem, "bin")
          ? pc_raw_load(pc_path_format("%s.bin", stem).text, like, actual, diag)
          : pc_npy_load(pc_path_format("%s.npy", stem).text, like->dtype, actual, diag);
  // That there is no room for a file says nothing against it.
  return status == PC_OK || status == PC_LIMIT ? status : PC_WRONG;
}

pc_status pc_write_tensors(const char *folder, const char *stem, const pc_tensors *tensors,
                           pc_diag *diag) {
  for (int i = 0; i < tensors->count; i++)
    PC_TRY(pc_tensor_save(&tensors->items[i], pc_path_format("%s/%s%d.npy", folder, stem, i).text,
                          diag));
  return PC_OK;
}

bool pc_needs_raw_file(pc_dtype dtype, bool is_expected) {
  return dtype == PC_BF16 || dtype >= PC_F8E5M2 ||
         (is_expected && dtype >= PC_I8 && dtype <= PC_I64);
}

pc_status pc_write_raw_inputs(const char *folder, const pc_tensors *inputs, pc_diag *diag) {
  for (int i = 0; i < inputs->count; i++)
    if (pc_needs_raw_file(inputs->items[i].view.dtype, false))
      PC_TRY(pc_tensor_save(&inputs->items[i], pc_path_format("%s/input%d.bin", folder, i).text,
                            diag));
  return PC_OK;
}

// Scalars go as text: a file would give a buffer of rank 0.
static json_t *value_flag(bool is_expected, int index, const pc_tensor *tensor, bool is_scalar) {
  const char *flag = is_expected ? "expected_output" : "input",
             *stem = is_expected ? "expected" : "input";
  pc_dtype dtype = tensor->view.dtype;
  if (pc_tensor_count_undefined(tensor, NULL))
    return json_sprintf("--%s=(ignored)", flag);
  if (is_scalar && dtype == PC_I1)
    return json_sprintf("--%s=%d", flag, (int)pc_tensor_get(tensor, 0).bits);
  if (is_scalar)
    return json_sprintf("--%s=%s", flag,
                        pc_scalar_format(dtype, pc_tensor_get(tensor, 0).bits).text);
  if (pc_needs_raw_file(dtype, is_expected))
    return json_sprintf("--%s=%s=@%s%d.bin", flag, pc_view_format_type(&tensor->view).text, stem,
                        index);
  return json_sprintf("--%s=@%s%d.npy", flag, stem, index);
}

json_t *pc_iree_flags(const pc_function *function, const pc_tensors *inputs,
                      const pc_tensors *outputs, bool compares) {
  json_t *flags = json_array();
  for (int i = 0; i < inputs->count; i++)
    pc_json_append(&flags, value_flag(false, i, &inputs->items[i],
                                      function->body->arguments.items[i]->type->kind == PC_SCALAR));
  for (int i = 0; i < outputs->count; i++) {
    const pc_tensor *output = &outputs->items[i];
    bool is_scalar = pc_function_output_type(function, i)->kind == PC_SCALAR;
    pc_json_append(
        &flags, compares
                    ? value_flag(true, i, output, is_scalar)
                    : json_sprintf("--output=@actual%d.%s", i,
                                   pc_needs_raw_file(output->view.dtype, false) ? "bin" : "npy"));
  }
  return flags;
}
