// Parsing a subcommand's options, and its --help.
#include "cli/interrupts.h"
#include "cli/job.h"
#include "interp/tensor/scalar.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>

enum { FIRST_CODE = 256, FILE_CODE = 1 };

static const struct {
  const char *name, *argument;
} options[] = {
#define OPTION(id, name, argument) {name, argument},
    CLI_OPTIONS(OPTION)
#undef OPTION
};

static void print_help(const cli_command *command) {
  printf("usage: padcheck %s %s%s[OPTION]...\n\n%s\n\n", command->name, command->files,
         *command->files ? " " : "", command->summary);
  for (const cli_option_use *use = command->options; use->help; use++) {
    const char *argument = options[use->option].argument;
    int width = printf("  --%s%s%s", options[use->option].name, argument ? "=" : "",
                       argument ? argument : "");
    for (const char *line = use->help; *line; line += *line == '\n', width = 0) {
      int length = (int)strcspn(line, "\n");
      printf("%*s%.*s\n", width < 25 ? 25 - width : 1, "", length, line);
      line += length;
    }
  }
  printf("\nexample:\n  %s\n", command->example);
}

static pc_status add_option(cli_arguments *arguments, cli_option option, pc_diag *diag) {
  cli_list *list = &arguments->options[option];
  const char *argument = options[option].argument;
  if (argument && list->count > 0 && !strstr(argument, "..."))
    return PC_FAIL(diag, PC_INVALID, "--%s is given twice", options[option].name);
  if (argument && !*optarg)
    return PC_FAIL(diag, PC_INVALID, "--%s needs a value", options[option].name);
  list->items[list->count++] = argument ? optarg : "";
  return PC_OK;
}

static bool is_own_option(const char *word, const struct option *table) {
  if (strncmp(word, "--", 2) != 0)
    return !strcmp(word, "-h");
  pc_span name = {word + 2, strcspn(word + 2, "=")};
  while (table->name && !pc_span_is(name, table->name))
    table++;
  return table->name || !word[2];
}

// Among foreign words, only a whole name is an option.
static int next_option(const cli_command *command, int argc, char **argv,
                       const struct option *table) {
  if (!command->takes_foreign_words || optind >= argc || is_own_option(argv[optind], table))
    return getopt_long(argc, argv, "-:h", table, NULL);
  optarg = argv[optind++];
  return FILE_CODE;
}

// Reads on past an error, so that --json is known when it is reported.
static pc_status parse(const cli_command *command, int argc, char **argv, cli_arguments *arguments,
                       bool *wants_help, pc_diag *diag) {
  struct option table[OPTION_COUNT + 2] = {{"help", no_argument, NULL, 'h'}};
  for (int i = 0; command->options[i].help; i++) {
    cli_option option = command->options[i].option;
    table[i + 1] = (struct option){options[option].name,
                                   options[option].argument ? required_argument : no_argument, NULL,
                                   FIRST_CODE + (int)option};
  }
  pc_status status = PC_OK;
  for (int code; (code = next_option(command, argc, argv, table)) != -1;) {
    *wants_help |= code == 'h';
    if (code == FILE_CODE)
      arguments->files.items[arguments->files.count++] = optarg;
    else if (code >= FIRST_CODE &&
             add_option(arguments, (cli_option)(code - FIRST_CODE), diag) != PC_OK)
      status = PC_INVALID;
    else if (code == ':')
      status = PC_FAIL(diag, PC_INVALID, "%s needs a value", argv[optind - 1]);
    else if (code == '?' && optopt > 0 && optopt < FIRST_CODE)
      status = PC_FAIL(diag, PC_INVALID, "%s has no option -%c; see 'padcheck %s --help'",
                       command->name, optopt, command->name);
    else if (code == '?')
      status = PC_FAIL(diag, PC_INVALID, "%s has no option %s; see 'padcheck %s --help'",
                       command->name, argv[optind - 1], command->name);
  }
  while (optind < argc)
    arguments->files.items[arguments->files.count++] = argv[optind++];
  if (status == PC_OK && (arguments->files.count < command->least_files ||
                          arguments->files.count > command->most_files))
    return PC_FAIL(diag, PC_INVALID,
                   "%s takes %s, but %d arguments are given; see 'padcheck %s --help'",
                   command->name, *command->files ? command->files : "only options",
                   arguments->files.count, command->name);
  return status;
}

static cli_command with_common_options(const cli_command *own) {
  cli_command command = *own;
  cli_option_use *end = command.options;
  while (end->help)
    end++;
  *end = (cli_option_use){OPTION_LIMIT, CLI_HELP_LIMIT};
  return command;
}

static pc_status run(const cli_command *command, const cli_arguments *arguments, cli_job *job,
                     pc_diag *diag) {
  PC_TRY(cli_set_limits(&arguments->options[OPTION_LIMIT], diag));
  cli_begin_guard(cli_text(arguments, OPTION_JSON));
  return command->run(arguments, job, diag);
}

cli_exit cli_dispatch(const cli_command *command, int argc, char **argv) {
  const cli_command whole = with_common_options(command);
  cli_watch_json_memory();
  cli_arguments arguments = {0};
  cli_job job = {0};
  pc_diag diag;
  const char **slots = calloc((size_t)argc * (OPTION_COUNT + 1), sizeof *slots);
  if (!slots)
    return cli_finish(&arguments, &job, PC_OUT_OF_MEMORY(&diag), &diag);
  arguments.files.items = slots;
  for (size_t i = 0; i < OPTION_COUNT; i++)
    arguments.options[i].items = slots + (i + 1) * (size_t)argc;

  bool wants_help = false;
  pc_status status = parse(&whole, argc, argv, &arguments, &wants_help, &diag);
  cli_exit code = EXIT_AGREES;
  if (wants_help)
    print_help(&whole);
  else
    code = cli_finish(&arguments, &job,
                      status == PC_OK ? run(&whole, &arguments, &job, &diag) : status, &diag);
  cli_end_guard();
  free(slots);
  return code;
}

const char *cli_text(const cli_arguments *arguments, cli_option option) {
  return arguments->options[option].count ? arguments->options[option].items[0] : NULL;
}

pc_status cli_integer(const cli_arguments *arguments, cli_option option, int64_t least,
                      int64_t most, int64_t *value, pc_diag *diag) {
  const char *text = cli_text(arguments, option);
  uint64_t bits;
  if (!text)
    return PC_OK;
  if (!pc_scalar_parse((pc_span){text, strlen(text)}, PC_INDEX, &bits) || (int64_t)bits < least ||
      (int64_t)bits > most)
    return PC_FAIL(diag, PC_INVALID,
                   "--%s needs a whole number from %" PRId64 " to %" PRId64 ", not '%s'",
                   options[option].name, least, most, text);
  *value = (int64_t)bits;
  return PC_OK;
}

pc_status cli_seed(const cli_arguments *arguments, uint64_t *seed, pc_diag *diag) {
  *seed = 1;
  return cli_integer(arguments, OPTION_SEED, 0, INT64_MAX, (int64_t *)seed, diag);
}

pc_status cli_seconds(const cli_arguments *arguments, cli_option option, double *seconds,
                      pc_diag *diag) {
  const char *text = cli_text(arguments, option);
  if (!text)
    return PC_OK;
  char *end;
  *seconds = strtod(text, &end);
  if (*end || !(*seconds > 0 && *seconds < 1e9))
    return PC_FAIL(diag, PC_INVALID, "--%s needs a positive number of seconds, not '%s'",
                   options[option].name, text);
  return PC_OK;
}
