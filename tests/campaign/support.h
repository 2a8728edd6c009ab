#ifndef PADCHECK_TESTS_CAMPAIGN_SUPPORT_H
#define PADCHECK_TESTS_CAMPAIGN_SUPPORT_H

#include "tests/support/shell.h"

#define MOODY "'" LIBRARY_FOLDER "/moody.so'"

// The command line of a small campaign on the plugin in these moods.
static inline const char *fuzz_moody(const char *moods, const char *options) {
  return text_of("MOOD=%s padcheck fuzz --backend=" MOODY " --elements=100 --json %s", moods,
                 options);
}

static inline json_t *findings_of(const json_t *summary, size_t count) {
  json_t *findings = json_object_get(summary, "findings");
  CHECK_EQUAL(json_array_size(findings), count);
  return findings;
}

#endif
