#include "interp/exec/rounding/tally.h"

#include <math.h>

typedef struct tally {
  int64_t count;
  union {
    struct {
      pc_sum_terms terms;
      double finite_size, quantum;
    };
    // Partial products lie between `least` and `most` in size. `odd` is the product of the factors'
    // odd parts, which has all the digits.
    struct {
      double product, least, most, odd;
    };
  };
} tally;

static tally *tally_at(const pc_tallies *tallies, int64_t index) {
  return (tally *)tallies->memory.view.data + index;
}

static void multiply(tally *total, double factor) {
  total->product *= factor;
  if (factor == 0 || !isfinite(factor))
    return;
  total->least *= fmin(fabs(factor), 1);
  total->most *= fmax(fabs(factor), 1);
  total->odd *= fabs(factor) / pc_quantum_of(factor);
}

pc_status pc_open_tallies(const pc_exec *exec, pc_tallies *tallies, const pc_tensor *results) {
  tallies->rule.bounds = exec->options->bounds;
  const pc_view *view = &results->view;
  int64_t bytes = pc_view_count(view) * (int64_t)sizeof(tally), index = 0;
  PC_TRY(pc_tensor_create(PC_I8, 1, &bytes, &tallies->memory, exec->diag));
  PC_FOR_EACH_POSITION (position, view) {
    pc_scalar element = pc_tensor_get(results, pc_view_offset(view, position));
    tally *total = tally_at(tallies, index++);
    if (tallies->combiner == PC_OP_MULF) {
      *total = (tally){.product = 1, .least = 1, .most = 1, .odd = 1};
      multiply(total, element.is_undefined ? 1 : pc_float_decode(view->dtype, element.bits));
      continue;
    }
    double start = element.is_undefined ? -0.0 : pc_float_decode(view->dtype, element.bits);
    *total = (tally){.terms = {start, start, .normal_sum = start},
                     .finite_size = isfinite(start) ? fabs(start) : 0,
                     .quantum = INFINITY};
  }
  return PC_OK;
}

void pc_tally_term(pc_tallies *tallies, int64_t index, const double *factors) {
  tally *total = tally_at(tallies, index);
  pc_sum_rule *rule = &tallies->rule;
  double term = 1, quantum = 1;
  bool is_normal = true;
  for (int i = 0; i < rule->factor_count; i++) {
    term *= factors[i];
    quantum *= pc_quantum_of(factors[i]);
    if (!rule->bounds)
      continue;
    is_normal &= fabs(factors[i]) >= pc_smallest_normal(rule->factors[i].dtype);
    pc_add_to_factor(&rule->factors[i], &factors[i], 1);
  }
  total->count++;
  if (tallies->combiner == PC_OP_MULF) {
    multiply(total, term);
    return;
  }
  rule->has_nonfinite |= !isfinite(term);
  pc_add_term(&total->terms, term, is_normal);
  total->finite_size += isfinite(term) ? fabs(term) : 0;
  total->quantum = fmin(total->quantum, quantum);
}

static bool stays_in_range(pc_dtype dtype, const tally *total) {
  return !pc_overflows(dtype, 2 * total->most) && total->least >= pc_smallest_normal(dtype);
}

static bool is_exact(const pc_tallies *tallies, pc_dtype dtype, const tally *total) {
  if (tallies->combiner == PC_OP_MULF)
    return stays_in_range(dtype, total) && pc_every_order_is_exact(dtype, total->odd, 1);
  return !tallies->has_rounded_terms &&
         pc_every_order_is_exact(dtype, fabs(total->terms.start) + total->terms.sizes,
                                 fmin(total->quantum, pc_quantum_of(total->terms.start)));
}

static pc_scalar push_product(const pc_sum_bounds *bounds, pc_dtype dtype, const tally *total) {
  // Without a factor below 1, a product that overflows does so in every order.
  bool only_grows = total->least == 1 && total->product != 0;
  if (bounds->mode == PC_MARK_INEXACT || !(only_grows || stays_in_range(dtype, total)))
    return (pc_scalar){.is_undefined = true};
  double unit = ldexp(1, -pc_dtype_precision(dtype)), count = (double)total->count + 1;
  double growth = pc_wants_worst_case(bounds) ? expm1(count * (2 * unit + 0x1p-52))
                                              : fmin((3 * sqrt(count) + count / 2) * unit, 0.125);
  bool shrinks = pc_wants_low_end(bounds, total->product) == (total->product > 0);
  return (pc_scalar){
      .bits = pc_float_encode(dtype, total->product * (shrinks ? 1 / (1 + growth) : 1 + growth))};
}

// Makes the rule that of all the sums together.
static void complete_rule(pc_tallies *tallies, int64_t count) {
  pc_sum_rule *rule = &tallies->rule;
  rule->quantum = INFINITY;
  for (const tally *total = tally_at(tallies, 0); total < tally_at(tallies, count); total++) {
    rule->terms = pc_max(rule->terms, total->count);
    rule->quantum = fmin(rule->quantum, total->quantum);
    rule->finite_size = fmax(rule->finite_size, total->finite_size);
  }
  pc_note_sum_rule(rule);
  pc_complete_sum_rule(rule);
}

static pc_scalar push_sum(const pc_tallies *tallies, const tally *total) {
  pc_sum_rule rule = tallies->rule;
  rule.terms = total->count;
  rule.quantum = tallies->has_rounded_terms ? 0 : total->quantum;
  rule.finite_size = total->finite_size;
  return pc_push_sum(&rule, &total->terms);
}

pc_status pc_bound_tallies(const pc_exec *exec, const pc_op *op, pc_tallies *tallies,
                           const pc_tensor *results) {
  const pc_view *view = &results->view;
  pc_sum_bounds *bounds = tallies->rule.bounds;
  pc_dtype dtype = tallies->rule.dtype = view->dtype;
  bool adds = tallies->combiner == PC_OP_ADDF, all_are_exact = true, must_push = false;
  if (bounds && adds) {
    complete_rule(tallies, pc_view_count(view));
    all_are_exact = !pc_math_loosens(&tallies->rule);
  }
  int64_t index = 0;
  PC_FOR_EACH_POSITION (position, view) {
    const tally *total = tally_at(tallies, index++);
    all_are_exact &= total->count == 0 || is_exact(tallies, dtype, total) ||
                     pc_tensor_get(results, pc_view_offset(view, position)).is_undefined;
  }
  PC_TRY(pc_note_sum(exec, op, all_are_exact, &must_push));
  if (tallies->rule.is_divided)
    PC_TRY(pc_note_divided_sum(exec, op, &must_push));
  if (!bounds || !must_push || (!adds && bounds->mode == PC_MARK_ZEROS))
    return PC_OK;
  index = 0;
  PC_FOR_EACH_POSITION (position, view) {
    const tally *total = tally_at(tallies, index++);
    int64_t offset = pc_view_offset(view, position);
    if ((total->count == 0 && bounds->mode != PC_MARK_ZEROS) ||
        pc_tensor_get(results, offset).is_undefined || (!adds && is_exact(tallies, dtype, total)))
      continue;
    PC_TRY(pc_tensor_set(results, offset,
                         adds ? push_sum(tallies, total) : push_product(bounds, dtype, total),
                         exec->diag));
  }
  return PC_OK;
}

void pc_close_tallies(pc_tallies *tallies) { pc_tensor_drop(&tallies->memory); }
