// The flow and stream ops that conv.log does not have.
#include "tests/support/programs.h"

SUITE(host_programs);

static pc_status run(const char *text, const char *input, const char **result) {
  pc_program *program = parse_program(text);
  const pc_function *function;
  pc_status status = pc_program_function(program, "main", &function, &diag);
  pc_tensors inputs = {0}, outputs = {0};
  if (status == PC_OK) {
    inputs = parse_inputs(function, &input);
    status = run_text(text, &inputs, &outputs);
  }
  *result = "";
  for (int i = 0; status == PC_OK && i < outputs.count; i++)
    *result = text_of("%s%s%s", *result, i ? " | " : "", tensor_text(&outputs.items[i]));
  pc_tensors_release(&inputs);
  pc_tensors_release(&outputs);
  pc_program_free(program);
  return status;
}

static void check_gives(const char *text, const char *input, const char *expected) {
  const char *result;
  CHECK_OK(run(text, input, &result));
  CHECK_TEXT(result, expected);
}

#define CHECK_STOPS(text, input, status, said)                                                     \
  CHECK_FAILS(run(text, input, &(const char *){0}), status, said)

// `body` makes %out, a resource of 8 bytes, from %in, which is another. R stands for their type.
static const char *on_bytes(const char *before, const char *body) {
  const char *text = text_of(
      "%s\nutil.func public @main(%%view: !hal.buffer_view) -> !hal.buffer_view {\n"
      "  %%c0 = arith.constant 0 : index\n  %%c1 = arith.constant 1 : index\n"
      "  %%c2 = arith.constant 2 : index\n  %%c4 = arith.constant 4 : index\n"
      "  %%c6 = arith.constant 6 : index\n  %%c8 = arith.constant 8 : index\n"
      "  %%nine = arith.constant 9 : i16\n"
      "  %%in = stream.tensor.import %%view : !hal.buffer_view -> tensor<4xi16> in R{%%c8}\n%s\n"
      "  %%given = stream.tensor.export %%out : tensor<4xi16> in R{%%c8} -> !hal.buffer_view\n"
      "  util.return %%given : !hal.buffer_view\n}\n",
      before, body);
  return replaced(text, " R", " !stream.resource<*>");
}

#define BYTES "4xi16=1 2 3 4"

Test(host_programs, flow_tensors) {
  const char *text =
      "util.func @main(%view: !hal.buffer_view) -> (!hal.buffer_view, i8, tensor<2xi16>) {\n"
      "  %c0 = arith.constant 0 : index\n  %c1 = arith.constant 1 : index\n"
      "  %c2 = arith.constant 2 : index\n  %nine = arith.constant 9 : i8\n"
      "  %n = hal.buffer_view.dim<%view : !hal.buffer_view>[0] : index\n"
      "  %t = hal.tensor.import %view \"x\" : !hal.buffer_view -> tensor<?x2xi8>{%n}\n"
      "  %s = flow.tensor.slice %t[%c1, %c0 for %c2, %c2] : tensor<?x2xi8>{%n} -> tensor<2x2xi8>\n"
      "  %e = flow.tensor.empty : tensor<?x2xi8>{%n}\n"
      "  %u = flow.tensor.update %s, %e[%c0, %c0] : tensor<2x2xi8> -> %e as tensor<?x2xi8>{%n}\n"
      "  %v = flow.tensor.store %nine, %u[%c2, %c1] : tensor<?x2xi8>{%n}\n"
      "  %x = flow.tensor.load %t[%c2, %c0] : tensor<?x2xi8>{%n}\n"
      "  %b = flow.tensor.bitcast %s : tensor<2x2xi8> -> tensor<2xi16>\n"
      "  %r = hal.tensor.export %v : tensor<?x2xi8>{%n} -> !hal.buffer_view\n"
      "  util.return %r, %x, %b : !hal.buffer_view, i8, tensor<2xi16>\n}\n";
  check_gives(text, "3x2xi8=1 2 3 4 5 6", "3x2xi8=[3 4][5 6][? 9] | i8=5 | 2xi16=1027 1541");
  CHECK_STOPS(text, "2x2xi8=1", PC_UNDEFINED, "[2, 2] elements from [1, 0] are not inside 2x2xi8");
  CHECK_STOPS(replaced(text, "import %view", "import wait(%n) => %view"), "3x2xi8=1",
              PC_UNSUPPORTED, "this form of 'hal.tensor.import'");
  CHECK_STOPS(replaced(text, "-> tensor<2xi16>\n", "-> tensor<2xi16> attributes {swap}\n"),
              "3x2xi8=1", PC_UNSUPPORTED, "'swap'");
}

