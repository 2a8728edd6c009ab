#include "interp/ops/arith.h"

#include "interp/fast/instruction_set.h"
#include "interp/ir/predicates.h"
#include "interp/ops/math/math.h"

#include <math.h>

pc_arith pc_arith_of(const pc_op *op) {
  bool compares = op->kind == PC_OP_CMPI || op->kind == PC_OP_CMPF;
  return (pc_arith){op->kind, pc_operand_type(op, 0)->dtype, pc_result(op)->type->dtype,
                    compares                  ? op->predicate
                    : op->kind == PC_OP_FPOWI ? (int)pc_operand_type(op, 1)->dtype
                                              : 0,
                    op->flags};
}

static pc_scalar defined(uint64_t bits) { return (pc_scalar){bits, false}; }

// From the exact result on signed operands, and whether the one on unsigned operands fits.
static pc_scalar wrap(const pc_arith *arith, __int128 exact, unsigned __int128 exact_unsigned) {
  uint64_t bits = pc_truncate(arith->to, (uint64_t)exact);
  return (pc_scalar){bits,
                     (arith->flags & PC_FLAG_NSW && pc_sign_extend(arith->to, bits) != exact) ||
                         (arith->flags & PC_FLAG_NUW && bits != exact_unsigned)};
}

static bool compare_integers(int predicate, int64_t a, int64_t b, uint64_t ua, uint64_t ub) {
  const bool answers[] = {a == b,  a != b, a<b, a <= b, a> b, a >= b, ua<ub, ua <= ub, ua> ub,
                          ua >= ub};
  return answers[predicate];
}

static pc_scalar shift(const pc_arith *arith, int64_t a, uint64_t ua, uint64_t amount) {
  if (amount >= (uint64_t)pc_dtype_bits(arith->to))
    return (pc_scalar){.is_undefined = true};
  if (arith->kind == PC_OP_SHLI)
    return wrap(arith, a * ((__int128)1 << amount), (unsigned __int128)ua << amount);
  uint64_t bits =
      arith->kind == PC_OP_SHRSI ? pc_truncate(arith->to, (uint64_t)(a >> amount)) : ua >> amount;
  return (pc_scalar){bits, arith->flags & PC_FLAG_EXACT && ua >> amount << amount != ua};
}

static pc_scalar apply_integer(const pc_arith *arith, uint64_t ua, uint64_t ub) {
  int64_t a = pc_sign_extend(arith->from, ua), b = pc_sign_extend(arith->from, ub);
  switch (arith->kind) {
  case PC_OP_ADDI:
    return wrap(arith, (__int128)a + b, (unsigned __int128)ua + ub);
  case PC_OP_SUBI:
    return wrap(arith, (__int128)a - b, (unsigned __int128)ua - ub);
  case PC_OP_MULI:
    return wrap(arith, (__int128)a * b, (unsigned __int128)ua * ub);
  case PC_OP_MINSI:
    return defined(a < b ? ua : ub);
  case PC_OP_MAXSI:
    return defined(a > b ? ua : ub);
  case PC_OP_MINUI:
    return defined(ua < ub ? ua : ub);
  case PC_OP_MAXUI:
    return defined(ua > ub ? ua : ub);
  case PC_OP_ANDI:
    return defined(ua & ub);
  case PC_OP_ORI:
    return defined(ua | ub);
  case PC_OP_XORI:
    return defined(ua ^ ub);
  case PC_OP_CMPI:
    return defined(compare_integers(arith->predicate, a, b, ua, ub));
  default:
    return shift(arith, a, ua, ub);
  }
}

static const char *divide(const pc_arith *arith, pc_scalar left, pc_scalar right,
                          pc_scalar *result) {
  if (right.is_undefined || right.bits == 0)
    return "the divisor is zero or undefined";
  pc_op_kind kind = arith->kind;
  bool is_unsigned = kind == PC_OP_DIVUI || kind == PC_OP_REMUI || kind == PC_OP_CEILDIVUI;
  bool wants_remainder = kind == PC_OP_REMSI || kind == PC_OP_REMUI;
  __int128 a = is_unsigned ? (__int128)left.bits : pc_sign_extend(arith->from, left.bits);
  __int128 b = is_unsigned ? (__int128)right.bits : pc_sign_extend(arith->from, right.bits);
  __int128 quotient = a / b, remainder = a % b;
  if (remainder != 0 && (kind == PC_OP_CEILDIVSI || kind == PC_OP_CEILDIVUI))
    quotient += (remainder < 0) == (b < 0);
  if (remainder != 0 && kind == PC_OP_FLOORDIVSI)
    quotient -= (remainder < 0) != (b < 0);
  *result = (pc_scalar){pc_truncate(arith->to, (uint64_t)(wants_remainder ? remainder : quotient)),
                        left.is_undefined || (arith->flags & PC_FLAG_EXACT && remainder != 0)};
  bool overflows =
      !is_unsigned && !wants_remainder && pc_sign_extend(arith->to, result->bits) != quotient;
  return overflows && !left.is_undefined ? "the signed division overflows" : NULL;
}

