// Function signatures and bodies.
#include "interp/text/parser.h"

static void skip_dictionary(pc_parser *parser) {
  if (pc_next_is(parser, "{"))
    pc_skip_item(parser);
}

// Reads an argument's dictionary, if one is next.
static bool parse_noalias(pc_parser *parser) {
  const char *start = parser->at;
  skip_dictionary(parser);
  return memmem(start, (size_t)(parser->at - start), "llvm.noalias", strlen("llvm.noalias"));
}

static void add_result_type(pc_parser *parser, pc_function *function) {
  PC_APPEND(parser->arena, function->result_types.items, function->result_types.count,
            pc_parse_type(parser));
}

// results = type | "(" (type dictionary?),* ")"
static void parse_results(pc_parser *parser, pc_function *function) {
  if (!pc_accept(parser, "(")) {
    add_result_type(parser, function);
    return;
  }
  while (pc_list_continues(parser, function->result_types.count, ")")) {
    add_result_type(parser, function);
    skip_dictionary(parser);
  }
}

static _Noreturn void refuse_declaration(pc_parser *parser, pc_function *function) {
  function->is_declaration = true;
  pc_parse_fail(parser, PC_UNSUPPORTED, parser->program->source.text + function->location,
                "@%s is only declared", function->name);
}

// Reads a dictionary, if one is next. With `arguments` it has sym_name and function_type.
static void parse_properties(pc_parser *parser, pc_function *function, pc_types *arguments) {
  if (!pc_accept(parser, "{"))
    return;
  for (int i = 0; pc_list_continues(parser, i, "}"); i++) {
    pc_span key = pc_scan_key(parser);
    if (!pc_accept(parser, "="))
      continue;
    if (arguments && pc_span_is(key, "sym_name")) {
      function->name = pc_parse_name_string(parser);
    } else if (pc_span_is(key, "sym_visibility")) {
      function->is_private = !pc_span_is(pc_scan_string(parser), "public");
    } else if (arguments && pc_span_is(key, "function_type")) {
      *arguments = pc_parse_types(parser);
      pc_expect(parser, "->");
      parse_results(parser, function);
    } else {
      pc_parse_function_attr(parser, key);
    }
  }
}

// custom = visibility? symbol "(" ("%" name ":" type dictionary? location?),* ")" ("->" results)?
//          ("attributes" dictionary)? block?
static void parse_custom(pc_parser *parser, pc_function *function) {
  bool is_public =
      pc_accept(parser, "public") || !(pc_accept(parser, "private") || pc_accept(parser, "nested"));
  function->is_private = !is_public;
  if (!pc_next_is(parser, "@"))
    pc_parse_expected(parser, "a function name such as @main");
  function->name = pc_parse_symbol(parser);
  pc_expect(parser, "(");
  for (int i = 0; pc_list_continues(parser, i, ")"); i++) {
    if (i == 0 && !pc_next_is(parser, "%")) {
      pc_parse_type(parser);
      refuse_declaration(parser, function);
    }
    pc_span name = pc_scan_name(parser, '%');
    pc_expect(parser, ":");
    pc_value *argument = pc_define_argument(parser, function->body, name, pc_parse_type(parser));
    argument->is_noalias = parse_noalias(parser);
    pc_skip_location(parser);
  }
  if (pc_accept(parser, "->"))
    parse_results(parser, function);
  if (pc_accept(parser, "attributes"))
    parse_properties(parser, function, NULL);
  // Only a function that is not public may lack a body, so at the text's end this one is cut short.
  if (pc_next_is(parser, "{-#") || (*parser->at != '{' && (*parser->at || !is_public)))
    refuse_declaration(parser, function);
  pc_parse_block(parser, function->body);
}

// generic = "(" ")" ("<" dictionary ">")? "(" block ")" dictionary? ":" "(" ")" "->" "(" ")"
static void parse_generic(pc_parser *parser, pc_function *function) {
  const char *place = parser->program->source.text + function->location;
  pc_types arguments = {.count = -1};
  pc_expect(parser, "(");
  pc_expect(parser, ")");
  if (pc_accept(parser, "<")) {
    parse_properties(parser, function, &arguments);
    pc_expect(parser, ">");
  }
  pc_expect(parser, "(");
  pc_parse_block(parser, function->body);
  pc_expect(parser, ")");
  parse_properties(parser, function, &arguments);
  pc_expect(parser, ":");
  pc_parse_types(parser);
  pc_expect(parser, "->");
  pc_parse_types(parser);

  if (!*function->name || arguments.count < 0)
    pc_parse_fail(parser, PC_INVALID, place, "a function needs sym_name and function_type");
  if (!function->body->first)
    refuse_declaration(parser, function);
  // A dispatch's bindings and constants have been added after the arguments.
  int declared = 0;
  for (int i = 0; i < function->body->arguments.count; i++)
    declared += !function->body->arguments.items[i]->binding;
  bool matches = arguments.count == declared;
  for (int i = 0; i < arguments.count && matches; i++)
    matches = pc_type_equal(arguments.items[i], function->body->arguments.items[i]->type);
  if (!matches)
    pc_parse_fail(parser, PC_INVALID, place, "the block's arguments differ from function_type");
}

// Moves the blocks into an scf.execute_region, so that every function ends in its one return.
static void wrap_blocks(pc_arena *arena, pc_function *function) {
  pc_block *body = function->body;
  pc_op *holder = pc_op_create(arena, PC_OP_EXECUTE_REGION, function->location);
  pc_op *end = pc_op_create(arena, PC_OP_RETURN, function->location);
  for (int i = 0; i < function->result_types.count; i++)
    pc_values_append(arena, &end->operands[0],
                     pc_op_add_result(arena, holder, function->result_types.items[i]));
  pc_block *first = pc_op_add_region(arena, holder);
  *first = (pc_block){.first = body->first, .last = body->last, .next = body->next};
  for (pc_block *block = first; block; block = block->next) {
    block->parent = holder;
    PC_FOR_EACH_OP (op, block) {
      op->parent = block;
      op->kind = op->kind == PC_OP_RETURN ? PC_OP_SCF_YIELD : op->kind;
    }
  }
  *body = (pc_block){.arguments = body->arguments};
  pc_block_insert(body, NULL, holder);
  pc_block_insert(body, NULL, end);
}

void pc_parse_function_body(pc_parser *parser, pc_function *function) {
  pc_parse_block(parser, function->body);
  if (function->body->next)
    wrap_blocks(parser->arena, function);
}

void pc_parse_function(pc_parser *parser, pc_function *function, bool is_generic) {
  parser->function = function;
  parser->values = NULL;
  parser->blocks = NULL;
  parser->scope_size = 0;
  if (is_generic)
    parse_generic(parser, function);
  else
    parse_custom(parser, function);
  if (function->body->next)
    wrap_blocks(parser->arena, function);
  pc_skip_location(parser);
}
