// The layout of DLPack 1's structures, by which array libraries share memory.
#ifndef PADCHECK_PYTHON_CORE_DLPACK_H
#define PADCHECK_PYTHON_CORE_DLPACK_H

#include <stdint.h>

enum { DL_MAJOR_VERSION = 1, DL_MINOR_VERSION = 1 };
// Devices whose memory the host can read.
enum { DL_CPU = 1, DL_CUDA_HOST = 3, DL_ROCM_HOST = 11 };

typedef enum dl_type_code {
  DL_INT,
  DL_UINT,
  DL_FLOAT,
  DL_BFLOAT = 4,
  DL_BOOL = 6,
  DL_F8E3M4,
  DL_F8E4M3,
  DL_F8E4M3B11FNUZ,
  DL_F8E4M3FN,
  DL_F8E4M3FNUZ,
  DL_F8E5M2,
  DL_F8E5M2FNUZ,
  DL_F8E8M0FNU,
} dl_type_code;

typedef struct dl_tensor {
  void *data;
  int32_t device_type, device_id;
  int32_t rank;
  uint8_t code, bits;
  uint16_t lanes;
  int64_t *shape;
  int64_t *strides; // In elements. Null means row-major.
  uint64_t byte_offset;
} dl_tensor;

// In a capsule named "dltensor".
typedef struct dl_managed {
  dl_tensor tensor;
  void *owner;
  void (*deleter)(struct dl_managed *self);
} dl_managed;

// In a capsule named "dltensor_versioned".
typedef struct dl_versioned {
  uint32_t major, minor;
  void *owner;
  void (*deleter)(struct dl_versioned *self);
  uint64_t flags;
  dl_tensor tensor;
} dl_versioned;

#endif
