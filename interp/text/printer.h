// Writing MLIR text. Values are named by their slots, so functions must be finished.
#ifndef PADCHECK_INTERP_TEXT_PRINTER_H
#define PADCHECK_INTERP_TEXT_PRINTER_H

#include "interp/text/syntax.h"

struct pc_printer {
  FILE *stream;
  pc_syntax_form form;
  int indent;
};

void pc_function_print(const pc_function *function, pc_syntax_form form, FILE *stream);

// The custom syntax, under `name`. The caller frees `*text`.
pc_status pc_function_text(const pc_function *function, const char *name, char **text,
                           pc_diag *diag);

void pc_attr_print(const pc_attr *attr, FILE *stream);
void pc_print_symbol(const char *name, FILE *stream);

// Each of these starts with no space.
void pc_print_value(pc_printer *printer, const pc_value *value);
void pc_print_values(pc_printer *printer, const pc_values *values);
void pc_print_types(pc_printer *printer, const pc_values *values);
void pc_print_arguments(pc_printer *printer, const pc_values *arguments);
// "[1, %a]" with either bracket. Returns how many of `operands` it used.
int pc_print_indices(pc_printer *printer, const char *brackets, const pc_attr *ints,
                     pc_value *const *operands);
// With `has_label` the arguments are printed, and so is a terminator that has nothing in it.
void pc_print_block(pc_printer *printer, const pc_block *block, bool has_label);
void pc_print_op(pc_printer *printer, const pc_op *op);
void pc_print_newline(pc_printer *printer, int extra_indent);

// " {a = 1}" or nothing. Leaves out each attribute for which `shown` has ":NAME" as a whole word,
// and the flags if it has "flags".
void pc_print_attr_dict(pc_printer *printer, const pc_op *op, const char *shown);
// Whether the op has an attribute that its format gives as "key:NAME".
bool pc_has_keyed_attr(const pc_op *op);
// What follows the op's name: see format.h.
void pc_print_format(pc_printer *printer, const pc_op *op, const char *format);

#endif
