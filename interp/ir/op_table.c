#include "interp/ir/op_table.h"

static const struct {
  const char *name, *signature;
  size_t name_length;
} infos[] = {
#define OP(id, name, signature, ...) {name, signature, sizeof(name) - 1},
#include "interp/ir/op_list.def"
#undef OP
};

// An op that says nothing of its effects may have any.
#define WITH_EFFECTS(properties)                                                                   \
  ((properties) | ((properties) & (PC_PURE | PC_ANY_EFFECT) ? 0 : PC_ANY_EFFECT))

const unsigned pc_op_properties[PC_OP_KIND_COUNT] = {
#define OP(id, name, signature, syntax, verifier, evaluator, properties) WITH_EFFECTS(properties),
#include "interp/ir/op_list.def"
#undef OP
};

const char *pc_op_name(pc_op_kind kind) { return infos[kind].name; }

bool pc_op_kind_from_name(pc_span name, pc_op_kind *kind) {
  for (int i = 0; i < PC_OP_KIND_COUNT; i++) {
    if (infos[i].name_length == name.length &&
        memcmp(infos[i].name, name.start, name.length) == 0) {
      *kind = (pc_op_kind)i;
      return true;
    }
  }
  return false;
}

pc_signature pc_signature_of(pc_op_kind kind) {
  pc_signature signature = {0};
  bool in_results = false;
  for (const char *c = infos[kind].signature; *c; c++) {
    in_results |= *c == '>';
    signature.is_terminator |= *c == '.';
    signature.region_count += *c == '{';
    if (*c < 'A' || *c > 'z')
      continue;
    pc_group_rule rule = {*c, (char)(c[1] == '*' || c[1] == '?' ? c[1] : '1')};
    if (in_results) {
      signature.results = rule;
    } else {
      signature.groups[signature.group_count++] = rule;
      signature.flexible_group_count += rule.arity != '1';
    }
  }
  return signature;
}
