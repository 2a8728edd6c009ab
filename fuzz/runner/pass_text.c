#include "fuzz/runner/draw_pass.h"

#include <inttypes.h>
#include <stdlib.h>

pc_pass_text pc_format_pass(const pc_pass_use *use) {
  pc_pass_text spec;
  int used = snprintf(spec.text, sizeof spec.text, "%s%s", pc_pass_name(use->pass),
                      use->flattens ? "=flatten" : "");
  char separator = use->pass == PC_PASS_PAD_TO_INTRINSICS ? 'x' : ',';
  for (int i = 0; i < use->sizes.count; i++)
    used += snprintf(spec.text + used, sizeof spec.text - (size_t)used, "%c%" PRId64,
                     i ? separator : '=', use->sizes.at[i]);
  return spec;
}

pc_pass_text pc_format_passes(const pc_pass_list *passes) {
  pc_pass_text options = {""};
  for (int i = 0, used = 0; i < passes->count; i++)
    used += snprintf(options.text + used, sizeof options.text - (size_t)used, "%s--pass=%.200s",
                     i ? " " : "", pc_format_pass(&passes->items[i]).text);
  return options;
}

// Reads leniently; the caller then compares with what would be printed.
static void parse_pass(const char *text, pc_pass_use *use) {
  pc_span name = {text, strcspn(text, "= ")};
  *use = (pc_pass_use){0};
  while (use->pass < PC_PASS_COUNT - 1 && !pc_span_is(name, pc_pass_name(use->pass)))
    use->pass++;
  char *at = (char *)text + name.length;
  use->flattens = strncmp(at, "=f", 2) == 0;
  while (!use->flattens && *at && *at != ' ' && use->sizes.count < PC_MAX_RANK)
    pc_numbers_append(&use->sizes, pc_clamp(strtoll(at + 1, &at, 10), 0, INT32_MAX), PC_STATIC);
}

pc_status pc_parse_passes(const char *text, pc_pass_list *passes, pc_diag *diag) {
  static const char option[] = "--pass=";
  passes->count = 0;
  for (const char *at = text; passes->count < PC_MAX_PASSES && (at = strstr(at, option));)
    parse_pass(at += strlen(option), &passes->items[passes->count++]);
  if (strcmp(pc_format_passes(passes).text, text) != 0)
    return PC_FAIL(diag, PC_INVALID, "'%.200s' is not a list of up to %d --pass options", text,
                   PC_MAX_PASSES);
  return PC_OK;
}
