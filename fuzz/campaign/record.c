#include "fuzz/campaign/record.h"

#include "check/support/checksum.h"
#include "gpu/runtime/plugin.h"
#include "interp/base/file.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

// All that decides which cases there are and what comes of them, but for the shard.
static json_t *describe_campaign(const pc_campaign *campaign) {
  const pc_subject *subject = &campaign->subject;
  json_t *ops = json_array();
  for (int family = 0; family < PC_FAMILY_COUNT; family++)
    if (campaign->recipe.families >> family & 1)
      json_array_append_new(ops, json_string(pc_family_name((pc_family)family)));
  return json_pack(
      "{sI so so so sI si sf so so so sb si}", "seed", (json_int_t)campaign->seed, "ops", ops,
      "cases", campaign->cases == PC_NO_LIMIT ? json_null() : json_integer(campaign->cases), "time",
      campaign->seconds > 0 ? json_real(campaign->seconds) : json_null(), "elements",
      (json_int_t)campaign->recipe.elements, "shrink", campaign->shrink_runs, "timeout",
      subject->seconds, "backend", pc_json_text(subject->backend), "opt",
      pc_json_text(subject->opt_command), "exec", pc_json_text(subject->exec_command),
      "kernels_only", subject->skips_rewrites, "shards", campaign->shard_count);
}

static pc_path path_of(const pc_campaign *campaign, const json_t *record) {
  char *text = json_dumps(json_object_get(record, "campaign"), JSON_SORT_KEYS);
  pc_path path = {""};
  if (text)
    path = pc_path_format("%s/campaign-%.8s-%d-of-%d.json", campaign->out,
                          pc_checksum_of_text(text).text, campaign->shard, campaign->shard_count);
  free(text);
  return path;
}

static bool fold_file(const char *path, pc_checksum *sum) {
  struct stat status;
  pc_checksum own;
  pc_diag ignored;
  if (stat(path, &status) != 0 || !S_ISREG(status.st_mode) ||
      pc_checksum_of_file(path, &own, &ignored) != PC_OK)
    return false;
  *sum = pc_checksum_of_text(pc_path_format("%s%s", sum->text, own.text).text);
  return true;
}

// Each word that names a file, here or on PATH.
static void fold_command(const char *command, pc_checksum *sum) {
  static const char separators[] = " \t\n'\"=|;&()<>";
  for (int length; *(command += strspn(command, separators)); command += length) {
    length = (int)strcspn(command, separators);
    bool is_found = fold_file(pc_path_format("%.*s", length, command).text, sum);
    for (const char *folder = getenv("PATH"); !is_found && folder && *folder;
         folder += *folder == ':') {
      int folder_length = (int)strcspn(folder, ":");
      is_found =
          fold_file(pc_path_format("%.*s/%.*s", folder_length, folder, length, command).text, sum);
      folder += folder_length;
    }
  }
}

// Cases that passed with one build say nothing about another.
static bool set_build(const pc_subject *subject, json_t *record) {
  pc_checksum sum = {""};
  if (json_object_get(record, "build"))
    return true;
  fold_file(subject->host, &sum);
  if (gpu_names_plugin(subject->backend))
    fold_file(subject->backend, &sum);
  else if (!subject->backend)
    fold_command(subject->opt_command ? subject->opt_command : subject->exec_command, &sum);
  return json_object_set_new(record, "build", json_string(sum.text)) == 0;
}

pc_status pc_load_record(const char *path, json_t **record, pc_diag *diag) {
  PC_TRY(pc_json_load(path, PC_RECORD_FORMAT, record, diag));
  json_error_t error;
  json_int_t shards = 0, shard = 0, next = 0;
  if (json_unpack_ex(*record, &error, 0, "{s{sI} sI sI}", "campaign", "shards", &shards, "shard",
                     &shard, "next", &next) == 0 &&
      json_unpack_ex(*record, &error, JSON_VALIDATE_ONLY,
                     "{ss ss ss sF s[] s[] s{sI sI sI s{} s{} s{}}}", "build", "run", "state",
                     "seconds", "pending", "witnesses", "counts", "cases", "judged", "failures",
                     "classes", "reasons", "groups") == 0) {
    if (shard >= 0 && shard < shards && shards <= PC_MAX_SHARDS && next >= 0)
      return PC_OK;
    snprintf(error.text, sizeof error.text, "a number is out of range");
  }
  json_decref(*record);
  *record = NULL;
  return PC_FAIL(diag, PC_INVALID, "%s is damaged: %s", path, error.text);
}

