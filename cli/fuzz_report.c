#include "cli/fuzz_report.h"

#include <inttypes.h>

enum { REASONS_SHOWN = 8 };

static int64_t cases_run(const pc_tally *tally) {
  return tally->cases + tally->refused + tally->unchanged + tally->unreadable;
}

static json_t *counts_by_family(const pc_tally *tally) {
  json_t *counts = json_object();
  for (int family = 0; family < PC_FAMILY_COUNT; family++)
    json_object_set_new(counts, pc_family_name((pc_family)family),
                        json_integer(tally->by_family[family]));
  return counts;
}

static json_t *counts_by_pass(const pc_tally *tally) {
  json_t *counts = json_object();
  for (int pass = 0; pass < PC_PASS_COUNT; pass++)
    json_object_set_new(counts, pc_pass_name((pc_pass)pass), json_integer(tally->by_pass[pass]));
  return counts;
}

static void print_counts(const char *label, json_t *counts) {
  const char *name, *separator = "";
  json_t *count;
  int column = printf("%-11s", label);
  json_object_foreach (counts, name, count) {
    if (column > 72)
      column = printf(",\n%11s", separator = "");
    column += printf("%s%s %lld", separator, name, json_integer_value(count));
    separator = ", ";
  }
  putchar('\n');
  json_decref(counts);
}

static void print_traffic(const pc_tally *tally) {
  int64_t total = 0;
  for (int width = 0; width < PC_ACCESS_WIDTHS; width++)
    total += tally->loaded[width] + tally->stored[width];
  for (int width = PC_ACCESS_WIDTHS - 1; width >= 0 && total > 0; width--)
    printf("%s%.0f%% %d-byte%s", width == PC_ACCESS_WIDTHS - 1 ? "bytes      " : ", ",
           100.0 * (double)(tally->loaded[width] + tally->stored[width]) / (double)total,
           1 << width, width ? "" : " accesses\n");
}

// The most frequent first.
static void print_reasons(json_t *all) {
  json_t *reasons = json_copy(all);
  for (int shown = 0; shown < REASONS_SHOWN && json_object_size(reasons); shown++) {
    const char *reason, *top = NULL;
    json_t *count;
    json_object_foreach (reasons, reason, count) {
      if (!top || json_integer_value(count) > json_integer_value(json_object_get(reasons, top)))
        top = reason;
    }
    printf("%10lld x %s\n", json_integer_value(json_object_get(reasons, top)), top);
    json_object_del(reasons, top);
  }
  if (json_object_size(reasons))
    printf("%13s%zu more reasons: see --json\n", "", json_object_size(reasons));
  json_decref(reasons);
}

static const char *field(const json_t *finding, const char *name) {
  const char *text = json_string_value(json_object_get(finding, name));
  return text ? text : "(none)";
}

void cli_print_summary(const pc_campaign *campaign, const pc_summary *summary) {
  const pc_tally *tally = &summary->tally;
  size_t finding_count = json_array_size(summary->findings);
  for (size_t i = 0; i < finding_count; i++) {
    const json_t *finding = json_array_get(summary->findings, i);
    printf("case %lld, %s: %s\n  saved:  %s\n  replay: %s\n\n",
           json_integer_value(json_object_get(finding, "case")), field(finding, "kind"),
           field(finding, "detail"), field(finding, "folder"), field(finding, "replay"));
  }
  printf("cases      %" PRId64 " in %.1f s (%.0f a second), seed %" PRIu64 "\n", cases_run(tally),
         summary->seconds, (double)cases_run(tally) / summary->seconds, campaign->seed);
  print_counts("judged", counts_by_family(tally));
  printf("elements   %" PRId64 " compared (%" PRId64 " a case)\n", tally->elements,
         tally->elements / pc_max(tally->cases, 1));
  if (campaign->subject.backend) {
    printf("kernels    %" PRId64 " ops ran on %s, %" PRId64 " were declined\n", tally->backend_ops,
           campaign->subject.backend, tally->declined_ops);
    print_traffic(tally);
    print_counts("rewrites", counts_by_pass(tally));
  }
  if (tally->refused || tally->unchanged || tally->unreadable)
    printf("not judged %" PRId64 " refused, %" PRId64 " left unchanged, %" PRId64
           " that padcheck cannot read\n",
           tally->refused, tally->unchanged, tally->unreadable);
  print_reasons(summary->reasons);
  printf("findings   %zu%s\n", finding_count,
         finding_count >= PC_MAX_FINDINGS ? " (the run stops at 20)" : "");
}

json_t *cli_describe_summary(const pc_campaign *campaign, const pc_summary *summary) {
  const pc_tally *tally = &summary->tally;
  return json_pack("{sI sI sI sf sO sI ss? so so sI sI sI sI sI sO so so}", "cases",
                   (json_int_t)cases_run(tally), "judged", (json_int_t)tally->cases, "elements",
                   (json_int_t)tally->elements, "seconds", summary->seconds, "findings",
                   summary->findings, "seed", (json_int_t)campaign->seed, "backend",
                   campaign->subject.backend, "ops", counts_by_family(tally), "passes",
                   counts_by_pass(tally), "backend_ops", (json_int_t)tally->backend_ops,
                   "declined_ops", (json_int_t)tally->declined_ops, "refused",
                   (json_int_t)tally->refused, "unchanged", (json_int_t)tally->unchanged,
                   "unreadable", (json_int_t)tally->unreadable, "reasons", summary->reasons,
                   "bytes_loaded", pc_json_integers(tally->loaded, PC_ACCESS_WIDTHS),
                   "bytes_stored", pc_json_integers(tally->stored, PC_ACCESS_WIDTHS));
}
