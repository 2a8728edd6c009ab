#include "check/support/paths.h"

#include "interp/base/file.h"

#include <errno.h>
#include <ftw.h>
#include <string.h>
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
