#include "fuzz/campaign/record.h"

#include "check/compare/math_modes.h"
#include "fuzz/campaign/resume.h"
#include "gpu/runtime/plugin.h"
#include "interp/base/file.h"

#include <dirent.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

// All that decides which cases there are and what comes of them, but for the shard.
static json_t *describe_campaign(const pc_campaign *campaign, unsigned math) {
  const pc_subject_options *subject = &campaign->subject;
  json_t *ops = json_array();
  for (int family = 0; family < PC_FAMILY_COUNT; family++)
    if (campaign->recipe.families >> family & 1)
      pc_json_append(&ops, json_string(pc_family_name((pc_family)family)));
  json_t *options = json_pack(
      "{sI so so so sI si sf so so so sb si}", "seed", (json_int_t)campaign->seed, "ops", ops,
      "cases", campaign->cases == PC_NO_LIMIT ? json_null() : json_integer(campaign->cases), "time",
      campaign->seconds > 0 ? json_real(campaign->seconds) : json_null(), "elements",
      (json_int_t)campaign->recipe.elements, "shrink", campaign->shrink_runs, "timeout",
      subject->seconds, "backend", pc_json_text(pc_name_if(subject, PC_SUBJECT_BACKEND)), "opt",
      pc_json_text(pc_name_if(subject, PC_SUBJECT_OPT)), "exec",
      pc_json_text(pc_name_if(subject, PC_SUBJECT_EXEC)), "kernels_only", subject->skips_rewrites,
      "shards", campaign->shard_count);
  if (subject->kind == PC_SUBJECT_COMPILE)
    json_object_set_new(options, "compile", pc_json_text(subject->name));
  if (math)
    json_object_set_new(options, "math", json_string(pc_format_math(math).text));
  if (pc_next_class(&campaign->recipe.avoided, 0) < PC_CLASS_LIMIT)
    json_object_set_new(options, "avoid",
                        pc_need_names(&(pc_needs){.known = campaign->recipe.avoided}));
  if (campaign->recipe.space_text)
    json_object_set_new(options, "space", pc_json_text(campaign->recipe.space_text));
  if (campaign->known)
    json_object_set_new(options, "known", json_true());
  return options;
}

// OUT/KIND-ID, and then `rest`.
static pc_path path_with_id(const pc_campaign *campaign, const pc_record *record, const char *kind,
                            const char *rest) {
  char *text = json_dumps(record->options, JSON_SORT_KEYS);
  pc_path path = {""};
  if (text)
    path =
        pc_path_format("%s/%s-%.8s%s", campaign->out, kind, pc_checksum_of_text(text).text, rest);
  free(text);
  return path;
}

static pc_path path_of(const pc_campaign *campaign, const pc_record *record) {
  return path_with_id(
      campaign, record, "campaign",
      pc_path_format("-%d-of-%d.json", campaign->shard, campaign->shard_count).text);
}

pc_path pc_refusal_stem(const pc_campaign *campaign, const pc_record *record) {
  return path_with_id(campaign, record, "refused", "");
}

