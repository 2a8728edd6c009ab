#include "check/support/tool_failure.h"

#include "interp/base/checked.h"
#include "interp/base/file.h"

#include <ctype.h>
#include <fnmatch.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

static const char *find_sanitizer_report(const char *text) {
  const char *found = strstr(text, "Sanitizer:");
  if (found) {
    while (found > text && isalpha((unsigned char)found[-1]))
      found--;
    return found;
  }
  // UBSan's follows a line and a column.
  for (found = text; (found = strstr(found, ": runtime error: ")); found++)
    if (found > text && isdigit((unsigned char)found[-1]))
      return found + 2;
  return NULL;
}

const char *pc_find_crash_report(const char *text) {
  // Those that name a cause come first.
  static const char *const markers[] = {
      "Assertion `",
      "Assertion '",
      "Assertion failed",
      "LLVM ERROR:",
      "UNREACHABLE executed",
      "internal compiler error",
      "Internal compiler error",
      "Internal Compiler Error",
      "INTERNAL COMPILER ERROR",
      "error in backend:",
      "terminate called",
      "panicked at",
      "stack smashing detected",
      "double free or corruption",
      "========= Invalid ", // NVIDIA's compute-sanitizer.
      "Memory access fault by GPU",
      "Segmentation fault", // From a shell, if the last command of its pipeline lives.
      "(core dumped)",
      "and include the crash backtrace",
      "Stack dump:",
  };
  const char *found = find_sanitizer_report(text);
  for (int i = 0; i < PC_COUNT_OF(markers) && !found; i++)
    found = strstr(text, markers[i]);
  return found;
}

// From "error: " to the end of its line; empty if there is none.
static pc_span first_error(const char *text) {
  const char *start = strstr(text, "error: ");
  return (pc_span){start ? start : text, start ? strcspn(start, "\n") : 0};
}

static bool matches_any(const char *text, const char *const *patterns, int count) {
  for (int i = 0; i < count; i++)
    if (fnmatch(patterns[i], text, 0) == 0)
      return true;
  return false;
}

bool pc_reads_like_verifier_error(const char *text) {
  static const char *const verifiers[] = {"*failed to verify*",
                                          "*verification failed*",
                                          "*does not dominate*",
                                          "*does*n?t match*",
                                          "*do*n?t match*",
                                          "*null operand found*",
                                          "*no terminator*",
                                          "*incompatible with*",
                                          "*' op operand #*",
                                          "*' op result #*",
                                          "*' op region*",
                                          "*' op attribute *",
                                          "*' op requires *",
                                          "*' op expect*",
                                          "*' op inferred *",
                                          "*' op incorrect *",
                                          "*' op invalid *",
                                          "*' op using value defined outside*",
                                          "*' op *mismatch*",
                                          "*' op *control flow edge*",
                                          "*' op *cast incompatible*",
                                          "*' op *does not reference a valid*",
                                          "*' op must have*",
                                          "*' op *must match*",
                                          "*' op *out-of-bounds*",
                                          "*error: expected *type to be*",
                                          "*' op has * operands, but*"};
  static const char *const refusals[] = {"*unsupported*", "*not supported*", "*not implemented*",
                                         "*custom op '*", "*failed to legalize*"};
  pc_span error = first_error(text);
  char line[400];
  snprintf(line, sizeof line, "%.*s", (int)pc_min((int64_t)error.length, INT_MAX), error.start);
  return matches_any(line, verifiers, PC_COUNT_OF(verifiers)) &&
         !matches_any(line, refusals, PC_COUNT_OF(refusals));
}

// The flags that make the tool of this name skip the verifier after each pass; or null. An opt tool
// may be a script that drops them, so it is also asked for a report that shows that they arrived.
static const char *flags_to_skip_verifier(pc_span word) {
  static const char *const opt_tools[] = {"*-opt", "*-opt-[0-9]", "*-opt-[0-9][0-9]"};
  while (word.length && strchr("'\"", word.start[word.length - 1]))
    word.length--;
  char path[PATH_MAX];
  snprintf(path, sizeof path, "%.*s", (int)pc_min((int64_t)word.length, PATH_MAX), word.start);
  if (*path == '-' || strchr(path, '='))
    return NULL;
  if (fnmatch("*iree-compile", path, 0) == 0)
    return " --verify=false";
  return matches_any(path, opt_tools, PC_COUNT_OF(opt_tools)) ? " --verify-each=false --mlir-timing"
                                                              : NULL;
}

