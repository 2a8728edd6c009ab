#include "interp/text/format.h"

#include "interp/base/checked.h"

#include <string.h>

#define PREFIX(text, kind)                                                                         \
  { text, sizeof(text) - 1, kind }

static const struct {
  const char *text;
  size_t length;
  pc_format_kind kind;
} prefixes[] = {
    PREFIX("$", PC_FORMAT_OPERANDS),
    PREFIX("!r", PC_FORMAT_RESULT_TYPES),
    PREFIX("!l", PC_FORMAT_RESULT_LIST),
    PREFIX("!", PC_FORMAT_TYPES),
    PREFIX("@", PC_FORMAT_DICTIONARY),
    PREFIX("=", PC_FORMAT_INFER),
    PREFIX("attr:", PC_FORMAT_ATTR),
    PREFIX("unit:", PC_FORMAT_UNIT),
    PREFIX("ints:", PC_FORMAT_INTS),
    PREFIX("mixed:", PC_FORMAT_MIXED),
    PREFIX("tuple:", PC_FORMAT_TUPLE),
    PREFIX("nested:", PC_FORMAT_NESTED),
    PREFIX("flags", PC_FORMAT_FLAGS),
    PREFIX("region", PC_FORMAT_REGION),
    PREFIX("extra_attrs", PC_FORMAT_EXTRA_ATTRS),
    PREFIX("(?", PC_FORMAT_OPEN),
    PREFIX("?)", PC_FORMAT_CLOSE),
    PREFIX("\n", PC_FORMAT_BREAK),
    PREFIX("int:", PC_FORMAT_INT),
    PREFIX("kind:", PC_FORMAT_KIND),
    PREFIX("key:", PC_FORMAT_KEY),
};

bool pc_format_next(const char **format, pc_format_item *item) {
  const char *at = *format + (**format == ' '), *end = strchrnul(at, ' ');
  *format = end;
  if (at == end)
    return false;
  item->kind = PC_FORMAT_LITERAL;
  item->group = -1;
  bool is_equals_sign = *at == '=' && end == at + 1;
  for (int i = 0; i < PC_COUNT_OF(prefixes) && !is_equals_sign; i++) {
    if (*at == *prefixes[i].text && strncmp(at, prefixes[i].text, prefixes[i].length) == 0) {
      item->kind = prefixes[i].kind;
      at += prefixes[i].length;
      break;
    }
  }
  if (*at >= '0' && *at <= '9') {
    item->group = *at++ - '0';
    at += *at == ':';
  }
  memcpy(item->text, at, (size_t)(end - at));
  item->text[end - at] = '\0';
  return true;
}
