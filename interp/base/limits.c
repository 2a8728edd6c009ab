#include "interp/base/limits.h"

#include "interp/base/checked.h"
#include "interp/base/machine.h"
#include "padcheck/padcheck.h"

#include <inttypes.h>
#include <stdio.h>

static const struct {
  const char *field, *name;
  int64_t ceiling;
} rows[] = {
#define LIMIT(id, field, name, initial, ceiling) {#field, name, ceiling},
    PC_LIMITS(LIMIT)
#undef LIMIT
};

// Each on a cache line of its own, since every thread reads the first and some write the second.
_Alignas(64) _Atomic int64_t pc_limit_values[PC_LIMIT_KIND_COUNT] = {
#define LIMIT(id, field, name, initial, ceiling) initial,
    PC_LIMITS(LIMIT)
#undef LIMIT
};
static _Alignas(64) _Atomic int64_t counted_bytes;

static int64_t value_of(pc_limit_kind kind) {
  enum { LEAST_SPARE = 48 << 20 };
  int64_t value = pc_limit(kind);
  if (value)
    return value;
  // Some is left for what is not counted: code, stacks, small blocks and page tables.
  int64_t all = pc_memory_of_process(),
          initial = all - pc_min(pc_max(all / 16, LEAST_SPARE), all / 2);
  return atomic_compare_exchange_strong(&pc_limit_values[kind], &value, initial) ? initial : value;
}

void pc_get_limits(pc_limits *limits) {
#define LIMIT(id, field, ...) limits->field = value_of(PC_LIMIT_##id);
  PC_LIMITS(LIMIT)
#undef LIMIT
}

pc_status pc_set_limits(const pc_limits *limits, pc_diag *diag) {
#define LIMIT(id, field, ...) limits->field,
  const int64_t values[] = {PC_LIMITS(LIMIT)};
#undef LIMIT
  for (pc_limit_kind kind = 0; kind < PC_LIMIT_KIND_COUNT; kind++)
    if (values[kind] < 1 || values[kind] > rows[kind].ceiling)
      return PC_FAIL(diag, PC_INVALID, "the %s limit must be from 1 to %s%s", rows[kind].name,
                     pc_format_amount(kind, (double)rows[kind].ceiling).text,
                     kind == PC_LIMIT_RANK ? ": it can only be lowered" : "");
  for (pc_limit_kind kind = 0; kind < PC_LIMIT_KIND_COUNT; kind++)
    atomic_store(&pc_limit_values[kind], values[kind]);
  return PC_OK;
}

pc_amount_text pc_format_amount(pc_limit_kind kind, double amount) {
  static const char *const units[] = {" bytes", " KiB", " MiB", " GiB", " TiB", " PiB", " EiB"};
  bool is_bytes = kind == PC_LIMIT_TENSOR || kind == PC_LIMIT_MEMORY;
  int unit = 0;
  for (; is_bytes && amount >= 1024 && unit < PC_COUNT_OF(units) - 1; unit++)
    amount /= 1024;
  pc_amount_text out;
  snprintf(out.text, sizeof out.text, "%.*g%s", !is_bytes && amount < 1e6 ? 6 : 4, amount,
           is_bytes ? units[unit] : "");
  return out;
}

void pc_describe_excess(pc_diag *diag, pc_limit_kind kind, const char *format, ...) {
  pc_diag what;
  va_list arguments;
  va_start(arguments, format);
  pc_diag_vset(&what, format, arguments);
  va_end(arguments);
  pc_amount_text limit = pc_format_amount(kind, (double)value_of(kind));
  if (value_of(kind) == rows[kind].ceiling)
    pc_diag_set(diag, "%.700s, past the limit of %s; the %s limit cannot be raised further",
                what.message, limit.text, rows[kind].name);
  else
    pc_diag_set(diag, "%.700s, past the limit of %s; raise it with --limit=%s=N or pc_limits.%s",
                what.message, limit.text, rows[kind].name, rows[kind].field);
}

pc_status pc_count_memory(size_t bytes, pc_diag *diag) {
  int64_t limit = value_of(PC_LIMIT_MEMORY), before = atomic_load(&counted_bytes);
  do {
    if (before > limit || bytes > (size_t)(limit - before))
      return PC_PAST_LIMIT(diag, PC_LIMIT_MEMORY, "%s more would bring the memory in use to %s",
                           pc_format_amount(PC_LIMIT_MEMORY, (double)bytes).text,
                           pc_format_amount(PC_LIMIT_MEMORY, (double)before + (double)bytes).text);
  } while (!atomic_compare_exchange_weak(&counted_bytes, &before, before + (int64_t)bytes));
  return PC_OK;
}

void pc_uncount_memory(size_t bytes) { atomic_fetch_sub(&counted_bytes, (int64_t)bytes); }
