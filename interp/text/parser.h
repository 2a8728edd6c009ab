// Reading MLIR text. The parser runs under the arena's guard and gives up at the first error.
#ifndef PADCHECK_INTERP_TEXT_PARSER_H
#define PADCHECK_INTERP_TEXT_PARSER_H

#include "interp/base/limits.h"
#include "interp/text/syntax.h"

struct pc_parser {
  pc_program *program;
  pc_arena *arena;
  const char *at; // The text ends in a NUL and holds no other.
  int depth;
  pc_names *attr_aliases, *type_aliases;
  pc_names *dictionary_aliases; // Where each one's text starts.
  pc_names *resources;          // Where each blob's string starts, for the text up to:
  const char *resources_end;
  pc_names *globals; // The dense attribute of each constant memref.global so far.
  pc_function *function;
  pc_names *values; // Each name's pc_values, for the function being read.
  pc_span *scope;   // The names that are defined, oldest first.
  int scope_size;
  struct pc_block_names *blocks; // Of the region being read.
  bool is_util_function;
  bool saw_alias; // Set when skipped text names an alias.
};

// ---- Characters (scanner.c). All skip white space and comments first.

_Noreturn void pc_parse_fail(pc_parser *parser, pc_status status, const char *place,
                             const char *format, ...) PC_PRINTF(4);
// Fails at the next character if `amount` is past that limit. `what` is like "the rank is".
void pc_parse_check_limit(pc_parser *parser, pc_limit_kind kind, const char *what, int amount);
// "expected WHAT, found ..." at the next token.
_Noreturn void pc_parse_expected(pc_parser *parser, const char *what);
// Where the next token starts.
const char *pc_peek(pc_parser *parser);
// Punctuation, or a whole word.
bool pc_accept(pc_parser *parser, const char *token);
bool pc_next_is(pc_parser *parser, const char *token);
void pc_expect(pc_parser *parser, const char *token);
// For `for (int i = 0; pc_list_continues(parser, i, "]"); i++)`, after the opening bracket.
bool pc_list_continues(pc_parser *parser, int index, const char *closer);
// Empty if none is next.
pc_span pc_scan_word(pc_parser *parser);
pc_span pc_scan_number(pc_parser *parser);
// What follows a sigil such as '%' or '#', which must be next.
pc_span pc_scan_name(pc_parser *parser, char sigil);
// Without the quotes.
pc_span pc_scan_string(pc_parser *parser);
// A string or a word.
pc_span pc_scan_key(pc_parser *parser);
int64_t pc_scan_integer(pc_parser *parser);
// One token, or a bracket and everything up to its partner.
void pc_skip_item(pc_parser *parser);
void pc_skip_location(pc_parser *parser);
void pc_enter_nesting(pc_parser *parser);
// Overwrites pretty locations with spaces, if the text has any (pretty_locations.c).
void pc_blank_pretty_locations(char *text);

// ---- Types and attributes (parse_type.c, parse_attr.c, parse_map.c)

const pc_type *pc_parse_type(pc_parser *parser);
_Noreturn void pc_refuse_type(pc_parser *parser, const char *place, const pc_type *opaque);
// Whether it is a tensor<*x...> or a memref<*x...>.
bool pc_type_is_unranked(const pc_type *type);
// "(a, b)", "()" or "a, b".
pc_types pc_parse_types(pc_parser *parser);
const pc_attr *pc_parse_attr(pc_parser *parser);
// A string, with escaped bytes past ASCII decoded, so that a name is the same from any printer.
const char *pc_parse_name_string(pc_parser *parser);
const char *pc_parse_symbol(pc_parser *parser);
// After "affine_map".
const pc_map *pc_parse_map(pc_parser *parser);
// After "affine_set". It is read as a map whose results must all be at least 0.
const pc_map *pc_parse_set(pc_parser *parser);
// "[%i + 1, symbol(%n)]". Each value becomes a dim, and is added to `operands`.
const pc_map *pc_parse_subscripts(pc_parser *parser, pc_values *operands);
// Adds "{a = 1, b}" to `attrs`, if that or an alias of it is next.
void pc_parse_attr_dict(pc_parser *parser, pc_attrs *attrs);

// ---- Constants (parse_elements.c)

