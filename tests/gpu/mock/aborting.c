// A hip module for a card whose every kernel faults. ROCm then aborts the process.
#include "gpu/runtime/driver.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char *describe(int error) { return error ? "error" : "no error"; }
static int count_devices(int *count) { return *count = 1, 0; }
static int identify(gpu_card *card) {
  return *card = (gpu_card){.name = "Mock", .processor = "gfx942"}, 0;
}
static int prepare(void) { return 0; }
static int create_stream(void **stream) { return *stream = NULL, 0; }
static int allocate(void **memory, size_t size) { return !(*memory = malloc(size)); }
static int release(void *memory) { return free(memory), 0; }

static int copy(void *stream, void *to, const void *from, size_t size) {
  memcpy(to, from, size);
  return stream != NULL;
}

static int launch(void *stream, const gpu_launch *what, char *const *tensors) {
  (void)stream, (void)what, (void)tensors;
  fputs("Memory access fault by GPU node-1\n", stderr);
  abort();
}

__attribute__((visibility("default")))
const gpu_driver gpu_module_driver = {sizeof(gpu_launch),
                                      "gfx942",
                                      .describe = describe,
                                      .count_devices = count_devices,
                                      .identify = identify,
                                      .prepare = prepare,
                                      .create_stream = create_stream,
                                      .destroy_stream = release,
                                      .allocate = allocate,
                                      .release = release,
                                      .copy = copy,
                                      .launch = launch,
                                      .finish = release};
