// Reading a log of IR dumps as people have it: saved from a CI system, or as a folder.
#include "check/diff/dump.h"
#include "interp/base/file.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <fts.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#define MAX_LOG_BYTES ((size_t)1 << 32)

// ESC [ ... letter; or a string such as Buildkite's time stamp, from ESC _ or ESC ] to a bell.
static const char *skip_escape(const char *at) {
  if (at[1] == '[') {
    at += 2 + strspn(at + 2, "0123456789;:?");
    return at + (isalpha((unsigned char)*at) != 0);
  }
  const char *bell = at + strcspn(at, "\a\n");
  return (at[1] == '_' || at[1] == ']') && *bell == '\a' ? bell + 1 : at + 1;
}

static void remove_control_codes(char *log) {
  const char *from = log + (strncmp(log, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0);
  while (*from) {
    size_t length = strcspn(from, "\r\033");
    if (log != from)
      memmove(log, from, length);
    log += length;
    from += length;
    if (*from == '\033') {
      from = skip_escape(from);
    } else if (*from) {
      // Carriage returns end a line by themselves only where no line feed follows.
      size_t count = strspn(from, "\r");
      from += count;
      for (; count > 0 && *from != '\n' && *from != '\033'; count--)
        *log++ = '\n';
    }
  }
  *log = '\0';
}

// The length of the line's prefix, if that has the form of `model`; else 0. In a model with digits,
// any number may stand for a number, and any letter for a letter, as in a month's name.
static size_t prefix_length(const char *line, const char *model) {
  static const char digits[] = "0123456789";
  bool is_time = strpbrk(model, digits);
  const char *at = line;
  while (*model) {
    size_t blanks = strspn(model, " ");
    if (isdigit((unsigned char)model[blanks]) && isdigit((unsigned char)at[strspn(at, " ")])) {
      model += blanks + strspn(model + blanks, digits);
      at += strspn(at, " ");
      at += strspn(at, digits);
    } else if (*at == *model ||
               (is_time && isalpha((unsigned char)*at) && isalpha((unsigned char)*model))) {
      at++;
      model++;
    } else if (is_time && *model == ' ' && *at == '+' && !model[1]) {
      return (size_t)(at + 1 - line); // GitLab's mark of a line that was written in parts.
    } else {
      return model[blanks] ? 0 : (size_t)(at - line);
    }
  }
  return (size_t)(at - line);
}

// What stands before a banner shows the form of what stands before the lines after it.
static void remove_prefixes(char *log) {
  char model[256] = "";
  const char *banner = strstr(log, PC_DUMP_BANNER);
  for (const char *line = log, *end; *line; line = end) {
    end = strchrnul(line, '\n');
    end += *end != '\0';
    if (banner && banner < end) {
      size_t length = (size_t)(banner - line);
      bool is_prefix = length < sizeof model && strcspn(line, "{}%") >= length;
      *(char *)mempcpy(model, line, is_prefix ? length : 0) = '\0';
      banner = strstr(end, PC_DUMP_BANNER);
    }
    line += *model ? prefix_length(line, model) : 0;
    if (log != line)
      memmove(log, line, (size_t)(end - line));
    log += end - line;
  }
  *log = '\0';
}

void pc_clean_log(char *log) {
  remove_control_codes(log);
  remove_prefixes(log);
}

static pc_status read_text(const char *path, char **text, pc_diag *diag) {
  size_t length;
  PC_TRY(pc_file_read(path, MAX_LOG_BYTES, text, &length, diag));
  if (strlen(*text) < length)
    return PC_FAIL(diag, PC_INVALID, "%s is not UTF-8 text: byte %zu is a NUL", path,
                   strlen(*text));
  return PC_OK;
}

// ---- Folders
//
// Each op has a folder in its parent's. A file's name starts with a count of dumps for each op on
// the way down to it: module/func/1_4_cse.mlir is the function's dump 4, after the module's dump 1.

typedef struct dump_file {
  char *path, *key;
} dump_file;

typedef struct folder {
  dump_file *files;
  size_t count, room;
  pc_status status;
  pc_diag *diag;
} folder;

// "module/1/func/4/": an op's dumps come in order, and those of its children one child at a time.
static void print_key(const void *context, FILE *stream) {
  const FTSENT *file = context;
  int levels = 0;
  for (const char *at = file->fts_name; isdigit((unsigned char)*at); levels++) {
    at += strspn(at, "0123456789");
    at += *at == '_';
  }
  const char *count = file->fts_name;
  for (int level = levels; level > 0; level--) {
    const FTSENT *op = file;
    for (int up = 0; up < level && op->fts_level > FTS_ROOTLEVEL; up++)
      op = op->fts_parent;
    char *end;
    fprintf(stream, "%s\t%020llu\t", op->fts_name, strtoull(count, &end, 10));
    count = end + (*end == '_');
  }
}

static pc_status add_file(folder *dumps, const FTSENT *entry, pc_diag *diag) {
  if (dumps->count == dumps->room) {
    dump_file *grown = reallocarray(dumps->files, 2 * dumps->room + 16, sizeof *grown);
    if (!grown)
      return PC_OUT_OF_MEMORY(diag);
    dumps->files = grown;
    dumps->room = 2 * dumps->room + 16;
  }
  dump_file *file = &dumps->files[dumps->count++];
  *file = (dump_file){strdup(entry->fts_path), NULL};
  return file->path ? pc_capture(print_key, entry, &file->key, diag) : PC_OUT_OF_MEMORY(diag);
}

static pc_status list_files(const char *path, folder *dumps, pc_diag *diag) {
  FTS *walk = fts_open((char *[]){(char *)path, NULL}, FTS_LOGICAL, NULL);
  if (!walk)
    return pc_file_error(diag, "read", path);
  pc_status status = PC_OK;
  for (const FTSENT *entry; status == PC_OK && (entry = fts_read(walk));) {
    errno = entry->fts_errno;
    if (entry->fts_info == FTS_DNR || entry->fts_info == FTS_NS || entry->fts_info == FTS_ERR)
      status = pc_file_error(diag, "read", entry->fts_path);
    else if (entry->fts_info == FTS_F && fnmatch("[0-9]*_*.mlir", entry->fts_name, 0) == 0)
      status = add_file(dumps, entry, diag);
  }
  fts_close(walk);
  return status;
}

static int by_key(const void *a, const void *b) {
  return strcmp(((const dump_file *)a)->key, ((const dump_file *)b)->key);
}

static void print_files(const void *context, FILE *stream) {
  folder *dumps = (folder *)context;
  for (size_t i = 0; i < dumps->count && dumps->status == PC_OK; i++) {
    const char *path = dumps->files[i].path;
    char *text;
    dumps->status = read_text(path, &text, dumps->diag);
    if (dumps->status == PC_OK && !strstr(text, PC_DUMP_BANNER))
      dumps->status = PC_FAIL(dumps->diag, PC_INVALID, "%s has no \"IR Dump\" banner", path);
    if (dumps->status == PC_OK) {
      int banner_length = (int)strcspn(text, "\r\n");
      fprintf(stream, "%.*s" PC_DUMP_FILE_MARK "%.*s%s\n", banner_length, text,
              (int)strcspn(path, "\r\n"), path, text + banner_length);
    }
    free(text);
  }
}

static pc_status read_folder(const char *path, char **log, pc_diag *diag) {
  folder dumps = {.diag = diag};
  pc_status status = list_files(path, &dumps, diag);
  if (status == PC_OK && dumps.count == 0)
    status = PC_FAIL(diag, PC_INVALID, "%s has no file that --mlir-print-ir-tree-dir wrote", path);
  if (status == PC_OK) {
    qsort(dumps.files, dumps.count, sizeof *dumps.files, by_key);
    status = pc_capture(print_files, &dumps, log, diag);
  }
  for (size_t i = 0; i < dumps.count; i++) {
    free(dumps.files[i].path);
    free(dumps.files[i].key);
  }
  free(dumps.files);
  return status == PC_OK ? dumps.status : status;
}

pc_status pc_load_log(const char *path, char **log, pc_diag *diag) {
  struct stat file;
  *log = NULL;
  PC_TRY(stat(path, &file) == 0 && S_ISDIR(file.st_mode) ? read_folder(path, log, diag)
                                                         : read_text(path, log, diag));
  pc_clean_log(*log);
  return PC_OK;
}
