// A finding's memory, and its form in finding.json.
#include "check/support/fields.h"
#include "fuzz/campaign/finding.h"

#include <stdlib.h>

static const pc_finding blank = {.seed = -1, .index = -1};

pc_finding *pc_new_finding(void) {
  pc_finding *finding = malloc(sizeof *finding);
  return finding ? memcpy(finding, &blank, sizeof blank) : NULL;
}

void pc_free_findings(pc_finding *finding) {
  for (pc_finding *next; finding; finding = next) {
    next = finding->next;
    pc_free_findings(finding->original);
    json_decref(finding->stored);
    json_decref(finding->held);
    free(finding);
  }
}

pc_finding *pc_unlink_finding(pc_finding **link) {
  pc_finding *finding = *link;
  *link = finding->next;
  finding->next = NULL;
  return finding;
}

json_t *pc_hold_json(pc_finding *finding, json_t *value) {
  finding->held = finding->held ? finding->held : json_array();
  bool failed = json_array_append_new(finding->held, value) != 0;
  finding->lacks_memory |= failed;
  return failed ? NULL : value;
}

const char *pc_hold_text(pc_finding *finding, const char *text) {
  return text ? json_string_value(pc_hold_json(finding, json_string_nocheck(text))) : NULL;
}

static json_t *write_failure(const void *member) {
  return json_string(pc_failure_name(*(const pc_failure *)member));
}

static pc_status read_failure(json_t *value, void *member, pc_diag *diag) {
  for (pc_failure failure = 0; failure < PC_FAILURE_COUNT; failure++) {
    if (pc_json_is_text(value, pc_failure_name(failure))) {
      *(pc_failure *)member = failure;
      return PC_OK;
    }
  }
  return PC_FAIL(diag, PC_INVALID, "it is no kind of failure");
}

json_t *pc_need_names(const pc_needs *needs) {
  if (needs->foreign)
    return json_incref(needs->foreign);
  json_t *names = json_array();
  PC_FOR_EACH_CLASS (need, &needs->known)
    pc_json_append(&names, json_string(pc_name_class(need).text));
  return names;
}

static json_t *write_needs(const void *member) { return pc_need_names(member); }

static pc_status read_needs(json_t *names, void *member, pc_diag *diag) {
  pc_needs *needs = member;
  for (size_t i = 0; i < json_array_size(names); i++) {
    const char *name = json_string_value(json_array_get(names, i));
    int need = name ? pc_find_need(name) : -1;
    if (need >= 0)
      pc_add_class(&needs->known, need);
    else
      needs->foreign = names;
  }
  needs->is_listed = json_is_array(names);
  return needs->is_listed ? PC_OK : PC_FAIL(diag, PC_INVALID, "it is not a list");
}

static json_t *write_original(const void *member) {
  return pc_finding_json(*(pc_finding *const *)member);
}

static pc_status read_original(json_t *value, void *member, pc_diag *diag) {
  return pc_read_finding(value, member, diag);
}

static const pc_codec failure_codec = {write_failure, read_failure},
                      needs_codec = {write_needs, read_needs},
                      original_codec = {write_original, read_original};

#define FIELD(...) PC_FIELD(pc_finding, __VA_ARGS__)
static const pc_field fields[] = {
    FIELD("seed", seed, pc_integer_codec, PC_IF_SET),
    FIELD("case", index, pc_integer_codec, PC_IF_SET),
    FIELD("ops", family, pc_text_codec, PC_IF_SET),
    FIELD("signature", signature, pc_text_codec, PC_IF_SET),
    FIELD("had", had, needs_codec, PC_IF_SET),
    FIELD("likeness", likeness, pc_text_codec, PC_IF_SET),
    FIELD("note", note, pc_text_codec, PC_IF_SET),
    FIELD("runs", runs, pc_integer_codec, PC_IF_SET),
    FIELD("failed_runs", failed_runs, pc_integer_codec, PC_IF_SET),
    FIELD("format", format, pc_integer_codec, PC_IF_SET),
    FIELD("kind", failure, failure_codec, PC_IF_SET),
    FIELD("placement", placement, pc_integer_codec, PC_ALWAYS),
    FIELD("detail", detail, pc_text_codec, PC_IF_SET),
    FIELD("inputs", inputs, pc_integer_codec, PC_ALWAYS),
    FIELD("elements", elements, pc_integer_codec, PC_ALWAYS),
    FIELD("passes", passes, pc_text_codec, PC_IF_SET),
    FIELD("problem", problem, pc_text_codec, PC_IF_SET),
    FIELD("driver_line", driver_line, pc_text_codec, PC_IF_SET),
    FIELD("form", form, pc_text_codec, PC_IF_SET),
    FIELD("needs", needs, needs_codec, PC_IF_SET),
    FIELD("program", program, pc_text_codec, PC_IF_SET),
    FIELD("backend", backend, pc_text_codec, PC_IF_SET),
    FIELD("opt", opt_command, pc_text_codec, PC_IF_SET),
    FIELD("exec", exec_command, pc_text_codec, PC_IF_SET),
    FIELD("compile", compile_command, pc_text_codec, PC_IF_SET),
    FIELD("timeout", timeout, pc_real_codec, PC_IF_SET),
    FIELD("math", math, pc_text_codec, PC_IF_SET),
    FIELD("fitting_math", fitting_math, pc_text_codec, PC_IF_SET),
    FIELD("explanation", explanation, pc_object_codec, PC_IF_SET),
    FIELD("larger_cause", larger_cause, pc_object_codec, PC_IF_SET),
    FIELD("smallest", smallest, pc_object_codec, PC_IF_SET),
    FIELD("lasting", lasting, pc_object_codec, PC_IF_SET),
    FIELD("changes", changes, pc_text_codec, PC_IF_SET),
    FIELD("original", original, original_codec, PC_IF_SET),
    FIELD("folder", folder, pc_text_codec, PC_IF_SET),
    FIELD("replay", replay, pc_text_codec, PC_IF_SET),
    FIELD("replay_pattern", replay_pattern, pc_text_codec, PC_IF_SET),
    FIELD("unfinished", is_unfinished, pc_flag_codec, PC_IF_SET),
    FIELD("failing_cases", failing_cases, pc_integer_codec, PC_IF_SET),
};
static const pc_stored_format format = {fields, PC_COUNT_OF(fields), &blank};

pc_status pc_read_finding(json_t *object, pc_finding **finding, pc_diag *diag) {
  *finding = NULL;
  if (!json_is_object(object))
    return PC_FAIL(diag, PC_INVALID, "a finding is not an object");
  if (!(*finding = pc_new_finding()))
    return PC_OUT_OF_MEMORY(diag);
  (*finding)->stored = json_incref(object);
  return pc_read_fields(&format, object, *finding, diag);
}

pc_status pc_load_finding(const char *path, pc_finding **finding, pc_diag *diag) {
  json_t *object;
  *finding = NULL;
  PC_TRY(pc_json_load(path, PC_FINDING_FORMAT, &object, diag));
  pc_status status = pc_read_finding(object, finding, diag);
  json_decref(object);
  return status;
}

json_t *pc_finding_json(const pc_finding *finding) {
  return finding->lacks_memory ? NULL : pc_write_fields(&format, finding, finding->stored);
}
