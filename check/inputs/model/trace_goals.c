// What tracing records in the model, and small terms that many ops need.
#include "check/inputs/model/trace.h"

enum { DEEPEST_WORK = 200 };

int pc_aim_at(pc_trace *trace, const pc_op *op, pc_goal_kind kind, const char *what,
              const pc_term *condition) {
  if (kind != PC_GOAL_CODE && pc_always_holds(condition))
    return -1;
  return pc_add_goal(trace->model,
                     (pc_goal){kind, trace->function, op, what,
                               pc_term_both(trace->guard, condition), .parent = trace->goal,
                               .is_of_subject = trace->is_subject, .focus = condition->variables});
}

static void require_when(pc_trace *trace, const pc_op *op, const pc_term *when,
                         const pc_term *condition) {
  if (trace->is_subject)
    pc_aim_at(trace, op, PC_GOAL_EXTRA, "undefined behaviour",
              pc_term_both(when, pc_term_not(condition)));
  else
    pc_add_requirement(trace->model, PC_FOR_DEFINED_BEHAVIOUR, pc_term_both(trace->guard, when),
                       condition);
}

void pc_require_holds(pc_trace *trace, const pc_op *op, const pc_term *condition) {
  if (!pc_always_holds(condition))
    require_when(trace, op, pc_number(trace, 0), condition);
}

void pc_require_within(pc_trace *trace, const pc_op *op, const pc_term *when, const pc_term *room) {
  if (!pc_always_holds(room))
    require_when(trace, op, when, room);
  if (!(room->depends & PC_ON_INPUTS))
    return;
  pc_aim_at(trace, op, PC_GOAL_SIDE, "an access at its bound",
            pc_term_both(when, pc_term_is(room, 0)));
  pc_aim_at(trace, op, PC_GOAL_SIDE, "an access inside its bound",
            pc_term_both(when, pc_term_plus(room, -1)));
}

void pc_aim_around(pc_trace *trace, const pc_op *op, const pc_term *a, const pc_term *b) {
  const pc_term *excess = pc_term_sub(a, b);
  if (!(excess->depends & PC_ON_INPUTS))
    return;
  pc_aim_at(trace, op, PC_GOAL_SIDE, "equality", pc_term_is(excess, 0));
  pc_aim_at(trace, op, PC_GOAL_EXTRA, "one less", pc_term_is(excess, -1));
  pc_aim_at(trace, op, PC_GOAL_EXTRA, "one more", pc_term_is(excess, 1));
  pc_aim_at(trace, op, PC_GOAL_SIDE, "the lower side", pc_term_less(a, b));
  pc_aim_at(trace, op, PC_GOAL_SIDE, "the upper side", pc_term_less(b, a));
}

void pc_aim_at_extent(pc_trace *trace, const pc_op *op, const pc_term *extent) {
  if (!(extent->depends & PC_ON_INPUTS))
    return;
  pc_aim_at(trace, op, PC_GOAL_SEVERAL, PC_SIZE_ABOVE_ONE, pc_term_plus(extent, -2));
  pc_aim_at(trace, op, PC_GOAL_SIDE, "a size of 1", pc_term_is(extent, 1));
  pc_aim_at(trace, op, PC_GOAL_SIDE, "a size of 0", pc_term_is(extent, 0));
}

void pc_aim_at_trips(pc_trace *trace, const pc_op *op, const pc_term *span, const pc_term *step) {
  if (!((span->depends | step->depends) & PC_ON_INPUTS))
    return;
  const pc_term *rest = pc_term_mod(span, step), *several = pc_term_less(step, span);
  pc_aim_at(trace, op, PC_GOAL_SEVERAL, "several trips", several);
  pc_aim_at(trace, op, PC_GOAL_SEVERAL, "several trips with a ragged end",
            pc_term_both(several, pc_term_plus(rest, -1)));
  pc_aim_at(trace, op, PC_GOAL_SIDE, "several whole trips",
            pc_term_both(several, pc_term_is(rest, 0)));
  pc_aim_at(trace, op, PC_GOAL_SIDE, "one trip",
            pc_term_both(pc_term_plus(span, -1), pc_term_sub(step, span)));
  pc_aim_at(trace, op, PC_GOAL_SIDE, "no trip", pc_term_times(span, -1));
  pc_aim_at(trace, op, PC_GOAL_EXTRA, "one whole trip", pc_term_equal(span, step));
  pc_aim_at(trace, op, PC_GOAL_EXTRA, "bounds in reverse", pc_term_not(span));
  pc_aim_at(trace, op, PC_GOAL_EXTRA, "a last trip that lacks one",
            pc_term_is(pc_term_sub(pc_term_times(step, 3), span), 1));
}

void pc_note_move(pc_trace *trace, const pc_term *condition) {
  pc_model *model = trace->model;
  const pc_term *known = pc_known_part(pc_term_both(trace->guard, condition));
  if (trace->is_subject || (model->move_count > 0 && pc_always_holds(model->moves[0].term)))
    return;
  // One op that always moves something settles it.
  if (pc_always_holds(known)) {
    model->moves = NULL;
    model->move_count = 0;
  }
  PC_APPEND(&model->arena, model->moves, model->move_count, pc_make_condition(model, NULL, known));
}

void pc_add_work(pc_trace *trace, const pc_term *work) {
  if (work->depends & PC_ON_UNKNOWN && work->depends & PC_ON_INPUTS)
    trace->model->has_unknown_sizes = true;
  if (pc_term_is_constant(work))
    trace->fixed_work = pc_apply_binary(PC_TERM_ADD, trace->fixed_work, work->low);
  else if (trace->work->depth < DEEPEST_WORK)
    trace->work = pc_term_add(trace->work, work);
}

const pc_term *pc_position_term(const pc_trace *trace, const pc_value *value) {
  const pc_term *term = pc_symbol_of(trace, value)->value;
  if (!term)
    return pc_unknown_of(trace->model, PC_INDEX, true);
  pc_mark_position(trace->model, term);
  return term;
}

void pc_fill_terms(const pc_trace *trace, const int64_t *entries, int count,
                   const pc_values *values, const pc_term **terms) {
  for (int i = 0, used = 0; i < count; i++)
    terms[i] = entries[i] != PC_DYNAMIC ? pc_number(trace, entries[i])
               : used < values->count   ? pc_position_term(trace, values->items[used++])
                                        : pc_unknown_of(trace->model, PC_INDEX, true);
}

int pc_mixed_terms(const pc_trace *trace, const pc_op *op, int group, const pc_term **terms) {
  const pc_attr *list = pc_op_list(op, group);
  pc_fill_terms(trace, list->ints, list->count, &op->operands[group], terms);
  return list->count;
}

const pc_term *pc_product_term(const pc_trace *trace, const pc_term *const *factors, int count) {
  const pc_term *product = pc_number(trace, 1);
  for (int i = 0; i < count; i++)
    product = pc_term_mul(product, factors[i]);
  return product;
}

const pc_term *pc_all_positive(const pc_trace *trace, const pc_term *const *extents, int count) {
  const pc_term *all = pc_number(trace, 0);
  for (int i = 0; i < count; i++)
    all = pc_term_both(all, pc_term_plus(extents[i], -1));
  return all;
}