Test(host_programs, values_of_stream) {
  static const struct {
    const char *body, *expected;
  } rows[] = {
      {"%out = stream.tensor.fill %nine, %in[%c1 for %c2] : i16 -> tensor<4xi16> in %in as R{%c8}",
       "1 9 9 4"},
      {"%s = stream.tensor.slice %in[%c2 for %c2] : tensor<4xi16> in R{%c8} -> tensor<2xi16> in "
       "R{%c4}\n"
       "%out = stream.tensor.update %s, %in[%c1] : tensor<2xi16> in R{%c4} -> tensor<4xi16> in %in "
       "as R{%c8}",
       "1 3 4 4"},
      {"%out = stream.tensor.constant : tensor<4xi16> in R = dense<7> : tensor<4xi16>", "7 7 7 7"},
      {"%s = stream.async.slice %in[%c2 to %c6] : R{%c8} -> R{%c4}\n"
       "%e = stream.async.alloca : R{%c8}\n"
       "%out = stream.async.update %s, %e[%c4 to %c8] : R{%c4} -> %e as R{%c8}",
       "? ? 2 3"},
      {"%f = stream.async.fill %nine, %in[%c0 to %c4 for %c4] : i16 -> %in as R{%c8}\n"
       "%out = stream.async.copy %in[%c0 to %c2], %f[%c6 to %c8], %c2 : R{%c8} -> %f as R{%c8}",
       "9 9 3 1"},
      {"%x = stream.async.load %in[%c4] : R{%c8} -> i16\n"
       "%s = stream.async.splat %nine : i16 -> R{%c8}\n"
       "%out = stream.async.store %x, %s[%c2] : i16 -> %s as R{%c8}",
       "9 3 9 9"},
      // One undefined byte spoils an element.
      {"%e = stream.async.alloca : R{%c1}\n"
       "%out = stream.async.update %e, %in[%c1 to %c2] : R{%c1} -> %in as R{%c8}",
       "? 2 3 4"},
  };
  for (int i = 0; i < PC_COUNT_OF(rows); i++)
    check_gives(on_bytes("", rows[i].body), BYTES, text_of("4xi16=%s", rows[i].expected));
  CHECK_STOPS(on_bytes("", replaced(rows[4].body, "for %c4", "for %c2")), BYTES, PC_UNDEFINED,
              "from 0 to 4 are not 2 bytes");
}

Test(host_programs, constants_come_from_initializers) {
  const char *globals =
      "#pieces = #util.composite<16xi8, [\n  dense<0> : vector<8xi8>,\n"
      "  dense<[5, 6, 7, 8]> : tensor<4xi16>,\n]>\n"
      "util.global private @k : R\n"
      "util.initializer {\n"
      "  %c0 = arith.constant 0 : index\n  %c8 = arith.constant 8 : index\n"
      "  %c16 = arith.constant 16 : index\n  %start = arith.constant 8 : i64\n"
      "  %b = util.buffer.constant <alignment = 64> : !util.buffer = #pieces\n"
      "  %ok, %m = stream.resource.try_map %b[%c8] : !util.buffer -> i1, R{%c8}\n"
      "  cf.cond_br %ok, ^done(%m : R), ^read\n"
      "^read:\n"
      "  %r = stream.resource.alloc uninitialized : R{%c8}\n"
      "  %f = stream.file.constant %b[%c0 for %c16] : !util.buffer{%c16} -> !stream.file\n"
      "  %t = stream.file.read : %f[%start], %r[%c0], %c8 : !stream.file -> R{%c8} => "
      "!stream.timepoint\n"
      "  %w = stream.timepoint.await sync %t => %r : R{%c8}\n"
      "  cf.br ^done(%w : R)\n"
      "^done(%k: R):\n  util.global.store %k, @k : R\n  util.return\n}\n";
  const char *text = on_bytes(globals, "%out = util.global.load immutable @k : R");
  check_gives(text, BYTES, "4xi16=5 6 7 8");
  text = replaced(text, "cf.cond_br %ok,", "%no = arith.constant false\ncf.cond_br %no,");
  check_gives(text, BYTES, "4xi16=5 6 7 8");
  CHECK_STOPS(replaced(text, "util.global.store", "other.store"), BYTES, PC_UNSUPPORTED,
              "'other.store'");
  CHECK_STOPS(on_bytes("util.global private @k = #stream.parameter.named<\"k\"> : R",
                       "%out = util.global.load @k : R"),
              BYTES, PC_UNSUPPORTED, "does not give the global's value");
}

