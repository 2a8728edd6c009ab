// How the tester and the host take turns. Waking a process on an idle core takes several times as
// long as a small case, so while there are cores to spare, each side spins before it sleeps. Only a
// side that sleeps gets a byte on the socket.
#ifndef PADCHECK_FUZZ_RUNNER_TURNS_H
#define PADCHECK_FUZZ_RUNNER_TURNS_H

#include <stdatomic.h>
#include <stdbool.h>

typedef enum pc_party { PC_TESTER, PC_HOST } pc_party;
// The bytes on the socket. All but the first are for a fork server; a pid_t follows PC_COPY_MADE.
enum { PC_YOUR_TURN = 1, PC_COPY_MADE, PC_COPY_ENDED, PC_COPY_WANTED };

// In the shared memory.
typedef struct pc_turns {
  atomic_int state; // Whose turn it is, and a bit for whether the other side sleeps.
  atomic_bool spins;
} pc_turns;

// Whether each thread that can run now would still have a core if so many more woke up.
bool pc_has_cores_for(int sleepers);

// For a host that is about to start, whose turn it then is.
void pc_reset_turns(pc_turns *turns);
// The tester calls this now and then, during its turn.
void pc_decide_on_spinning(pc_turns *turns);
// False if the other side has gone.
bool pc_pass_turn(pc_turns *turns, pc_party to, int socket);
// True if it is this side's turn. Else it must read the socket.
bool pc_spin_for_turn(pc_turns *turns, pc_party side);

bool pc_send(int socket, char message);
// 0 once the other side has gone, and -1 if the socket's time limit passed or a signal came.
int pc_try_to_receive(int file);
// The same, but it waits through those.
int pc_receive(int file);

#endif
