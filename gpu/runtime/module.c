// The driver of a CUDA or HIP module; only those compilers build this file. The two runtimes have
// the same calls under different prefixes.
#include "gpu/runtime/driver.h"

#if GPU_COMPILER
#include "gpu/kernels/thread.h"

#include <stdio.h>

// A module of other kernels defines its own list first.
#ifndef GPU_MODULE_KERNELS
#define GPU_MODULE_KERNELS GPU_KERNELS
#endif

#if GPU_HIP
#define VENDOR(name) hip##name
typedef hipDeviceProp_t device_properties;
#else
#define VENDOR(name) cuda##name
typedef cudaDeviceProp device_properties;
#endif
typedef VENDOR(Stream_t) stream_handle;

#define DECLARE(name, type) GPU_KERNEL_SIGNATURE(name, type);
GPU_MODULE_KERNELS(DECLARE)

#ifndef __HIP_DEVICE_COMPILE__
#define ENTRY(name, type) (const void *)gpu_##name,
static const void *const kernels[] = {GPU_MODULE_KERNELS(ENTRY)};

static const char *describe(int error) { return VENDOR(GetErrorString)((VENDOR(Error_t))error); }

static pc_status classify(int error) {
  switch (error) {
  case VENDOR(ErrorMemoryAllocation):
    return PC_LIMIT;
  case VENDOR(ErrorInvalidValue):
  case VENDOR(ErrorInvalidConfiguration):
  case VENDOR(ErrorLaunchOutOfResources):
  case VENDOR(ErrorLaunchFailure):
  case VENDOR(ErrorIllegalAddress):
#ifndef __HIP__
  case cudaErrorMisalignedAddress:
  case cudaErrorIllegalInstruction:
  case cudaErrorInvalidAddressSpace:
#endif
    return PC_WRONG;
  default:
    return PC_SYSTEM;
  }
}

static int count_devices(int *count) { return VENDOR(GetDeviceCount)(count); }

#ifdef __HIP__
#define TARGETS_OPTION "PADCHECK_HIP_TARGETS"
#else
#define TARGETS_OPTION "PADCHECK_CUDA_TARGETS"
#endif

static int identify(gpu_card *card) {
  int device = 0;
  device_properties properties = {};
  int error = VENDOR(GetDevice)(&device);
  if (!error)
    error = VENDOR(GetDeviceProperties)(&properties, device);
  snprintf(card->name, sizeof card->name, "%s", properties.name);
#ifdef __HIP__
  snprintf(card->processor, sizeof card->processor, "%s", properties.gcnArchName);
#else
  snprintf(card->processor, sizeof card->processor, "sm_%d%d", properties.major, properties.minor);
#endif
  return error;
}

static int prepare(void) {
  int error = 0;
#ifndef __HIP__
  for (size_t i = 0; !error && i < sizeof kernels / sizeof *kernels; i++)
    error = cudaFuncSetAttribute(kernels[i], cudaFuncAttributeMaxDynamicSharedMemorySize,
                                 GPU_MAX_SHARED_BYTES);
#endif
  return error;
}

static int create_stream(void **stream) {
  return VENDOR(StreamCreateWithFlags)((stream_handle *)stream, VENDOR(StreamNonBlocking));
}

static int destroy_stream(void *stream) { return VENDOR(StreamDestroy)((stream_handle)stream); }
static int allocate(void **memory, size_t size) { return VENDOR(Malloc)(memory, size); }
static int release(void *memory) { return VENDOR(Free)(memory); }
static int finish(void *stream) { return VENDOR(StreamSynchronize)((stream_handle)stream); }

static int copy(void *stream, void *to, const void *from, size_t size) {
  return VENDOR(MemcpyAsync)(to, from, size, VENDOR(MemcpyDefault), (stream_handle)stream);
}

static int launch_kernel(void *stream, const gpu_launch *launch, char *const *tensors) {
  const void *arguments[] = {&tensors[GPU_SOURCE], &tensors[GPU_TARGET], &tensors[GPU_EXTRA],
                             &launch->grid_x, &launch->parameters};
  return VENDOR(LaunchKernel)(kernels[launch->kernel], dim3(launch->grid_x, launch->grid_y),
                              dim3(launch->threads), (void **)arguments, gpu_shared_bytes(launch),
                              (stream_handle)stream);
}

static int time_work(void *stream, int (*queue_work)(void *), void *argument, float *milliseconds) {
  VENDOR(Event_t) start, stop;
  int error = VENDOR(EventCreate)(&start);
  if (error)
    return error;
  error = VENDOR(EventCreate)(&stop);
  if (!error) {
    error = VENDOR(EventRecord)(start, (stream_handle)stream);
    error = error ? error : queue_work(argument);
    error = error ? error : VENDOR(EventRecord)(stop, (stream_handle)stream);
    error = error ? error : VENDOR(EventSynchronize)(stop);
    error = error ? error : VENDOR(EventElapsedTime)(milliseconds, start, stop);
    (void)VENDOR(EventDestroy)(stop);
  }
  (void)VENDOR(EventDestroy)(start);
  return error;
}

extern "C" const gpu_driver gpu_module_driver = {
    sizeof(gpu_launch), GPU_TARGETS, TARGETS_OPTION, describe,      classify,
    count_devices,      identify,    prepare,        create_stream, destroy_stream,
    allocate,           release,     copy,           launch_kernel, finish,
    time_work};
#endif
#endif
