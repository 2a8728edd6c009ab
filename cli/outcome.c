// How a subcommand ends: its exit code, its error message and its JSON object.
#include "check/support/json.h"
#include "cli/cli.h"
#include "cli/interrupts.h"

#include <stdlib.h>

static atomic_bool json_lacked_memory;

static void *allocate_for_json(size_t bytes) {
  void *memory = malloc(bytes);
  if (!memory)
    json_lacked_memory = true;
  return memory;
}

void cli_watch_json_memory(void) {
  json_lacked_memory = false;
  json_set_alloc_funcs(allocate_for_json, free);
}

cli_exit cli_finish(const cli_arguments *arguments, cli_exit code, json_t *fields) {
  static const char *const verdicts[] = {"pass", "fail", "error", "undefined"};
  char *text = NULL;
  if (cli_text(arguments, OPTION_JSON)) {
    json_t *object = json_pack("{ss}", "verdict", verdicts[code]);
    json_object_update(object, fields);
    text = json_dumps(object, JSON_REAL_PRECISION(6));
    json_decref(object);
  }
  json_decref(fields);
  if (json_lacked_memory) {
    fputs("padcheck: out of memory while the report was made\n", stderr);
    code = EXIT_NOT_JUDGED;
  }
  cli_note_json_printed();
  if (cli_text(arguments, OPTION_JSON))
    puts(text && !json_lacked_memory ? text
                                     : "{\"verdict\": \"error\", \"message\": \"out of memory\"}");
  free(text);
  return code;
}

cli_exit cli_fail_with(const cli_arguments *arguments, pc_status status, const pc_diag *diag,
                       json_t *fields) {
  fflush(stdout);
  fprintf(stderr, "padcheck: %s\n", diag->message);
  fields = fields ? fields : json_object();
  json_object_set_new(fields, "message", pc_json_text(diag->message));
  return cli_finish(arguments,
                    status == PC_WRONG || status == PC_CRASHED || status == PC_HUNG ? EXIT_WRONG
                    : status == PC_UNDEFINED                                        ? EXIT_UNDEFINED
                                             : EXIT_NOT_JUDGED,
                    fields);
}

cli_exit cli_fail(const cli_arguments *arguments, pc_status status, const pc_diag *diag) {
  return cli_fail_with(arguments, status, diag, NULL);
}
