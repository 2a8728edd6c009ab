#include "cli/cli.h"
#include "interp/base/checked.h"

#include <signal.h>
#include <string.h>

static const cli_command *const commands[] = {&cli_verify, &cli_run,    &cli_diff,
                                              &cli_opt,    &cli_bisect, &cli_fuzz};

static void print_usage(FILE *stream) {
  fputs("usage: padcheck COMMAND [OPTION]...\n\n", stream);
  for (int i = 0; i < PC_COUNT_OF(commands); i++)
    fprintf(stream, "  %-8s %.*s\n", commands[i]->name, (int)strcspn(commands[i]->summary, "\n"),
            commands[i]->summary);
  fputs("\n'padcheck COMMAND --help' gives the options and an example.\n"
        "Exit codes: 0 all agrees, 1 the code under test is wrong, 2 nothing could be judged,\n"
        "3 the reference program has undefined behaviour.\n",
        stream);
}

static cli_exit run(int argc, char **argv) {
  const char *name = argc > 1 ? argv[1] : "";
  for (int i = 0; i < PC_COUNT_OF(commands); i++)
    if (strcmp(name, commands[i]->name) == 0)
      return cli_dispatch(commands[i], argc - 1, argv + 1);
  if (!strcmp(name, "--help") || !strcmp(name, "-h") || !strcmp(name, "help")) {
    print_usage(stdout);
    return EXIT_AGREES;
  }
  if (!strcmp(name, "--version")) {
    puts("padcheck " PADCHECK_VERSION);
    return EXIT_AGREES;
  }
  if (*name)
    fprintf(stderr, "padcheck: there is no command '%s'\n\n", name);
  print_usage(stderr);
  return EXIT_NOT_JUDGED;
}

int main(int argc, char **argv) {
  signal(SIGPIPE, SIG_IGN);
  cli_exit code = run(argc, argv);
  if (fflush(stdout) != 0 || ferror(stdout)) {
    perror("padcheck: cannot write to standard output");
    return code == EXIT_AGREES ? EXIT_NOT_JUDGED : (int)code;
  }
  return (int)code;
}
