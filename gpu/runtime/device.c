// Each tensor goes to the device with its strides and its misalignment. The bytes around and
// between its elements hold a pattern, and any change to those of the target is a stray write.
#include "gpu/kernels/view.h"
#include "gpu/runtime/executor.h"
#include "interp/base/diag.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#define GUARD_BYTES 1024
#define GUARD_PATTERN 0xc7

// A device allocation, and its image on the host.
typedef struct mirror {
  void *device;
  uint8_t *host;
  uint64_t capacity;
  uint64_t lead, size; // The tensor starts `lead` bytes into the `size` that are in use.
} mirror;

typedef struct device {
  gpu_executor executor;
  const gpu_driver *driver;
  void *stream;
  // A memory checker knows only allocations, so for it each one is made anew and has no guards.
  bool is_exact;
  gpu_card card;
  mirror mirrors[GPU_TENSOR_COUNT];
} device;

static void free_mirror(const device *self, mirror *buffer) {
  if (buffer->device)
    self->driver->release(buffer->device); // Fails only after an error that has been reported.
  free(buffer->host);
  *buffer = (mirror){0};
}

static pc_status reserve(const device *self, mirror *buffer, uint64_t size, pc_diag *diag) {
  if (self->is_exact ? size == buffer->capacity : size <= buffer->capacity)
    return PC_OK;
  uint64_t capacity = self->is_exact ? size : size + size / 4;
  free_mirror(self, buffer);
  PC_TRY(gpu_check(self->driver, self->driver->allocate(&buffer->device, capacity),
                   "allocating device memory", diag));
  buffer->host = malloc(capacity);
  if (!buffer->host)
    return PC_OUT_OF_MEMORY(diag);
  buffer->capacity = capacity;
  return PC_OK;
}

static pc_status upload(const device *self, mirror *buffer, const pc_view *view, pc_diag *diag) {
  gpu_footprint footprint = gpu_footprint_of(view);
  uint64_t guard = self->is_exact ? 0 : GUARD_BYTES;
  uint64_t lead = guard + (uintptr_t)view->data % GPU_CHUNK;
  uint64_t size = GPU_MAX(lead + footprint.span + guard, 1);
  PC_TRY(reserve(self, buffer, size, diag));
  buffer->lead = lead;
  buffer->size = size;
  memset(buffer->host, GUARD_PATTERN, size);
  gpu_run_cursor run = {0};
  for (bool more = footprint.span != 0; more; more = gpu_next_run(&footprint, &run))
    memcpy(buffer->host + lead + run.offset, (const char *)view->data + run.offset, footprint.run);
  return gpu_check(self->driver,
                   self->driver->copy(self->stream, buffer->device, buffer->host, size),
                   "copying to the device", diag);
}

static pc_status download(const device *self, mirror *buffer, const pc_view *view, pc_diag *diag) {
  int error = self->driver->copy(self->stream, buffer->host, buffer->device, buffer->size);
  PC_TRY(gpu_check(self->driver, error ? error : self->driver->finish(self->stream),
                   "running the kernels", diag));
  gpu_footprint footprint = gpu_footprint_of(view);
  gpu_run_cursor run = {0};
  for (bool more = footprint.span != 0; more; more = gpu_next_run(&footprint, &run)) {
    uint8_t *image = buffer->host + buffer->lead + run.offset;
    memcpy((char *)view->data + run.offset, image, footprint.run);
    memset(image, GUARD_PATTERN, footprint.run);
  }
  const uint8_t *bytes = buffer->host;
  if (bytes[0] == GUARD_PATTERN && memcmp(bytes, bytes + 1, buffer->size - 1) == 0)
    return PC_OK;
  int64_t stray = 0;
  while (bytes[stray] == GUARD_PATTERN)
    stray++;
  return PC_FAIL(diag, PC_WRONG,
                 "a kernel wrote outside the view, at byte %" PRId64
                 " of a target that spans %" PRIu64,
                 stray - (int64_t)buffer->lead, footprint.span);
}

static pc_status run(gpu_executor *executor, const gpu_plan *plan, pc_diag *diag) {
  device *self = (device *)executor;
  char *tensors[GPU_TENSOR_COUNT] = {0};
  for (int t = 0; t < GPU_TENSOR_COUNT; t++) {
    if (t == GPU_EXTRA && !plan->tensors[t])
      continue;
    PC_TRY(upload(self, &self->mirrors[t], plan->tensors[t], diag));
    tensors[t] = (char *)self->mirrors[t].device + self->mirrors[t].lead;
  }
  for (int i = 0; i < plan->launch_count; i++) {
    const gpu_launch *launch = &plan->launches[i];
    int error = self->driver->launch(self->stream, launch, tensors);
    pc_status status = gpu_check(self->driver, error, "the launch", diag);
    if (status != PC_OK) {
      pc_diag_prefix(diag, "kernel %s", gpu_kernel_name(launch->kernel));
      return status;
    }
  }
  return download(self, &self->mirrors[GPU_TARGET], plan->tensors[GPU_TARGET], diag);
}

