// A full disk, a closed pipe and signals. `ulimit -f` stands for the disk: a write fails midway.
#include "tests/support/programs.h"
#include "tests/support/shell.h"

#include <fcntl.h>
#include <poll.h>
#include <signal.h>
#include <sys/inotify.h>
#include <sys/wait.h>
#include <unistd.h>

SCRATCH_SUITE(faults);

#define DEBUGGING "\"$EXAMPLES\"/debugging/"
#define CHECK_WRONG                                                                                \
  "padcheck check " DEBUGGING "im2col.mlir --input=@" DEBUGGING "image.npy --actual=@" DEBUGGING   \
  "wrong.npy"
#define TWO_OUTPUTS "padcheck run two.mlir --output=@made/a.npy --output=@made/b.npy --input="

static void write_two_outputs(void) {
  write_file("two.mlir", "func.func @main(%n: index) -> (i8, tensor<?xi8>) {\n"
                         "  %v = arith.constant 7 : i8\n"
                         "  %t = tensor.splat %v[%n] : tensor<?xi8>\n"
                         "  return %v, %t : i8, tensor<?xi8>\n}");
  shell(0, "mkdir made");
}

static const char *made(void) { return shell(0, "ls -A made").out; }

Test(faults, a_full_disk_leaves_no_file_and_spoils_no_old_one) {
  write_two_outputs();
  write_file("one.mlir", "!t = tensor<9999xi8>\nfunc.func @main(%x: !t) -> !t { return %x : !t }");
  const char *commands[] = {
      (TWO_OUTPUTS "100000"), (CHECK_WRONG " --picture=made/wrong.png"),
      "padcheck golden check \"$EXAMPLES\"/../golden/set --backend=sim --junit=made/report.xml",
      "TMPDIR=made padcheck diff one.mlir --exec=true"};
  for (int i = 0; i < PC_COUNT_OF(commands); i++) {
    // Through a pipe, which the limit does not touch.
    const char *printed =
        shell(0, text_of("(ulimit -f 2; %s 2>&1; echo exit $?) | tail -n 3", commands[i])).out;
    CHECK_CONTAINS(printed, "cannot write made/");
    CHECK_CONTAINS(printed, ": File too large\nexit 2\n");
    CHECK_TEXT(made(), "");
  }
  CHECK_CONTAINS(shell(2, "echo old >made/a.npy && ulimit -f 2 && " TWO_OUTPUTS "100000").err,
                 "File too large");
  CHECK_TEXT(shell(0, "cat made/*").out, "old\n");
  CHECK_CONTAINS(shell(2, "rm made/* && padcheck run two.mlir --input=9 --output=@made/a.npy "
                          "--output=@/dev/full")
                     .err,
                 "No space left");
  CHECK_TEXT(made(), "");
}

// Starts a shell command with the usual signal dispositions. It writes to "err", and to `out`.
static pid_t start(const char *command, int out) {
  test_subject = command;
  const char *script = text_of("exec %s 2>err", command);
  pid_t child = fork();
  CHECK(child >= 0);
  if (child == 0) {
    for (int number = 1; number < SIGRTMIN; number++)
      signal(number, SIG_DFL);
    dup2(out, STDOUT_FILENO);
    execl("/bin/sh", "sh", "-c", script, NULL);
    _exit(127);
  }
  close(out);
  return child;
}

static int exit_code_of(pid_t child) {
  int status;
  CHECK(waitpid(child, &status, 0) == child && WIFEXITED(status));
  return WEXITSTATUS(status);
}

Test(faults, output_that_nobody_takes_is_an_error) {
  write_two_outputs();
  // Printing the first to the end would outlast the suite's timeout.
  const char *commands[] = {"padcheck run two.mlir --input=300000000",
                            "padcheck run two.mlir --input=3 --json",
                            "padcheck opt \"$EXAMPLES\"/padded-conv.mlir --pass=conv-to-im2col",
                            "padcheck conv 'conv -n 2 -c 3 -H 8 -W 8 -k 4 -y 3 -x 3 -F 1'",
                            "padcheck diff two.mlir two.mlir --input=3"};
  for (int i = 0; i < PC_COUNT_OF(commands); i++) {
    int ends[2];
    CHECK(pipe(ends) == 0 && close(ends[0]) == 0);
    CHECK_EQUAL(exit_code_of(start(commands[i], ends[1])), 2);
    CHECK_CONTAINS(file_text("err"), "cannot write to standard output: Broken pipe");
    if (i > 0)
      CHECK_CONTAINS(shell(2, text_of("%s >/dev/full", commands[i])).err, "No space left");
  }
}

