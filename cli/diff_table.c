#include "cli/diff_table.h"

#include "check/support/json.h"
#include "check/support/paths.h"
#include "interp/ir/ir.h"

static const struct {
  const char *name, *verdict;
  pc_junit_outcome junit;
  pc_status status;
} results[RESULT_COUNT] = {
    [RESULT_SKIPPED] = {"skipped", "skipped", PC_JUNIT_SKIPPED, PC_UNSUPPORTED},
    [RESULT_UNCHANGED] = {"unchanged", "pass", PC_JUNIT_PASSED, PC_OK},
    [RESULT_AGREES] = {"agrees", "pass", PC_JUNIT_PASSED, PC_OK},
    [RESULT_UNDEFINED] = {"undefined", "undefined", PC_JUNIT_ERROR, PC_UNDEFINED},
    [RESULT_NOT_JUDGED] = {"not judged", "error", PC_JUNIT_ERROR, PC_UNSUPPORTED},
    [RESULT_REFUSED] = {"refused", "error", PC_JUNIT_ERROR, PC_UNSUPPORTED},
    [RESULT_WRONG] = {"wrong", "fail", PC_JUNIT_FAILED, PC_OK},
};

cli_table cli_begin_table(const cli_arguments *arguments) {
  return (cli_table){arguments, .rows = json_array(),
                     .junit = cli_text(arguments, OPTION_JUNIT)
                                  ? pc_junit_begin(arguments->files.items[0])
                                  : NULL};
}

static pc_path name_of(const cli_row *row) {
  const pc_function *function = row->function;
  return function ? pc_path_format("%.900s@%.900s", function->scope ? function->scope : "",
                                   function->name)
                  : pc_path_format("the chunk");
}

static void print_row(const cli_table *table, const cli_row *row) {
  if (json_array_size(table->rows) == 0)
    puts(" line  result      function");
  printf("%5d  %-10s  %s", row->line, results[row->result].name, name_of(row).text);
  const char *text = row->text, *name = results[row->result].name;
  if (strncmp(text, name, strlen(name)) == 0 && text[strlen(name)] == ':')
    text += strlen(name) + strlen(": ");
  for (const char *before = ": "; *text; before = "\n                   ") {
    int length = (int)strcspn(text, "\n");
    printf("%s%.*s", before, length, text);
    text += row->result == RESULT_WRONG ? length + (text[length] != '\0') : (int)strlen(text);
  }
  putchar('\n');
  fflush(stdout);
}

static json_t *describe_row(const cli_row *row) {
  json_t *object = json_pack(
      "{so si ss ss}", "function", pc_json_text(row->function ? row->function->name : NULL), "line",
      row->line, "result", results[row->result].name, "verdict", results[row->result].verdict);
  if (row->function && row->function->scope)
    json_object_set_new(object, "symbol", pc_json_text(name_of(row).text));
  if (results[row->result].status != PC_OK)
    json_object_set_new(object, "message", pc_json_text(row->text));
  json_object_update(object, row->fields);
  return object;
}

static void note_if_worst(cli_table *table, const cli_row *row) {
  bool is_main = row->function && strcmp(row->function->name, "main") == 0;
  if (json_array_size(table->rows) && row->result < table->worst + !is_main)
    return;
  table->worst = row->result;
  json_decref(table->worst_fields);
  table->worst_fields = row->fields ? json_copy(row->fields) : json_object();
  json_object_set_new(table->worst_fields, "function",
                      pc_json_text(row->function ? row->function->name : NULL));
  pc_diag_set(&table->worst_reason, "%s", row->text);
  if (!table->has_one_row)
    pc_diag_prefix(&table->worst_reason, "%s at line %d", name_of(row).text, row->line);
}

void cli_add_row(cli_table *table, const cli_row *row) {
  bool prints = !cli_text(table->arguments, OPTION_JSON);
  if (prints && !table->has_one_row)
    print_row(table, row);
  else if (prints && results[row->result].status == PC_OK)
    fputs(row->text, stdout);
  table->counts[row->result]++;
  note_if_worst(table, row);
  pc_junit_add(table->junit, pc_path_format("%s, line %d", name_of(row).text, row->line).text,
               row->seconds, results[row->result].junit, pc_printable_line(row->text).text,
               row->text);
  json_array_append_new(table->rows, describe_row(row));
  json_decref(row->fields);
}

static void print_totals(const cli_table *table) {
  const char *separator = "\n";
  for (cli_result result = RESULT_COUNT; result-- > 0;) {
    if (table->counts[result]) {
      printf("%s%s %d", separator, results[result].name, table->counts[result]);
      separator = ", ";
    }
  }
  putchar('\n');
}

pc_status cli_finish_table(cli_table *table, cli_job *job, pc_status status, pc_diag *diag) {
  const cli_arguments *arguments = table->arguments;
  if (json_array_size(table->rows) && !table->has_one_row && !cli_text(arguments, OPTION_JSON))
    print_totals(table);
  bool has_row_for_status = status == PC_OK && table->worst != RESULT_SKIPPED;
  if (status == PC_OK) {
    status = results[table->worst].status;
    *diag = table->worst_reason;
    if (table->worst == RESULT_SKIPPED && !table->has_one_row)
      pc_diag_prefix(diag, "nothing was compared");
  }
  // A CI server that reads only the XML must not see a pass either.
  if (!has_row_for_status)
    pc_junit_add(table->junit, "the whole file", 0, PC_JUNIT_ERROR, diag->message, NULL);
  pc_diag reason;
  if (cli_text(arguments, OPTION_JUNIT) &&
      pc_junit_finish(table->junit, cli_text(arguments, OPTION_JUNIT), &reason) != PC_OK) {
    status = PC_SYSTEM;
    *diag = reason;
  }
  job->is_wrong = table->worst == RESULT_WRONG;
  job->fields = table->worst_fields ? table->worst_fields : json_object();
  json_object_set_new(job->fields, "functions", table->rows);
  return status != PC_OK && job->is_wrong ? PC_WRONG : status;
}