static void close_device(void *state) {
  device *self = state;
  for (int t = 0; t < GPU_TENSOR_COUNT; t++)
    free_mirror(self, &self->mirrors[t]);
  self->driver->destroy_stream(self->stream);
  free(self);
}

// Whether code for `target`, which ends at a space or a colon, runs on the processor. NVIDIA's runs
// on later cards of its generation, and as PTX on all later ones.
static bool serves(const char *target, const char *processor) {
  size_t length = strcspn(target, " :");
  if (strncmp(processor, "sm_", 3) != 0)
    return length == strcspn(processor, ":") && strncmp(target, processor, length) == 0;
  long built = strtol(target + strcspn(target, "0123456789"), NULL, 10);
  long present = strtol(processor + 3, NULL, 10);
  return built <= present && (*target == 'c' || built / 10 == present / 10);
}

static pc_status require_usable(const gpu_driver *driver, int error, pc_diag *diag) {
  return error ? PC_FAIL(diag, PC_SYSTEM, "cannot use the GPU: %s (error %d)",
                         driver->describe(error), error)
               : PC_OK;
}

pc_status gpu_prepare_card(const gpu_driver *driver, gpu_card *card, gpu_architecture *architecture,
                           pc_diag *diag) {
  PC_TRY(require_usable(driver, driver->identify(card), diag));
  // The runtime is not asked, since ROCm may abort when it looks for code that is not there.
  const char *target = driver->targets;
  while (target && !serves(target, card->processor))
    target = strchr(target, ' ') ? strchr(target, ' ') + 1 : NULL;
  int length = (int)strcspn(card->processor, ":");
  if (!target)
    return PC_FAIL(diag, PC_SYSTEM,
                   "the kernels were built for %s, but this GPU (%s) is %.*s. Build again with the "
                   "CMake option -D%s=%.*s, or use --backend=sim",
                   driver->targets, card->name, length, card->processor, driver->targets_option,
                   length, card->processor);
  card->has_wgmma = strncmp(target, "sm_90a", strlen("sm_90a")) == 0;
  // Plans for NVIDIA are the same with and without matrix instructions.
  *architecture = GPU_SCALAR;
#define MATCH(name, its_architecture)                                                              \
  *architecture =                                                                                  \
      serves(name, card->processor) && *target == 'g' ? (its_architecture) : *architecture;
  GPU_AMD_PROCESSORS(MATCH)
  return require_usable(driver, driver->prepare(), diag);
}

pc_status gpu_open_driver(const gpu_driver *driver, pc_backend *backend, pc_diag *diag) {
  device *self = calloc(1, sizeof *self);
  if (!self)
    return PC_OUT_OF_MEMORY(diag);
  pc_status status = gpu_prepare_card(driver, &self->card, &self->executor.architecture, diag);
  if (status == PC_OK)
    status = require_usable(driver, driver->create_stream(&self->stream), diag);
  if (status != PC_OK) {
    free(self);
    return status;
  }
  const char *exact = getenv("PADCHECK_EXACT_ALLOCATIONS");
  self->is_exact = exact && strcmp(exact, "1") == 0;
  self->executor.run = run;
  self->executor.has_wgmma = self->card.has_wgmma;
  self->driver = driver;
  backend->device = self->card.name;
  backend->state = self;
  backend->close = close_device;
  return PC_OK;
}

pc_status gpu_find_device(const char *name, const gpu_driver **driver, pc_diag *diag) {
  pc_status status = gpu_load_driver(name, driver, diag);
  if (status != PC_OK && !strstr(PADCHECK_GPU_MODULES, name))
    return PC_FAIL(diag, PC_SYSTEM,
                   "the %s backend was not built: its compiler was not found or it was turned off",
                   name);
  PC_TRY(status);
  int count = 0, error = (*driver)->count_devices(&count);
  if (error || count == 0)
    return PC_FAIL(diag, PC_SYSTEM, "no %s device: %s", name,
                   error ? (*driver)->describe(error) : "the driver lists none");
  return PC_OK;
}
