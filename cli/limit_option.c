// --limit, which every subcommand takes.
#include "cli/cli.h"
#include "interp/base/limits.h"
#include "interp/base/names.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

// "5000", "1e10"; and for bytes "512M", "1.5GiB", "2gb", all in powers of 1024.
static bool parse_amount(const char *text, bool is_bytes, int64_t *amount) {
  static const char prefixes[] = "KMGTP";
  char *end;
  double value = strtod(text, &end);
  const char *prefix = is_bytes && *end ? strchr(prefixes, toupper((unsigned char)*end)) : NULL;
  if (prefix) {
    value = floor(ldexp(value, 10 * (int)(prefix - prefixes + 1)));
    end += 1 + (strcasecmp(end + 1, "iB") == 0);
  }
  end += is_bytes && toupper((unsigned char)*end) == 'B';
  if (!isdigit((unsigned char)*text) || *end || value != floor(value))
    return false;
  *amount = value < 0x1p62 ? (int64_t)value : INT64_MAX;
  return true;
}

static pc_status read_setting(const char *text, pc_limits *limits, pc_diag *diag) {
  pc_span name = {text, strcspn(text, "=")};
  int64_t *field = NULL;
#define LIMIT(id, member, spelling, ...)                                                           \
  field = pc_span_is(name, spelling) ? &limits->member : field;
  PC_LIMITS(LIMIT)
#undef LIMIT
  if (!field || !text[name.length])
    return PC_FAIL(diag, PC_INVALID,
                   "--limit takes steps=N, tensor=BYTES, memory=BYTES, nesting=N or rank=N, "
                   "not '%s'",
                   text);
  const char *amount = text + name.length + 1;
  bool is_bytes = field == &limits->tensor_bytes || field == &limits->memory_bytes;
  if (!parse_amount(amount, is_bytes, field))
    return PC_FAIL(diag, PC_INVALID, "--limit=%.*s needs %s, not '%s'", PC_SPAN_ARGS(name),
                   is_bytes ? "a size such as 512M or 1.5GiB" : "a whole number such as 4 or 1e12",
                   amount);
  return PC_OK;
}

pc_status cli_set_limits(const cli_list *settings, pc_diag *diag) {
  if (settings->count == 0)
    return PC_OK;
  pc_limits limits;
  pc_get_limits(&limits);
  for (int i = 0; i < settings->count; i++)
    PC_TRY(read_setting(settings->items[i], &limits, diag));
  return pc_set_limits(&limits, diag);
}
