// Filling a caller's diagnostic, and passing a failure up.
#ifndef PADCHECK_INTERP_BASE_DIAG_H
#define PADCHECK_INTERP_BASE_DIAG_H

#include "padcheck/types.h"

#include <stdarg.h>

#ifdef __cplusplus
extern "C" {
#endif

#define PC_PRINTF(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

#define PC_TRY(call)                                                                               \
  do {                                                                                             \
    pc_status pc_try_status = (call);                                                              \
    if (pc_try_status != PC_OK)                                                                    \
      return pc_try_status;                                                                        \
  } while (0)

void pc_diag_set(pc_diag *diag, const char *format, ...) PC_PRINTF(2);
void pc_diag_vset(pc_diag *diag, const char *format, va_list arguments);

// Sets the message and has the value `status`. A macro, so that analysers see that value.
#define PC_FAIL(diag, status, ...) (pc_diag_set((diag), __VA_ARGS__), (pc_status)(status))
#define PC_OUT_OF_MEMORY(diag) PC_FAIL(diag, PC_LIMIT, "out of memory")

// Puts "context: " before the message.
void pc_diag_prefix(pc_diag *diag, const char *format, ...) PC_PRINTF(2);

// Program text, for showing where an error lies.
typedef struct pc_source {
  const char *name, *text;
  size_t length;
  const int *lines; // If the text is made of parts of a file: each line's number there. Else null.
} pc_source;

// Puts the place before the message, and the source line with a caret after it.
void pc_diag_locate(pc_diag *diag, const pc_source *source, size_t offset);

// "[1, 2, 3]", by value so that it can stand in an argument list.
typedef struct pc_list_text {
  char text[2 * PC_MAX_RANK * 22 + 3];
} pc_list_text;
pc_list_text pc_format_list(const int64_t *values, int count);

#ifdef __cplusplus
}
#endif

#endif
