// Case folders: case.mlir, input0.npy... and expected0.npy...
#ifndef PADCHECK_FUZZ_CASE_FOLDER_H
#define PADCHECK_FUZZ_CASE_FOLDER_H

#include "fuzz/tensors.h"

#include <limits.h>
#include <stdio.h>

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
// The function is named "main" there.
pc_status pc_write_function(const char *folder, const char *name, const pc_function *function,
                            pc_diag *diag);
// Writes STEM0.npy, STEM1.npy...
pc_status pc_write_tensors(const char *folder, const char *stem, const pc_tensors *tensors,
                           pc_diag *diag);

// Prints `word` so that a POSIX shell reads it back as one word.
void pc_print_shell_word(const char *word, FILE *stream);

#endif
