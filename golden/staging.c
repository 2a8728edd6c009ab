#include "golden/staging.h"

#include "check/support/checksum.h"
#include "golden/manifest.h"
#include "interp/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

// A file that is missing holds no work of the user's.
static pc_status check_is_unedited(const char *folder, json_t *manifest, pc_diag *diag) {
  PC_TRY(pc_verify_manifest(manifest, diag));
  const json_t *cases = json_object_get(manifest, "cases");
  for (size_t i = 0; i < json_array_size(cases); i++) {
    const json_t *entry = json_array_get(cases, i);
    const char *name;
    json_t *listed;
    json_object_foreach (json_object_get(entry, "files"), name, listed) {
      pc_path path = pc_path_format("%s/%s/%s", folder, pc_json_get_text(entry, "name"), name);
      if (lstat(path.text, &(struct stat){0}) == 0)
        PC_TRY(pc_verify_file(path.text, listed, diag));
    }
  }
  pc_path path = pc_path_format("%s/" PC_ATTRIBUTES_FILE, folder);
  if (lstat(path.text, &(struct stat){0}) != 0)
    return PC_OK;
  pc_checksum checksum = pc_checksum_of_text(PC_ATTRIBUTES_TEXT);
  json_t *listed =
      json_pack("{sI ss}", "size", (json_int_t)strlen(PC_ATTRIBUTES_TEXT), "sha256", checksum.text);
  pc_status status = listed ? pc_verify_file(path.text, listed, diag) : PC_OUT_OF_MEMORY(diag);
  json_decref(listed);
  return status;
}

static pc_status check_is_only_a_set(const char *folder, pc_diag *diag) {
  json_t *manifest, *strays = json_array();
  pc_status status = pc_manifest_open(folder, &manifest, diag);
  if (status == PC_OK)
    status = pc_list_strays(folder, manifest, strays, diag);
  if (status == PC_OK && json_array_size(strays))
    status = PC_FAIL(diag, PC_INVALID, "%s/%s is no part of the set", folder,
                     json_string_value(json_array_get(strays, 0)));
  if (status != PC_OK)
    pc_diag_prefix(diag, "--force replaces only a golden set with nothing else in it");
  else if ((status = check_is_unedited(folder, manifest, diag)) != PC_OK)
    pc_diag_prefix(diag, "--force does not discard a file that was edited; move or delete it");
  json_decref(strays);
  json_decref(manifest);
  return status;
}

static pc_status check_target(const pc_set_staging *staging, bool *has_set, pc_diag *diag) {
  const char *target = staging->target.text;
  DIR *listing = opendir(target);
  *has_set = false;
  if (!listing)
    return errno == ENOENT ? PC_OK : pc_file_error(diag, "write a set to", target);
  for (const struct dirent *entry; !*has_set && (entry = readdir(listing));)
    *has_set = strcmp(entry->d_name, ".") != 0 && strcmp(entry->d_name, "..") != 0;
  closedir(listing);
  if (!*has_set)
    return PC_OK;
  if (!staging->may_replace)
    return PC_FAIL(diag, PC_INVALID, "%s exists and is not empty; --force replaces a golden set",
                   target);
  return check_is_only_a_set(target, diag);
}

// Gives an absolute path without links, having made the folders above it.
static pc_status resolve(const char *folder, pc_path *target, pc_diag *diag) {
  if (realpath(folder, target->text)) {
    pc_path here;
    if (getcwd(here.text, sizeof here.text) && !strcmp(here.text, target->text))
      return PC_FAIL(diag, PC_INVALID,
                     "a set cannot take the place of the current folder; name one inside it");
    return PC_OK;
  }
  if (errno != ENOENT || !*folder)
    return pc_file_error(diag, "write a set to", folder);
  int end = (int)strlen(folder), start;
  while (end > 1 && folder[end - 1] == '/')
    end--;
  for (start = end; start > 0 && folder[start - 1] != '/';)
    start--;
  pc_path parent = pc_path_format("%.*s.", start, folder), absolute;
  PC_TRY(pc_make_folders(parent.text, diag));
  if (!realpath(parent.text, absolute.text))
    return pc_file_error(diag, "write a set to", folder);
  *target = pc_path_format("%s/%.*s", absolute.text, end - start, folder + start);
  return *target->text ? PC_OK : PC_FAIL(diag, PC_LIMIT, "the set's path is too long");
}

static pc_path replaced_set(const pc_set_staging *staging) {
  return pc_path_format("%s/replaced", staging->hidden.text);
}

pc_status pc_staging_begin(const char *folder, bool may_replace, pc_set_staging *staging,
                           pc_diag *diag) {
  bool has_set;
  staging->may_replace = may_replace;
  PC_TRY(resolve(folder, &staging->target, diag));
  PC_TRY(check_target(staging, &has_set, diag));
  const char *target = staging->target.text, *name = strrchr(target, '/') + 1;
  staging->hidden = pc_path_format("%.*s.%s.padcheck-partial", (int)(name - target), target, name);
  const char *hidden = staging->hidden.text;
  staging->draft = pc_path_format("%s/draft", hidden);
  if (mkdir(hidden, 0777) != 0 && errno != EEXIST)
    return pc_file_error(diag, "make the folder", hidden);
  // The lock tells a run that is at work from one that was killed.
  staging->lock = open(hidden, O_RDONLY | O_DIRECTORY | O_NOFOLLOW | O_CLOEXEC);
  if (staging->lock < 0)
    return pc_file_error(diag, "open", hidden);
  if (flock(staging->lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
    close(staging->lock);
    return PC_FAIL(diag, PC_SYSTEM, "another padcheck is writing %s", target);
  }
  pc_remove_folder(staging->draft.text);
  pc_remove_folder(replaced_set(staging).text);
  if (mkdir(staging->draft.text, 0777) == 0)
    return PC_OK;
  pc_status status = pc_file_error(diag, "make the folder", staging->draft.text);
  pc_staging_end(staging);
  return status;
}

pc_status pc_staging_publish(const pc_set_staging *staging, pc_diag *diag) {
  const char *target = staging->target.text;
  pc_path replaced = replaced_set(staging);
  bool has_set;
  PC_TRY(check_target(staging, &has_set, diag));
  if (has_set && rename(target, replaced.text) != 0)
    return pc_file_error(diag, "replace", target);
  // This replaces an empty folder, but no other.
  if (rename(staging->draft.text, target) == 0)
    return PC_OK;
  pc_status status = pc_file_error(diag, "move the new set to", target);
  if (has_set && rename(replaced.text, target) != 0)
    pc_diag_prefix(diag, "the old set is gone");
  return status;
}

void pc_staging_end(pc_set_staging *staging) {
  pc_remove_folder(staging->hidden.text);
  close(staging->lock);
}
