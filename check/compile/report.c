// The verdict on a compile, as text and as JSON.
#include "check/diff/report.h"
#include "check/compile/verdict.h"

static void print_dump(const char *title, const pc_dump_label *dump, FILE *stream) {
  fprintf(stream, "%-13sdump %d (line %d), %s %s%s%s\n", title, dump->number, dump->line,
          dump->is_before ? "before" : "after", dump->pass, *dump->part ? ", in " : "", dump->part);
}

static void print_fault(const char *title, const pc_dump_fault *fault, FILE *stream) {
  if (fault->dump.number)
    print_dump(title, &fault->dump, stream);
  if (fault->failure)
    fprintf(stream, "%s: ", pc_failure_name(fault->failure));
  if (*fault->detail.message)
    fprintf(stream, "%s\n", fault->detail.message);
}

static void print_cause(const pc_stage_results *results, FILE *stream) {
  if (results->last_good.number)
    print_dump("last good:", &results->last_good, stream);
  if (strcmp(results->culprit.detail.message, results->sweep.verdict.detail.message) == 0)
    print_dump("first wrong:", &results->culprit.dump, stream);
  else
    print_fault("first wrong:", &results->culprit, stream);
  if (results->obstacle.dump.number > results->last_good.number &&
      results->obstacle.dump.number < results->culprit.dump.number)
    fputs("the cause is that pass, or one before it that could not be judged\n", stream);
  if (results->changed.failure)
    print_dump("as above:", &results->changed.dump, stream);
}

void pc_print_stages(const pc_stage_results *results, const char *const *values, int value_count,
                     FILE *stream) {
  pc_print_sweep(&results->sweep, values, value_count, stream);
  if (*results->writer.description)
    fprintf(stream, "%-13s%s\n", "written by:", results->writer.description);
  if (!results->last.number) {
    if (results->culprit.failure)
      fprintf(stream, "%-13s%s\n", "in the pass:", results->culprit.dump.pass);
    return;
  }
  if (*results->gap.message)
    print_dump("stage:", &results->last, stream);
  else
    fprintf(stream, "%-13sthe stream program, with each dispatch in its last form before LLVM\n",
            "stage:");
  if (results->judged + results->unjudged > 1)
    fprintf(stream, "%-13s%d judged, %d could not be\n", "dumps:", results->judged,
            results->unjudged);
  print_fault("not judged:", &results->obstacle, stream);
  if (results->culprit.failure)
    print_cause(results, stream);
  if (results->repaired.failure) {
    print_fault(results->culprit.failure || !pc_stages_are_wrong(results) ? "for a while:"
                                                                          : "first wrong:",
                &results->repaired, stream);
    fputs("a later pass removes that failure\n", stream);
  }
}

static json_t *describe_dump(const pc_dump_label *dump) {
  if (!dump->number)
    return json_null();
  json_t *fields =
      json_pack("{si si sb}", "dump", dump->number, "line", dump->line, "before", dump->is_before);
  json_object_set_new(fields, "pass", pc_json_text(dump->pass));
  json_object_set_new(fields, "in", pc_json_text(*dump->part ? dump->part : NULL));
  return fields;
}

static json_t *describe_fault(const pc_dump_fault *fault) {
  json_t *fields = describe_dump(&fault->dump);
  if (fault->failure)
    json_object_set_new(fields, "kind", json_string(pc_failure_name(fault->failure)));
  json_object_set_new(fields, "detail", pc_json_text(fault->detail.message));
  return fields;
}

static json_t *describe_writer(const pc_wrong_writer *writer) {
  if (!*writer->description)
    return json_null();
  json_t *fields = json_object();
  json_object_set_new(fields, "description", pc_json_text(writer->description));
  if (writer->has_thread) {
    json_object_set_new(fields, "workgroup", pc_json_integers(writer->workgroup, 3));
    json_object_set_new(fields, "thread", pc_json_integers(writer->thread, 3));
  }
  return fields;
}

json_t *pc_stages_json(const pc_stage_results *results, const char *const *values,
                       int value_count) {
  const pc_dump_fault *wrong = results->culprit.failure || !pc_stages_are_wrong(results)
                                   ? &results->culprit
                                   : &results->repaired;
  json_t *fields = pc_sweep_json(&results->sweep, values, value_count);
  json_object_update_new(fields, json_pack("{si si sb}", "judged", results->judged, "unreadable",
                                           results->unjudged, "reaches_llvm",
                                           results->last.number && !*results->gap.message));
  json_object_set_new(fields, "pass", pc_json_text(wrong->failure ? wrong->dump.pass : NULL));
  json_object_set_new(fields, "stage", describe_dump(&results->last));
  json_object_set_new(fields, "last_good", describe_dump(&results->last_good));
  json_object_set_new(fields, "first_wrong", describe_fault(wrong));
  json_object_set_new(fields, "changed", describe_fault(&results->changed));
  json_object_set_new(fields, "repaired", describe_fault(&results->repaired));
  json_object_set_new(fields, "not_judged", describe_fault(&results->obstacle));
  json_object_set_new(fields, "writer", describe_writer(&results->writer));
  return fields;
}
