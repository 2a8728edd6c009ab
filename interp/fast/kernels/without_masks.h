// Moving part of a vector by way of memory. Only for the headers that vector.h includes.
#ifndef PADCHECK_INTERP_FAST_KERNELS_WITHOUT_MASKS_H
#define PADCHECK_INTERP_FAST_KERNELS_WITHOUT_MASKS_H

enum { HAS_MASKS = false };

SPECIALIZED vector load_bytes(const void *source, int64_t bytes) {
  vector value = {0};
  memcpy(&value, source, (size_t)bytes);
  return value;
}

SPECIALIZED void store_bytes(void *target, vector value, int64_t bytes) {
  memcpy(target, &value, (size_t)bytes);
}

#endif
