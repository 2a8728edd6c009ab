// How much memory the system lets this process have.
#ifndef PADCHECK_INTERP_BASE_MACHINE_H
#define PADCHECK_INTERP_BASE_MACHINE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// The least of physical memory, the limits of its cgroups, `ulimit -v` and `ulimit -d`.
int64_t pc_memory_of_process(void);

// The least limit of the cgroups that `membership`, a file like /proc/self/cgroup, names and of
// those above them. `mount` is like /sys/fs/cgroup. INT64_MAX if there is none.
int64_t pc_memory_of_cgroups(const char *membership, const char *mount);

// False if `ulimit -v` or `ulimit -d` leaves no room for so many more bytes. To be asked before a
// call to a library that ends the process when it gets no memory.
bool pc_has_address_room(size_t bytes);

#endif