static const int stops[] = {SIGINT, SIGTERM, SIGHUP};

static void check_interrupted(pid_t child) {
  CHECK_EQUAL(exit_code_of(child), 2);
  CHECK_TEXT(file_text("err"), "padcheck: interrupted\n");
}

Test(faults, a_signal_ends_any_subcommand_with_a_message) {
  static const char *const commands[] = {
      "padcheck run pipe --json", "padcheck check pipe --picture=x.png",
      "padcheck opt pipe",        "padcheck diff pipe",
      "padcheck bisect pipe",     "padcheck verify pipe"};
  shell(0, "mkfifo pipe");
  for (int i = 0; i < PC_COUNT_OF(commands); i++) {
    pid_t child = start(commands[i], creat("out", 0600));
    int writer = open("pipe", O_WRONLY); // Returns once padcheck is reading.
    kill(child, stops[i % PC_COUNT_OF(stops)]);
    check_interrupted(child);
    close(writer);
    CHECK_TEXT(file_text("out"),
               i ? "" : "{\"verdict\": \"error\", \"message\": \"interrupted\"}\n");
  }
}

Test(faults, a_signal_while_files_are_written_leaves_all_of_them_whole) {
  write_two_outputs();
  for (int i = 0; i < PC_COUNT_OF(stops); i++) {
    struct pollfd watch = {inotify_init1(IN_CLOEXEC), POLLIN, 0};
    CHECK(inotify_add_watch(watch.fd, "made", IN_CREATE) >= 0);
    pid_t child = start(TWO_OUTPUTS "60000000", creat("out", 0600));
    CHECK(poll(&watch, 1, -1) == 1);
    kill(child, stops[i]);
    int code = exit_code_of(child);
    CHECK(code == 2 || code == 0); // It may have been done already.
    CHECK_TEXT(shell(0, "cd made && stat -c '%n %s' * && rm *").out, "a.npy 129\nb.npy 60000128\n");
    close(watch.fd);
  }
}

Test(faults, a_signal_takes_the_command_of_a_diff_and_its_folder_along) {
  write_two_outputs();
  shell(0, "mkfifo pipe");
  for (int i = 0; i < PC_COUNT_OF(stops); i++) {
    pid_t child = start("env TMPDIR=made padcheck diff two.mlir --input=3 --timeout=999 "
                        "--exec='sleep 200 >pipe; true'",
                        creat("out", 0600));
    int reader = open("pipe", O_RDONLY);
    CHECK_CONTAINS(made(), "padcheck-");
    kill(child, stops[i]);
    check_interrupted(child);
    CHECK_EQUAL(read(reader, &(char){0}, 1), 0); // So the writer is gone.
    close(reader);
    CHECK_TEXT(made(), "");
  }
}

Test(faults, a_command_that_is_stopped_from_outside_once_has_not_crashed) {
  write_two_outputs();
  write_file("subject.sh",
             "test -e \"$MARK\" || { : >stopped; kill -TERM $$; }\n"
             "padcheck run two.mlir --input=3 --output=@$1/actual0.npy --output=@$1/actual1.npy");
  const char *diff = "padcheck diff two.mlir --input=3 --exec='sh subject.sh'";
  shell(0, text_of("MARK=stopped %s", diff));
  CHECK_CONTAINS(shell(1, text_of("MARK=never %s", diff)).out, "died of SIGTERM");
}

Test(faults, a_result_too_large_to_read_is_not_a_wrong_one) {
  write_two_outputs();
  CHECK_CONTAINS(
      shell(2,
            "padcheck diff two.mlir --input=1000000 --limit=memory=1.5M --exec='f() { padcheck "
            "run two.mlir --input=1000000 --output=@$1/actual0.npy --output=@$1/actual1.npy; }; f'")
          .err,
      "past the limit of 1.5 MiB");
}