// A number, "true" or "false".
pc_span pc_scan_literal(pc_parser *parser);
uint64_t pc_literal_bits(pc_parser *parser, pc_span literal, pc_dtype dtype);
// "dense<...>" or "dense_resource<...>". Null if the file does not hold the resource.
const pc_attr *pc_parse_elements(pc_parser *parser, const pc_type *type);
// Refuses `op`, with the cause, unless `value` is a scalar or dense.
void pc_require_readable_constant(pc_parser *parser, const pc_op *op, const pc_attr *value);

// ---- Values, regions and ops (parse_op.c)

pc_value *pc_parse_operand(pc_parser *parser);
// None or more, with commas between.
void pc_parse_operands(pc_parser *parser, pc_values *operands);
// A type, which must be the value's.
void pc_parse_type_of(pc_parser *parser, const pc_value *value);
void pc_parse_result_types(pc_parser *parser, pc_op *op);
// "<{a = 1}>", if it is next.
void pc_parse_properties(pc_parser *parser, pc_op *op);
// "[1, %a]" with either bracket. SSA entries go to `operands`, and are refused if that is null.
const pc_attr *pc_parse_indices(pc_parser *parser, const char *brackets, pc_values *operands);

// Makes a block argument, in scope until pc_close_scope().
pc_value *pc_define_argument(pc_parser *parser, pc_block *block, pc_span name, const pc_type *type);
// "(%a: type, ...)", each of them defined so.
void pc_parse_arguments(pc_parser *parser, pc_block *block);
void pc_close_scope(pc_parser *parser, int size);
// "^name", which may be defined later in the region.
pc_block *pc_parse_block_name(pc_parser *parser);
// "{ ^bb0(arguments): ops }", where the label is optional. More blocks may follow in a function or
// an scf.execute_region.
void pc_parse_block(pc_parser *parser, pc_block *block);
// Adds a terminator without operands if the block lacks one.
void pc_ensure_terminator(pc_parser *parser, pc_block *block, pc_op_kind kind);

// What follows the bounds of an scf.for or an affine.for (syntax_scf.c).
void pc_parse_for_body(pc_parser *parser, pc_op *op, pc_span counter, const pc_type *type);

// Gives a subspan or a constant of a dispatch the argument that its `number` stands for.
void pc_bind_to_argument(pc_parser *parser, pc_op *op, const char *place);
// For an op with PC_NO_GENERIC_SYNTAX: whether IREE's is read all the same; and what makes its
// row's form of it, once all of its text is read (shorthand/generic_iree.c).
bool pc_has_iree_generic_syntax(pc_op_kind kind);
void pc_adapt_iree_generic(pc_parser *parser, pc_op *op, const pc_values *operands);

// Rewrites an op that has just been read, if it is only another way to write others (shorthand/).
void pc_expand_shorthand(pc_parser *parser, pc_op *op);
// Whether the im2col whose text goes on at `at` has the attributes of IREE 3.11 and earlier.
bool pc_is_older_im2col(const char *at);

// Reads the rest of an op by a format: see format.h.
void pc_parse_format(pc_parser *parser, pc_op *op, const char *format);

// After the op name, in either syntax (parse_function.c).
void pc_parse_function(pc_parser *parser, pc_function *function, bool is_generic);
// The value of a function's attribute; keeps what it says of the grid (syntax_threads.c).
void pc_parse_function_attr(pc_parser *parser, pc_span key);
// The region alone.
void pc_parse_function_body(pc_parser *parser, pc_function *function);
// After "memref.global"; stops early at one that is not a constant (syntax_memref.c).
void pc_parse_global(pc_parser *parser, bool is_generic);
void pc_resolve_global(pc_parser *parser, pc_op *op);

// ---- IREE's host programs (syntax_host.c, parse_host.c)

// The type from `start` to here, if `name` is that of a resource or the like; else null.
const pc_type *pc_handle_type(pc_parser *parser, pc_span name, const char *start);
// After "#util.composite": a list of its pieces.
const pc_attr *pc_parse_composite(pc_parser *parser);
// Passes over a region of workgroup counts, if it leaves them to the dispatch's own loops.
bool pc_skip_derived_count(pc_parser *parser);
// After the name of an op outside any function: notes an export, a global or an initializer. The
// parser stays where it is.
void pc_read_host_item(pc_parser *parser, pc_span name);

#endif
