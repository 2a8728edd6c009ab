#include "check/support/junit.h"

#include "check/support/json.h"
#include "interp/base/file.h"

#include <mxml.h>

struct pc_junit {
  mxml_node_t *document, *suite;
  int counts[PC_JUNIT_SKIPPED + 1];
  bool is_out_of_memory;
};

// Sets an attribute, or with a null `name` adds text. XML cannot hold most control characters.
static void put_text(pc_junit *suite, mxml_node_t *node, const char *name, const char *text) {
  json_t *utf8 = pc_json_text(text ? text : "");
  char *clean = utf8 ? strdup(json_string_value(utf8)) : NULL;
  json_decref(utf8);
  for (char *c = clean; c && *c; c++)
    if ((unsigned char)*c < ' ' && *c != '\n' && *c != '\t')
      *c = '?';
  if (!clean || !node)
    suite->is_out_of_memory = true;
  else if (name)
    mxmlElementSetAttr(node, name, clean);
  else
    suite->is_out_of_memory |= !mxmlNewOpaque(node, clean);
  free(clean);
}

pc_junit *pc_junit_begin(const char *name) {
  pc_junit *suite = calloc(1, sizeof *suite);
  if (!suite)
    return NULL;
  suite->document = mxmlNewXML("1.0");
  suite->suite = mxmlNewElement(mxmlNewElement(suite->document, "testsuites"), "testsuite");
  put_text(suite, suite->suite, "name", name);
  return suite;
}

void pc_junit_add(pc_junit *suite, const char *name, double seconds, pc_junit_outcome outcome,
                  const char *message, const char *body) {
  static const char *const elements[] = {NULL, "failure", "error", "skipped"};
  if (!suite)
    return;
  suite->counts[outcome]++;
  mxml_node_t *test = mxmlNewElement(suite->suite, "testcase");
  put_text(suite, test, "name", name);
  put_text(suite, test, "classname", mxmlElementGetAttr(suite->suite, "name"));
  mxmlElementSetAttrf(test, "time", "%.3f", seconds);
  if (outcome == PC_JUNIT_PASSED)
    return;
  mxml_node_t *result = mxmlNewElement(test, elements[outcome]);
  put_text(suite, result, "message", message);
  put_text(suite, result, NULL, body);
}

static const char *break_lines(mxml_node_t *node, int where) {
  return where == MXML_WS_BEFORE_OPEN && mxmlGetParent(node) ? "\n" : NULL;
}

pc_status pc_junit_finish(pc_junit *suite, const char *path, pc_diag *diag) {
  if (!suite)
    return PC_OUT_OF_MEMORY(diag);
  const int *counts = suite->counts;
  mxmlElementSetAttrf(suite->suite, "tests", "%d", counts[0] + counts[1] + counts[2] + counts[3]);
  mxmlElementSetAttrf(suite->suite, "failures", "%d", counts[PC_JUNIT_FAILED]);
  mxmlElementSetAttrf(suite->suite, "errors", "%d", counts[PC_JUNIT_ERROR]);
  mxmlElementSetAttrf(suite->suite, "skipped", "%d", counts[PC_JUNIT_SKIPPED]);
  mxmlSetWrapMargin(0);
  char *text = suite->is_out_of_memory ? NULL : mxmlSaveAllocString(suite->document, break_lines);
  pc_status status =
      text ? pc_file_write(path, &(pc_span){text, strlen(text)}, 1, diag) : PC_OUT_OF_MEMORY(diag);
  free(text);
  mxmlDelete(suite->document);
  free(suite);
  return status;
}
