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

const pc_flag_attr pc_flag_attrs[] = {
    {"isExact", "exact", .flag = PC_FLAG_EXACT},      {"nonNeg", "nneg", .flag = PC_FLAG_NNEG},
    {"overflowFlags", "overflow", .type = &overflow}, {"fastmath", "fastmath", .type = &fastmath},
    {"disjoint", .flag = PC_FLAG_DISJOINT},           {"nofold", .flag = PC_FLAG_NOFOLD},
    {"restrict", .flag = PC_FLAG_RESTRICT},           {"writable", .flag = PC_FLAG_WRITABLE},
    {"read_only", .flag = PC_FLAG_READ_ONLY},         {"unsignedCmp", .flag = PC_FLAG_UNSIGNED_CMP},
    {"resetOffset", .flag = PC_FLAG_RESET_OFFSET},    {"unsignedA", .flag = PC_FLAG_UNSIGNED_A},
    {"unsignedB", .flag = PC_FLAG_UNSIGNED_B},        {0},
};

// MLIR prints a flag that is off in several ways. Here it is absent, and one that is on is a unit.
void pc_decode_flags(pc_verifier *verifier, pc_op *op) {
  op->flags = 0;
  for (const pc_flag_attr *row = pc_flag_attrs; row->name && op->attrs.count; row++) {
    const pc_attr *attr = pc_op_attr(op, row->name);
    if (!attr)
      continue;
    bool is_bool = attr->kind == PC_ATTR_SCALAR && attr->type->dtype == PC_I1;
    if (row->type ? !is_enum(attr, row->type->head) : attr->kind != PC_ATTR_UNIT && !is_bool)
      pc_reject(verifier, PC_UNSUPPORTED, "this form of '%s' is not supported", row->name);
    unsigned flags = row->type ? pc_require_enum(verifier, attr, row->type) : row->flag;
    if (is_bool && !attr->bits)
      flags = 0;
    if (is_bool || !flags)
      pc_attrs_set(verifier->arena, &op->attrs, row->name, flags ? pc_attr_unit() : NULL);
    op->flags |= flags;
  }
}
