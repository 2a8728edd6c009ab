#include "interp/base/file.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

pc_status pc_file_error(pc_diag *diag, const char *action, const char *path) {
  pc_status status = errno == ENOMEM ? PC_LIMIT : PC_SYSTEM;
  return PC_FAIL(diag, status, "cannot %s %s: %m", action, path);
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

// A large file is much quicker to write, and later to map, if its blocks are reserved at once and
// each write fills whole large pages. Without either it is written all the same. Returns a buffer
// to be freed once the stream is closed.
static char *prepare_for_much(FILE *stream, const pc_file_contents *file) {
  enum { MUCH = 1 << 20, LARGE_PAGE = 256 << 10, HUGE_PAGE = 2 << 20 };
  size_t length = file->rest_length;
  for (int i = 0; i < file->count; i++)
    length += file->pieces[i].length;
  if (length < MUCH)
    return NULL;
  (void)fallocate(fileno(stream), FALLOC_FL_KEEP_SIZE, 0, (off_t)length);
  size_t room = length / HUGE_PAGE >= 16 ? HUGE_PAGE : LARGE_PAGE;
  char *buffer = malloc(room);
  if (buffer)
    setvbuf(stream, buffer, _IOFBF, room);
  return buffer;
}

static pc_status write_to(const char *name, const char *mode, const pc_file_contents *file,
                          pc_diag *diag) {
  FILE *stream = fopen(name, mode);
  if (!stream)
    return pc_file_error(diag, "write", file->path);
  char *buffer = prepare_for_much(stream, file);
  bool is_written = true;
  for (const pc_span *piece = file->pieces; is_written && piece < file->pieces + file->count;
       piece++)
    is_written = !piece->length || fwrite(piece->start, piece->length, 1, stream) == 1;
  is_written = is_written && (!file->write_rest || file->write_rest(file->context, stream));
  pc_status status =
      fclose(stream) == 0 && is_written ? PC_OK : pc_file_error(diag, "write", file->path);
  free(buffer);
  return status;
}

// Renaming over a pipe or a device would replace it.
static bool is_special(const char *path) {
  struct stat existing;
  return stat(path, &existing) == 0 && !S_ISREG(existing.st_mode);
}

typedef struct staged_file {
  char target[PATH_MAX], partial[PATH_MAX + 48]; // Empty for a special file.
} staged_file;

static pc_status stage(const pc_file_contents *file, int index, staged_file *staged,
                       pc_diag *diag) {
  if (is_special(file->path))
    return PC_OK;
  if (!realpath(file->path, staged->target)) {
    if (errno == ENOMEM || errno == ENAMETOOLONG)
      return pc_file_error(diag, "write", file->path);
    snprintf(staged->target, sizeof staged->target, "%s", file->path);
  }
  snprintf(staged->partial, sizeof staged->partial, "%.*s.%d-%d.partial", PATH_MAX - 1,
           staged->target, gettid(), index);
  return write_to(staged->partial, "wbxe", file, diag);
}

sigset_t pc_interrupt_signals(void) {
  sigset_t signals;
  sigemptyset(&signals);
  sigaddset(&signals, SIGINT);
  sigaddset(&signals, SIGTERM);
  sigaddset(&signals, SIGHUP);
  return signals;
}

pc_status pc_files_write(const pc_file_contents *files, int count, pc_diag *diag) {
  // These come first: they cannot be taken back, and a pipe may block for as long as it likes.
  for (int i = 0; i < count; i++)
    if (is_special(files[i].path))
      PC_TRY(write_to(files[i].path, "wbe", &files[i], diag));
  staged_file *staged = calloc((size_t)count + 1, sizeof *staged);
  if (!staged)
    return PC_OUT_OF_MEMORY(diag);
  sigset_t held = pc_interrupt_signals(), before;
  pthread_sigmask(SIG_BLOCK, &held, &before);
  pc_status status = PC_OK;
  for (int i = 0; i < count && status == PC_OK; i++)
    status = stage(&files[i], i, &staged[i], diag);
  for (int i = 0; i < count; i++) {
    if (!*staged[i].partial)
      continue;
    if (status == PC_OK && rename(staged[i].partial, staged[i].target) != 0)
      status = pc_file_error(diag, "write", files[i].path);
    if (status != PC_OK)
      unlink(staged[i].partial);
  }
  pthread_sigmask(SIG_SETMASK, &before, NULL);
  free(staged);
  return status;
}

pc_status pc_file_write(const char *path, const pc_span *pieces, int count, pc_diag *diag) {
  return pc_files_write(&(pc_file_contents){path, pieces, .count = count}, 1, diag);
}

typedef struct capture {
  char *text;
  size_t length, room;
} capture;

static ssize_t append(void *context, const char *bytes, size_t count) {
  capture *held = context;
  if (held->length + count >= held->room) {
    size_t room = 2 * held->length + count + 1;
    char *grown = realloc(held->text, room);
    if (!grown)
      return 0;
    held->text = grown;
    held->room = room;
  }
  memcpy(held->text + held->length, bytes, count);
  held->text[held->length += count] = '\0';
  return (ssize_t)count;
}

// Not open_memstream(), which drops text without a sign when it cannot grow.
pc_status pc_capture(void (*write)(const void *, FILE *), const void *context, char **text,
                     pc_diag *diag) {
  capture held = {0};
  *text = NULL;
  FILE *stream = fopencookie(&held, "w", (cookie_io_functions_t){.write = append});
  if (!stream)
    return PC_OUT_OF_MEMORY(diag);
  write(context, stream);
  bool failed = ferror(stream);
  if (fclose(stream) != 0 || failed) {
    free(held.text);
    return PC_OUT_OF_MEMORY(diag);
  }
  *text = held.text ? held.text : calloc(1, 1);
  return *text ? PC_OK : PC_OUT_OF_MEMORY(diag);
}
