#ifndef PADCHECK_TESTS_CAMPAIGN_SUPPORT_H
#define PADCHECK_TESTS_CAMPAIGN_SUPPORT_H

#include "tests/support/shell.h"

#define MOODY "'" LIBRARY_FOLDER "/moody.so'"
#define SUMMING "'" LIBRARY_FOLDER "/summing.so'"

// The command line of a small campaign on the plugin in these moods.
static inline const char *fuzz_moody(const char *moods, const char *options) {
  return text_of("MOOD=%s padcheck fuzz --backend=" MOODY " --elements=100 --json %s", moods,
                 options);
}

static inline const char *fuzz_summing(const char *moods, const char *options) {
  return text_of("MOOD=%s padcheck fuzz --backend=" SUMMING " --elements=30 --jobs=1 --json %s",
                 moods, options);
}

// Of a campaign that must fail.
static inline json_t *first_finding(const char *command) {
  return json_array_get(json_object_get(shell_json(1, command), "findings"), 0);
}

static inline const char *first_detail(const char *command) {
  return json_text_field(first_finding(command), "detail");
}

static inline json_t *findings_of(const json_t *summary, size_t count) {
  json_t *findings = json_object_get(summary, "findings");
  CHECK_EQUAL(json_array_size(findings), count);
  return findings;
}

#endif