// Reads an i16 and an i8 from one binding, and writes their sum at a constant's offset in another.
static const char adder[] =
    "stream.executable private @e {\n"
    "  stream.executable.export public @add\n"
    "  builtin.module {\n"
    "    func.func @add(%a: !stream.binding, %at: index, %b: !stream.binding) {\n"
    "      %c0 = arith.constant 0 : index\n      %c6 = arith.constant 6 : index\n"
    "      %wide = stream.binding.subspan %a[%c0] : !stream.binding -> memref<i16>\n"
    "      %narrow = stream.binding.subspan %a[%c6] : !stream.binding -> memref<i8>\n"
    "      %sum = stream.binding.subspan %b[%at] : !stream.binding -> memref<i16>\n"
    "      %x = memref.load %wide[] : memref<i16>\n      %y = memref.load %narrow[] : memref<i8>\n"
    "      %z = arith.extsi %y : i8 to i16\n      %s = arith.addi %x, %z : i16\n"
    "      memref.store %s, %sum[] : memref<i16>\n      return\n    }\n  }\n}\n";

static const char commands[] =
    "%new, %made = stream.resource.alloca uninitialized : R{%c8} => !stream.timepoint\n"
    "%done = stream.cmd.execute await(%made) => with(%in as %x: R{%c8}, %new as %y: R{%c8}) {\n"
    "  stream.cmd.concurrent {\n"
    "    stream.cmd.dispatch @e::@add(%c0 : index) {\n"
    "      ro %x[%c0 for %c8] : R{%c8},\n      wo %y[%c0 for %c8] : R{%c8}\n    }\n"
    "    stream.cmd.dispatch @e::@add(%c6 : index) {\n"
    "      ro %x[%c0 for %c8] : R{%c8},\n      wo %y[%c0 for %c8] : R{%c8}\n    }\n"
    "    stream.cmd.copy %x[%c4], %y[%c2], %c2 : R{%c8} -> R{%c8}\n"
    "  }\n"
    "} => !stream.timepoint\n"
    "%out = stream.timepoint.await %done => %new : R{%c8}";

Test(host_programs, concurrent_commands_race_only_where_their_subspans_meet) {
  const char *text = on_bytes(adder, commands);
  check_gives(text, BYTES, "4xi16=5 3 ? 5");
  CHECK_STOPS(replaced(text, "@add(%c6", "@add(%c0"), BYTES, PC_UNDEFINED,
              "writes byte 0 of a resource, which the stream.cmd.dispatch on line");
  CHECK_STOPS(replaced(text, "copy %x[%c4]", "copy %y[%c6]"), BYTES, PC_UNDEFINED,
              "reads byte 6 of a resource");
  CHECK_STOPS(replaced(text, "copy %x[%c4]", "copy %y[%c1]"), BYTES, PC_UNDEFINED, "overlap");
  CHECK_STOPS(replaced(text, "@add(%c6", "@add(%c8"), BYTES, PC_UNDEFINED, "not inside");
  CHECK_STOPS(replaced(text, "@add(%c6 : index)", "@add"), BYTES, PC_UNDEFINED, "constant 0");
  CHECK_STOPS(replaced(text, "public @add", "public @add as(\"sum\")"), BYTES, PC_UNSUPPORTED,
              "another name");
  CHECK_STOPS(
      replaced(
          text, "%new, %made =",
          "%early = stream.tensor.export %in : tensor<4xi16> in !stream.resource<*>{%c8} -> "
          "!hal.buffer_view\n"
          "stream.resource.store %nine, %in[%c2] : i16 -> !stream.resource<*>{%c8}\n%new, %made ="),
      BYTES, PC_UNDEFINED, "has exported");
  CHECK_STOPS(replaced(text, "%out =",
                       "%freed = stream.resource.dealloca await(%done) => %new : "
                       "!stream.resource<*>{%c8} => !stream.timepoint\n%out ="),
              BYTES, PC_UNDEFINED, "freed");
}
