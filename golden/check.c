#include "golden/check.h"

#include "check/diff/examine.h"
#include "fuzz/families/family.h"
#include "golden/manifest.h"
#include "interp/ir/ir.h"
#include "interp/tensor/tensor_file.h"

typedef struct stored_case {
  const json_t *entry;
  pc_path folder;
  pc_program *program;
  const pc_function *function;
  pc_tensors inputs, expected;
} stored_case;

const char *pc_golden_outcome_name(pc_golden_outcome outcome) {
  static const char *const names[] = {"passed", "failed", "damaged", "unjudged", "declined"};
  return names[outcome];
}

static bool is_listed(const stored_case *stored, const char *name) {
  return json_object_get(json_object_get(stored->entry, "files"), name);
}

// Only a file that the manifest lists has been verified.
static pc_status path_of(const stored_case *stored, const char *name, pc_path *path,
                         pc_diag *diag) {
  *path = pc_path_format("%s/%s", stored->folder.text, name);
  return is_listed(stored, name)
             ? PC_OK
             : PC_FAIL(diag, PC_INVALID, "the manifest does not list %s", path->text);
}

static pc_status load_tensor(const stored_case *stored, const char *stem, int index,
                             const pc_type *type, pc_tensor *tensor, pc_diag *diag) {
  pc_path path;
  PC_TRY(path_of(stored, pc_path_format("%s%d.npy", stem, index).text, &path, diag));
  PC_TRY(pc_npy_load(path.text, type->dtype, tensor, diag));
  if (!pc_type_admits_shape(type, tensor->view.rank, tensor->view.shape))
    return PC_FAIL(diag, PC_INVALID, "%s is %s, but case.mlir needs %s", path.text,
                   pc_view_format_type(&tensor->view).text, pc_type_format(type).text);
  return PC_OK;
}

static pc_status load_expected(stored_case *stored, const pc_type *type, pc_diag *diag) {
  int index = stored->expected.count;
  PC_TRY(pc_tensors_grow(&stored->expected, index + 1, diag));
  pc_tensor *expected = &stored->expected.items[index], mask = {0};
  PC_TRY(load_tensor(stored, "expected", index, type, expected, diag));
  if (!is_listed(stored, pc_path_format("undefined%d.npy", index).text))
    return PC_OK;
  pc_type mask_type = {.kind = PC_TENSOR, .dtype = PC_I1, .rank = expected->view.rank};
  memcpy(mask_type.shape, expected->view.shape, sizeof mask_type.shape);
  pc_status status = load_tensor(stored, "undefined", index, &mask_type, &mask, diag);
  for (int64_t i = 0, count = pc_tensor_count(expected); i < count && status == PC_OK; i++)
    if (pc_tensor_get(&mask, i).bits)
      status = pc_tensor_set(expected, i, (pc_scalar){.is_undefined = true}, diag);
  pc_tensor_release(&mask);
  return status;
}

static pc_status load_case(const char *folder, stored_case *stored, pc_diag *diag) {
  pc_path path;
  PC_TRY(pc_verify_case_files(folder, stored->entry, diag));
  stored->folder = pc_path_format("%s/%s", folder, pc_json_get_text(stored->entry, "name"));
  PC_TRY(path_of(stored, "case.mlir", &path, diag));
  PC_TRY(pc_program_load(path.text, &stored->program, diag));
  PC_TRY(pc_program_function(stored->program, "main", &stored->function, diag));
  const pc_values *arguments = &stored->function->body->arguments;
  PC_TRY(pc_tensors_grow(&stored->inputs, arguments->count, diag));
  for (int i = 0; i < arguments->count; i++)
    PC_TRY(
        load_tensor(stored, "input", i, arguments->items[i]->type, &stored->inputs.items[i], diag));
  for (int i = 0; i < pc_function_output_count(stored->function); i++)
    PC_TRY(load_expected(stored, pc_function_output_type(stored->function, i), diag));
  return PC_OK;
}

// Where sums round, the interpreter gives each element's range. That stands for the stored result
// only if the stored result lies in it.
static pc_status derive_ranges(const stored_case *stored, pc_reference *reference, pc_diag *diag) {
  pc_verdict verdict;
  PC_TRY(pc_run_reference(stored->function, &stored->inputs, reference, diag));
  PC_TRY(pc_judge_outputs(reference, &stored->expected, &verdict, diag));
  if (verdict.failure)
    return PC_FAIL(diag, PC_INVALID,
                   "the stored result is outside the interpreter's error bound, so that bound "
                   "cannot be used: %.700s",
                   verdict.detail.message);
  return PC_OK;
}

