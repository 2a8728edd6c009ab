// How a subcommand ends: its exit code, its error message and its JSON object.
#include "check/support/json.h"
#include "cli/interrupts.h"
#include "cli/job.h"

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

static cli_exit exit_code(pc_status status, bool is_wrong) {
  if (status == PC_OK)
    return is_wrong ? EXIT_WRONG : EXIT_AGREES;
  if (status == PC_WRONG || status == PC_CRASHED || status == PC_HUNG)
    return EXIT_WRONG;
  return status == PC_UNDEFINED ? EXIT_UNDEFINED : EXIT_NOT_JUDGED;
}

cli_exit cli_finish(const cli_arguments *arguments, cli_job *job, pc_status status,
                    const pc_diag *diag) {
  static const char *const verdicts[] = {"pass", "fail", "error", "undefined"};
  cli_exit code = exit_code(status, job->is_wrong);
  if (status != PC_OK) {
    fflush(stdout);
    fprintf(stderr, "padcheck: %s\n", diag->message);
  }
  char *text = NULL;
  if (cli_text(arguments, OPTION_JSON)) {
    json_t *object = json_pack("{ss}", "verdict", verdicts[code]);
    json_object_update(object, job->fields);
    if (status != PC_OK)
      json_object_set_new(object, "message", pc_json_text(diag->message));
    text = json_dumps(object, JSON_REAL_PRECISION(6));
    json_decref(object);
  }
  cli_close_job(job);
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
