// The engine against the plain interpreter, on random programs. One runs a body as threads, and the
// other runs the same body in a loop.
#include "tests/simt/support.h"

SUITE(agreement);

// A letter stands for a type. `j` is an index below 4, and `p` an i32 that is above 0.
static const char letters[] = "xjipbfhvwmMKsr";
static const char *const types[] = {"index",
                                    "index",
                                    "i32",
                                    "i32",
                                    "i1",
                                    "f32",
                                    "f16",
                                    "vector<4xf32>",
                                    "vector<4xi32>",
                                    "vector<4xi1>",
                                    "vector<2x2xf32>",
                                    "vector<2x2xi1>",
                                    "memref<4x4xf32, strided<[?, ?], offset: ?>>",
                                    "memref<8x8xf32>"};

// The result's letter or "-", and the op. "$v" is a value and "!v" its type. "(a|b)" after a
// backquote is a choice.
// clang-format off
static const char *const statements[] = {
  "i arith.`(addi|subi|muli|andi|ori|xori|minsi|maxsi|minui|maxui) $i, $i : i32",
  "i arith.`(addi|subi|muli) $i, $i overflow<`(nsw|nuw)> : i32",
  "i arith.`(divui|remui|divsi|remsi|floordivsi|ceildivsi|shli|shrsi|shrui) $i, $p : i32",
  "i arith.index_cast $x : index to i32",
  "i arith.`(fptosi|bitcast) $f : f32 to i32",
  "i vector.reduction <`(add|xor|minsi)>, $w : !w into i32",
  "x arith.`(addi|subi|minsi|maxui) $x, $x : index",
  "x affine.apply affine_map<(a, b)[s] -> (a * 3 - b `(floordiv|ceildiv|mod) 5 + s)>($j, $x)[$j]",
  "x affine.`(min|max) affine_map<(a, b) -> (a - 2, b, 1)>($x, $j)",
  "x affine.linearize_index `(|disjoint) [$j, $j] by (`(|4, )`(4|3)) : index",
  "j arith.remui $x, %c4 : index",
  "b arith.cmpi `(eq|ne|slt|sge|ult|ugt), $x, $x : index",
  "b arith.`(andi|xori) $b, $b : i1",
  "f arith.`(addf|subf|mulf|divf|maximumf|minnumf) $f, $f : f32",
  "f arith.sitofp $i : i32 to f32", "f arith.extf $h : f16 to f32", "h arith.truncf $f : f32 to f16",
  "f arith.select $b, $f, $f : f32", "f math.fma $f, $f, $f : f32", "f math.`(absf|sqrt|exp) $f : f32",
  "f vector.extract $v[`($j|2)] : f32 from !v",
  "f vector.extract $M[`(1|$j), `(0|1)] : f32 from !M",
  "f vector.reduction <`(add|mul|maximumf)>, $v, $f : !v into f32",
  "f memref.load $r[$j, $j] : !r", "f memref.load $s[$j, $j] : !s",
  "v arith.`(addf|mulf) $v, $v : !v", "v arith.select $m, $v, $v : !m, !v", "v arith.select $b, $v, $v : !v",
  "v vector.broadcast $f : f32 to !v", "v vector.fma $v, $v, $v : !v",
  "v vector.insert $f, $v[`($j|1)] : f32 into !v",
  "v vector.shuffle $v, $v [7, 0, `(-1|2), 4] : !v, !v",
  "v vector.shape_cast $M : !M to !v", "v vector.from_elements $f, $f, $f, $f : !v",
  "v vector.load $r[$j, $j] : !r, !v",
  "v vector.maskedload $r[$j, $j], $m, $v : !r, !m, !v into !v",
  "v vector.gather $r[$j, $j][%offsets], $m, $v : !r, !w, !m, !v into !v",
  "v vector.transfer_read $s[$j, $j], $f`(|, $m) `(|{permutation_map = affine_map<(a, b) -> (a)>}) : !s, !v",
  "v vector.mask $m`(|, $v) { vector.transfer_read $s[$j, $j], $f : !s, !v } : !m -> !v",
  "w arith.`(addi|muli) $w, $w : !w", "w vector.broadcast $i : i32 to !w", "w arith.fptosi $v : !v to !w",
  "m vector.create_mask $x : !m", "m arith.andi $m, $m : !m", "K vector.create_mask $j, $j : !K",
  "M vector.shape_cast $v : !v to !M", "M vector.transpose $M, [1, 0] : !M to !M",
  "M vector.contract {indexing_maps = [affine_map<(m, n, k) -> (m, k)>, affine_map<(m, n, k) -> (k, n)>, affine_map<(m, n, k) -> (m, n)>], iterator_types = [\"parallel\", \"parallel\", \"reduction\"]} $M, $M, $M : !M, !M into !M",
  "M vector.transfer_read $s[$j, $j], $f, $K {permutation_map = affine_map<(a, b) -> (b, a)>} : !s, !M",
  "f vector.mask $m { vector.reduction <add>, $v : !v into f32 } : !m -> f32",
  "s arith.select $b, $s, $s : !s",
  "- memref.store $f, %own[$j, $j] : !r", "- vector.store $v, %own[$j, $j] : !r, !v",
  "- vector.maskedstore %own[$j, $j], $m, $v : !r, !m, !v",
  "- vector.scatter %own[$j, $j][%offsets], $m, $v : !r, !w, !m, !v",
  "- vector.transfer_write $M, %corner[$j, $j]`(|, $K) : !M, !s",
  "- memref.copy %source, %corner : !s to !s",
  "- linalg.transpose ins(%source : !s) outs(%corner : !s) permutation = [1, 0]",
  "- linalg.fill ins($f : f32) outs(%corner : !s)",
};
// clang-format on