// A placed run follows the dense one, so a backend that takes no odd views still gets the case.
static pc_status run_subject(const stored_case *stored, pc_reference *reference,
                             const pc_subject *subject, pc_explanation *explanation,
                             pc_golden_result *result, pc_diag *diag) {
  pc_verdict *verdict = &result->verdict;
  PC_TRY(pc_examine(reference, subject, explanation, NULL, verdict, diag));
  reference->placement = (uint64_t)pc_json_get_integer(stored->entry, "placement");
  if (!reference->placement || verdict->failure || !verdict->report.backend_ops)
    return PC_OK;
  pc_run_report both = verdict->report;
  PC_TRY(pc_examine(reference, subject, explanation, NULL, verdict, diag));
  result->placement = verdict->failure ? reference->placement : 0;
  pc_add_run_report(&both, &verdict->report);
  verdict->report = both;
  return PC_OK;
}

static pc_golden_outcome outcome_of(const pc_subject *subject, pc_status status,
                                    const pc_verdict *verdict, pc_diag *reason) {
  const pc_run_report *use = &verdict->report;
  if (status != PC_OK)
    return verdict->outcome == PC_REFUSED ? PC_GOLDEN_DECLINED : PC_GOLDEN_UNJUDGED;
  if (subject->backend && !use->backend_ops && !verdict->failure) {
    pc_diag_set(reason, "%s",
                use->declined_ops ? use->declined_reason
                                  : "it runs no im2col, pad, transfer or convolution");
    return PC_GOLDEN_DECLINED;
  }
  if (subject->backend && !use->backend_ops) {
    pc_diag_set(
        reason,
        "no op ran on the backend, and the interpreter does not give the stored result: %.700s",
        verdict->detail.message);
    return PC_GOLDEN_UNJUDGED;
  }
  if (verdict->failure)
    return PC_GOLDEN_FAILED;
  pc_diag_set(reason, "nothing was compared: no output has a defined element");
  return verdict->elements ? PC_GOLDEN_PASSED : PC_GOLDEN_UNJUDGED;
}

static pc_status judge_case(stored_case *stored, const pc_subject *subject,
                            pc_golden_result *result, pc_diag *reason) {
  pc_explanation explanation = {.node_classes = pc_family_nodes};
  pc_reference reference = {.function = stored->function, .inputs = &stored->inputs};
  pc_status status = PC_OK;
  if (json_is_false(json_object_get(stored->entry, "exact")))
    status = derive_ranges(stored, &reference, reason);
  if (status != PC_OK) {
    pc_reference_release(&reference);
    result->outcome = PC_GOLDEN_UNJUDGED;
    return PC_OK;
  }
  pc_tensors_release(&reference.outputs);
  reference.outputs = stored->expected;
  stored->expected = (pc_tensors){0};
  reference.text = stored->program->source.text;
  status = run_subject(stored, &reference, subject, &explanation, result, reason);
  result->outcome = outcome_of(subject, status, &result->verdict, reason);
  const pc_run_report *use = &result->verdict.report;
  result->is_out_of_scope =
      result->outcome == PC_GOLDEN_DECLINED && subject->backend &&
      (!use->declined_ops || strstr(use->declined_reason, ": the backend has no ") ||
       strstr(use->declined_reason, ": the backend does not take "));
  result->explanation = explanation.report;
  pc_reference_release(&reference);
  return !subject->backend && status == PC_SYSTEM ? status : PC_OK;
}

pc_status pc_golden_check_case(const char *folder, const json_t *entry, const pc_subject *subject,
                               pc_golden_result *result) {
  stored_case stored = {.entry = entry};
  pc_diag reason;
  pc_status loading = load_case(folder, &stored, &reason), status = PC_OK;
  *result =
      (pc_golden_result){.outcome = loading == PC_INVALID ? PC_GOLDEN_DAMAGED : PC_GOLDEN_UNJUDGED};
  if (loading == PC_OK)
    status = judge_case(&stored, subject, result, &reason);
  if (result->outcome > PC_GOLDEN_FAILED)
    result->verdict.detail = reason;
  pc_tensors_release(&stored.inputs);
  pc_tensors_release(&stored.expected);
  pc_program_free(stored.program);
  return status;
}
