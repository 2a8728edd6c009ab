// The table of passes, their arguments, and the walk that applies one.
#include "gpu/lower/passes.h"

#include "gpu/lower/dead_code.h"
#include "gpu/lower/rewrites.h"
#include "interp/verify/verifier.h"

#include <ctype.h>

enum { LARGEST_SIZE = INT32_MAX };

static bool is_im2col(const pc_op *op) { return op->kind == PC_OP_IM2COL; }
static bool is_pad(const pc_op *op) { return op->kind == PC_OP_PAD; }

static bool parse_sizes(const char *text, char separator, int64_t least, pc_pass_options *options) {
  do {
    if (options->count == PC_MAX_RANK || !isdigit((unsigned char)*text))
      return false;
    int64_t size = 0;
    while (isdigit((unsigned char)*text) && size <= LARGEST_SIZE)
      size = size * 10 + (*text++ - '0');
    if (size < least || size > LARGEST_SIZE)
      return false;
    options->sizes[options->count++] = size;
  } while (*text++ == separator);
  return !text[-1];
}

// `text` is what follows the "=", or null.
static bool parse_options(pc_pass pass, const char *text, pc_pass_options *options) {
  switch (pass) {
  case PC_PASS_TILE:
    return text && parse_sizes(text, ',', 0, options);
  case PC_PASS_VECTORIZE_PAD:
    return !text || parse_sizes(text, ',', 1, options);
  case PC_PASS_PAD_TO_INTRINSICS:
    return text && parse_sizes(text, 'x', 1, options) && options->count == 3;
  case PC_PASS_CONV_TO_IM2COL:
    options->flatten = text != NULL;
    return !text || strcmp(text, "flatten") == 0;
  default:
    return !text;
  }
}

typedef struct pass_row {
  const char *name, *usage;
  bool (*matches)(const pc_op *op);
  pc_rewrite *rewrite;
} pass_row;

static const pass_row passes[PC_PASS_COUNT] = {
    [PC_PASS_FOLD_PADS] = {"fold-pads", "no arguments", pc_is_foldable_pair, pc_fold_pad},
    [PC_PASS_TILE] = {"tile", "1 to 12 sizes from 0 to 2^31 - 1, as in tile=1,0,8", is_im2col,
                      pc_tile_im2col},
    [PC_PASS_DECOMPOSE_IM2COL] = {"decompose-im2col", "no arguments", is_im2col,
                                  pc_decompose_im2col},
    [PC_PASS_VECTORIZE_IM2COL] = {"vectorize-im2col", "no arguments", is_im2col,
                                  pc_vectorize_im2col},
    [PC_PASS_VECTORIZE_PAD] = {"vectorize-pad",
                               "up to 8 sizes from 1 to 2^31 - 1, as in vectorize-pad=4,8", is_pad,
                               pc_vectorize_pad},
    [PC_PASS_PAD_BORDERS] = {"pad-borders", "no arguments", is_pad, pc_pad_borders},
    [PC_PASS_PAD_TO_INTRINSICS] = {"pad-to-intrinsics",
                                   "3 sizes from 1 to 2^31 - 1, as in pad-to-intrinsics=16x16x8",
                                   pc_is_contraction_like, pc_pad_to_intrinsics},
    [PC_PASS_CONV_TO_IM2COL] = {"conv-to-im2col", "no arguments, or 'flatten'",
                                pc_is_convolution_like, pc_conv_to_im2col},
};

const char *pc_pass_name(pc_pass pass) { return passes[pass].name; }

bool pc_pass_matches(pc_pass pass, const pc_op *op) { return passes[pass].matches(op); }

typedef struct pass_run {
  const pass_row *pass;
  pc_pass_options options;
  pc_function *function;
  pc_remark_sink *remark;
  void *context;
  int applied;
  pc_op *op;             // The one being rewritten,
  pc_value *replacement; // and the outcome.
} pass_run;

static pc_status parse_spec(const char *spec, pass_run *run, pc_diag *diag) {
  pc_span name = {spec, strcspn(spec, "=")};
  char names[PC_PASS_COUNT * 24] = "";
  for (int i = 0, used = 0; i < PC_PASS_COUNT; i++) {
    if (pc_span_is(name, passes[i].name))
      run->pass = &passes[i];
    used +=
        snprintf(names + used, sizeof names - (size_t)used, "%s%s", i ? ", " : "", passes[i].name);
  }
  if (!run->pass)
    return PC_FAIL(diag, PC_INVALID, "there is no pass '%.*s'; the passes are %s",
                   PC_SPAN_ARGS(name), names);
  if (!parse_options((pc_pass)(run->pass - passes),
                     spec[name.length] ? spec + name.length + 1 : NULL, &run->options))
    return PC_FAIL(diag, PC_INVALID, "'%.100s': %s takes %s", spec, run->pass->name,
                   run->pass->usage);
  return PC_OK;
}

static void rewrite_op(void *context) {
  pass_run *run = context;
  pc_rewriter rewriter = {.arena = &run->function->program->arena, .function = run->function};
  rewriter.scopes[0].builder = pc_builder_before(rewriter.arena, run->op);
  run->replacement = run->pass->rewrite(&rewriter, run->op, &run->options);
}

// False if the pass refuses.
static bool try_to_replace(pass_run *run, pc_op *op) {
  pc_program *program = run->function->program;
  pc_diag reason = {0};
  run->op = op;
  pc_status status = pc_arena_guard(&program->arena, rewrite_op, run, &reason);
  if (status == PC_OK) {
    pc_replace_uses(op->parent, pc_result(op), run->replacement);
    pc_op_unlink(op);
    run->applied++;
    return true;
  }
  if (status != PC_UNSUPPORTED) {
    *pc_arena_diag(&program->arena) = reason;
    pc_arena_give_up(&program->arena, status);
  }
  if (run->remark) {
    pc_diag_prefix(&reason, "left alone by %s", run->pass->name);
    pc_diag_blame(&reason, program, op);
    run->remark(run->context, &reason);
  }
  return false;
}

static void visit(pass_run *run, pc_op *op) {
  // An im2col that has taken in one pad may have another before it.
  while (run->pass->matches(op) && try_to_replace(run, op) &&
         run->pass == &passes[PC_PASS_FOLD_PADS] && is_im2col(op))
    op = run->replacement->op;
}

// New ops go before the one that they replace, so the walk never meets them.
static void walk(pass_run *run, pc_block *block) {
  for (pc_op *op = block->first, *next; op; op = next) {
    next = op->next;
    PC_FOR_EACH_BLOCK (nested, op)
      walk(run, nested);
    visit(run, op);
  }
}

static void run_pass(void *context) {
  pass_run *run = context;
  pc_values unused = pc_find_unused(run->function);
  walk(run, run->function->body);
  pc_remove_dead_code(run->function, &unused);
  pc_function_finish(run->function);
}

pc_status pc_apply_pass(pc_function *function, const char *spec, pc_remark_sink *remark,
                        void *context, int *applied, pc_diag *diag) {
  pass_run run = {.function = function, .remark = remark, .context = context};
  *applied = 0;
  PC_TRY(parse_spec(spec, &run, diag));
  PC_TRY(pc_function_check_usable(function, diag));
  PC_TRY(pc_arena_guard(&function->program->arena, run_pass, &run, diag));
  *applied = run.applied;
  return PC_OK;
}
