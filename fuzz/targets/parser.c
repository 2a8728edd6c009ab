// libFuzzer target: the input is MLIR text. What padcheck accepts must print, in either syntax, as
// text that it accepts and prints the same again. Its functions are then run, under small limits.
#include "fuzz/targets/running.h"

#include <ctype.h>

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

typedef struct token {
  size_t start, end;
} token;

static bool is_in_word(uint8_t c) { return isalnum(c) || c == '_' || c == '.' || c == '%'; }
static bool is_in_number(uint8_t c) { return isdigit(c) || c == '?'; }
static bool is_in_type(uint8_t c) { return isalnum(c) || c == '?' || c == '<' || c == '>'; }
static bool is_in_line(uint8_t c) { return c != '\n'; }

static token pick_token(pc_random *random, const uint8_t *data, size_t size,
                        bool (*belongs)(uint8_t)) {
  size_t start = (size_t)pc_below(random, (int)size);
  while (start < size && !belongs(data[start]))
    start++;
  token picked = {start, start};
  while (picked.start > 0 && belongs(data[picked.start - 1]))
    picked.start--;
  while (picked.end < size && belongs(data[picked.end]))
    picked.end++;
  return picked;
}

// A changed byte seldom gets past the parser to a verifier or the printer. So half of the time, one
// word, number, type or line takes the place of another.
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed) {
  static bool (*const kinds[])(uint8_t) = {is_in_word, is_in_number, is_in_type, is_in_line};
  pc_random random = pc_random_for(seed, 0);
  int kind = pc_below(&random, 8);
  if (kind >= 4 || size == 0)
    return LLVMFuzzerMutate(data, size, room);
  token from = pick_token(&random, data, size, kinds[kind]),
        to = pick_token(&random, data, size, kinds[kind]);
  uint8_t copy[256];
  size_t length = from.end - from.start, new_size = size - (to.end - to.start) + length;
  if (length > sizeof copy || new_size > room)
    return LLVMFuzzerMutate(data, size, room);
  memcpy(copy, data + from.start, length);
  memmove(data + to.start + length, data + to.end, size - to.end);
  memcpy(data + to.start, copy, length);
  return new_size;
}

static _Noreturn void fail(const char *first, const char *then) {
  fprintf(stderr, "padcheck printed:\n%s\nand reading that gave:\n%s\n", first, then);
  abort();
}

// Gives the program that the printed text stands for, or null.
static pc_program *reprint(const pc_program *original, pc_syntax_form form) {
  pc_diag diag;
  pc_program *program;
  char *first, *second = NULL;
  if (pc_program_print(original, form, &first, &diag) != PC_OK)
    return NULL;
  pc_status status = pc_program_parse("printed", first, strlen(first), &program, &diag);
  if (status == PC_OK)
    status = pc_program_print(program, form, &second, &diag);
  // Printing spells out what was implied, which may carry a program just past a limit.
  if (status != PC_LIMIT && (status != PC_OK || strcmp(first, second) != 0))
    fail(first, status == PC_OK ? second : diag.message);
  free(second);
  free(first);
  return program;
}

static pc_backend sim;

// Large enough for most fast paths, and for loops to be looked ahead in.
int LLVMFuzzerInitialize(const int *argc, char ***argv) {
  (void)argc;
  (void)argv;
  pc_limits limits;
  pc_diag diag;
  pc_get_limits(&limits);
  limits.tensor_bytes = 6 << 20;
  limits.memory_bytes = 64 << 20;
  limits.steps = 1200000;
  require(pc_set_limits(&limits, &diag) == PC_OK && pc_backend_open("sim", &sim, &diag) == PC_OK,
          "the target cannot start", &diag);
  return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  pc_diag diag;
  pc_program *program;
  if (pc_program_parse("input", (const char *)data, size, &program, &diag) != PC_OK)
    return 0;
  pc_program *reprinted[] = {reprint(program, PC_CUSTOM_SYNTAX),
                             reprint(program, PC_GENERIC_SYNTAX)};
  for (int i = 0; i < program->function_count; i++) {
    subjects all = {.sim = &sim, .random = pc_random_for(size, (uint64_t)i)};
    for (int form = 0; form < PC_COUNT_OF(reprinted); form++)
      all.reprinted[form] = reprinted[form] ? reprinted[form]->functions[i] : NULL;
    if (!program->functions[i]->refusal)
      run_every_way(program->functions[i], &all);
  }
  pc_program_free(reprinted[0]);
  pc_program_free(reprinted[1]);
  pc_program_free(program);
  return 0;
}