typedef struct writer {
  pc_random random;
  FILE *stream;
  int count, next_name;
  struct {
    char letter;
    char name[12];
  } values[512]; // Those in scope.
} writer;

static const char *type_of(char letter) { return types[strchr(letters, letter) - letters]; }

static const char *define(writer *out, char letter, const char *name) {
  CHECK(out->count < PC_COUNT_OF(out->values));
  out->values[out->count].letter = letter;
  snprintf(out->values[out->count].name, sizeof out->values->name, "%s", name);
  return out->values[out->count++].name;
}

static const char *new_name(writer *out) { return text_of("%%n%d", out->next_name++); }

// Mostly a recent one, so that chains grow long.
static const char *pick(writer *out, char letter) {
  for (int i = out->count - 1;; i = i ? i - 1 : out->count - 1)
    if (out->values[i].letter == letter && pc_chance(&out->random, 45))
      return out->values[i].name;
}

static const char *closing(const char *at) {
  for (int depth = 0; (depth += (*at == '(') - (*at == ')')) > 0;)
    at++;
  return at;
}

static void expand(writer *out, const char *at, const char *end) {
  for (; at < end; at++) {
    if (*at == '$') {
      fputs(pick(out, *++at), out->stream);
    } else if (*at == '!') {
      fputs(type_of(*++at), out->stream);
    } else if (*at == '`') {
      const char *close = closing(++at), *choices[16] = {at};
      int count = 1;
      for (; at <= close; at++)
        if (*at == '|' || at == close)
          choices[count++] = at;
      int chosen = pc_below(&out->random, count - 1);
      expand(out, choices[chosen] + 1, choices[chosen + 1]);
      at = close;
    } else {
      fputc(*at, out->stream);
    }
  }
}

static void emit(writer *out, const char *text) { expand(out, text, text + strlen(text)); }

static void emit_statements(writer *out, int count, int depth);

// The body of a loop or a branch, which yields two values.
static void emit_body(writer *out, int depth, int scope, char first, char second) {
  emit_statements(out, pc_below(&out->random, 6), depth + 1);
  emit(out, text_of("scf.yield $%c, $%c : !%c, !%c\n}\n", first, second, first, second));
  out->count = scope;
}

static void emit_control(writer *out, int depth) {
  char first = "fvis"[pc_below(&out->random, 4)], second = "fvxb"[pc_below(&out->random, 4)];
  const char *results[] = {new_name(out), new_name(out)};
  int scope = out->count;
  fprintf(out->stream, "%s, %s = ", results[0], results[1]);
  if (pc_chance(&out->random, 50)) {
    emit(out, text_of("scf.if $b -> (!%c, !%c) {\n", first, second));
    emit_body(out, depth, scope, first, second);
    fputs("else {\n", out->stream);
  } else {
    const char *counter = new_name(out), *carried[] = {new_name(out), new_name(out)};
    emit(out, text_of("scf.for %s = `(%%c0|$j) to `(%%c4|%%c1|$j) step `(%%c1|%%c3) iter_args(%s = "
                      "$%c, %s = $%c) -> (!%c, !%c) {\n",
                      counter, carried[0], first, carried[1], second, first, second));
    define(out, 'j', counter);
    define(out, first, carried[0]);
    define(out, second, carried[1]);
  }
  emit_body(out, depth, scope, first, second);
  define(out, first, results[0]);
  define(out, second, results[1]);
}

static void emit_statements(writer *out, int count, int depth) {
  for (int i = 0; i < count; i++) {
    if (depth < 3 && pc_chance(&out->random, 12)) {
      emit_control(out, depth);
      continue;
    }
    const char *statement = PC_PICK(&out->random, statements), *name = new_name(out);
    fprintf(out->stream, *statement == '-' ? "%.0s" : "%s = ", name);
    emit(out, statement + 2);
    fputc('\n', out->stream);
    if (*statement != '-')
      define(out, *statement, name);
  }
}

