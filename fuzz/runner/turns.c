#include "fuzz/runner/turns.h"

#include "check/support/command.h"

#include <errno.h>
#include <fcntl.h>
#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

enum { OTHER_SLEEPS = 2 };

// About what two wake-ups cost, which bounds the waste on an op that is slow.
static const double seconds_to_spin = 60e-6;

void pc_reset_turns(pc_turns *turns) {
  turns->state = PC_HOST | OTHER_SLEEPS;
  turns->spins = false;
}

// Of the whole machine: the 2 of "0.77 0.80 1.03 2/345 678". 0 if it is not known.
static long count_runnable_threads(void) {
  char text[96] = "";
  int file = open("/proc/loadavg", O_RDONLY | O_CLOEXEC);
  if (file < 0)
    return 0;
  char *slash = read(file, text, sizeof text - 1) > 0 ? strchr(text, '/') : NULL;
  close(file);
  const char *space = slash ? memrchr(text, ' ', (size_t)(slash - text)) : NULL;
  return space ? strtol(space, NULL, 10) : 0;
}

bool pc_has_cores_for(int sleepers) {
  cpu_set_t cores;
  long runnable = count_runnable_threads();
  return runnable > 0 && sched_getaffinity(0, sizeof cores, &cores) == 0 &&
         runnable + sleepers <= CPU_COUNT(&cores);
}

void pc_decide_on_spinning(pc_turns *turns) {
  turns->spins = pc_has_cores_for(turns->state & OTHER_SLEEPS ? 1 : 0);
}

bool pc_pass_turn(pc_turns *turns, pc_party to, int socket) {
  return !(atomic_exchange(&turns->state, (int)to) & OTHER_SLEEPS) || pc_send(socket, PC_YOUR_TURN);
}

bool pc_spin_for_turn(pc_turns *turns, pc_party side) {
  int other = side == PC_HOST ? PC_TESTER : PC_HOST;
  if (turns->spins)
    for (double end = pc_seconds_now() + seconds_to_spin;
         turns->state == other && pc_seconds_now() < end;)
      ;
  return !atomic_compare_exchange_strong(&turns->state, &other, other | OTHER_SLEEPS);
}

bool pc_send(int socket, char message) { return send(socket, &message, 1, MSG_NOSIGNAL) == 1; }

int pc_try_to_receive(int file) {
  unsigned char message = 0;
  return read(file, &message, 1) < 0 && (errno == EINTR || errno == EAGAIN) ? -1 : message;
}

int pc_receive(int file) {
  int message;
  while ((message = pc_try_to_receive(file)) < 0)
    ;
  return message;
}
