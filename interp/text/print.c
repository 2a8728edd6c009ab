// Programs, functions, blocks and the generic syntax, as text.
#include "interp/base/file.h"
#include "interp/text/printer.h"

#include <inttypes.h>

void pc_print_value(pc_printer *printer, const pc_value *value) {
  fprintf(printer->stream, "%%%d", value->slot);
}

void pc_print_values(pc_printer *printer, const pc_values *values) {
  for (int i = 0; i < values->count; i++) {
    fputs(i ? ", " : "", printer->stream);
    pc_print_value(printer, values->items[i]);
  }
}

void pc_print_types(pc_printer *printer, const pc_values *values) {
  for (int i = 0; i < values->count; i++) {
    fputs(i ? ", " : "", printer->stream);
    pc_type_print(values->items[i]->type, printer->stream);
  }
}

int pc_print_indices(pc_printer *printer, const char *brackets, const pc_attr *ints,
                     pc_value *const *operands) {
  int used = 0;
  fputc(brackets[0], printer->stream);
  for (int i = 0; i < ints->count; i++) {
    fputs(i ? ", " : "", printer->stream);
    if (operands && ints->ints[i] == PC_DYNAMIC)
      pc_print_value(printer, operands[used++]);
    else
      fprintf(printer->stream, "%" PRId64, ints->ints[i]);
  }
  fputc(brackets[1], printer->stream);
  return used;
}

void pc_print_newline(pc_printer *printer, int extra_indent) {
  fprintf(printer->stream, "\n%*s", printer->indent + extra_indent, "");
}

static bool is_shown(const char *shown, const char *name) {
  size_t length = strlen(name);
  for (const char *at = shown; (at = strchr(at, ':'));)
    if (strncmp(++at, name, length) == 0 && (at[length] == ' ' || !at[length]))
      return true;
  for (const pc_flag_attr *flag = pc_flag_attrs; flag->keyword; flag++)
    if (!strcmp(name, flag->name))
      return strstr(shown, "flags");
  return false;
}

static void print_generic_iterators(pc_printer *printer, const pc_op *op, const pc_attr *names) {
  for (int i = 0; i < names->count; i++)
    fprintf(printer->stream, "%s#%s.iterator_type<%s>", i ? ", " : "",
            op->kind == PC_OP_GENERIC ? "linalg" : "vector", names->items[i]->text);
}