// Each thread has a row of %all to itself, and leaves its last values in the lowest part of it.
static const char start[] =
    "%c0 = arith.constant 0 : index %c1 = arith.constant 1 : index %c3 = arith.constant 3 : index\n"
    "%c4 = arith.constant 4 : index %c7 = arith.constant 7 : index %p = arith.constant 3 : i32\n"
    "%offsets = arith.constant dense<[0, 9, 3, 17]> : !w\n"
    "%j = arith.remui %t, %c4 : index %i = arith.index_cast %t : index to i32\n"
    "%b = arith.cmpi ult, %j, %c3 : index %f = arith.sitofp %i : i32 to f32\n"
    "%h = arith.truncf %f : f32 to f16 %v = vector.load %in[%j, %c1] : !r, !v\n"
    "%m = vector.create_mask %j : !m %M = vector.shape_cast %v : !v to !M\n"
    "%K = vector.create_mask %j, %c1 : !K\n"
    "%own = memref.alloca() : !r\n memref.copy %in, %own : !r to !r\n"
    "%poison = ub.poison : f32 memref.store %poison, %own[%c3, %c3] : !r\n"
    "%part = memref.subview %in[%j, 1] [4, 4] [1, 2] : !r to memref<4x4xf32, strided<[8, 2], "
    "offset: ?>>\n"
    "%source = memref.cast %part : memref<4x4xf32, strided<[8, 2], offset: ?>> to !s\n"
    "%piece = memref.subview %own[1, %j] [4, 4] [1, 1] : !r to memref<4x4xf32, strided<[8, 1], "
    "offset: ?>>\n"
    "%corner = memref.cast %piece : memref<4x4xf32, strided<[8, 1], offset: ?>> to !s\n";

static const char finish[] =
    "vector.store $v, %own[%c7, %c0] : !r, !v memref.store $f, %own[%c7, %c4] : !r\n"
    "%last = arith.bitcast $i : i32 to f32 memref.store %last, %own[%c7, %c7] : !r\n"
    "%row = memref.subview %all[%t, 0, 0] [1, 8, 8] [1, 1, 1] : memref<15x8x8xf32> to "
    "memref<8x8xf32, strided<[8, 1], offset: ?>>\n"
    "memref.copy %own, %row : !r to memref<8x8xf32, strided<[8, 1], offset: ?>>\n";

static const char *draw_body(int index) {
  static const char *const given[] = {"x%t", "j%j",      "j%c1",     "i%i",       "p%p",  "b%b",
                                      "f%f", "h%h",      "v%v",      "w%offsets", "m%m",  "M%M",
                                      "K%K", "s%source", "s%corner", "r%in",      "r%own"};
  char *text = NULL;
  size_t length = 0;
  writer out = {pc_random_for(14, (uint64_t)index), open_memstream(&text, &length), .count = 0};
  for (int i = 0; i < PC_COUNT_OF(given); i++)
    define(&out, given[i][0], given[i] + 1);
  emit(&out, start);
  emit_statements(&out, 40, 0);
  emit(&out, finish);
  fclose(out.stream);
  return keep(text);
}

Test(agreement, threads_compute_what_a_loop_does) {
  enum { PROGRAMS = 400 };
  static const char header[] =
      "func.func @main(%in: memref<8x8xf32>, %all: memref<15x8x8xf32>) {\n";
  int compared = 0;
  for (int index = 0; index < PROGRAMS; index++) {
    const char *body = draw_body(index);
    pc_program *loop =
        parse_program(text_of("%sscf.forall (%%t) in (15) {\n%s}\nreturn\n}", header, body));
    pc_tensors inputs = draw_buffers(main_function(loop), (uint64_t)index), expected = {0}, actual;
    CHECK_OK(pc_tensors_grow(&expected, 2, &diag));
    pc_status status = pc_run_with(main_function(loop), NULL, inputs.items, inputs.count,
                                   &(pc_run_options){.plain = true}, expected.items, NULL, &diag);
    CHECK_THAT(status == PC_OK || status == PC_UNDEFINED, "%s", diag.message);
    int threads = (int[]){1, 3, 5, 15}[index % 4];
    const char *kernel =
        text_of("%s%%x = gpu.thread_id x %%y = gpu.block_id x\n"
                "%%t = affine.apply affine_map<(x, y) -> (x + y * %d)>(%%x, %%y)\n%sreturn\n}",
                header, threads, body);
    CHECK_THAT(launch_text(kernel, GRID(15 / threads, threads, 1), &inputs, &actual) == status,
               "%s", diag.message);
    if (status == PC_OK)
      check_same_tensors(&actual, &expected);
    compared += status == PC_OK;
    pc_tensors_release(&inputs);
    pc_tensors_release(&expected);
    pc_tensors_release(&actual);
    pc_program_free(loop);
  }
  CHECK(compared > PROGRAMS * 3 / 4);
}
