#include "api/report.h"

#include "interp/base/file.h"

#include <stdlib.h>

void pc_report_release(pc_report *report) {
  free(report->text);
  free(report->json);
  *report = (pc_report){0};
}

pc_status pc_finish_report(const pc_verdict *verdict, void (*print)(const void *, FILE *),
                           const void *context, json_t *fields, pc_report *report, pc_diag *diag) {
  report->mismatches = verdict->mismatches;
  report->json = json_dumps(fields, 0);
  json_decref(fields);
  pc_status status = pc_capture(print, context, &report->text, diag);
  if (!verdict->failure)
    return report->json ? status : PC_OUT_OF_MEMORY(diag);
  *diag = verdict->detail;
  return PC_WRONG;
}
