// Elements to and from text, whatever the caller's locale.
#include "interp/tensor/scalar.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <locale.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

// The "C" locale is built in, so making it cannot fail.
static locale_t enter_c_locale(void) { return uselocale(newlocale(LC_ALL_MASK, "C", NULL)); }
static void leave_c_locale(locale_t previous) { freelocale(uselocale(previous)); }

// Takes what fits the width as a signed or as an unsigned number, as MLIR does.
static bool parse_integer(const char *text, pc_dtype dtype, uint64_t *bits) {
  bool is_negative = text[0] == '-';
  const char *digits = text + (is_negative || text[0] == '+');
  if (!isdigit((unsigned char)digits[0]))
    return false;
  char *end;
  errno = 0;
  uint64_t magnitude = strtoull(digits, &end, strncasecmp(digits, "0x", 2) == 0 ? 16 : 10);
  uint64_t all_ones = pc_truncate(dtype, UINT64_MAX);
  uint64_t largest = is_negative ? all_ones / 2 + 1 : dtype == PC_INDEX ? INT64_MAX : all_ones;
  *bits = pc_truncate(dtype, is_negative ? -magnitude : magnitude);
  return !errno && !*end && magnitude <= largest;
}

static bool parse_float(const char *text, pc_dtype dtype, uint64_t *bits) {
  if (strcasestr(text, "0x") && !strpbrk(text, "pP"))
    return text[0] == '0' && parse_integer(text, dtype, bits);
  char *end;
  locale_t previous = enter_c_locale();
  *bits = pc_float_encode(dtype, strtod(text, &end));
  leave_c_locale(previous);
  return end != text && !*end;
}

bool pc_scalar_parse(pc_span text, pc_dtype dtype, uint64_t *bits) {
  // Room for every digit of the smallest double.
  char terminated[1100];
  if (text.length >= sizeof terminated || memchr(text.start, '\0', text.length))
    return false;
  memcpy(terminated, text.start, text.length);
  terminated[text.length] = '\0';
  if (dtype == PC_I1 && (!strcasecmp(terminated, "true") || !strcasecmp(terminated, "false"))) {
    *bits = !strcasecmp(terminated, "true");
    return true;
  }
  return (pc_dtype_is_float(dtype) ? parse_float : parse_integer)(terminated, dtype, bits);
}

pc_scalar_text pc_scalar_format(pc_dtype dtype, uint64_t bits) {
  pc_scalar_text out;
  if (!pc_dtype_is_float(dtype)) {
    snprintf(out.text, sizeof out.text, "%" PRId64,
             dtype == PC_I1 ? (int64_t)bits : pc_sign_extend(dtype, bits));
    return out;
  }
  double value = pc_float_decode(dtype, bits);
  locale_t previous = enter_c_locale();
  if (!isfinite(value) || (fabs(value) < 1e9 && value == trunc(value))) {
    snprintf(out.text, sizeof out.text, "%.0f", value);
  } else {
    for (int digits = 1; digits <= 17; digits++) {
      snprintf(out.text, sizeof out.text, "%.*g", digits, value);
      if (pc_float_encode(dtype, strtod(out.text, NULL)) == bits)
        break;
    }
  }
  leave_c_locale(previous);
  return out;
}
