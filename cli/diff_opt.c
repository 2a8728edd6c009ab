// padcheck diff FILE --opt=COMMAND: a lit test's file, chunk by chunk.
#include "check/diff/opt.h"
#include "cli/diff.h"
#include "cli/interrupts.h"
#include "interp/base/file.h"

#include <stdlib.h>

#define MAX_FILE_BYTES ((size_t)1 << 30)

// Ends the chunk with a NUL, and gives the start of the next line; or null if it is the last.
static char *cut_chunk(char *line, int *line_count) {
  static const char marker[] = "// -----";
  for (*line_count = 1;; ++*line_count) {
    char *end = strchrnul(line, '\n'), *text = line + strspn(line, " \t");
    if (strncmp(text, marker, strlen(marker)) == 0 && text[strlen(marker)] != '-') {
      *line = '\0';
      return end + (*end != '\0');
    }
    if (!*end)
      return NULL;
    line = end + 1;
  }
}

static void add_note(cli_diff_state *state, int line, cli_result result, const char *text) {
  cli_add_row(&state->table, &(cli_row){.line = line, .result = result, .text = text});
}

// With PC_OK there is either `job->other_program`, or a row that says why not.
static pc_status transform(cli_diff_state *state, const pc_source *chunk, pc_diag *diag) {
  cli_job *job = state->job;
  pc_command command = {cli_text(state->arguments, OPTION_OPT), CLI_COMMAND_SECONDS, NULL};
  PC_TRY(cli_seconds(state->arguments, OPTION_TIMEOUT, &command.seconds, diag));
  pc_response response = {0};
  pc_verdict verdict = {0};
  command.abandon = cli_defer_interrupts();
  pc_status status = pc_transform_module(&command, chunk->text, job->program != NULL,
                                         &job->other_program, &response, diag);
  cli_resume_interrupts();
  if (status != PC_OK)
    status = pc_judge_status(status, &response, &verdict, diag);
  pc_response_release(&response);
  // Output that padcheck cannot read is no fault if it could not read the input either.
  if (verdict.failure && (job->program || verdict.failure != PC_INVALID_OUTPUT))
    cli_add_failure(state, (cli_row){.line = *chunk->lines}, &verdict);
  if (status != PC_UNSUPPORTED && status != PC_LIMIT)
    return status;
  if (job->program)
    add_note(state, *chunk->lines,
             verdict.outcome == PC_REFUSED ? RESULT_REFUSED : RESULT_NOT_JUDGED, diag->message);
  return PC_OK;
}

static bool mentions(const char *text, const char *symbol) {
  for (const char *at = text; *symbol && (at = strstr(at, symbol)); at++)
    if (at > text && strchr("@\"", at[-1]))
      return true;
  return false;
}

static pc_status judge_chunk(cli_diff_state *state, const pc_source *chunk, pc_diag *diag) {
  cli_job *job = state->job;
  const char *name = cli_text(state->arguments, OPTION_FUNCTION);
  if (name && !mentions(chunk->text, name + (*name == '@')))
    return PC_OK;
  if (strstr(chunk->text, "expected-error")) {
    add_note(state, *chunk->lines, RESULT_SKIPPED, "it expects an error");
    return PC_OK;
  }
  pc_pairs pairs;
  pc_diag reason;
  if (pc_program_parse_source(chunk, &job->program, &reason) != PC_OK) {
    add_note(state, *chunk->lines, RESULT_NOT_JUDGED, reason.message);
    return transform(state, chunk, diag); // It may still crash.
  }
  PC_TRY(pc_pair_functions(job->program, NULL, name, &pairs, diag));
  if (pairs.count == 0 && name)
    return PC_OK;
  PC_TRY(transform(state, chunk, diag));
  if (!job->other_program)
    return PC_OK;
  if (pairs.count == 0)
    add_note(state, *chunk->lines, RESULT_SKIPPED, "it has no function");
  PC_TRY(pc_pair_functions(job->program, job->other_program, name, &pairs, diag));
  return pairs.count ? cli_diff_pairs(state, &pairs, diag) : PC_OK;
}

static pc_status judge_chunks(cli_diff_state *state, const char *path, char *text, pc_diag *diag) {
  cli_job *job = state->job;
  for (int first_line = 1, count; text; first_line += count) {
    const char *start = text;
    text = cut_chunk(text, &count);
    int *lines = calloc((size_t)count, sizeof *lines);
    if (!lines)
      return PC_OUT_OF_MEMORY(diag);
    for (int i = 0; i < count; i++)
      lines[i] = first_line + i;
    pc_status status = judge_chunk(state, &(pc_source){path, start, strlen(start), lines}, diag);
    pc_program_free(job->program);
    pc_program_free(job->other_program);
    job->program = job->other_program = NULL;
    free(lines);
    PC_TRY(status);
  }
  if (json_array_size(state->table.rows) == 0)
    return PC_FAIL(diag, PC_INVALID, "%s has no function '%s'", path,
                   cli_text(state->arguments, OPTION_FUNCTION));
  return PC_OK;
}

pc_status cli_diff_chunks(cli_diff_state *state, pc_diag *diag) {
  const char *path = state->arguments->files.items[0];
  char *text;
  size_t length;
  PC_TRY(pc_file_read(path, MAX_FILE_BYTES, &text, &length, diag));
  pc_status status =
      strlen(text) < length
          ? PC_FAIL(diag, PC_INVALID, "%s is not UTF-8 text: byte %zu is a NUL", path, strlen(text))
          : judge_chunks(state, strcmp(path, "-") ? path : "<stdin>", text, diag);
  free(text);
  return status;
}
