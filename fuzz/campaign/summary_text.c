// A summary for people, and for CI servers.
#include "check/diff/case_folder.h"
#include "check/support/junit.h"
#include "fuzz/campaign/finding.h"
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

static void print_traffic(const json_t *summary, FILE *stream) {
  double bytes[PC_ACCESS_WIDTHS], total = 0;
  for (size_t width = 0; width < PC_ACCESS_WIDTHS; width++)
    total += bytes[width] =
        json_number_value(json_array_get(json_object_get(summary, "bytes_loaded"), width)) +
        json_number_value(json_array_get(json_object_get(summary, "bytes_stored"), width));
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

static void print_classes(const json_t *summary, FILE *stream) {
  const json_t *missed = json_object_get(summary, "never_reached");
  size_t all = json_object_size(json_object_get(summary, "classes")),
         count = json_array_size(missed);
  fprintf(stream, "classes    %zu of %zu reached%s\n", all - count, all, count ? "; never:" : "");
  for (size_t i = 0; i < count && i < CLASSES_SHOWN; i++)
    fprintf(stream, "%13s%s\n", "", json_string_value(json_array_get(missed, i)));
  if (count > CLASSES_SHOWN)
    fprintf(stream, "%13s%zu more: see --json\n", "", count - CLASSES_SHOWN);
}

static void print_entry(const void *entry, FILE *stream) {
  int64_t count = pc_json_get_integer(entry, "failing_cases");
  fprintf(stream, "case %" PRId64, pc_json_get_integer(entry, "case"));
  if (count > 1)
    fprintf(stream, " (of %" PRId64 " that fail alike)", count);
  fputs(", ", stream);
  pc_print_finding(entry, stream);
}

static void print_totals(const json_t *summary, FILE *stream) {
#define COUNT(name) pc_json_get_integer(summary, name)
  double seconds = json_number_value(json_object_get(summary, "seconds"));
  fprintf(stream, "cases      %" PRId64 " in %.1f s (%.0f a second), seed %" PRId64 "\n",
          COUNT("cases"), seconds, seconds > 0 ? (double)COUNT("cases") / seconds : 0,
          COUNT("seed"));
  print_counts("judged", json_object_get(summary, "ops"), stream);
  fprintf(stream, "elements   %" PRId64 " compared (%" PRId64 " a case)\n", COUNT("elements"),
          COUNT("elements") / pc_max(COUNT("judged"), 1));
  if (pc_json_get_text(summary, "backend"))
    fprintf(stream, "kernels    %" PRId64 " ops ran on %s, %" PRId64 " were declined\n",
            COUNT("backend_ops"), pc_json_get_text(summary, "backend"), COUNT("declined_ops"));
  print_traffic(summary, stream);
  const char *name;
  json_t *count, *passes = json_object_get(summary, "passes");
  json_object_foreach (passes, name, count) {
    if (json_integer_value(count)) {
      print_counts("rewrites", passes, stream);
      break;
    }
  }
  if (COUNT("judged"))
    print_classes(summary, stream);
  if (COUNT("redraws"))
    fprintf(stream, "redrawn    %" PRId64 " times, since the backend declined the case\n",
            COUNT("redraws"));
  if (COUNT("cases") > COUNT("judged"))
    fprintf(stream,
            "not judged %" PRId64 " refused, %" PRId64 " left unchanged, %" PRId64
            " that padcheck cannot read\n",
            COUNT("refused"), COUNT("unchanged"), COUNT("unreadable"));
  print_reasons(json_object_get(summary, "reasons"), stream);
  fprintf(stream, "findings   %zu", json_array_size(json_object_get(summary, "findings")));
  if (COUNT("failures"))
    fprintf(stream, ", from %" PRId64 " failing cases", COUNT("failures"));
  fputc('\n', stream);
#undef COUNT
}

void pc_print_summary(const json_t *summary, FILE *stream) {
  const json_t *findings = json_object_get(summary, "findings"),
               *problems = json_object_get(summary, "problems");
  for (size_t i = 0; i < json_array_size(findings); i++) {
    print_entry(json_array_get(findings, i), stream);
    fputc('\n', stream);
  }
  print_totals(summary, stream);
  for (size_t i = 0; i < json_array_size(problems); i++)
    fprintf(stream, "%-11s%s\n", i ? "" : "not whole",
            json_string_value(json_array_get(problems, i)));
}

// A test for each finding and each problem; and one for each family of ops that has no finding.
pc_status pc_write_summary_junit(const json_t *summary, const char *path, pc_diag *diag) {
  const json_t *findings = json_object_get(summary, "findings"),
               *problems = json_object_get(summary, "problems");
  pc_junit *suite = pc_junit_begin("padcheck fuzz");
  json_t *clean = json_copy(json_object_get(summary, "ops")), *count;
  const char *name;
  json_object_foreach (json_object_get(summary, "groups"), name, count)
    json_object_deln(clean, name, strcspn(name, ":"));
  for (size_t i = 0; i < json_array_size(findings); i++) {
    const json_t *entry = json_array_get(findings, i);
    char *text = NULL;
    pc_capture(print_entry, entry, &text, diag);
    pc_junit_add(suite,
                 pc_path_format("seed %" PRId64 " case %" PRId64,
                                pc_json_get_integer(entry, "seed"),
                                pc_json_get_integer(entry, "case"))
                     .text,
                 0, PC_JUNIT_FAILED, pc_json_get_text(entry, "detail"), text);
    free(text);
  }
  json_object_foreach (clean, name, count)
    if (json_integer_value(count) > 0)
      pc_junit_add(suite, name, 0, PC_JUNIT_PASSED, NULL, NULL);
  json_decref(clean);
  for (size_t i = 0; i < json_array_size(problems); i++) {
    const char *problem = json_string_value(json_array_get(problems, i));
    pc_junit_add(suite, problem, 0, PC_JUNIT_ERROR, problem, NULL);
  }
  if (pc_json_get_integer(summary, "judged") == 0)
    pc_junit_add(suite, "campaign", 0, PC_JUNIT_ERROR, "no case could be judged", NULL);
  return pc_junit_finish(suite, path, diag);
}
