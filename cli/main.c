#include "cli/cli.h"
#include "fuzz/isolate/isolate.h"
#include "interp/base/checked.h"

#include <signal.h>
#include <string.h>

static const cli_command *commands[32];

void cli_register(const cli_command *command, int place) { commands[place] = command; }

// How many arguments the command's name, such as "golden make", takes up; 0 if they do not spell
// it.
static int match(const char *name, int argc, char **argv) {
  size_t length = strcspn(name, " ");
  if (argc < 2 || strlen(argv[1]) != length || strncmp(name, argv[1], length) != 0)
    return 0;
  return !name[length] ? 1 : argc > 2 && strcmp(name + length + 1, argv[2]) == 0 ? 2 : 0;
}

static void print_usage(FILE *stream) {
  fputs("usage: padcheck COMMAND [OPTION]...\n\n", stream);
  for (int i = 0; i < PC_COUNT_OF(commands); i++)
    if (commands[i])
      fprintf(stream, "  %-13s %.*s\n", commands[i]->name, (int)strcspn(commands[i]->summary, "\n"),
              commands[i]->summary);
  fputs("\n'padcheck COMMAND --help' gives the options and an example.\n"
        "Exit codes: 0 all agrees, 1 the code under test is wrong, 2 nothing could be judged,\n"
        "3 the reference program has undefined behaviour.\n",
        stream);
}

static cli_exit run(int argc, char **argv) {
  const char *name = argc > 1 ? argv[1] : "";
  for (int i = 0; i < PC_COUNT_OF(commands); i++) {
    int words = commands[i] ? match(commands[i]->name, argc, argv) : 0;
    if (words)
      return cli_dispatch(commands[i], argc - words, argv + words);
  }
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
  if (argc == 3 && strcmp(argv[1], PC_HOST_ARGUMENT) == 0)
    return pc_host_plugin(argv[2]);
  cli_exit code = run(argc, argv);
  if (fflush(stdout) != 0 || ferror(stdout)) {
    perror("padcheck: cannot write to standard output");
    return code == EXIT_AGREES ? EXIT_NOT_JUDGED : (int)code;
  }
  return (int)code;
}
