// The problems that are drawn from a space.
#include "fuzz/families/problems.h"
#include "tests/support/check.h"

SUITE(drawing);

enum { DRAWS = 3000 };

static const pc_problem *draw_many(const char *text) {
  pc_space *space;
  pc_problem *problems = keep(calloc(DRAWS, sizeof *problems));
  test_subject = text;
  CHECK_OK(pc_parse_space(text, &space, &diag));
  for (int i = 0; i < DRAWS; i++) {
    pc_random random = pc_random_for(1, (uint64_t)i);
    CHECK_OK(
        pc_draw_problem(&random, space->clauses, &(pc_problem_request){0}, &problems[i], &diag));
    CHECK_OK(pc_require_in_space(text, &problems[i], &diag));
  }
  free(space);
  return problems;
}

#define CHECK_SOME(problems, least, condition)                                                     \
  do {                                                                                             \
    int count = 0;                                                                                 \
    for (const pc_problem *p = (problems); p < (problems) + DRAWS; p++)                            \
      count += (condition);                                                                        \
    CHECK_THAT(count >= (least), "only %d have %s", count, #condition);                            \
  } while (0)

Test(drawing, sizes_lie_around_real_tiles_several_at_once) {
  const pc_problem *all = draw_many("conv2d");
  for (int64_t rest = 127; rest <= 129; rest++) {
    CHECK_SOME(all, 10, p->channels_per_group > 126 && p->channels_per_group % 128 == rest % 128);
    CHECK_SOME(all, 10, p->filters_per_group > 126 && p->filters_per_group % 128 == rest % 128);
    CHECK_SOME(all, 10, p->positions > 126 && p->positions % 128 == rest % 128);
  }
  CHECK_SOME(all, 10, p->in_channels > 2000);
  CHECK_SOME(all, 10, p->out_channels > 2000);
  CHECK_SOME(all, 10, p->depth > 1024 && p->filters_per_group > 64);
  CHECK_SOME(all, 10, p->depth > 128 && p->filters_per_group > 128 && p->positions > 128);
  CHECK_SOME(all, 5,
             p->depth >= 576 && p->window[1] == 3 && p->filters_per_group >= 64 &&
                 p->positions >= 196);
  CHECK_SOME(all, 10, p->depth >= 1024 && p->filters_per_group > 128 && p->positions > 64);
  CHECK_SOME(all, 3, p->groups > 1 && p->filters_per_group % 32 == 0 && p->positions % 32 == 0);
  CHECK_SOME(all, 10, p->groups > 64 && p->channels_per_group == 1);
  CHECK_SOME(all, DRAWS, p->groups == 1 || p->in_channels <= 8192);
  CHECK_SOME(all, DRAWS * 9 / 10, pc_problem_work(p) <= 20000000);
}

Test(drawing, what_is_declared_is_built_and_not_searched_for) {
  const pc_problem *all = draw_many("conv2d window=3 in_channels=64n out_channels=64n groups=1");
  CHECK_SOME(all, 100, p->in_channels > 64 && p->out_channels > 64);
  CHECK_SOME(all, 100, p->stride[0] > 1 && p->padding[1] > 0);
  all = draw_many("conv2d channels_per_group=1 filters_per_group=1 in_channels=8n");
  CHECK_SOME(all, 20, p->groups > 100);
  all = draw_many("conv2d window=3,13 stride=1..9 square=stride out_size=4nx7");
  CHECK_SOME(all, 50, p->window[0] == 13);
  CHECK_SOME(all, 10, p->stride[1] == 9);
  all = draw_many("conv2d in_channels=96");
  CHECK_SOME(all, 50, p->groups > 1);
  all = draw_many("conv2d depth=1000..1100 positions=128n");
  CHECK_SOME(all, DRAWS * 9 / 10, pc_problem_work(p) < 200000000);
  all = draw_many("conv2d tiles=80 groups=1");
  CHECK_SOME(all, 30, p->out_channels > 80 && p->out_channels % 80 == 1);
  all = draw_many("conv2d batch=32 size=224 in_channels=3 out_channels=64 window=7 groups=1");
  CHECK_SOME(all, 100, p->stride[0] > 1);
}

Test(drawing, each_type_and_direction_gets_its_share) {
  const pc_problem *all =
      draw_many("conv_transpose2d dtype=any direction=any output_dtype=f32,f64,i32");
  for (pc_direction direction = 0; direction < PC_DIRECTION_COUNT; direction++)
    CHECK_SOME(all, 50, p->direction == direction && p->dtype == PC_I8);
}

Test(drawing, a_space_without_problems_is_an_error) {
  pc_space *space;
  CHECK_OK(pc_parse_space("conv2d size=2 window=5 padding=0", &space, &diag));
  CHECK_FAILS(pc_draw_problem(&(pc_random){0}, ((pc_space *)keep(space))->clauses,
                              &(pc_problem_request){0}, &(pc_problem){0}, &diag),
              PC_UNSUPPORTED, "the output would be empty");
  CHECK_OK(pc_parse_space("conv3d batch=100000 size=1000", &space, &diag));
  CHECK_FAILS(pc_draw_problem(&(pc_random){0}, ((pc_space *)keep(space))->clauses,
                              &(pc_problem_request){0}, &(pc_problem){0}, &diag),
              PC_LIMIT, "over 2^40 multiply-adds");
}
