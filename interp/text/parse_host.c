// What an IREE program has outside its functions: exports, globals and initializers.
#include "interp/ir/host.h"
#include "interp/text/parser.h"

typedef struct item_job {
  pc_parser *parser;
  pc_export export;
  pc_function *function;
} item_job;

static pc_host_parts *parts_of(const pc_parser *parser) {
  if (!parser->program->host)
    parser->program->host = PC_NEW(parser->arena, pc_host_parts, 1);
  return parser->program->host;
}

static const char *parse_declared_name(pc_parser *parser) {
  while (pc_scan_word(parser).length)
    ;
  return pc_parse_symbol(parser);
}

// A region as a function that the program does not list.
static pc_function *begin_function(pc_parser *parser, const char *name) {
  pc_function *function = PC_NEW(parser->arena, pc_function, 1);
  *function = (pc_function){.name = name,
                            .location = (size_t)(parser->at - parser->program->source.text),
                            .program = parser->program,
                            .body = PC_NEW(parser->arena, pc_block, 1)};
  parser->function = function;
  parser->values = NULL;
  parser->scope_size = 0;
  parser->blocks = NULL;
  return function;
}

static void read_region(pc_parser *parser, pc_function *function) {
  pc_parse_function_body(parser, function);
  pc_function_finish(function);
  PC_WALK (op, function->body)
    if (op->kind == PC_OP_CALL)
      pc_parse_fail(parser, PC_UNSUPPORTED, parser->program->source.text + op->location,
                    "a call outside a function is not supported");
}

// count = (arguments "->" types)? region
static void parse_count(pc_parser *parser, pc_export *export) {
  if (pc_skip_derived_count(parser))
    return;
  pc_function *count = begin_function(parser, export->name);
  if (pc_next_is(parser, "(")) {
    pc_parse_arguments(parser, count->body);
    pc_expect(parser, "->");
    pc_parse_types(parser);
  }
  for (int axis = 0; axis < 3; axis++)
    PC_APPEND(parser->arena, count->result_types.items, count->result_types.count,
              pc_scalar_type(PC_INDEX));
  read_region(parser, count);
  export->count = count;
}

// export = word* symbol (("ordinal" | "layout") "(" ... ")")* (("count" | "workgroups") count)?
static void read_export(void *context) {
  pc_parser *parser = ((item_job *)context)->parser;
  pc_export *export = &((item_job *)context)->export;
  export->name = parse_declared_name(parser);
  while (pc_accept(parser, "ordinal") || pc_accept(parser, "layout"))
    pc_skip_item(parser);
  if (pc_accept(parser, "count") || pc_accept(parser, "workgroups"))
    parse_count(parser, export);
  if (pc_next_is(parser, "as") || pc_next_is(parser, "condition") || pc_next_is(parser, "fallback"))
    pc_parse_fail(parser, PC_UNSUPPORTED, parser->at,
                  "an export with another name, a condition or a fallback is not supported");
}

// config = symbol ("workgroup_size" "=" integers)? ("subgroup_size" "=" integer)? region
static void read_config(void *context) {
  pc_parser *parser = ((item_job *)context)->parser;
  pc_export *export = &((item_job *)context)->export;
  export->name = pc_parse_symbol(parser);
  if (pc_accept(parser, "workgroup_size")) {
    pc_expect(parser, "=");
    const pc_attr *sizes = pc_parse_indices(parser, "[]", NULL);
    for (int axis = 0; axis < 3; axis++)
      export->workgroup_size[axis] = axis < sizes->count ? sizes->ints[axis] : 1;
  }
  if (pc_accept(parser, "subgroup_size")) {
    pc_expect(parser, "=");
    export->subgroup_size = pc_scan_integer(parser);
  }
  if (!pc_next_is(parser, "{"))
    pc_parse_expected(parser, "a region");
  parse_count(parser, export);
}

static void read_initializer(void *context) {
  item_job *job = context;
  if (pc_accept(job->parser, "attributes"))
    pc_skip_item(job->parser);
  read_region(job->parser, job->function);
}

// global = word* symbol ("<" ... ">")? dictionary? ("=" attribute)? (":" type)?
static void read_global(void *context) {
  pc_parser *parser = ((item_job *)context)->parser;
  pc_global global = {parse_declared_name(parser), NULL};
  while (pc_next_is(parser, "<") || pc_next_is(parser, "{"))
    pc_skip_item(parser);
  if (pc_accept(parser, "=") && !pc_next_is(parser, "#stream.timepoint<immediate>"))
    global.initial = pc_parse_attr(parser);
  pc_host_parts *parts = parts_of(parser);
  PC_APPEND(parser->arena, parts->globals, parts->global_count, global);
}

// Gives the reason if the item cannot be read. That matters only to a run that needs the item.
static const pc_diag *try_reading(void (*read)(void *), item_job *job) {
  pc_parser *parser = job->parser;
  const char *start = parser->at;
  int depth = parser->depth;
  pc_diag diag;
  pc_status status = pc_arena_guard(parser->arena, read, job, &diag);
  parser->at = start;
  parser->depth = depth;
  if (status == PC_LIMIT) {
    *pc_arena_diag(parser->arena) = diag;
    pc_arena_give_up(parser->arena, status);
  }
  return status == PC_OK ? NULL : memcpy(PC_NEW(parser->arena, pc_diag, 1), &diag, sizeof diag);
}

void pc_read_host_item(pc_parser *parser, pc_span name) {
  item_job job = {.parser = parser};
  job.export.is_config = pc_span_is(name, "iree_codegen.dispatch_config");
  if (pc_span_is(name, "util.global")) {
    try_reading(read_global, &job);
  } else if (pc_span_is(name, "util.initializer")) {
    job.function = begin_function(parser, "util.initializer");
    job.function->refusal = try_reading(read_initializer, &job);
    pc_host_parts *parts = parts_of(parser);
    PC_APPEND(parser->arena, parts->initializers, parts->initializer_count, job.function);
  } else if (job.export.is_config || pc_span_is(name, "flow.executable.export") ||
             pc_span_is(name, "stream.executable.export") ||
             pc_span_is(name, "hal.executable.export")) {
    const pc_diag *refusal = try_reading(job.export.is_config ? read_config : read_export, &job);
    job.export.refusal = refusal;
    pc_host_parts *parts = parts_of(parser);
    if (job.export.name)
      PC_APPEND(parser->arena, parts->exports, parts->export_count, job.export);
  }
}

// composite = "#util.composite" "<" size "," "[" (attribute ",")* "]" ">"
const pc_attr *pc_parse_composite(pc_parser *parser) {
  const pc_attr **pieces = NULL;
  int count = 0;
  pc_expect(parser, "<");
  pc_enter_nesting(parser);
  while (!pc_accept(parser, "["))
    pc_skip_item(parser);
  for (; !pc_accept(parser, "]"); pc_accept(parser, ","))
    PC_APPEND(parser->arena, pieces, count, pc_parse_attr(parser));
  pc_expect(parser, ">");
  parser->depth--;
  return pc_attr_list(parser->arena, pieces, count);
}
