// Decoding enum attributes and flags.
#include "interp/verify/verifier.h"

#include <ctype.h>

static const char *skip_spaces(const char *at) {
  while (isspace((unsigned char)*at))
    at++;
  return at;
}

// Whether it is written head<...>, as #vector.kind<add> is.
static bool is_enum(const pc_attr *attr, const char *head) {
  size_t length = strlen(head);
  return attr->kind == PC_ATTR_OPAQUE && strncmp(attr->text, head, length) == 0 &&
         attr->text[length] == '<' && strcmp(strchrnul(attr->text, '>'), ">") == 0;
}

// enum = head "<" word ("," word)* ">"
unsigned pc_require_enum(pc_verifier *verifier, const pc_attr *attr, const pc_enum *type) {
  PC_REQUIRE(verifier, is_enum(attr, type->head), "expected %s<...>", type->head);
  unsigned value = 0;
  const char *at = strchr(attr->text, '<');
  do {
    at = skip_spaces(at + 1);
    pc_span word = {at, strcspn(at, ",> \t\r\n")};
    const pc_enum_case *found = type->cases;
    while (found->word && !pc_span_is(word, found->word))
      found++;
    PC_REQUIRE(verifier, found->word, "%s has no '%.*s'", type->head, PC_SPAN_ARGS(word));
    value |= found->value;
    at = skip_spaces(at + word.length);
  } while (type->is_bit_set && *at == ',');
  PC_REQUIRE(verifier, *at == '>', "expected '>' before '%.40s' in %s", at, type->head);
  return value;
}

static const pc_enum overflow = {
    "#arith.overflow", true,
    (const pc_enum_case[]){{"none", 0}, {"nsw", PC_FLAG_NSW}, {"nuw", PC_FLAG_NUW}, {NULL, 0}}};

static const pc_enum fastmath = {"#arith.fastmath", true,
                                 (const pc_enum_case[]){{"none", 0},
                                                        {"reassoc", PC_FLAG_REASSOC},
                                                        {"nnan", PC_FLAG_NNAN},
                                                        {"ninf", PC_FLAG_NINF},
                                                        {"nsz", PC_FLAG_NSZ},
                                                        {"arcp", PC_FLAG_ARCP},
                                                        {"contract", PC_FLAG_CONTRACT},
                                                        {"afn", PC_FLAG_AFN},
                                                        {"fast", PC_FLAGS_FASTMATH},
                                                        {NULL, 0}}};

static const struct {
  const char *name;
  const pc_enum *type; // Or null for a unit attribute, which stands for `flag`.
  pc_op_flag flag;
} flag_attrs[] = {
    {"overflowFlags", &overflow, 0},
    {"fastmath", &fastmath, 0},
    {"isExact", NULL, PC_FLAG_EXACT},
    {"nonNeg", NULL, PC_FLAG_NNEG},
    {"disjoint", NULL, PC_FLAG_DISJOINT},
    {"nofold", NULL, PC_FLAG_NOFOLD},
    {"restrict", NULL, PC_FLAG_RESTRICT},
    {"writable", NULL, PC_FLAG_WRITABLE},
    {"read_only", NULL, PC_FLAG_READ_ONLY},
    {"unsignedCmp", NULL, PC_FLAG_UNSIGNED_CMP},
    {"resetOffset", NULL, PC_FLAG_RESET_OFFSET},
};

// MLIR prints a flag that is off in several ways. Here it is absent, and one that is on is a unit.
void pc_decode_flags(pc_verifier *verifier, pc_op *op) {
  op->flags = 0;
  for (int i = 0; i < PC_COUNT_OF(flag_attrs) && op->attrs.count; i++) {
    const char *name = flag_attrs[i].name;
    const pc_enum *type = flag_attrs[i].type;
    const pc_attr *attr = pc_op_attr(op, name);
    if (!attr)
      continue;
    bool is_bool = attr->kind == PC_ATTR_SCALAR && attr->type->dtype == PC_I1;
    if (type ? !is_enum(attr, type->head) : attr->kind != PC_ATTR_UNIT && !is_bool)
      pc_reject(verifier, PC_UNSUPPORTED, "this form of '%s' is not supported", name);
    unsigned flags = type ? pc_require_enum(verifier, attr, type) : flag_attrs[i].flag;
    if (!flags || (is_bool && !attr->bits)) {
      pc_attrs_set(verifier->arena, &op->attrs, name, NULL);
      continue;
    }
    if (is_bool)
      pc_attrs_set(verifier->arena, &op->attrs, name, pc_attr_unit());
    op->flags |= flags;
  }
}
