// Paths, folders and small files.
#ifndef PADCHECK_CHECK_SUPPORT_PATHS_H
#define PADCHECK_CHECK_SUPPORT_PATHS_H

#include "interp/base/diag.h"

#include <limits.h>

typedef struct pc_path {
  char text[PATH_MAX];
} pc_path;

// A path too long to hold becomes "", which no file operation accepts.
pc_path pc_path_format(const char *format, ...) PC_PRINTF(1);
// Makes the folder and those above it.
pc_status pc_make_folders(const char *path, pc_diag *diag);
// Removes a folder and all in it, as far as it can.
void pc_remove_folder(const char *path);

pc_status pc_write_text(const char *folder, const char *name, const char *text, pc_diag *diag);

#endif
