#include "golden/writer.h"

#include "fuzz/runner/placement.h"
#include "golden/manifest.h"
#include "interp/exec/run.h"

#include <ctype.h>

enum { MAX_NAME = 100 };

pc_status pc_check_not_abandoned(const pc_set_writer *writer, pc_diag *diag) {
  const atomic_bool *abandon = writer->request->abandon;
  return abandon && atomic_load(abandon)
             ? PC_FAIL(diag, PC_SYSTEM, "interrupted; nothing was written")
             : PC_OK;
}

int64_t pc_count_defined(const pc_tensors *outputs) {
  int64_t count = 0;
  for (int i = 0; i < outputs->count; i++)
    count +=
        pc_tensor_count(&outputs->items[i]) - pc_tensor_count_undefined(&outputs->items[i], NULL);
  return count;
}

pc_status pc_classes_as_checked(const pc_reference *reference, uint64_t placement,
                                pc_classes *classes, pc_diag *diag) {
  PC_TRY(pc_classes_of(reference->function, reference->inputs, classes, diag));
  if (!placement)
    return PC_OK;
  pc_classifier classifier;
  pc_placement placed;
  pc_tensors outputs;
  pc_status status = pc_run_into(
      reference->function, pc_place(&placed, pc_classify(&classifier, NULL, classes), placement),
      reference->inputs, &outputs, NULL, diag);
  pc_tensors_release(&outputs);
  return status;
}

pc_status pc_leave_out(pc_set_writer *writer, const char *source, pc_diag *diag) {
  json_t *entry =
      json_pack("{so so}", "source", pc_json_text(source), "reason", pc_json_text(diag->message));
  return json_array_append_new(json_object_get(writer->manifest, "left_out"), entry) == 0
             ? PC_OK
             : PC_OUT_OF_MEMORY(diag);
}

static pc_status take_name(pc_set_writer *writer, const char *wish, pc_path *name, pc_diag *diag) {
  pc_path stem = pc_path_format("%.*s", MAX_NAME, wish);
  for (char *c = stem.text; *c; c++)
    if (!strchr(PC_NAME_LETTERS, *c) || *c == '.' || (c == stem.text && *c == '-'))
      *c = '_';
  *name = stem;
  for (int copy = 2;; copy++) {
    pc_path key = *name;
    for (char *c = key.text; *c; c++)
      *c = (char)tolower((unsigned char)*c);
    if (!json_object_get(writer->names, key.text))
      return json_object_set_new(writer->names, key.text, json_null()) == 0
                 ? PC_OK
                 : PC_OUT_OF_MEMORY(diag);
    *name = pc_path_format("%s-%d", stem.text, copy);
  }
}

static pc_status store_tensor(const char *folder, const char *stem, int index,
                              const pc_tensor *tensor, json_t *files, pc_diag *diag) {
  bool needs_raw = pc_needs_raw_file(tensor->view.dtype, !strcmp(stem, "expected"));
  for (int is_raw = 0; is_raw <= needs_raw; is_raw++) {
    pc_path name = pc_path_format("%s%d.%s", stem, index, is_raw ? "bin" : "npy");
    PC_TRY(pc_tensor_save(tensor, pc_path_format("%s/%s", folder, name.text).text, diag));
    PC_TRY(pc_list_file(folder, name.text, files, diag));
  }
  return PC_OK;
}

// Undefined elements are stored as zeros, beside a mask that says which they are.
static pc_status split_undefined(const pc_tensor *output, pc_tensor *values, pc_tensor *mask,
                                 pc_diag *diag) {
  const pc_view *view = &output->view;
  PC_TRY(pc_tensor_create_like(view, values, diag));
  PC_TRY(pc_tensor_create(PC_I1, view->rank, view->shape, mask, diag));
  for (int64_t i = 0, count = pc_tensor_count(output); i < count; i++) {
    pc_scalar element = pc_tensor_get(output, i);
    pc_store_bits(values->view.data, pc_dtype_size(view->dtype), i,
                  element.is_undefined ? 0 : element.bits);
    pc_store_bits(mask->view.data, 1, i, element.is_undefined);
  }
  return PC_OK;
}

static pc_status store_output(const char *folder, int index, const pc_tensor *output, json_t *files,
                              pc_diag *diag) {
  if (!pc_tensor_count_undefined(output, NULL))
    return store_tensor(folder, "expected", index, output, files, diag);
  pc_tensor values = {0}, mask = {0};
  pc_status status = split_undefined(output, &values, &mask, diag);
  if (status == PC_OK)
    status = store_tensor(folder, "expected", index, &values, files, diag);
  if (status == PC_OK)
    status = store_tensor(folder, "undefined", index, &mask, files, diag);
  pc_tensor_release(&values);
  pc_tensor_release(&mask);
  return status;
}

static json_t *list_types(const pc_tensors *tensors) {
  json_t *types = json_array();
  for (int i = 0; i < tensors->count; i++)
    pc_json_append(&types, json_string(pc_view_format_type(&tensors->items[i].view).text));
  return types;
}

static json_t *list_classes(const pc_classes *classes) {
  json_t *names = json_array();
  PC_FOR_EACH_CLASS (id, classes)
    if (pc_is_listed_class(id))
      pc_json_append(&names, json_string(pc_name_class(id).text));
  return names;
}

pc_status pc_store_case(pc_set_writer *writer, const pc_golden_draft *draft,
                        const pc_reference *reference, pc_diag *diag) {
  const pc_tensors *inputs = reference->inputs, *outputs = &reference->outputs;
  pc_path name;
  pc_classes classes;
  PC_TRY(pc_check_not_abandoned(writer, diag));
  PC_TRY(pc_classes_as_checked(reference, draft->placement, &classes, diag));
  PC_TRY(take_name(writer, draft->name, &name, diag));
  json_t *flags = pc_iree_flags(reference->function, inputs, outputs, true);
  if (pc_reference_is_exact(reference))
    pc_json_append(&flags, json_string("--equality_mode=exact"));
  json_t *entry =
      json_pack("{ss so so so sI sb sI so so s{}}", "name", name.text, "source",
                pc_json_text(draft->source), "inputs", list_types(inputs), "outputs",
                list_types(outputs), "elements", (json_int_t)pc_count_defined(outputs), "exact",
                pc_reference_is_exact(reference), "placement", (json_int_t)draft->placement,
                "classes", list_classes(&classes), "iree_flags", flags, "files");
  if (json_array_append_new(json_object_get(writer->manifest, "cases"), entry) != 0)
    return PC_OUT_OF_MEMORY(diag);
  pc_unite_classes(&writer->classes, &classes);

  json_t *files = json_object_get(entry, "files");
  pc_path folder = pc_path_format("%s/%s", writer->folder, name.text);
  if (!*folder.text)
    return PC_FAIL(diag, PC_LIMIT, "the set's path is too long");
  PC_TRY(pc_make_folders(folder.text, diag));
  PC_TRY(pc_write_text(folder.text, "case.mlir", draft->mlir, diag));
  PC_TRY(pc_list_file(folder.text, "case.mlir", files, diag));
  for (int i = 0; i < inputs->count; i++)
    PC_TRY(store_tensor(folder.text, "input", i, &inputs->items[i], files, diag));
  for (int i = 0; i < outputs->count; i++)
    PC_TRY(store_output(folder.text, i, &outputs->items[i], files, diag));
  return PC_OK;
}
