// Nothing here allocates, so the answers are the same when memory has run out.
#include "interp/base/machine.h"

#include "interp/base/checked.h"

#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

// Empty if there is no such file.
static void read_start(const char *path, char *text, size_t room) {
  int file = open(path, O_RDONLY | O_CLOEXEC);
  ssize_t length = file < 0 ? 0 : read(file, text, room - 1);
  text[pc_max(length, 0)] = '\0';
  if (file >= 0)
    close(file);
}

// In a container the group's own folder is often mounted as the root, which the walk ends at.
static int64_t least_up_from(const char *mount, const char *controller, char *group,
                             const char *name) {
  int64_t least = INT64_MAX;
  for (char *end = strchr(group, '\0'); end; end = strrchr(group, '/')) {
    *end = '\0';
    char path[PATH_MAX], text[32] = "";
    if (snprintf(path, sizeof path, "%s/%s%s/%s", mount, controller, group, name) < PATH_MAX)
      read_start(path, text, sizeof text);
    int64_t bytes = strtoll(text, NULL, 10); // 0 for "max".
    least = bytes > 0 ? pc_min(least, bytes) : least;
  }
  return least;
}

// Each line is NUMBER:CONTROLLERS:GROUP, with no controllers in version 2.
int64_t pc_memory_of_cgroups(const char *membership, const char *mount) {
  char text[8 << 10];
  read_start(membership, text, sizeof text);
  int64_t least = INT64_MAX;
  for (char *rest = text, *group; (group = strsep(&rest, "\n"));) {
    strsep(&group, ":");
    const char *controllers = strsep(&group, ":");
    if (group && !*controllers)
      least = pc_min(least, least_up_from(mount, "", group, "memory.max"));
    else if (group && strstr(controllers, "memory"))
      least = pc_min(least, least_up_from(mount, controllers, group, "memory.limit_in_bytes"));
  }
  return least;
}

// Looked up once, since small contractions ask too.
static int64_t address_space(void) {
  static _Atomic int64_t known;
  int64_t bytes = atomic_load_explicit(&known, memory_order_relaxed);
  if (bytes)
    return bytes;
  struct rlimit all = {INT64_MAX, 0}, data = all;
  getrlimit(RLIMIT_AS, &all);
  getrlimit(RLIMIT_DATA, &data);
  rlim_t least = all.rlim_cur < data.rlim_cur ? all.rlim_cur : data.rlim_cur;
  bytes = least < INT64_MAX ? (int64_t)least : INT64_MAX;
  atomic_store(&known, bytes);
  return bytes;
}

int64_t pc_memory_of_process(void) {
  return pc_min(pc_min(sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE), address_space()),
                pc_memory_of_cgroups("/proc/self/cgroup", "/sys/fs/cgroup"));
}

bool pc_has_address_room(size_t bytes) {
  if (address_space() == INT64_MAX)
    return true;
  void *trial =
      mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
  return trial != MAP_FAILED && munmap(trial, bytes) == 0;
}
