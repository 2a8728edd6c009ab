#include "fuzz/explain/explain.h"

#include <inttypes.h>

pc_status pc_explain(const pc_reference *reference, const pc_tensors *actual,
                     const pc_verdict *verdict, pc_explanation *explanation, pc_diag *diag) {
  (void)reference, (void)actual;
  json_decref(explanation->report);
  explanation->report = json_pack("{sI}", "mismatches", (json_int_t)verdict->mismatches);
  return explanation->report ? PC_OK : PC_OUT_OF_MEMORY(diag);
}

void pc_print_explanation(const json_t *report, FILE *stream) {
  if (report)
    fprintf(stream, "%" PRId64 " wrong elements\n", pc_json_get_integer(report, "mismatches"));
}
