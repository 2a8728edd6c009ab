// Keeping points from one search to the next. Choices are matched by what they are, since each
// subject has a model of its own.
#include "check/inputs/search/searcher.h"

#include <stdlib.h>

enum { MOST_POINTS = 32 };

typedef struct pc_pooled_value {
  int point;
  pc_choice_kind kind;
  int argument, index;
  int64_t value;
} pooled_value;

void pc_point_pool_release(pc_point_pool *pool) {
  free(pool->values);
  *pool = (pc_point_pool){0};
}

bool pc_load_pooled_point(pc_searcher *state, int index) {
  const pc_point_pool *pool = state->search->pool;
  bool is_found = false;
  pc_set_point(&state->solver, state->base);
  for (int v = 0; pool && v < pool->count; v++) {
    const pooled_value *pooled = &pool->values[v];
    for (int i = 0; i < state->model->choice_count && pooled->point == index; i++) {
      const pc_choice *choice = &state->model->choices[i];
      is_found = true;
      if (choice->kind == pooled->kind && choice->argument == pooled->argument &&
          choice->index == pooled->index)
        state->solver.point[i] = pc_clamp(pooled->value, choice->low, choice->high);
    }
  }
  return is_found;
}

// The points that a goal led to replace the oldest.
void pc_pool_points(pc_searcher *state) {
  pc_point_pool *pool = state->search->pool;
  const pc_model *model = state->model;
  if (!pool || model->choice_count == 0)
    return;
  pooled_value *values = malloc(
      ((size_t)pool->count + (size_t)MOST_POINTS * (size_t)model->choice_count) * sizeof *values);
  if (!values)
    pc_arena_give_up(&state->model->arena, PC_OUT_OF_MEMORY(state->diag));
  int count = 0, points = 0;
  for (int v = 0; v < state->visit_count && points < MOST_POINTS; v++) {
    const pc_visit *visit = &state->visits[v];
    if (!visit->aim || !visit->aim->is_of_subject)
      continue;
    for (int i = 0; i < model->choice_count; i++) {
      const pc_choice *choice = &model->choices[i];
      values[count++] =
          (pooled_value){points, choice->kind, choice->argument, choice->index, visit->point[i]};
    }
    points++;
  }
  for (int v = 0; v < pool->count && pool->values[v].point + points < MOST_POINTS; v++) {
    values[count] = pool->values[v];
    values[count++].point += points;
  }
  free(pool->values);
  *pool = (pc_point_pool){count, values};
}
