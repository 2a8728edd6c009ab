// How a subcommand ends: its exit code, its error message and its JSON object.
#include "cli/cli.h"
#include "fuzz/json.h"

cli_exit cli_finish(const cli_arguments *arguments, cli_exit code, json_t *fields) {
  static const char *const verdicts[] = {"pass", "fail", "error", "undefined"};
  if (cli_text(arguments, OPTION_JSON)) {
    json_t *object = json_pack("{ss}", "verdict", verdicts[code]);
    json_object_update(object, fields);
    if (json_dumpf(object, stdout, JSON_REAL_PRECISION(6)) != 0 && code == EXIT_AGREES)
      code = EXIT_NOT_JUDGED;
    putchar('\n');
    json_decref(object);
  }
  json_decref(fields);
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
