// A summary for people, for programs and for CI servers.
#include "check/support/junit.h"
#include "fuzz/campaign/refusals.h"
#include "fuzz/campaign/summary.h"
#include "interp/base/file.h"

#include <inttypes.h>
#include <stdlib.h>

enum { REASONS_SHOWN = 8, CLASSES_SHOWN = 12 };

static void print_counts(const char *label, json_t *counts, FILE *stream) {
  const char *name, *separator = "";
  json_t *count;
  int column = fprintf(stream, "%-11s", label);
  json_object_foreach (counts, name, count) {
    if (column > 72)
      column = fprintf(stream, ",\n%11s", separator = "");
    column += fprintf(stream, "%s%s %lld", separator, name, json_integer_value(count));
    separator = ", ";
  }
  fputc('\n', stream);
}

static void print_traffic(const pc_counts *counts, FILE *stream) {
  double bytes[PC_ACCESS_WIDTHS], total = 0;
  for (size_t width = 0; width < PC_ACCESS_WIDTHS; width++)
    total += bytes[width] = (double)counts->loaded[width] + (double)counts->stored[width];
  for (int width = PC_ACCESS_WIDTHS - 1; width >= 0 && total > 0; width--)
    fprintf(stream, "%s%.0f%% %d-byte%s", width == PC_ACCESS_WIDTHS - 1 ? "bytes      " : ", ",
            100.0 * bytes[width] / total, 1 << width, width ? "" : " accesses\n");
}

// The most frequent first.
static void print_reasons(json_t *all, FILE *stream) {
  json_t *reasons = json_copy(all);
  for (int shown = 0; shown < REASONS_SHOWN && json_object_size(reasons); shown++) {
    const char *reason, *top = NULL;
    json_t *count;
    json_object_foreach (reasons, reason, count) {
      if (!top || json_integer_value(count) > pc_json_get_integer(reasons, top))
        top = reason;
    }
    fprintf(stream, "%10" PRId64 " x %s\n", pc_json_get_integer(reasons, top), top);
    json_object_del(reasons, top);
  }
  if (json_object_size(reasons))
    fprintf(stream, "%13s%zu more reasons: see --json\n", "", json_object_size(reasons));
  json_decref(reasons);
}

static void print_refusals(json_t *refusals, FILE *stream) {
  const char *kind;
  json_t *entry;
  json_object_foreach (refusals, kind, entry) {
    const char *reason = pc_json_get_text(entry, "reason");
    fprintf(stream, "%10zu x %s\n%13s", json_array_size(json_object_get(entry, "cases")),
            reason ? reason : kind, "");
    pc_print_refusal(entry, stream);
    fputc('\n', stream);
  }
}

static json_t *list_unreached(json_t *classes) {
  json_t *names = json_array(), *count;
  const char *name;
  json_object_foreach (classes, name, count)
    if (json_integer_value(count) == 0)
      pc_json_append(&names, json_string(name));
  return names;
}

static void print_classes(json_t *classes, FILE *stream) {
  json_t *missed = list_unreached(classes);
  size_t all = json_object_size(classes), count = json_array_size(missed);
  fprintf(stream, "classes    %zu of %zu reached%s\n", all - count, all, count ? "; never:" : "");
  for (size_t i = 0; i < count && i < CLASSES_SHOWN; i++)
    fprintf(stream, "%13s%s\n", "", json_string_value(json_array_get(missed, i)));
  if (count > CLASSES_SHOWN)
    fprintf(stream, "%13s%zu more: see --json\n", "", count - CLASSES_SHOWN);
  json_decref(missed);
}

static void print_entry(const void *context, FILE *stream) {
  const pc_finding *entry = context;
  fprintf(stream, "case %" PRId64, entry->index);
  if (entry->failing_cases > 1)
    fprintf(stream, " (of %" PRId64 " that fail alike)", entry->failing_cases);
  fputs(", ", stream);
  pc_print_finding(entry, stream);
}

