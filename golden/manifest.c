#include "golden/manifest.h"

#include "check/support/checksum.h"
#include "interp/base/file.h"

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/stat.h>

static bool is_plain_name(const char *name) {
  return name && *name && *name != '.' && !name[strspn(name, PC_NAME_LETTERS)] &&
         strlen(name) <= NAME_MAX;
}

static pc_status validate_case(json_t *entry, json_t *names, pc_diag *diag) {
  const char *name = pc_json_get_text(entry, "name"), *file;
  json_t *files = json_object_get(entry, "files"), *description;
  if (!is_plain_name(name))
    return PC_FAIL(
        diag, PC_INVALID,
        "its name must be that of a folder in the set: letters, digits, _, - and inner dots");
  if (json_object_get(names, name))
    return PC_FAIL(diag, PC_INVALID, "%s is listed twice", name);
  if (json_object_set_new(names, name, json_null()) != 0)
    return PC_OUT_OF_MEMORY(diag);
  if (!json_object_size(files) || !json_is_boolean(json_object_get(entry, "exact")))
    return PC_FAIL(diag, PC_INVALID, "%s needs \"files\" and \"exact\"", name);
  json_object_foreach (files, file, description) {
    if (!is_plain_name(file))
      return PC_FAIL(diag, PC_INVALID, "%s lists a file that is not in its own folder", name);
    if (!json_is_integer(json_object_get(description, "size")) ||
        !pc_json_get_text(description, "sha256"))
      return PC_FAIL(diag, PC_INVALID, "%s/%s needs \"size\" and \"sha256\"", name, file);
  }
  return PC_OK;
}

static pc_status validate(const json_t *manifest, pc_diag *diag) {
  const json_t *cases = json_object_get(manifest, "cases");
  if (!pc_json_is_text(json_object_get(manifest, "kind"), PC_GOLDEN_KIND))
    return PC_FAIL(diag, PC_INVALID, "its \"kind\" is not \"" PC_GOLDEN_KIND "\"");
  if (!json_array_size(cases))
    return PC_FAIL(diag, PC_INVALID, "it lists no case");
  json_t *names = json_object();
  pc_status status = PC_OK;
  for (size_t i = 0; i < json_array_size(cases) && status == PC_OK; i++) {
    status = validate_case(json_array_get(cases, i), names, diag);
    if (status != PC_OK)
      pc_diag_prefix(diag, "case %zu", i);
  }
  json_decref(names);
  return status;
}

// A link could lead out of the set, and a pipe or a device might never end.
static pc_status require_kind(const char *path, mode_t kind, struct stat *status, pc_diag *diag) {
  if (lstat(path, status) != 0)
    return errno == ENOENT ? PC_FAIL(diag, PC_INVALID, "%s is missing", path)
                           : pc_file_error(diag, "open", path);
  if ((status->st_mode & S_IFMT) != kind)
    return PC_FAIL(diag, PC_INVALID, "%s is %s", path,
                   S_ISLNK(status->st_mode) ? "a link, which a set may not have"
                   : kind == S_IFDIR        ? "not a folder"
                                            : "not a plain file");
  return PC_OK;
}

pc_status pc_manifest_open(const char *folder, json_t **manifest, pc_diag *diag) {
  pc_path path = pc_path_format("%s/" PC_MANIFEST_FILE, folder);
  struct stat file;
  *manifest = NULL;
  PC_TRY(require_kind(path.text, S_IFREG, &file, diag));
  PC_TRY(pc_json_load(path.text, PC_GOLDEN_FORMAT, manifest, diag));
  pc_status status = validate(*manifest, diag);
  if (status != PC_OK) {
    pc_diag_prefix(diag, "%s", path.text);
    json_decref(*manifest);
    *manifest = NULL;
  }
  return status;
}

static pc_status checksum_of(json_t *manifest, pc_checksum *checksum, pc_diag *diag) {
  json_t *rest = json_copy(manifest);
  json_object_del(rest, "sha256");
  char *text = json_dumps(rest, JSON_COMPACT | JSON_SORT_KEYS);
  json_decref(rest);
  if (!text)
    return PC_OUT_OF_MEMORY(diag);
  *checksum = pc_checksum_of_text(text);
  free(text);
  return PC_OK;
}

pc_status pc_sign_manifest(json_t *manifest, pc_diag *diag) {
  pc_checksum checksum;
  PC_TRY(checksum_of(manifest, &checksum, diag));
  return json_object_set_new(manifest, "sha256", json_string(checksum.text)) == 0
             ? PC_OK
             : PC_OUT_OF_MEMORY(diag);
}

pc_status pc_verify_manifest(json_t *manifest, pc_diag *diag) {
  const json_t *listed = json_object_get(manifest, "sha256");
  pc_checksum checksum;
  PC_TRY(checksum_of(manifest, &checksum, diag));
  return !listed || pc_json_is_text(listed, checksum.text)
             ? PC_OK
             : PC_FAIL(diag, PC_INVALID, PC_MANIFEST_FILE " does not have its own checksum");
}

