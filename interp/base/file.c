#include "interp/base/file.h"

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

pc_status pc_file_error(pc_diag *diag, const char *action, const char *path) {
  return PC_FAIL(diag, PC_SYSTEM, "cannot %s %s: %m", action, path);
}

static pc_status read_stream(FILE *stream, const char *path, size_t limit, char **text,
                             size_t *length, pc_diag *diag) {
  for (size_t capacity = 1 << 16;; capacity *= 2) {
    char *grown = realloc(*text, capacity + 1);
    if (!grown)
      return PC_OUT_OF_MEMORY(diag);
    *text = grown;
    *length += fread(grown + *length, 1, capacity - *length, stream);
    grown[*length] = '\0';
    if (ferror(stream))
      return pc_file_error(diag, "read", path);
    if (*length > limit)
      return PC_FAIL(diag, PC_LIMIT, "%s is larger than the limit of %zu bytes", path, limit);
    if (*length < capacity)
      return PC_OK;
  }
}

pc_status pc_file_read(const char *path, size_t limit, char **text, size_t *length, pc_diag *diag) {
  *text = NULL;
  *length = 0;
  bool is_stdin = strcmp(path, "-") == 0;
  FILE *stream = is_stdin ? stdin : fopen(path, "rbe");
  if (!stream)
    return pc_file_error(diag, "open", path);
  pc_status status = read_stream(stream, path, limit, text, length, diag);
  if (!is_stdin)
    fclose(stream);
  if (status != PC_OK) {
    free(*text);
    *text = NULL;
  }
  return status;
}

static bool write_and_close(FILE *stream, const pc_span *pieces, int count) {
  bool written = true;
  for (int i = 0; i < count && written; i++)
    written = !pieces[i].length || fwrite(pieces[i].start, pieces[i].length, 1, stream) == 1;
  return fclose(stream) == 0 && written;
}

pc_status pc_file_write(const char *path, const pc_span *pieces, int count, pc_diag *diag) {
  // Renaming over a pipe or a device would replace it.
  struct stat existing;
  if (stat(path, &existing) == 0 && !S_ISREG(existing.st_mode)) {
    FILE *stream = fopen(path, "wbe");
    return stream && write_and_close(stream, pieces, count) ? PC_OK
                                                            : pc_file_error(diag, "write", path);
  }

  char resolved[PATH_MAX], partial[PATH_MAX + 32];
  const char *target = realpath(path, resolved) ? resolved : path;
  snprintf(partial, sizeof partial, "%s.%d.partial", target, gettid());
  FILE *stream = fopen(partial, "wbxe");
  if (!stream)
    return pc_file_error(diag, "write", path);
  if (write_and_close(stream, pieces, count) && rename(partial, target) == 0)
    return PC_OK;
  pc_status status = pc_file_error(diag, "write", path);
  unlink(partial);
  return status;
}

pc_status pc_capture(void (*write)(const void *, FILE *), const void *context, char **text,
                     pc_diag *diag) {
  size_t length;
  *text = NULL;
  FILE *stream = open_memstream(text, &length);
  if (!stream)
    return PC_OUT_OF_MEMORY(diag);
  write(context, stream);
  bool failed = ferror(stream);
  if (fclose(stream) == 0 && !failed && *text)
    return PC_OK;
  free(*text);
  *text = NULL;
  return PC_OUT_OF_MEMORY(diag);
}
