// padcheck conv
#include "check/problem/conv/driver_line.h"
#include "check/problem/space.h"
#include "cli/cli.h"
#include "interp/base/file.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_INPUT_BYTES = 1 << 20 };

// An empty word, such as the value in `-C ""`, gets its quotes back.
static void join_words(const void *context, FILE *stream) {
  const cli_list *words = context;
  for (int i = 0; i < words->count; i++) {
    const char *word = words->items[i];
    fprintf(stream, *word ? "%s " : "'%s' ", word);
  }
}

static pc_status read_problem(const char *text, int64_t most_batch, pc_driver_line *line,
                              pc_diag *diag) {
  PC_TRY(pc_problem_parse(text, &line->problem, diag));
  line->problem.batch = pc_min(line->problem.batch, most_batch);
  line->directions = 1U << line->problem.direction;
  return pc_problem_finish(&line->problem, diag);
}

static pc_status read_line(const cli_arguments *arguments, pc_driver_line *line, pc_diag *diag) {
  const cli_list *words = &arguments->files;
  int64_t most_batch = INT64_MAX;
  PC_TRY(cli_integer(arguments, OPTION_BATCH, 1, INT32_MAX, &most_batch, diag));
  char *text;
  size_t length;
  if (words->count == 1 && !strcmp(words->items[0], "-")) {
    PC_TRY(pc_file_read("-", MAX_INPUT_BYTES, &text, &length, diag));
  } else {
    PC_TRY(pc_capture(join_words, words, &text, diag));
    length = strlen(text);
  }
  pc_status status = pc_names_operator(text)
                         ? read_problem(text, most_batch, line, diag)
                         : pc_driver_line_parse((pc_span){text, length}, most_batch, line, diag);
  free(text);
  return status;
}

static void say_which_is_main(unsigned directions) {
  fprintf(stderr, "padcheck: the line names %d directions: @main is %s",
          __builtin_popcount(directions),
          pc_direction_name((pc_direction)__builtin_ctz(directions)));
  while ((directions &= directions - 1))
    fprintf(stderr, ", then --function=%s",
            pc_direction_name((pc_direction)__builtin_ctz(directions)));
  fputc('\n', stderr);
}

static pc_status conv(const cli_arguments *arguments, cli_job *job, pc_diag *diag) {
  (void)job;
  pc_driver_line line;
  char *mlir;
  PC_TRY(read_line(arguments, &line, diag));
  PC_TRY(pc_driver_line_mlir(&line, &mlir, diag));
  if (__builtin_popcount(line.directions) > 1)
    say_which_is_main(line.directions);
  fputs(mlir, stdout);
  free(mlir);
  return PC_OK;
}

const cli_command cli_conv = {
    "conv",
    "LINE...",
    1,
    INT_MAX,
    "Print the convolution that an MIOpenDriver command line names, as MLIR.\n"
    "Forward takes (image, filter) and with -b 1 a bias, backward data (d_output, filter) and\n"
    "backward weights (d_output, image). The first direction that -F names is @main; any others\n"
    "have their own names, such as @backward_data. A LINE of - is standard input.\n"
    "A problem, as a finding names it, will do too: 'max_pool2d size=8x8 window=2x2'.",
    "padcheck conv 'convfp16 -n 2 -c 3 -H 8 -W 8 -k 4 -y 3 -x 3 -p 1 -q 1 -F 1'",
    {{OPTION_BATCH, "cut a larger batch to N"}},
    .run = conv,
    .takes_foreign_words = true,
};
