// Results that are made in a destination, or over an input, against the plain definition.
#include "check/inputs/fill.h"
#include "interp/exec/run.h"
#include "tests/support/programs.h"

SUITE(chains);

enum { INPUTS = 2, OUTPUTS = 2 };

// $a, $b and $c are earlier values, $r is the result, $N the size of each, and $M that less 1.
static const char *const steps[] = {
    "$r = tensor.empty() : !t",
    "$r_e = tensor.empty() : !t\n$r = linalg.fill ins(%seven : i32) outs($r_e : !t) -> !t",
    "$r = arith.addi $a, $b : !t",
    "$r = linalg.sub ins($a, $b : !t, !t) outs($c : !t) -> !t",
    "$r_e = tensor.empty() : !t\n$r = linalg.sub ins($a, $b : !t, !t) outs($r_e : !t) -> !t",
    "$r = linalg.transpose ins($a : !t) outs($b : !t) permutation = [1, 0]",
    "$r = linalg.generic {indexing_maps = [#turned, #same, #same], iterator_types = [\"parallel\", "
    "\"parallel\"]} ins($a, $b : !t, !t) outs($c : !t) {\n^bb0(%x: i32, %y: i32, %z: i32):\n"
    "%d = arith.subi %x, %y : i32\nlinalg.yield %d : i32\n} -> !t",
    "$r = linalg.generic {indexing_maps = [#same, #same], iterator_types = [\"parallel\", "
    "\"parallel\"]} ins($a : !t) outs($b : !t) {\n^bb0(%x: i32, %z: i32):\n"
    "%d = arith.subi %x, %z : i32\nlinalg.yield %d : i32\n} -> !t",
    "$r = linalg.generic {indexing_maps = [#same, #same], iterator_types = [\"parallel\", "
    "\"parallel\"]} ins($a : !t) outs($c : !t) {\n^bb0(%x: i32, %z: i32):\n"
    "%i = linalg.index 0 : index\n%y = tensor.extract $b[%i, %i] : !t\n"
    "%d = arith.subi %x, %y : i32\nlinalg.yield %d : i32\n} -> !t",
    "$r = linalg.matmul ins($a, $b : !t, !t) outs($c : !t) -> !t",
    "$r = linalg.quantized_matmul ins($a, $b, %seven, %seven : !t, !t, i32, i32) outs($c : !t) -> "
    "!t",
    "$r = tensor.extract_slice $a[0, 0] [$N, $N] [1, 1] : !t to !t",
    "$r_s = tensor.extract_slice $a[1, 0] [$M, $N] [1, 1] : !t to !s\n"
    "$r = tensor.insert_slice $r_s into $b[0, 0] [$M, $N] [1, 1] : !s into !t",
    "$r_s = tensor.extract_slice $a[0, 0] [$M, $N] [1, 1] : !t to !s\n"
    "$r = tensor.pad $r_s low[1, 0] high[0, 0] {\n^bb0(%i: index, %j: index):\n"
    "tensor.yield %seven : i32\n} : !s to !t",
    "$r_s = tensor.cast $a : !t to tensor<?x?xi32>\n$r = tensor.cast $r_s : tensor<?x?xi32> to !t",
};

static const char *draw_value(pc_random *random, int count) {
  int back = pc_below(random, pc_chance(random, 60) ? 2 : count);
  return text_of("%%v%d", count - 1 - back);
}

static const char *draw_program(pc_random *random, int64_t size) {
  const char *body = "";
  int count = INPUTS;
  for (int end = count + 1 + pc_below(random, 6); count < end; count++) {
    const char *words[] = {draw_value(random, count), draw_value(random, count),
                           draw_value(random, count), text_of("%%v%d", count),
                           text_of("%" PRId64, size), text_of("%" PRId64, size - 1)};
    const char *step = PC_PICK(random, steps), *letters = "abcrNM";
    for (const char *mark; (mark = strchr(step, '$')); step = mark + 2)
      body = text_of("%s%.*s%s", body, (int)(mark - step), step,
                     words[strchr(letters, mark[1]) - letters]);
    body = text_of("%s%s\n", body, step);
  }
  const char *first = draw_value(random, count), *second = draw_value(random, count);
  return text_of("!t = tensor<%" PRId64 "x%" PRId64 "xi32>\n!s = tensor<%" PRId64 "x%" PRId64
                 "xi32>\n#same = affine_map<(i, j) -> (i, j)>\n"
                 "#turned = affine_map<(i, j) -> (j, i)>\n"
                 "func.func @main(%%v0: !t, %%v1: !t) -> (!t, !t) {\n"
                 "%%seven = arith.constant 7 : i32\n%sreturn %s, %s : !t, !t\n}",
                 size, size, size - 1, size, body, first, second);
}

// Gives how many outputs had storage in their destinations.
static int check_program(const char *text, const pc_tensor *inputs, const pc_view *views) {
  pc_program *program = parse_program(text);
  const pc_function *function = main_function(program);
  pc_tensor plain[OUTPUTS], placed[OUTPUTS];
  CHECK_OK(pc_run_with(function, NULL, inputs, INPUTS, &(pc_run_options){.plain = true}, plain,
                       NULL, &diag));
  CHECK_OK(pc_run_with(function, NULL, inputs, INPUTS, &(pc_run_options){.destinations = views},
                       placed, NULL, &diag));
  int lent = 0;
  bool is_defined = true;
  for (int i = 0; i < OUTPUTS; i++) {
    for (int64_t k = 0; k < pc_tensor_count(&plain[i]); k++)
      check_same_element(pc_tensor_get(&placed[i], k), pc_tensor_get(&plain[i], k), &k, 1);
    lent += placed[i].storage && placed[i].view.data == views[i].data;
    is_defined &= !pc_tensor_count_undefined(&plain[i], NULL);
    pc_tensor_release(&placed[i]);
  }
  CHECK_EQUAL(pc_run_to(function, NULL, inputs, INPUTS, views, OUTPUTS, NULL, &diag),
              is_defined ? PC_OK : PC_UNDEFINED);
  for (int i = 0; i < OUTPUTS; i++) {
    size_t bytes = (size_t)pc_view_count(&views[i]) * sizeof(int32_t);
    CHECK_THAT(!is_defined || memcmp(views[i].data, plain[i].view.data, bytes) == 0, "%s", text);
    pc_tensor_release(&plain[i]);
  }
  pc_program_free(program);
  return lent;
}

Test(chains, agree_with_the_plain_way) {
  enum { PROGRAMS = 3000 };
  int lent = 0;
  for (uint64_t seed = 0; seed < PROGRAMS; seed++) {
    pc_random random = pc_random_for(seed, 0);
    // The larger ones go in bulk, and the largest are fused.
    int64_t size = seed % 100 == 0 ? 32 : seed % 10 == 0 ? 12 : 3;
    pc_filler filler = {PC_FILL_SMALL, 9, .random = random};
    pc_tensor tensors[INPUTS + OUTPUTS];
    for (int i = 0; i < PC_COUNT_OF(tensors); i++) {
      CHECK_OK(pc_tensor_create(PC_I32, 2, (int64_t[]){size, size}, &tensors[i], &diag));
      pc_fill(&filler, &tensors[i].view);
    }
    lent += check_program(draw_program(&random, size), tensors,
                          (pc_view[]){tensors[INPUTS].view, tensors[INPUTS + 1].view});
    for (int i = 0; i < PC_COUNT_OF(tensors); i++)
      pc_tensor_release(&tensors[i]);
  }
  CHECK(lent > PROGRAMS / 3);
}
