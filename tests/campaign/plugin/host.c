// A host for the plugin that its first argument names. The second is "plain", "fork", "threads" to
// start a thread and then ask to be copied, or "sturdy" to survive errors. It notes each start and
// each opening in the file `events`.
#include "padcheck/host.h"

#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static void note(char event) {
  FILE *file = fopen("events", "a");
  fputc(event, file);
  fclose(file);
}

static pc_status open_plugin(void *path, pc_backend *backend, pc_diag *diag) {
  note('o');
  return pc_backend_open(path, backend, diag);
}

static int copy(void *path) {
  (void)path;
  return fork();
}

static void *idle(void *result) {
  pause();
  return result;
}

int main(int argc, char **argv) {
  if (argc != 3)
    return 2;
  note('S');
  if (strcmp(argv[2], "threads") == 0)
    pthread_create(&(pthread_t){0}, NULL, idle, NULL);
  pc_diag diag;
  pc_server server = {open_plugin, strcmp(argv[2], "plain") ? copy : NULL, argv[1],
                      .survives_errors = strcmp(argv[2], "sturdy") == 0};
  if (pc_serve(&server, &diag) == PC_OK)
    return 0;
  fputs(diag.message, stderr);
  return 2;
}
