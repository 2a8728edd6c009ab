#include "cli/golden.h"

#include "interp/base/checked.h"

#include <signal.h>

static atomic_bool was_interrupted;

static void interrupt(int signal_number) {
  atomic_store(&was_interrupted, true);
  signal(signal_number, SIG_DFL);
}

const atomic_bool *cli_catch_interrupts(void) {
  static const int signals[] = {SIGINT, SIGTERM, SIGHUP};
  // What nohup has turned off stays off.
  for (int i = 0; i < PC_COUNT_OF(signals); i++)
    if (signal(signals[i], interrupt) == SIG_IGN)
      signal(signals[i], SIG_IGN);
  return &was_interrupted;
}
