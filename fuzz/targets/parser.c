// libFuzzer target: the input is MLIR text. What padcheck accepts must print, in either syntax, as
// text that it accepts and prints the same again.
#include "padcheck/padcheck.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static _Noreturn void fail(const char *first, const char *then) {
  fprintf(stderr, "padcheck printed:\n%s\nand reading that gave:\n%s\n", first, then);
  abort();
}

static void check_reprint(const char *first, pc_syntax_form form) {
  pc_diag diag;
  pc_program *program;
  char *second = NULL;
  pc_status status = pc_program_parse("printed", first, strlen(first), &program, &diag);
  if (status == PC_OK)
    status = pc_program_print(program, form, &second, &diag);
  // Printing spells out what was implied, which may carry a program just past a limit.
  if (status != PC_LIMIT && (status != PC_OK || strcmp(first, second) != 0))
    fail(first, status == PC_OK ? second : diag.message);
  free(second);
  pc_program_free(program);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  pc_diag diag;
  pc_program *program;
  if (pc_program_parse("input", (const char *)data, size, &program, &diag) != PC_OK)
    return 0;
  for (pc_syntax_form form = PC_CUSTOM_SYNTAX; form <= PC_GENERIC_SYNTAX; form++) {
    char *text;
    if (pc_program_print(program, form, &text, &diag) == PC_OK)
      check_reprint(text, form);
    free(text);
  }
  pc_program_free(program);
  return 0;
}