// A finding whose shrinking was cut short, or that could not be saved, will be found again.
static void drop_unfinished(const pc_campaign *campaign, json_t *record) {
  json_t *representatives = json_object_get(record, "witnesses");
  for (size_t i = json_array_size(representatives); i-- > 0;)
    if (json_is_true(json_object_get(json_array_get(representatives, i), "unfinished")))
      json_array_remove(representatives, i);
  pc_prune_folders(campaign, record, representatives);
}

static pc_status resume(const pc_campaign *campaign, json_t **record, pc_diag *diag) {
  pc_path path = path_of(campaign, *record);
  if (campaign->is_fresh || access(path.text, F_OK) != 0)
    return PC_OK;
  json_t *earlier;
  pc_status status = pc_load_record(path.text, &earlier, diag);
  if (status != PC_OK) {
    pc_diag_prefix(diag, "cannot resume (--fresh starts over)");
    return status;
  }
  if (strcmp(pc_json_get_text(earlier, "state"), "running") == 0 &&
      set_build(&campaign->subject, *record)) {
    if (json_equal(json_object_get(earlier, "build"), json_object_get(*record, "build"))) {
      json_decref(*record);
      drop_unfinished(campaign, *record = json_incref(earlier));
      campaign->notice(
          pc_path_format("resuming after %" PRId64 " cases; --fresh would start over",
                         pc_json_get_integer(json_object_get(earlier, "counts"), "cases"))
              .text);
    } else {
      campaign->notice("starting over: the interrupted run was of another build");
    }
  }
  json_decref(earlier);
  return PC_OK;
}

pc_status pc_open_record(const pc_campaign *campaign, json_t **record, pc_diag *diag) {
  uint64_t run;
  *record = NULL;
  if (getentropy(&run, sizeof run) != 0)
    return pc_file_error(diag, "get", "a random number");
  *record = json_pack("{si so si ss ss sf si s[] s{} s[]}", "format", PC_RECORD_FORMAT, "campaign",
                      describe_campaign(campaign), "shard", campaign->shard, "run",
                      pc_path_format("%016" PRIx64, run).text, "state", "running", "seconds", 0.0,
                      "next", 0, "pending", "counts", "witnesses");
  return *record ? resume(campaign, record, diag) : PC_OUT_OF_MEMORY(diag);
}

pc_status pc_save_record(const pc_campaign *campaign, json_t *record, pc_diag *diag) {
  if (!set_build(&campaign->subject, record))
    return PC_OUT_OF_MEMORY(diag);
  PC_TRY(pc_make_folders(campaign->out, diag));
  return pc_json_save(path_of(campaign, record).text, record, diag);
}

pc_path pc_run_mark(const json_t *record) {
  return pc_path_format(".run-%.8s", pc_checksum_of_text(pc_json_get_text(record, "run")).text);
}

static bool is_kept(const json_t *kept, const char *name) {
  for (size_t i = 0; i < json_array_size(kept); i++) {
    const char *folder = pc_json_get_text(json_array_get(kept, i), "folder");
    if (folder && strcmp(basename(folder), name) == 0)
      return true;
  }
  return false;
}

void pc_prune_folders(const pc_campaign *campaign, const json_t *record, const json_t *kept) {
  DIR *folder = opendir(campaign->out);
  pc_path mark = pc_run_mark(record), own = path_of(campaign, record);
  for (const struct dirent *entry; folder && (entry = readdir(folder));) {
    pc_path path = pc_path_format("%s/%s", campaign->out, entry->d_name);
    bool is_half_a_record = *own.text && strncmp(path.text, own.text, strlen(own.text)) == 0 &&
                            strstr(entry->d_name, ".partial");
    if (is_half_a_record || (strstr(entry->d_name, "seed-") && !is_kept(kept, entry->d_name) &&
                             access(pc_path_format("%s/%s", path.text, mark.text).text, F_OK) == 0))
      pc_remove_folder(path.text);
  }
  if (folder)
    closedir(folder);
}
