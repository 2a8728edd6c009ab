#include "tests/interp/definitions.h"

#include "check/inputs/fill.h"

#ifdef _OPENMP
#include <omp.h>
#endif

void use_three_threads(void) {
#ifdef _OPENMP
  omp_set_num_threads(3);
#endif
}

pc_dtype draw_dtype(pc_random *random) {
  static const pc_dtype dtypes[] = {PC_I8, PC_BF16, PC_F32, PC_I64};
  return PC_PICK(random, dtypes);
}

void add_input(pc_random *random, const pc_view *like, pc_tensors *inputs) {
  static const pc_scalar undefined = {.is_undefined = true};
  CHECK_OK(pc_tensors_grow(inputs, inputs->count + 1, &diag));
  pc_tensor *input = &inputs->items[inputs->count - 1];
  CHECK_OK(pc_tensor_create_like(like, input, &diag));
  pc_fill(&(pc_filler){PC_FILL_ANY_BITS, .random.state = pc_random_bits(random)}, &input->view);
  int style = like->dtype == PC_I1 ? 0 : pc_below(random, 20);
  if (style == 19)
    CHECK_OK(pc_tensor_fill(input, undefined, &diag));
  for (int64_t i = 0; style > 16 && i < pc_tensor_count(input); i += pc_between(random, 1, 9))
    CHECK_OK(pc_tensor_set(input, i, undefined, &diag));
}

pc_scalar element_at(const pc_tensor *tensor, const int64_t *position) {
  CHECK(pc_view_contains(&tensor->view, position));
  return pc_tensor_get(tensor, pc_view_offset(&tensor->view, position));
}

const char *list_text(const int64_t *values, int count) {
  return text_of("%s", pc_format_list(values, count).text);
}

const char *dims_text(const int *dims, int count) {
  int64_t values[PC_MAX_RANK] = {0};
  for (int i = 0; i < count; i++)
    values[i] = dims[i];
  return list_text(values, count);
}

const char *type_text(const char *kind, const pc_view *view) {
  return text_of("%s<%s>", kind, pc_view_format_type(view).text);
}

bool check_definedness(pc_status status, origin_function *origin_of, const void *op,
                       const pc_view *positions, outcomes *seen) {
  bool is_defined = true, is_named = false;
  PC_FOR_EACH_POSITION (position, positions) {
    pc_origin_kind kind = origin_of(op, position).kind;
    seen->by_origin[kind]++;
    if (kind != PC_BAD_INDEX && kind != PC_BAD_COORDINATE)
      continue;
    is_defined = false;
    char place[sizeof(pc_list_text) + 16];
    snprintf(place, sizeof place, "position %s", pc_format_list(position, positions->rank).text);
    is_named |= status == PC_UNDEFINED && strstr(diag.message, place);
  }
  CHECK_THAT(status == (is_defined ? PC_OK : PC_UNDEFINED), "the op is %s, but the run says: %s",
             is_defined ? "defined" : "undefined", status == PC_OK ? "all is well" : diag.message);
  CHECK_THAT(is_defined || is_named, "the wrong position is blamed: %s", diag.message);
  ++*(is_defined ? &seen->defined : &seen->undefined);
  return is_defined;
}

void check_gather(const char *text, const pc_tensors *inputs, origin_function *origin_of,
                  const void *op, const pc_view *result, outcomes *seen) {
  pc_tensors outputs;
  if (check_definedness(run_text(text, inputs, &outputs), origin_of, op, result, seen)) {
    CHECK(pc_view_same_shape(&outputs.items[0].view, result));
    PC_FOR_EACH_POSITION (position, result) {
      pc_origin origin = origin_of(op, position);
      pc_scalar expected =
          element_at(&inputs->items[origin.kind != PC_FROM_SOURCE], origin.coordinate);
      check_same_element(element_at(&outputs.items[0], position), expected, position, result->rank);
    }
  }
  pc_tensors_release(&outputs);
}
