// Whole files, in and out.
#ifndef PADCHECK_INTERP_BASE_FILE_H
#define PADCHECK_INTERP_BASE_FILE_H

#include "interp/base/names.h"

#include <signal.h>
#include <stdio.h>

// "cannot ACTION PATH: reason", from errno.
pc_status pc_file_error(pc_diag *diag, const char *action, const char *path);

// Reads at most `limit` bytes of text; "-" is standard input. The caller frees `*text`.
pc_status pc_file_read(const char *path, size_t limit, char **text, size_t *length, pc_diag *diag);

// Writes the pieces end to end. The file appears whole or not at all.
pc_status pc_file_write(const char *path, const pc_span *pieces, int count, pc_diag *diag);

typedef struct pc_file_contents {
  const char *path;
  const pc_span *pieces;
  int count;
  // If set, it writes `rest_length` bytes after the pieces, or gives false with errno set.
  bool (*write_rest)(const void *context, FILE *stream);
  const void *context;
  size_t rest_length;
} pc_file_contents;

// The same for several files, none of which appears until all have been written. While a temporary
// file exists, the calling thread holds back pc_interrupt_signals().
pc_status pc_files_write(const pc_file_contents *files, int count, pc_diag *diag);
// SIGINT, SIGTERM and SIGHUP.
sigset_t pc_interrupt_signals(void);

// Calls write(context, stream) and gives what it wrote. The caller frees `*text`.
pc_status pc_capture(void (*write)(const void *, FILE *), const void *context, char **text,
                     pc_diag *diag);

#endif
