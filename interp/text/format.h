// An op's custom syntax as one string, which both the parser and the printer follow.
// Items are separated by spaces. N is an operand group.
//
//   $N             the group's operands          !N   their types        !r   the result types
//   !l             the result types, never in parentheses
//   =N             the results have the types of group N; also =index, =element (of group 0),
//                  =value, and =tensor (group 1, if that is a tensor)
//   @              the attributes that the format does not name
//   attr:NAME      any attribute                 unit:NAME   the word NAME, if the op has it
//   ints:NAME      [1, 2]                        mixed:N:NAME   [1, %a]
//   tuple:N:NAME   (1, %a)                       nested:N:NAME  [[1], [%a, 2]]
//   int:NAME       4                             kind:NAME      <add>
//   flags          arith's overflow<>, fastmath<>, exact and the like
//   key:NAME       NAME = 4 or NAME(4), if it is there. MLIR 22 has these in the dictionary
//                  and later versions only here, so an op that has one is printed in the generic
//                  syntax
//   extra_attrs    more of them, read only      region
//   (? ... ?)      optional: read if its first item is next, printed if it holds anything
//   a newline      a line break when printing
// Anything else is a literal.
#ifndef PADCHECK_INTERP_TEXT_FORMAT_H
#define PADCHECK_INTERP_TEXT_FORMAT_H

#include <stdbool.h>

typedef enum pc_format_kind {
  PC_FORMAT_LITERAL,
  PC_FORMAT_OPERANDS,
  PC_FORMAT_TYPES,
  PC_FORMAT_RESULT_TYPES,
  PC_FORMAT_RESULT_LIST,
  PC_FORMAT_INFER,
  PC_FORMAT_DICTIONARY,
  PC_FORMAT_ATTR,
  PC_FORMAT_UNIT,
  PC_FORMAT_INT,
  PC_FORMAT_KIND,
  PC_FORMAT_INTS,
  PC_FORMAT_MIXED,
  PC_FORMAT_TUPLE,
  PC_FORMAT_NESTED,
  PC_FORMAT_FLAGS,
  PC_FORMAT_KEY,
  PC_FORMAT_EXTRA_ATTRS,
  PC_FORMAT_REGION,
  PC_FORMAT_OPEN,
  PC_FORMAT_CLOSE,
  PC_FORMAT_BREAK,
} pc_format_kind;

typedef struct pc_format_item {
  pc_format_kind kind;
  int group;     // Or -1.
  char text[32]; // A literal, or an attribute's name.
} pc_format_item;

// Reads one item and moves `*format` past it. False at the end.
bool pc_format_next(const char **format, pc_format_item *item);

#endif
