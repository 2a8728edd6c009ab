#include "fuzz/case_folder.h"

#include "interp/base/file.h"
#include "interp/ir/printer.h"

#include <errno.h>
#include <ftw.h>
#include <stdlib.h>
#include <sys/stat.h>

pc_path pc_path_format(const char *format, ...) {
  pc_path path;
  va_list arguments;
  va_start(arguments, format);
  if (vsnprintf(path.text, sizeof path.text, format, arguments) >= (int)sizeof path.text)
    path.text[0] = '\0';
  va_end(arguments);
  return path;
}

pc_status pc_make_folders(const char *path, pc_diag *diag) {
  for (const char *end = path; *end;) {
    end = strchrnul(end + 1, '/');
    pc_path prefix = pc_path_format("%.*s", (int)(end - path), path);
    if (mkdir(prefix.text, 0777) != 0 && errno != EEXIST)
      return pc_file_error(diag, "make the folder", path);
  }
  return PC_OK;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *walk) {
  (void)status, (void)kind, (void)walk;
  remove(path);
  return 0;
}

void pc_remove_folder(const char *path) { nftw(path, remove_entry, 16, FTW_DEPTH | FTW_PHYS); }

pc_status pc_write_text(const char *folder, const char *name, const char *text, pc_diag *diag) {
  return pc_file_write(pc_path_format("%s/%s", folder, name).text, &(pc_span){text, strlen(text)},
                       1, diag);
}

pc_status pc_write_function(const char *folder, const char *name, const pc_function *function,
                            pc_diag *diag) {
  char *text;
  PC_TRY(pc_function_text(function, "main", &text, diag));
  pc_status status = pc_write_text(folder, name, text, diag);
  free(text);
  return status;
}

pc_status pc_write_tensors(const char *folder, const char *stem, const pc_tensors *tensors,
                           pc_diag *diag) {
  for (int i = 0; i < tensors->count; i++)
    PC_TRY(pc_tensor_save(&tensors->items[i], pc_path_format("%s/%s%d.npy", folder, stem, i).text,
                          diag));
  return PC_OK;
}

void pc_print_shell_word(const char *word, FILE *stream) {
  static const char plain[] =
      "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-+=@/.,:";
  if (*word && !word[strspn(word, plain)]) {
    fputs(word, stream);
    return;
  }
  fputc('\'', stream);
  for (; *word; word++)
    *word == '\'' ? fputs("'\\''", stream) : fputc(*word, stream);
  fputc('\'', stream);
}