// After "false", the predicates ask for =, >, >=, <, <=, != and any; first ordered, then not.
static bool compare_floats(int predicate, double a, double b) {
  const bool ordered[] = {false, a == b, a > b,          a >= b,
                          a < b, a <= b, a < b || a > b, a <= b || a > b};
  if (predicate < 8)
    return ordered[predicate];
  return isunordered(a, b) || predicate == 15 || (predicate < 14 && ordered[predicate - 7]);
}

static uint64_t pick_float(const pc_arith *arith, uint64_t left, uint64_t right) {
  double a = pc_float_decode(arith->from, left), b = pc_float_decode(arith->from, right);
  bool keeps_nan = arith->kind == PC_OP_MAXIMUMF || arith->kind == PC_OP_MINIMUMF;
  bool wants_larger = arith->kind == PC_OP_MAXIMUMF || arith->kind == PC_OP_MAXNUMF;
  if (isunordered(a, b))
    return (isnan(a) != 0) == keeps_nan ? left : right;
  bool left_is_larger = a == b ? signbit(b) != 0 : a > b;
  return left_is_larger == wants_larger ? left : right;
}

// A double has over twice the digits of the narrower types, so rounding twice does no harm here.
static uint64_t apply_float(const pc_arith *arith, uint64_t left, uint64_t right) {
  double a = pc_float_decode(arith->from, left), b = pc_float_decode(arith->from, right);
  switch (arith->kind) {
  case PC_OP_ADDF:
    return pc_float_encode(arith->to, a + b);
  case PC_OP_SUBF:
    return pc_float_encode(arith->to, a - b);
  case PC_OP_MULF:
    return pc_float_encode(arith->to, a * b);
  case PC_OP_DIVF:
    return pc_float_encode(arith->to, a / b);
  case PC_OP_NEGF:
    return pc_float_encode(arith->to, -a);
  case PC_OP_CMPF:
    return compare_floats(arith->predicate, a, b);
  default:
    return pick_float(arith, left, right);
  }
}

static uint64_t integer_to_float(pc_dtype to, uint64_t magnitude, bool is_negative) {
  // A sticky bit keeps the rounding to a double from deciding a tie in the narrower type.
  if (to != PC_F64 && magnitude >> 53 && (magnitude & 0xFFF))
    magnitude = (magnitude & ~(uint64_t)0xFFF) | 0x800;
  return pc_float_encode(to, is_negative ? -(double)magnitude : (double)magnitude);
}

static pc_scalar float_to_integer(const pc_arith *arith, uint64_t bits) {
  double value = trunc(pc_float_decode(arith->from, bits)),
         range = ldexp(1, pc_dtype_bits(arith->to));
  double lowest = arith->kind == PC_OP_FPTOSI ? -range / 2 : 0;
  if (!(value >= lowest && value < lowest + range))
    return (pc_scalar){.is_undefined = true};
  return defined(pc_truncate(arith->to, (uint64_t)(__int128)value));
}

static pc_scalar apply_cast(const pc_arith *arith, uint64_t bits) {
  int64_t value = pc_sign_extend(arith->from, bits);
  if (arith->flags & PC_FLAG_NNEG && value < 0)
    return (pc_scalar){.is_undefined = true};
  switch (arith->kind) {
  case PC_OP_EXTSI:
  case PC_OP_TRUNCI:
  case PC_OP_INDEX_CAST:
    return wrap(arith, value, bits);
  case PC_OP_EXTF:
  case PC_OP_TRUNCF:
    return defined(pc_float_encode(arith->to, pc_float_decode(arith->from, bits)));
  case PC_OP_SITOFP:
    return defined(integer_to_float(arith->to, value < 0 ? -(uint64_t)value : bits, value < 0));
  case PC_OP_UITOFP:
    return defined(integer_to_float(arith->to, bits, false));
  case PC_OP_FPTOSI:
  case PC_OP_FPTOUI:
    return float_to_integer(arith, bits);
  default:
    return defined(pc_truncate(arith->to, bits));
  }
}

// The op's properties come apart from it, so that a caller can make them constant.
static const char *apply(const pc_arith *arith, unsigned properties, pc_scalar left,
                         pc_scalar right, pc_scalar *result) {
  if (properties & PC_DIVIDES)
    return divide(arith, left, right, result);
  if (left.is_undefined || right.is_undefined)
    *result = (pc_scalar){.is_undefined = true};
  else if (properties & PC_MATH)
    *result = defined(
        pc_math_apply(arith->kind, arith->from, left.bits, (pc_dtype)arith->predicate, right.bits));
  else if (properties & PC_CAST)
    *result = apply_cast(arith, left.bits);
  else if (pc_dtype_is_float(arith->from))
    *result = defined(apply_float(arith, left.bits, right.bits));
  else
    *result = apply_integer(arith, left.bits, right.bits);
  return NULL;
}

const char *pc_arith_apply(const pc_arith *arith, pc_scalar left, pc_scalar right,
                           pc_scalar *result) {
  return apply(arith, pc_op_properties[arith->kind], left, right, result);
}

