// A golden set's list of cases and files. docs/golden.md gives the format.
#ifndef PADCHECK_GOLDEN_MANIFEST_H
#define PADCHECK_GOLDEN_MANIFEST_H

#include "check/diff/case_folder.h"

#define PC_GOLDEN_FORMAT 1
#define PC_GOLDEN_KIND "padcheck golden set"
#define PC_MANIFEST_FILE "manifest.json"
#define PC_ATTRIBUTES_FILE ".gitattributes"
#define PC_ATTRIBUTES_TEXT                                                                         \
  "# The manifest has these files' checksums, so line ends must stay as they are.\n* -text\n"
#define PC_NAME_LETTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-."

// Loads the manifest of the set in `folder`, which may come from anyone. After this it has at least
// one case, and each case has a "name" of its own and "files", all of them plain names.
pc_status pc_manifest_open(const char *folder, json_t **manifest, pc_diag *diag);

// Sets the manifest's "sha256" to the checksum of the rest of it; and checks that, if it has one.
pc_status pc_sign_manifest(json_t *manifest, pc_diag *diag);
pc_status pc_verify_manifest(json_t *manifest, pc_diag *diag);

// Adds a file, with its size and checksum, to the "files" of a case.
pc_status pc_list_file(const char *folder, const char *name, json_t *files, pc_diag *diag);
// Whether a file, or each file of a case, is still what the manifest lists. Links are not followed.
pc_status pc_verify_file(const char *path, const json_t *listed, pc_diag *diag);
pc_status pc_verify_case_files(const char *folder, const json_t *entry, pc_diag *diag);

// Appends to `strays` the path, from `folder`, of each thing there that the manifest does not list.
pc_status pc_list_strays(const char *folder, const json_t *manifest, json_t *strays, pc_diag *diag);

#endif
