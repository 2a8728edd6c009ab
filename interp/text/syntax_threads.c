// The syntax of the ops in thread_ops.def, and what a function says of its grid.
#include "interp/text/parser.h"
#include "interp/text/printer.h"

#include <ctype.h>
#include <stdlib.h>

static void set_integer(pc_parser *parser, pc_op *op, const char *name, int64_t value) {
  pc_attrs_set(parser->arena, &op->attrs, name,
               pc_attr_scalar(parser->arena, PC_I64, (uint64_t)value));
}

// Keeps the word that is next as the attribute `head<word>`.
static void parse_case(pc_parser *parser, pc_op *op, const char *name, const char *head) {
  pc_span word = pc_scan_word(parser);
  size_t size = strlen(head) + word.length + sizeof "<>";
  char *text = PC_NEW(parser->arena, char, size);
  snprintf(text, size, "%s<%.*s>", head, PC_SPAN_ARGS(word));
  pc_attrs_set(parser->arena, &op->attrs, name, pc_attr_text(parser->arena, PC_ATTR_OPAQUE, text));
}

// ---- Branches

// successor = "^" name ("(" operand,+ ":" type,+ ")")?
static void parse_successor(pc_parser *parser, pc_op *op, int which, const char *operands) {
  op->successors[which] = pc_parse_block_name(parser);
  pc_parse_format(parser, op, operands);
}

// branch = successor | operand ("weights" "(" ... ")")? "," successor "," successor
void pc_parse_branch(pc_parser *parser, pc_op *op) {
  if (op->kind == PC_OP_BR) {
    parse_successor(parser, op, 0, "(? ( $0 : !0 ) ?) @");
    return;
  }
  pc_values_append(parser->arena, &op->operands[0], pc_parse_operand(parser));
  if (pc_accept(parser, "weights"))
    pc_skip_item(parser);
  pc_expect(parser, ",");
  parse_successor(parser, op, 0, "(? ( $1 : !1 ) ?) ,");
  parse_successor(parser, op, 1, "(? ( $2 : !2 ) ?) @");
}

void pc_print_branch(pc_printer *printer, const pc_op *op) {
  if (op->kind == PC_OP_COND_BR)
    pc_print_format(printer, op, "$0");
  for (int i = 0; i < PC_MAX_SUCCESSORS && op->successors[i]; i++) {
    fprintf(printer->stream, "%s ^bb%d", op->kind == PC_OP_COND_BR ? "," : "",
            op->successors[i]->index);
    const pc_values *passed = pc_passed_to_successor(op, i);
    if (!passed->count)
      continue;
    fputc('(', printer->stream);
    pc_print_values(printer, passed);
    fputs(" : ", printer->stream);
    pc_print_types(printer, passed);
    fputc(')', printer->stream);
  }
  pc_print_attr_dict(printer, op, "");
}

// ---- Threads

// number = ("x" | "y" | "z" | "[" integer "]")? ("upper_bound" integer)? dictionary? (":" "index")?
void pc_infer_number(pc_parser *parser, pc_op *op) {
  static const char *const axes[] = {"x", "y", "z"};
  if (pc_next_is(parser, "["))
    pc_parse_format(parser, op, "[ int:dimension ]");
  for (int axis = 0; axis < 3 && !op->attrs.count; axis++)
    if (pc_accept(parser, axes[axis]))
      set_integer(parser, op, "dimension", axis);
  pc_parse_format(parser, op, "(? upper_bound int:upper_bound ?) @ (? : index ?) =index");
}

// allow = "<" word ("|" word)* ">", with or without the brackets
void pc_infer_sched_barrier(pc_parser *parser, pc_op *op) {
  do
    pc_skip_item(parser);
  while (pc_accept(parser, "|"));
  pc_parse_format(parser, op, "@");
}

void pc_infer_gpu_shuffle(pc_parser *parser, pc_op *op) {
  parse_case(parser, op, "mode", "#gpu.shuffle_mode");
  pc_parse_format(parser, op, "$0 , $1 , $2 @ : !0 =0");
  pc_op_add_result(parser->arena, op, pc_scalar_type(PC_I1));
}

