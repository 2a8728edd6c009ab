// Commands whose right exit codes are known. Each line of checks.txt has those codes, joined by |,
// and a command, which runs in a fresh copy of programs/. The comment above it says why.
#include "tests/peers/peers.h"
#include "tests/support/programs.h"

TestSuite(verdicts, .init = enter_scratch, .fini = leave_scratch, .timeout = 500);

#define FOLDER SOURCE_FOLDER "/tests/verdicts"

// "" if it needs none.
static const char *peer_of(const char *command) {
  static const char *const peers[][2] = {{"iree-opt ", "iree-opt"},
                                         {"iree-compile ", "iree-opt"},
                                         {"mlir-opt-22 ", "mlir-opt-22"},
                                         {"asan-opt.sh", "mlir-opt-22"}};
  for (int i = 0; i < PC_COUNT_OF(peers); i++)
    if (strstr(command, peers[i][0]))
      return peers[i][1];
  return "";
}

// Gives what is wrong, or "".
static const char *run_check(const char *line, const char *why) {
  const char *command = strchr(line, ' ') + 1;
  // A sanitizer cannot start with so little address space.
  if (IS_SANITIZED && strncmp(command, "ulimit -v", strlen("ulimit -v")) == 0)
    command = strchr(command, ';') + 1;
  // It would also take minutes over the 29 million elements of this program.
  if (IS_SANITIZED && strstr(command, "big-relu"))
    command = text_of("sed -i s/32x256/2x16/g big-relu.*; %s", command);
  setenv("CHECK", command, true);
  output printed = shell(0, "rm -rf copy && cp -r '" FOLDER "/programs' copy && cd copy && "
                            "{ bash -c \"$CHECK\" >../printed; echo $?; }");
  if (printed.out[1] == '\n' && memchr(line, *printed.out, strcspn(line, " ")))
    return "";
  return text_of("%s\n%s\n%.500s%.500sexit %s\n", why, line, printed.err, file_text("printed"),
                 printed.out);
}

static void run_checks(const char *peer) {
  if (*peer)
    need_tool(peer);
  const char *why = "", *failures = "";
  int count = 0;
  char *rest = text_of("%s", file_text(FOLDER "/checks.txt"));
  for (const char *line; (line = strsep(&rest, "\n"));) {
    if (*line == '#') {
      why = line;
    } else if (*line && strcmp(peer_of(line), peer) == 0) {
      failures = text_of("%s%s", failures, run_check(line, why));
      count++;
    }
  }
  test_subject = failures;
  CHECK(count > 0 && !*failures);
}

Test(verdicts, of_padcheck_alone) { run_checks(""); }
Test(verdicts, on_what_mlir_makes) { run_checks("mlir-opt-22"); }
Test(verdicts, on_what_iree_makes) { run_checks("iree-opt"); }