static pc_span word_at(const char *at) { return (pc_span){at, strcspn(at, " \t\n;|&()<>")}; }

static void print_without_verifier(const void *command, FILE *stream) {
  for (const char *at = command; *at;) {
    pc_span word = word_at(at);
    const char *flags = flags_to_skip_verifier(word);
    fprintf(stream, "%.*s%s", (int)word.length, at, flags ? flags : "");
    at += word.length;
    if (*at)
      fputc(*at++, stream);
  }
}

// A verifier's error looks just like one about the input, or one by which a pass gives up. But only
// the verifier's goes away when the tool is told not to verify.
static pc_status ask_whether_verifier(const pc_command *command, const char *input,
                                      const char *argument, const char *errors, bool *is_verifier,
                                      pc_diag *diag) {
  pc_span error = first_error(errors);
  *is_verifier = pc_reads_like_verifier_error(errors);
  if (!error.length)
    return PC_OK;
  char *text;
  PC_TRY(pc_capture(print_without_verifier, command->text, &text, diag));
  pc_command_result again = {0};
  pc_diag reason;
  pc_status status = PC_OK;
  if (strcmp(text, command->text) != 0)
    status = pc_run_command(&(pc_command){text, command->seconds, command->abandon}, input,
                            argument, &again, &reason);
  if (again.errors && !strstr(again.errors, "Unknown command line argument") &&
      (again.ending || strstr(text, " --verify=false") ||
       strstr(again.errors, "Execution time report"))) {
    // With its place: the next tool of a pipeline may reject the same op as its input.
    const char *line = error.start;
    while (line > errors && line[-1] != '\n')
      line--;
    size_t length = (size_t)(error.start - line) + error.length;
    if (!memmem(again.errors, strlen(again.errors), line, length))
      *is_verifier |= again.ending != PC_HUNG;
    else
      *is_verifier = false;
  }
  pc_command_result_release(&again);
  free(text);
  if (status != PC_SYSTEM && status != PC_LIMIT)
    return PC_OK;
  *diag = reason;
  return status;
}

// A printer makes none of these.
bool pc_is_syntax_error(const pc_diag *reason) {
  pc_line line = pc_printable_line(reason->message);
  return strstr(line.text, ": expected ") || strstr(line.text, "is never closed") ||
         strstr(line.text, "does not end on its line");
}

bool pc_tool_reads(const pc_command *command, const char *module) {
  pc_span tool = {NULL, 0};
  for (const char *at = command->text; *at; at += word_at(at).length ? word_at(at).length : 1) {
    const char *flags = flags_to_skip_verifier(word_at(at));
    tool = flags && strstr(flags, "--mlir-timing") ? word_at(at) : tool;
  }
  char *text;
  if (!tool.start || asprintf(&text, "%.*s --allow-unregistered-dialect --mlir-timing",
                              (int)tool.length, tool.start) < 0)
    return false;
  pc_command_result result;
  bool reads = pc_run_command(&(pc_command){text, command->seconds, command->abandon}, module, NULL,
                              &result, &(pc_diag){0}) == PC_OK &&
               strstr(result.errors, "Execution time report");
  pc_command_result_release(&result);
  free(text);
  return reads;
}

pc_status pc_run_compiler(const pc_command *command, const char *input, const char *argument,
                          pc_command_result *result, pc_diag *diag) {
  pc_status status = pc_run_command(command, input, argument, result, diag);
  return status == PC_UNSUPPORTED ? pc_classify_refusal(command, input, argument, result, diag)
                                  : status;
}

pc_status pc_classify_refusal(const pc_command *command, const char *input, const char *argument,
                              const pc_command_result *result, pc_diag *diag) {
  bool is_verifier;
  PC_TRY(ask_whether_verifier(command, input, argument, result->errors, &is_verifier, diag));
  if (!is_verifier)
    return PC_UNSUPPORTED;
  pc_span error = first_error(result->errors);
  return PC_FAIL(diag, PC_WRONG, "a pass made IR that does not verify: %s",
                 pc_printable_line(error.start + strlen("error: ")).text);
}