static void print_totals(const pc_summary *summary, FILE *stream) {
  const pc_counts *counts = &summary->counts;
  const int64_t *outcomes = counts->by_outcome;
  double seconds = summary->seconds;
  fprintf(stream, "cases      %" PRId64 " in %.1f s (%.0f a second), seed %" PRId64 "\n",
          counts->cases, seconds, seconds > 0 ? (double)counts->cases / seconds : 0, summary->seed);
  print_counts("judged", counts->families, stream);
  fprintf(stream, "elements   %" PRId64 " compared (%" PRId64 " a case)\n", counts->elements,
          counts->elements / pc_max(outcomes[PC_JUDGED], 1));
  if (summary->backend)
    fprintf(stream, "kernels    %" PRId64 " ops ran on %s, %" PRId64 " were declined\n",
            counts->backend_ops, summary->backend, counts->declined_ops);
  if (summary->math)
    fprintf(stream, "allowed    --math=%s\n", summary->math);
  print_traffic(counts, stream);
  const char *name;
  json_t *count;
  json_object_foreach (counts->passes, name, count) {
    if (json_integer_value(count)) {
      print_counts("rewrites", counts->passes, stream);
      break;
    }
  }
  if (json_object_size(counts->ranges))
    pc_print_ranges(counts->ranges, fprintf(stream, "reached    "), stream);
  if (outcomes[PC_JUDGED] && json_object_size(counts->classes))
    print_classes(counts->classes, stream);
  json_object_foreach (counts->learned, name, count)
    fprintf(stream, "learned    from what the kernel declined, for %lld cases:\n%13s%s\n",
            json_integer_value(count), "", name);
  if (counts->redraws)
    fprintf(stream, "redrawn    %" PRId64 " times, since the backend declined the case\n",
            counts->redraws);
  if (counts->cases > outcomes[PC_JUDGED])
    fprintf(stream,
            "not judged %" PRId64 " refused, %" PRId64 " left unchanged, %" PRId64
            " that padcheck cannot read\n",
            outcomes[PC_REFUSED], outcomes[PC_UNCHANGED], outcomes[PC_UNREADABLE]);
  print_refusals(counts->refusals, stream);
  // The reasons are also those for draws and single ops that a backend declined.
  if (counts->redraws || counts->declined_ops || !json_object_size(counts->refusals))
    print_reasons(counts->reasons, stream);
  if (summary->known)
    pc_print_known(summary->known, stream);
  fprintf(stream, "findings   %d%s", summary->entry_count, summary->known ? " new" : "");
  if (counts->failures > summary->known_failures)
    fprintf(stream, ", from %" PRId64 " failing cases", counts->failures - summary->known_failures);
  fputc('\n', stream);
}

void pc_print_summary(const pc_summary *summary, FILE *stream) {
  for (const pc_finding *finding = summary->representatives; finding; finding = finding->next) {
    if (finding->failing_cases) {
      print_entry(finding, stream);
      fputc('\n', stream);
    }
  }
  print_totals(summary, stream);
  for (size_t i = 0; i < json_array_size(summary->problems); i++)
    fprintf(stream, "%-11s%s\n", i ? "" : "not whole",
            json_string_value(json_array_get(summary->problems, i)));
}

json_t *pc_summary_json(const pc_summary *summary) {
  json_t *object = pc_counts_json(&summary->counts), *entries = json_array();
  for (const pc_finding *finding = summary->representatives; finding; finding = finding->next)
    if (finding->failing_cases)
      pc_json_append(&entries, pc_finding_json(finding));
  json_t *rest =
      json_pack("{sf sI so so so sO sO}", "seconds", summary->seconds, "seed",
                (json_int_t)summary->seed, "backend", pc_json_text(summary->backend), "findings",
                entries, "never_reached", list_unreached(summary->counts.classes), "missing_shards",
                summary->missing_shards, "problems", summary->problems);
  if (summary->math)
    json_object_set_new(rest, "math", json_string(summary->math));
  if (summary->known) {
    json_object_set_new(rest, "known_failures", json_integer(summary->known_failures));
    json_object_set_new(rest, "known_findings", pc_known_json(summary->known));
  }
  if (json_object_update_new(object, rest) == 0)
    return object;
  json_decref(object);
  return NULL;
}

static void add_refusals(pc_junit *suite, json_t *refusals) {
  const char *kind;
  json_t *entry;
  json_object_foreach (refusals, kind, entry) {
    char *text = NULL;
    pc_capture(pc_print_refusal, entry, &text, &(pc_diag){0});
    pc_junit_add(suite, kind, 0, PC_JUNIT_SKIPPED, pc_json_get_text(entry, "reason"), text);
    free(text);
  }
}

// A test for each finding, problem and kind of refusal; and one for each family of ops that has no
// failure.
pc_status pc_write_summary_junit(const pc_summary *summary, const char *path, pc_diag *diag) {
  pc_junit *suite = pc_junit_begin("padcheck fuzz");
  json_t *clean = json_copy(summary->counts.families), *count;
  for (const pc_finding *finding = summary->representatives; finding; finding = finding->next) {
    if (!finding->known_as)
      json_object_del(clean, finding->family);
    if (!finding->failing_cases)
      continue;
    char *text = NULL;
    pc_capture(print_entry, finding, &text, diag);
    pc_path name = pc_path_format("seed %" PRId64 " case %" PRId64, finding->seed, finding->index);
    pc_junit_add(suite, name.text, 0, PC_JUNIT_FAILED, finding->detail, text);
    free(text);
  }
  const char *family;
  json_object_foreach (clean, family, count)
    if (json_integer_value(count) > 0)
      pc_junit_add(suite, family, 0, PC_JUNIT_PASSED, NULL, NULL);
  json_decref(clean);
  for (size_t i = 0; i < json_array_size(summary->problems); i++) {
    const char *problem = json_string_value(json_array_get(summary->problems, i));
    pc_junit_add(suite, problem, 0, PC_JUNIT_ERROR, problem, NULL);
  }
  if (summary->known)
    pc_add_known_to_junit(summary->known, suite);
  add_refusals(suite, summary->counts.refusals);
  pc_diag gap;
  if (pc_require_evidence(&summary->counts, &gap) != PC_OK)
    pc_junit_add(suite, "campaign", 0, PC_JUNIT_ERROR, gap.message, NULL);
  return pc_junit_finish(suite, path, diag);
}
