#include "cli/cli.h"
#include "fuzz/runner/isolate.h"
#include "interp/base/checked.h"

#include <signal.h>
#include <string.h>

static const cli_command *const commands[] = {
    &cli_verify, &cli_run,    &cli_check,  &cli_diff,        &cli_opt,          &cli_bisect,
    &cli_fuzz,   &cli_reduce, &cli_report, &cli_golden_make, &cli_golden_check, &cli_conv};

// How many arguments the command's name, such as "golden make", takes up; 0 if they do not spell
// it.
static int match(const char *name, int argc, char **argv) {
  size_t length = strcspn(name, " ");
  if (argc < 2 || strlen(argv[1]) != length || strncmp(name, argv[1], length) != 0)
    return 0;
  return !name[length] ? 1 : argc > 2 && strcmp(name + length + 1, argv[2]) == 0 ? 2 : 0;
}

// Whether `word` is the first of the two in the command's name.
static bool is_in_group(const cli_command *command, const char *word) {
  size_t length = strlen(word);
  return strncmp(command->name, word, length) == 0 && command->name[length] == ' ';
}

// With a `group`, lists only the commands in it.
static void print_usage(FILE *stream, const char *group) {
  fprintf(stream, "usage: padcheck %s%sCOMMAND [OPTION]...\n\n", group, *group ? " " : "");
  for (int i = 0; i < PC_COUNT_OF(commands); i++)
    if (!*group || is_in_group(commands[i], group))
      fprintf(stream, "  %-13s %.*s\n", commands[i]->name, (int)strcspn(commands[i]->summary, "\n"),
              commands[i]->summary);
  fprintf(stream,
          "\n'padcheck %s%sCOMMAND --help' gives the options and an example.\n"
          "Exit codes: 0 all agrees, 1 the code under test is wrong, 2 nothing could be judged,\n"
          "3 the reference program has undefined behaviour.\n",
          group, *group ? " " : "");
}

static cli_exit run(int argc, char **argv) {
  const char *group = "";
  for (int i = 0; argc > 1 && i < PC_COUNT_OF(commands); i++) {
    int words = match(commands[i]->name, argc, argv);
    if (words)
      return cli_dispatch(commands[i], argc - words, argv + words);
    if (is_in_group(commands[i], argv[1]))
      group = argv[1];
  }
  int place = *group ? 2 : 1;
  const char *name = argc > place ? argv[place] : "";
  if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
    print_usage(stdout, group);
    return EXIT_AGREES;
  }
  if (!strcmp(name, "--version")) {
    puts("padcheck " PADCHECK_VERSION "\nbackends: " PADCHECK_BACKENDS);
    return EXIT_AGREES;
  }
  if (*name)
    fprintf(stderr, "padcheck: there is no command '%s%s%s'\n\n", group, *group ? " " : "", name);
  print_usage(stderr, group);
  return EXIT_NOT_JUDGED;
}

int main(int argc, char **argv) {
  signal(SIGPIPE, SIG_IGN);
  if (argc == 3 && strcmp(argv[1], PC_HOST_ARGUMENT) == 0)
    return pc_host_plugin(argv[2]);
  cli_exit code = run(argc, argv);
  if (fflush(stdout) != 0 || ferror(stdout)) {
    perror("padcheck: cannot write to standard output");
    return code == EXIT_AGREES ? EXIT_NOT_JUDGED : (int)code;
  }
  return (int)code;
}
