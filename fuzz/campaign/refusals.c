#include "fuzz/campaign/refusals.h"

#include "check/diff/case_folder.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>

enum { MAX_KINDS = 50, CASES_SHOWN = 8 };

// A reason without what differs from case to case: numbers, paths, what stands in brackets, and
// an op that it quotes.
static pc_line kind_of(const char *reason) {
  pc_line line = pc_printable_line(reason), kind = {""};
  size_t length = 0;
  int depth = 0;
  for (const char *at = line.text; *at && *at != '%'; at++) {
    size_t word = strcspn(at, " ");
    if (depth == 0 && (at == line.text || at[-1] == ' ') && memchr(at, '/', word)) {
      at += word - 1;
      continue;
    }
    depth -= depth > 0 && strchr(">]", *at) && at[-1] != '-';
    if (depth == 0 && !isdigit((unsigned char)*at))
      kind.text[length++] = *at;
    else if (depth == 0 && !isdigit((unsigned char)at[1]))
      kind.text[length++] = 'N';
    depth += *at == '<' || *at == '[';
  }
  return kind;
}

static void merge_entry(json_t **total, const char *kind, json_t *entry) {
  *total = *total ? *total : json_object();
  if (json_object_size(*total) >= MAX_KINDS && !json_object_get(*total, kind))
    kind = "other reasons";
  json_t *own = json_object_get(*total, kind);
  if (!own) {
    json_object_set_new(*total, kind, json_deep_copy(entry));
    return;
  }
  json_t *cases = json_incref(json_object_get(own, "cases"));
  json_array_extend(cases, json_object_get(entry, "cases"));
  if (pc_json_get_integer(entry, "case") < pc_json_get_integer(own, "case"))
    json_object_update(own, entry);
  json_object_set_new(own, "cases", cases);
}

void pc_add_refusal(json_t **table, int64_t index, pc_outcome outcome, const char *reason) {
  json_t *entry =
      json_pack("{ss sI ss sn s[I]}", "outcome", outcome == PC_REFUSED ? "refused" : "unreadable",
                "case", (json_int_t)index, "reason", pc_printable_line(reason).text, "folder",
                "cases", (json_int_t)index);
  merge_entry(table, kind_of(reason).text, entry);
  json_decref(entry);
}

void pc_merge_refusals(json_t **total, json_t *part) {
  const char *kind;
  json_t *entry;
  json_object_foreach (part, kind, entry)
    merge_entry(total, kind, entry);
}

static int by_value(const void *first, const void *second) {
  int64_t a = *(const int64_t *)first, b = *(const int64_t *)second;
  return (a > b) - (a < b);
}

static pc_status sort_cases(json_t *entry, pc_diag *diag) {
  const json_t *cases = json_object_get(entry, "cases");
  size_t count = json_array_size(cases);
  int64_t *numbers = calloc(count + 1, sizeof *numbers);
  if (!numbers)
    return PC_OUT_OF_MEMORY(diag);
  for (size_t i = 0; i < count; i++)
    numbers[i] = json_integer_value(json_array_get(cases, i));
  qsort(numbers, count, sizeof *numbers, by_value);
  json_object_set_new(entry, "cases", pc_json_integers(numbers, (int)count));
  free(numbers);
  return PC_OK;
}

pc_status pc_sort_refusals(json_t **table, pc_diag *diag) {
  json_t *sorted = json_object(), *entry;
  pc_status status = PC_OK;
  while (json_object_size(*table) && status == PC_OK) {
    const char *kind, *first = NULL;
    json_object_foreach (*table, kind, entry)
      if (!first || pc_json_get_integer(entry, "case") <
                        pc_json_get_integer(json_object_get(*table, first), "case"))
        first = kind;
    json_object_set(sorted, first, json_object_get(*table, first));
    status = sort_cases(json_object_get(*table, first), diag);
    json_object_del(*table, first);
  }
  json_decref(*table);
  *table = sorted;
  return status;
}

static pc_status write_case(const char *folder, const pc_trial *trial, const char *reason,
                            pc_diag *diag) {
  PC_TRY(pc_make_folders(folder, diag));
  PC_TRY(pc_write_function(folder, "case.mlir", trial->generated.function, diag));
  PC_TRY(pc_write_problem_json(folder, trial->generated.function, diag));
  PC_TRY(pc_write_tensors(folder, "input", &trial->generated.inputs, diag));
  PC_TRY(pc_write_tensors(folder, "expected", &trial->reference.outputs, diag));
  return pc_write_text(folder, "reason.txt", pc_path_format("%s\n", reason ? reason : "").text,
                       diag);
}

pc_status pc_save_refusals(json_t *table, uint64_t seed, const pc_recipe *recipe, const char *stem,
                           pc_diag *diag) {
  const char *kind;
  json_t *entry;
  json_object_foreach (table, kind, entry) {
    int64_t index = pc_json_get_integer(entry, "case");
    pc_path folder = pc_path_format("%s-case-%" PRId64, stem, index);
    pc_random random = pc_random_for(seed, (uint64_t)index);
    pc_trial trial;
    pc_status status = pc_trial_begin(&trial, &random, recipe, diag);
    if (status == PC_OK)
      status = write_case(folder.text, &trial, pc_json_get_text(entry, "reason"), diag);
    pc_trial_release(&trial);
    PC_TRY(status);
    json_object_set_new(entry, "folder", pc_json_text(folder.text));
  }
  return PC_OK;
}

void pc_move_refusals(json_t *table, const char *path) {
  const char *kind;
  json_t *entry;
  json_object_foreach (table, kind, entry) {
    const char *folder = pc_json_get_text(entry, "folder");
    if (folder)
      json_object_set_new(
          entry, "folder",
          pc_json_text(
              pc_path_format("%.*s%s", (int)(basename(path) - path), path, basename(folder)).text));
  }
}

void pc_print_refusal(const void *entry, FILE *stream) {
  const json_t *cases = json_object_get(entry, "cases");
  size_t count = json_array_size(cases);
  fputs(count == 1 ? "case" : "cases", stream);
  for (size_t i = 0; i < count && i < CASES_SHOWN; i++)
    fprintf(stream, "%s %lld", i ? "," : "", json_integer_value(json_array_get(cases, i)));
  if (count > CASES_SHOWN)
    fprintf(stream, " and %zu more", count - CASES_SHOWN);
  if (pc_json_get_text(entry, "folder"))
    fprintf(stream, "; saved: %s", pc_json_get_text(entry, "folder"));
}