bool pc_is_arith(pc_op_kind kind) {
  static pc_status (*const evaluators[])(pc_exec *, const pc_op *) = {
#define OP(id, name, signature, syntax, verifier, evaluator, ...) pc_eval_##evaluator,
#include "interp/ir/op_list.def"
#undef OP
  };
  return evaluators[kind] == pc_eval_arith;
}

// ---- The same definitions on arrays

static inline bool apply_to_all(pc_arith arith, unsigned properties, const uint64_t *left,
                                const uint64_t *right, uint64_t *restrict results, int count) {
  unsigned unusual = 0;
  for (int i = 0; i < count; i++) {
    pc_scalar result = {0};
    unusual |= apply(&arith, properties, defined(left[i]), defined(right[i]), &result) != NULL;
    unusual |= (unsigned)result.is_undefined | pc_is_nan(arith.to, result.bits);
    results[i] = result.bits;
  }
  return !unusual;
}

static bool apply_any(const pc_arith *arith, const uint64_t *left, const uint64_t *right,
                      uint64_t *results, int count) {
  return apply_to_all(*arith, pc_op_properties[arith->kind], left, right, results, count);
}

// The forms that kernels spend their time in each get a loop in which all but the elements and the
// predicate are constant: FORM(op, from, to, flags, properties).
// clang-format off
#define ON_INDICES(FORM, op, flags, properties) \
  FORM(op, I32, I32, flags, properties) FORM(op, INDEX, INDEX, flags, properties)
#define COMMON_FORMS(FORM) \
  ON_INDICES(FORM, ADDI, 0, 0) FORM(ADDI, I32, I32, PC_FLAG_NSW, 0) \
  ON_INDICES(FORM, SUBI, 0, 0) ON_INDICES(FORM, SUBI, PC_FLAG_NSW, 0) \
  ON_INDICES(FORM, MULI, 0, 0) ON_INDICES(FORM, MULI, PC_FLAG_NSW, 0) \
  ON_INDICES(FORM, MINSI, 0, 0) ON_INDICES(FORM, MAXSI, 0, 0) ON_INDICES(FORM, MINUI, 0, 0) \
  ON_INDICES(FORM, DIVUI, 0, PC_DIVIDES) ON_INDICES(FORM, REMUI, 0, PC_DIVIDES) \
  FORM(FLOORDIVSI, INDEX, INDEX, 0, PC_DIVIDES) FORM(ANDI, I1, I1, 0, 0) \
  FORM(CMPI, I32, I1, 0, 0) FORM(CMPI, INDEX, I1, 0, 0) \
  FORM(INDEX_CASTUI, I32, INDEX, 0, PC_CAST) FORM(INDEX_CAST, I32, INDEX, 0, PC_CAST) \
  FORM(EXTSI, I8, I32, 0, PC_CAST) FORM(EXTF, BF16, F32, 0, PC_CAST) \
  FORM(ADDF, F32, F32, 0, 0) FORM(MULF, F32, F32, 0, 0)
// clang-format on

#define FORM(op, from, to, flags, properties)                                                      \
  __attribute__((flatten)) static bool apply_##op##_##from##_##flags(                              \
      const pc_arith *arith, const uint64_t *left, const uint64_t *right, uint64_t *results,       \
      int count) {                                                                                 \
    pc_arith known = {PC_OP_##op, PC_##from, PC_##to, arith->predicate, flags};                    \
    return apply_to_all(known, properties, left, right, results, count);                           \
  }
COMMON_FORMS(FORM)
#undef FORM

// Two more, whose definitions no compiler turns into vectors.
static bool add_indices(const pc_arith *arith, const uint64_t *left, const uint64_t *right,
                        uint64_t *results, int count) {
  (void)arith;
  return pc_kernels_in_use()->add_indices(left, right, results, count);
}

static bool extend_halves(const pc_arith *arith, const uint64_t *left, const uint64_t *right,
                          uint64_t *results, int count) {
  return pc_kernels_in_use()->extend_halves(left, results, count) ||
         apply_any(arith, left, right, results, count);
}

pc_arith_loop *pc_arith_loop_for(const pc_arith *arith) {
  static const struct {
    pc_arith form;
    pc_arith_loop *loop;
  } rows[] = {{{PC_OP_ADDI, PC_INDEX, PC_INDEX, 0, PC_FLAG_NSW}, add_indices},
              {{PC_OP_EXTF, PC_F16, PC_F32, 0, 0}, extend_halves},
#define FORM(op, from, to, flags, properties)                                                      \
  {{PC_OP_##op, PC_##from, PC_##to, 0, flags}, apply_##op##_##from##_##flags},
              COMMON_FORMS(FORM)
#undef FORM
  };
  for (int i = 0; i < PC_COUNT_OF(rows); i++) {
    const pc_arith *form = &rows[i].form;
    if (form->kind == arith->kind && form->from == arith->from && form->to == arith->to &&
        form->flags == arith->flags)
      return rows[i].loop;
  }
  return apply_any;
}