void pc_infer_subgroup_reduce(pc_parser *parser, pc_op *op) {
  parse_case(parser, op, "kind", "#vector.kind");
  pc_parse_format(parser, op, "$0 unit:uniform");
  if (pc_accept(parser, "cluster"))
    pc_parse_format(parser, op, "( size = int:cluster_size (? , stride = int:cluster_stride ?) )");
  pc_parse_format(parser, op, "@ : ( !0 ) -> !r");
}

void pc_infer_dpp(pc_parser *parser, pc_op *op) {
  parse_case(parser, op, "kind", "#amdgpu.dpp_perm");
  pc_parse_format(
      parser, op,
      "(? ( attr:permArgument ) ?) key:row_mask key:bank_mask key:bound_ctrl @ : !0 =0");
}

// matrix = (m "x" n "x" k)? a "*" b "+" c dictionary? ("blgp" "=" word)? ":" type "," type "," type
void pc_infer_amd_matrix(pc_parser *parser, pc_op *op) {
  static const char *const names[] = {"m", "n", "k"};
  for (int i = 0; i < 3 && isdigit((unsigned char)*pc_peek(parser)); i++) {
    set_integer(parser, op, names[i], pc_scan_integer(parser));
    parser->at += *parser->at == 'x';
  }
  pc_parse_format(parser, op, "$0 * $1 + $2 @");
  if (pc_accept(parser, "blgp")) {
    pc_expect(parser, "=");
    if (!pc_accept(parser, "none"))
      pc_parse_fail(parser, PC_UNSUPPORTED, parser->at, "only 'blgp = none' is supported");
  }
  pc_parse_format(parser, op, ": !0 , !1 , !2 =2");
}

void pc_infer_gather_to_lds(pc_parser *parser, pc_op *op) {
  if (pc_next_is(parser, "async"))
    pc_parse_fail(parser, PC_UNSUPPORTED, parser->at, "an async gather is not supported");
  pc_parse_format(parser, op, "$0 [ $1 ] , $2 [ $3 ] @ :");
  const pc_type *piece = pc_parse_type(parser);
  if (piece->kind == PC_OPAQUE)
    pc_refuse_type(parser, parser->at, piece);
  int64_t count;
  if (pc_count_dynamic(piece->shape, piece->rank) ||
      !pc_checked_product(piece->shape, piece->rank, &count))
    pc_parse_expected(parser, "a scalar or vector type before this");
  set_integer(parser, op, "transfer_bytes", count * (int64_t)pc_dtype_size(piece->dtype));
  pc_parse_format(parser, op, ", !0 , !2");
}

// ---- A function's grid

static void read_three(pc_parser *parser, const pc_attr *list, int64_t *sizes) {
  if (list->kind != PC_ATTR_INTS || list->count > 3)
    pc_parse_fail(parser, PC_INVALID, parser->at, "expected at most three sizes before this");
  for (int axis = 0; axis < 3; axis++)
    sizes[axis] = axis < list->count ? list->ints[axis] : 1;
}

// Takes `workgroup_size = [1, 2, 3]` and `subgroup_size = 64` from IREE's translation_info.
static void read_translation_info(const char *text, pc_launch_grid *grid) {
  static const char sizes[] = " workgroup_size = [", lanes[] = " subgroup_size = ";
  const char *found = strstr(text, sizes);
  for (int axis = 0; found && axis < 3; axis++) {
    char *end = NULL;
    grid->workgroup_size[axis] =
        axis == 0 || *found == ',' ? strtoll(found + (axis ? 1 : sizeof sizes - 1), &end, 10) : 1;
    found = end ? end : found;
  }
  found = strstr(text, lanes);
  if (found)
    grid->subgroup_size = strtoll(found + sizeof lanes - 1, NULL, 10);
}

void pc_parse_function_attr(pc_parser *parser, pc_span key) {
  pc_launch_grid *grid = &parser->function->grid;
  const pc_attr *attr = pc_parse_attr(parser);
  if (pc_span_is(key, "translation_info") && attr->kind == PC_ATTR_OPAQUE)
    read_translation_info(attr->text, grid);
  else if (pc_span_is(key, "gpu.known_block_size"))
    read_three(parser, attr, grid->workgroup_size);
  else if (pc_span_is(key, "gpu.known_grid_size"))
    read_three(parser, attr, grid->workgroup_count);
}
