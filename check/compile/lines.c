#include "check/compile/lines.h"

bool pc_spans_equal(pc_span a, pc_span b) {
  return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static pc_span word_at(const char *start, pc_span line) {
  const char *end = start;
  while (end < pc_span_end(line) && !strchr(" (<:", *end))
    end++;
  return (pc_span){start, (size_t)(end - start)};
}

pc_span pc_printed_op_name(pc_span line) {
  pc_span word = word_at(line.start + pc_indentation(line), line);
  return pc_span_is(word, "builtin.module") ? (pc_span){word.start + 8, 6} : word;
}

pc_span pc_printed_symbol(pc_span line) {
  const char *symbol = memchr(line.start, '@', line.length);
  return symbol && !pc_span_is(pc_printed_op_name(line), "util.initializer")
             ? word_at(symbol, line)
             : pc_printed_op_name(line);
}

pc_span pc_printed_op(pc_span first, pc_span text) {
  size_t indentation = pc_indentation(first);
  const char *end = pc_span_end(first);
  pc_span rest = {end + 1, end < pc_span_end(text) ? (size_t)(pc_span_end(text) - end - 1) : 0};
  PC_FOR_EACH_LINE(line, rest) {
    size_t own = pc_indentation(line);
    if (own < line.length && own <= indentation && line.start[own] != ']' &&
        (own < indentation || !strchr("}^", line.start[own])))
      break;
    end = own < line.length ? pc_span_end(line) : end;
  }
  return (pc_span){first.start, (size_t)(end - first.start)};
}

bool pc_defines_function(pc_span line) {
  return pc_span_is(pc_printed_op_name(line), "func.func") ||
         pc_span_is(pc_printed_op_name(line), "llvm.func");
}

pc_span pc_find_holder(pc_span text, pc_span kind, pc_span function) {
  pc_span holder = {0};
  PC_FOR_EACH_LINE(line, text) {
    holder = pc_spans_equal(pc_printed_op_name(line), kind) ? line : holder;
    if (pc_defines_function(line) && pc_spans_equal(pc_printed_symbol(line), function))
      return holder.start ? pc_printed_op(holder, text) : holder;
  }
  return (pc_span){0};
}

int pc_count_lines(pc_span text) {
  int count = 0;
  PC_FOR_EACH_LINE(line, text)
  count++;
  return count;
}