static bool add_file(const char *path, pc_checksum *sum) {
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
static void add_command(const char *command, pc_checksum *sum) {
  static const char separators[] = " \t\n'\"=|;&()<>";
  for (int length; *(command += strspn(command, separators)); command += length) {
    length = (int)strcspn(command, separators);
    bool is_found = add_file(pc_path_format("%.*s", length, command).text, sum);
    for (const char *folder = getenv("PATH"); !is_found && folder && *folder;
         folder += *folder == ':') {
      int folder_length = (int)strcspn(folder, ":");
      is_found =
          add_file(pc_path_format("%.*s/%.*s", folder_length, folder, length, command).text, sum);
      folder += folder_length;
    }
  }
}

// Cases that passed with one build say nothing about another.
static void set_build(const pc_subject_options *subject, pc_record *record) {
  if (record->build)
    return;
  pc_checksum *sum = &record->own_build;
  record->build = sum->text;
  if (subject->host)
    add_file(subject->host, sum);
  if (subject->kind != PC_SUBJECT_BACKEND)
    add_command(subject->name, sum);
  else if (gpu_names_plugin(subject->name))
    add_file(subject->name, sum);
}

// A finding whose shrinking was cut short, or that could not be saved, will be found again.
static void drop_unfinished(const pc_campaign *campaign, pc_record *record) {
  for (pc_finding **link = &record->representatives; *link;)
    if ((*link)->is_unfinished)
      pc_free_findings(pc_unlink_finding(link));
    else
      link = &(*link)->next;
  pc_prune_folders(campaign, record, false);
}

static pc_status resume(const pc_campaign *campaign, const pc_subject *subject,
                        const pc_recipe *recipe, pc_record **record, pc_diag *diag) {
  if (campaign->is_fresh || !campaign->out)
    return PC_OK;
  pc_path path = path_of(campaign, *record);
  if (access(path.text, F_OK) != 0)
    return PC_OK;
  pc_record *earlier;
  pc_status status = pc_load_record(path.text, &earlier, diag);
  if (status != PC_OK)
    pc_diag_prefix(diag, "cannot resume (--fresh starts over)");
  // With its time used up, a run would end before it came to the case that was cut off.
  bool was_interrupted = status == PC_OK && earlier->state == PC_RUNNING &&
                         !(campaign->seconds > 0 && earlier->seconds >= campaign->seconds);
  pc_path change = {""};
  if (was_interrupted) {
    set_build(&campaign->subject, *record);
    if (strcmp(earlier->build, (*record)->build) != 0)
      change = pc_path_format("the interrupted run was of another build");
    else
      status = pc_find_change(campaign, subject, recipe, earlier, &change, diag);
  }
  if (*change.text)
    campaign->notice(pc_path_format("starting over: %s", change.text).text);
  if (status != PC_OK || !was_interrupted || *change.text) {
    pc_free_records(earlier);
    return status;
  }
  pc_free_records(*record);
  *record = earlier;
  drop_unfinished(campaign, earlier);
  campaign->notice(pc_path_format("resuming after %" PRId64 " cases; --fresh would start over",
                                  earlier->counts.cases)
                       .text);
  return PC_OK;
}

pc_status pc_open_record(const pc_campaign *campaign, const pc_subject *subject,
                         const pc_recipe *recipe, pc_record **record, pc_diag *diag) {
  uint64_t run;
  pc_record *fresh = *record = malloc(sizeof *fresh);
  if (!fresh)
    return PC_OUT_OF_MEMORY(diag);
  *fresh = (pc_record){PC_RECORD_FORMAT,
                       describe_campaign(campaign, subject->math),
                       campaign->shard,
                       campaign->shard_count,
                       .run = fresh->own_run.text,
                       .subject = fresh->own_subject.text,
                       .own_subject = pc_subject_checksum(subject)};
  if (getentropy(&run, sizeof run) != 0)
    return pc_file_error(diag, "get", "a random number");
  snprintf(fresh->own_run.text, sizeof fresh->own_run.text, "%016" PRIx64, run);
  return fresh->options ? resume(campaign, subject, recipe, record, diag) : PC_OUT_OF_MEMORY(diag);
}

pc_status pc_save_record(const pc_campaign *campaign, pc_record *record, pc_diag *diag) {
  set_build(&campaign->subject, record);
  PC_TRY(pc_make_folders(campaign->out, diag));
  json_t *object = pc_record_json(record);
  pc_status status = pc_json_save(path_of(campaign, record).text, object, diag);
  json_decref(object);
  return status;
}

pc_path pc_run_mark(const pc_record *record) {
  return pc_path_format(".run-%.8s", pc_checksum_of_text(record->run).text);
}

static bool is_kept(const pc_record *record, bool keeps_only_entries, const char *name) {
  for (const pc_finding *finding = record->representatives; finding; finding = finding->next)
    if (finding->folder && strcmp(basename(finding->folder), name) == 0)
      return finding->failing_cases > 0 || !keeps_only_entries;
  return false;
}

void pc_prune_folders(const pc_campaign *campaign, const pc_record *record,
                      bool keeps_only_entries) {
  DIR *folder = opendir(campaign->out);
  pc_path mark = pc_run_mark(record), own = path_of(campaign, record);
  for (const struct dirent *entry; folder && (entry = readdir(folder));) {
    pc_path path = pc_path_format("%s/%s", campaign->out, entry->d_name);
    bool is_half_a_record = *own.text && strncmp(path.text, own.text, strlen(own.text)) == 0 &&
                            strstr(entry->d_name, ".partial");
    if (is_half_a_record ||
        (strstr(entry->d_name, "seed-") && !is_kept(record, keeps_only_entries, entry->d_name) &&
         access(pc_path_format("%s/%s", path.text, mark.text).text, F_OK) == 0))
      pc_remove_folder(path.text);
  }
  if (folder)
    closedir(folder);
}