pc_status pc_list_file(const char *folder, const char *name, json_t *files, pc_diag *diag) {
  pc_path path = pc_path_format("%s/%s", folder, name);
  struct stat file;
  pc_checksum checksum;
  PC_TRY(require_kind(path.text, S_IFREG, &file, diag));
  PC_TRY(pc_checksum_of_file(path.text, &checksum, diag));
  json_t *listed = json_pack("{sI ss}", "size", (json_int_t)file.st_size, "sha256", checksum.text);
  return json_object_set_new(files, name, listed) == 0 ? PC_OK : PC_OUT_OF_MEMORY(diag);
}

// Whether the file has grown by no more than its CRLFs, and has no other line ends.
static bool was_converted_to_crlf(const char *path, int64_t growth) {
  FILE *stream = growth > 0 ? fopen(path, "rbe") : NULL;
  if (!stream)
    return false;
  int64_t pairs = 0;
  int previous = 0, c;
  while ((c = getc_unlocked(stream)) != EOF && (c != '\n' || previous == '\r')) {
    pairs += c == '\n';
    previous = c;
  }
  fclose(stream);
  return c == EOF && growth <= pairs;
}

pc_status pc_verify_file(const char *path, const json_t *listed, pc_diag *diag) {
  struct stat file;
  pc_checksum checksum;
  PC_TRY(require_kind(path, S_IFREG, &file, diag));
  int64_t size = pc_json_get_integer(listed, "size");
  if (file.st_size != size)
    return PC_FAIL(
        diag, PC_INVALID, "%s has %" PRId64 " bytes, not %" PRId64 "%s", path,
        (int64_t)file.st_size, size,
        size >= 0 && was_converted_to_crlf(path, file.st_size - size)
            ? ": its line ends were converted to CRLF. Copy or check out the set as binary"
            : "");
  PC_TRY(pc_checksum_of_file(path, &checksum, diag));
  if (strcmp(checksum.text, pc_json_get_text(listed, "sha256")) != 0)
    return PC_FAIL(diag, PC_INVALID,
                   "%s does not have the SHA-256 checksum that the manifest lists", path);
  return PC_OK;
}

pc_status pc_verify_case_files(const char *folder, const json_t *entry, pc_diag *diag) {
  pc_path case_folder = pc_path_format("%s/%s", folder, pc_json_get_text(entry, "name"));
  struct stat status;
  PC_TRY(require_kind(case_folder.text, S_IFDIR, &status, diag));
  const char *name;
  json_t *listed;
  json_object_foreach (json_object_get(entry, "files"), name, listed)
    PC_TRY(pc_verify_file(pc_path_format("%s/%s", case_folder.text, name).text, listed, diag));
  return PC_OK;
}

// `listed` maps the names that belong here to the files of a case, or to anything else for a file.
static pc_status list_strays_in(const char *folder, const char *prefix, const json_t *listed,
                                json_t *strays, pc_diag *diag) {
  struct dirent **entries;
  pc_path here = pc_path_format("%s/%s", folder, prefix);
  int count = scandir(here.text, &entries, NULL, alphasort);
  if (count < 0)
    return pc_file_error(diag, "list", here.text);
  pc_status status = PC_OK;
  for (int i = 0; i < count; free(entries[i++])) {
    const char *name = entries[i]->d_name;
    struct stat file;
    if (status != PC_OK || !strcmp(name, ".") || !strcmp(name, ".."))
      continue;
    const json_t *files = json_object_get(listed, name);
    bool is_folder =
        lstat(pc_path_format("%s%s", here.text, name).text, &file) == 0 && S_ISDIR(file.st_mode);
    if (is_folder && !*prefix && json_is_object(files))
      status = list_strays_in(folder, pc_path_format("%s/", name).text, files, strays, diag);
    else if ((!files || is_folder) &&
             json_array_append_new(strays,
                                   pc_json_text(pc_path_format("%s%s", prefix, name).text)) != 0)
      status = PC_OUT_OF_MEMORY(diag);
  }
  free((void *)entries);
  return status;
}

pc_status pc_list_strays(const char *folder, const json_t *manifest, json_t *strays,
                         pc_diag *diag) {
  json_t *listed = json_pack("{sn sn}", PC_MANIFEST_FILE, PC_ATTRIBUTES_FILE);
  const json_t *cases = json_object_get(manifest, "cases");
  int failed = 0;
  for (size_t i = 0; i < json_array_size(cases); i++) {
    const json_t *entry = json_array_get(cases, i);
    failed |=
        json_object_set(listed, pc_json_get_text(entry, "name"), json_object_get(entry, "files"));
  }
  pc_status status =
      failed ? PC_OUT_OF_MEMORY(diag) : list_strays_in(folder, "", listed, strays, diag);
  json_decref(listed);
  return status;
}