// Returns whether it printed any; `opener` goes before the first.
static bool print_attrs(pc_printer *printer, const pc_op *op, const char *shown,
                        const char *opener) {
  static const char bare[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_.$0123456789";
  bool any = false;
  for (int i = 0; i < op->attrs.count; i++) {
    const pc_named_attr *item = &op->attrs.items[i];
    if (item->attr->needs_aliases || is_shown(shown, item->name))
      continue;
    bool is_bare = !item->name[strspn(item->name, bare)] && *item->name >= 'A';
    fprintf(printer->stream, is_bare ? "%s%s" : "%s\"%s\"", any ? ", " : opener, item->name);
    if (printer->form == PC_GENERIC_SYNTAX &&
        (op->kind == PC_OP_GENERIC || op->kind == PC_OP_CONTRACT) &&
        !strcmp(item->name, "iterator_types")) {
      fputs(" = [", printer->stream);
      print_generic_iterators(printer, op, item->attr);
      fputc(']', printer->stream);
    } else if (item->attr->kind != PC_ATTR_UNIT) {
      fputs(" = ", printer->stream);
      pc_attr_print(item->attr, printer->stream);
    }
    any = true;
  }
  return any;
}

void pc_print_attr_dict(pc_printer *printer, const pc_op *op, const char *shown) {
  if (print_attrs(printer, op, shown, " {"))
    fputc('}', printer->stream);
}

void pc_print_arguments(pc_printer *printer, const pc_values *arguments) {
  fputc('(', printer->stream);
  for (int i = 0; i < arguments->count; i++) {
    fputs(i ? ", " : "", printer->stream);
    pc_print_value(printer, arguments->items[i]);
    fputs(": ", printer->stream);
    pc_type_print(arguments->items[i]->type, printer->stream);
  }
  fputc(')', printer->stream);
}

void pc_print_block(pc_printer *printer, const pc_block *block, bool has_label) {
  fputc('{', printer->stream);
  for (; block; block = block->next) {
    if (block->index || (has_label && (block->arguments.count || !block->first))) {
      pc_print_newline(printer, 0);
      fprintf(printer->stream, "^bb%d", block->index);
      pc_print_arguments(printer, &block->arguments);
      fputc(':', printer->stream);
    }
    printer->indent += 2;
    PC_FOR_EACH_OP (op, block) {
      if (!has_label && op->kind == PC_OP_SCF_YIELD && !op->operands[0].count)
        continue;
      pc_print_newline(printer, 0);
      pc_print_op(printer, op);
    }
    printer->indent -= 2;
  }
  pc_print_newline(printer, 0);
  fputc('}', printer->stream);
}

static void print_all_operands(pc_printer *printer, const pc_op *op,
                               void (*print)(pc_printer *, const pc_values *)) {
  const char *separator = "";
  fputc('(', printer->stream);
  for (int group = 0; group < PC_MAX_OPERAND_GROUPS; group++) {
    if (op->operands[group].count) {
      fputs(separator, printer->stream);
      print(printer, &op->operands[group]);
      separator = ", ";
    }
  }
  fputc(')', printer->stream);
}

// MLIR takes inherent attributes from the trailing dictionary too, so all of them go there.
// `disjoint` alone is a property and no attribute.
static void print_generic(pc_printer *printer, const pc_op *op) {
  FILE *stream = printer->stream;
  pc_signature signature = pc_signature_of(op->kind);
  fprintf(stream, "\"%s\"", pc_op_name(op->kind));
  print_all_operands(printer, op, pc_print_values);
  for (int i = 0; i < PC_MAX_SUCCESSORS && op->successors[i]; i++)
    fprintf(stream, "%s^bb%d", i ? ", " : "[", op->successors[i]->index);
  fputs(op->successors[0] ? "]" : "", stream);
  for (int r = 0; r < signature.region_count; r++) {
    fputs(r ? ", " : " (", stream);
    if (op->regions[r])
      pc_print_block(printer, op->regions[r], true);
    else
      fputs("{}", stream);
    fputs(r + 1 == signature.region_count ? ")" : "", stream);
  }
  bool as_properties = op->kind == PC_OP_LINEARIZE && pc_op_attr(op, "disjoint");
  bool is_open = print_attrs(printer, op, "", as_properties ? " <{" : " {");
  if (signature.flexible_group_count > 1) {
    fprintf(stream, "%soperandSegmentSizes = array<i32", is_open ? ", " : " {");
    for (int group = 0; group < signature.group_count; group++)
      fprintf(stream, "%s%d", group ? ", " : ": ", op->operands[group].count);
    fputc('>', stream);
    is_open = true;
  }
  fputs(as_properties ? "}> : " : is_open ? "} : " : " : ", stream);
  print_all_operands(printer, op, pc_print_types);
  fputs(" -> (", stream);
  pc_print_types(printer, &op->results);
  fputc(')', stream);
}

// IREE reads such an im2col only in the generic syntax.
static bool has_empty_size_list(const pc_op *op) {
  const pc_attr *lists = op->kind == PC_OP_IM2COL ? pc_op_attr(op, "static_output_sizes") : NULL;
  for (int i = 0; lists && i < lists->count; i++)
    if (lists->items[i]->count == 0)
      return true;
  return false;
}

void pc_print_op(pc_printer *printer, const pc_op *op) {
  bool is_masked = op->parent->parent && op->parent->parent->kind == PC_OP_MASK;
  if (op->results.count && (!is_masked || printer->form == PC_GENERIC_SYNTAX)) {
    pc_print_values(printer, &op->results);
    fputs(" = ", printer->stream);
  }
  if (printer->form == PC_GENERIC_SYNTAX || has_empty_size_list(op) || pc_has_keyed_attr(op)) {
    print_generic(printer, op);
    return;
  }
  const pc_syntax *syntax = pc_syntax_of(op->kind);
  fputs(op->kind == PC_OP_RETURN ? "return" : pc_op_name(op->kind), printer->stream);
  if (syntax->format)
    pc_print_format(printer, op, syntax->format);
  else
    syntax->print(printer, op);
}

static void print_result_types(const pc_types *types, bool in_parentheses, FILE *stream) {
  fputs(in_parentheses ? " -> (" : " -> ", stream);
  for (int i = 0; i < types->count; i++) {
    fputs(i ? ", " : "", stream);
    pc_type_print(types->items[i], stream);
  }
  fputs(in_parentheses ? ")" : "", stream);
}

void pc_function_print(const pc_function *function, pc_syntax_form form, FILE *stream) {
  pc_printer printer = {stream, form, 0};
  if (function->comment)
    fprintf(stream, "// %s\n", function->comment);
  if (form == PC_GENERIC_SYNTAX) {
    fputs("\"func.func\"() <{function_type = (", stream);
    pc_print_types(&printer, &function->body->arguments);
    fputc(')', stream);
    print_result_types(&function->result_types, true, stream);
    fprintf(stream, ", sym_name = \"%s\"%s}> (", function->name,
            function->is_private ? ", sym_visibility = \"private\"" : "");
    pc_print_block(&printer, function->body, true);
    fputs(") : () -> ()\n", stream);
    return;
  }
  fputs(function->is_private ? "func.func private " : "func.func ", stream);
  pc_print_symbol(function->name, stream);
  pc_print_arguments(&printer, &function->body->arguments);
  if (function->result_types.count)
    print_result_types(&function->result_types, function->result_types.count > 1, stream);
  fputc(' ', stream);
  pc_print_block(&printer, function->body, false);
  fputc('\n', stream);
}

static void print_custom(const void *function, FILE *stream) {
  pc_function_print(function, PC_CUSTOM_SYNTAX, stream);
}

pc_status pc_function_text(const pc_function *function, const char *name, char **text,
                           pc_diag *diag) {
  pc_function named = *function;
  named.name = name;
  return pc_capture(print_custom, &named, text, diag);
}

typedef struct print_job {
  const pc_program *program;
  pc_syntax_form form;
} print_job;

static void print_program(const void *context, FILE *stream) {
  const print_job *job = context;
  pc_function *const *functions = job->program->functions;
  for (int i = 0; i < job->program->function_count; i++) {
    if (i > 0)
      fputs(functions[i]->module == functions[i - 1]->module ? "\n" : "\n// -----\n\n", stream);
    pc_function_print(functions[i], job->form, stream);
  }
}

pc_status pc_program_print(const pc_program *program, pc_syntax_form form, char **text,
                           pc_diag *diag) {
  *text = NULL;
  for (int i = 0; i < program->function_count; i++) {
    PC_TRY(pc_function_check_usable(program->functions[i], diag));
    PC_WALK (op, program->functions[i]->body)
      if (pc_op_is(op->kind, PC_UNPRINTABLE))
        return PC_FAIL(diag, PC_UNSUPPORTED,
                       "@%s has a '%s', which padcheck reads but cannot print",
                       program->functions[i]->name, pc_op_name(op->kind));
  }
  return pc_capture(print_program, &(print_job){program, form}, text, diag);
}
