// The program's own malloc takes the place of the C library's for every library. It hands on to
// the sanitizer's if one is linked.
#include "tests/limits/starving.h"

#include <errno.h>
#include <stddef.h>
#include <sys/auxv.h>
#include <sys/syscall.h>
#include <sys/types.h>
#include <unistd.h>

#define EXPORTED __attribute__((visibility("default")))
#define SANITIZERS(name) __asm__(name) __attribute__((weak))

static _Thread_local int64_t countdown, blocks, mappings;
static _Thread_local bool lasts, has_failed;

size_t sanitizer_bytes(void) SANITIZERS("__sanitizer_get_current_allocated_bytes");

// LeakSanitizer 14 takes a block that the loader got through another malloc for something else.
EXPORTED const char *sanitizer_options(void) __asm__("__asan_default_options");
const char *sanitizer_options(void) { return "intercept_tls_get_addr=0:print_suppressions=0"; }

void begin_starving(int64_t number, bool is_lasting) {
  countdown = number;
  lasts = is_lasting;
  has_failed = false;
}

bool end_starving(void) {
  countdown = 0;
  return has_failed;
}

int64_t memory_held(void) {
  return mappings + (sanitizer_bytes ? (int64_t)sanitizer_bytes() : blocks);
}

static bool must_fail(void) {
  if (countdown == 0 || --countdown > 0)
    return false;
  countdown = lasts;
  errno = ENOMEM;
  return has_failed = true;
}

void sanitizer_ignore(const void *block) SANITIZERS("__lsan_ignore_object");

// LeakSanitizer would pass over the loader's blocks itself, but it sees only this file as the
// caller.
static void *spare_loader(void *block, const void *caller) {
  enum { LOADER_BYTES = 192 << 10 };
  if (sanitizer_ignore && block && (uintptr_t)caller - getauxval(AT_BASE) < LOADER_BYTES)
    sanitizer_ignore(block);
  return block;
}

#define ALLOCATOR(name, in_libc, is_new, parameters, arguments)                                    \
  void *libc_##name parameters __asm__(in_libc);                                                   \
  void *sanitizer_##name parameters SANITIZERS("__interceptor_" #name);                            \
  EXPORTED void *own_##name parameters __asm__(#name);                                             \
  void *own_##name parameters {                                                                    \
    if (must_fail())                                                                               \
      return NULL;                                                                                 \
    blocks += (is_new);                                                                            \
    return sanitizer_##name                                                                        \
               ? spare_loader(sanitizer_##name arguments, __builtin_return_address(0))             \
               : libc_##name arguments;                                                            \
  }
ALLOCATOR(malloc, "__libc_malloc", 1, (size_t size), (size))
ALLOCATOR(calloc, "__libc_calloc", 1, (size_t count, size_t size), (count, size))
ALLOCATOR(realloc, "__libc_realloc", !old, (void *old, size_t size), (old, size))
ALLOCATOR(aligned_alloc, "__libc_memalign", 1, (size_t grid, size_t size), (grid, size))

void libc_free(void *block) __asm__("__libc_free");
void sanitizer_free(void *block) SANITIZERS("__interceptor_free");
EXPORTED void own_free(void *block) __asm__("free");
void own_free(void *block) {
  blocks -= block != NULL;
  (sanitizer_free ? sanitizer_free : libc_free)(block);
}

long sanitizer_mmap(void *, size_t, int, int, int, off_t) SANITIZERS("__interceptor_mmap");
EXPORTED long own_mmap(void *at, size_t size, int access, int flags, int file,
                       off_t offset) __asm__("mmap");
long own_mmap(void *at, size_t size, int access, int flags, int file, off_t offset) {
  if (must_fail())
    return -1;
  mappings++;
  return sanitizer_mmap ? sanitizer_mmap(at, size, access, flags, file, offset)
                        : syscall(SYS_mmap, at, size, access, flags, file, offset);
}

int sanitizer_munmap(void *at, size_t size) SANITIZERS("__interceptor_munmap");
EXPORTED int own_munmap(void *at, size_t size) __asm__("munmap");
int own_munmap(void *at, size_t size) {
  mappings--;
  return sanitizer_munmap ? sanitizer_munmap(at, size) : (int)syscall(SYS_munmap, at, size);
}
