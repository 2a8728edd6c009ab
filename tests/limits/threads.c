// The C API from several threads, which share programs, inputs and the count of memory.
#include "padcheck/check.h"
#include "tests/support/programs.h"

#include <pthread.h>

SUITE(threads);

enum { THREADS = 4, CASES = 48 };

typedef struct shared_case {
  pc_case generated;
  const char *text;
  pc_tensors expected;
} shared_case;

typedef struct worker {
  const shared_case *cases;
  pthread_barrier_t *start;
  pc_status status;
  pc_diag diag;
  int64_t backend_ops, caught;
} worker;

static pc_status require_same(const pc_tensor *actual, const pc_tensor *expected, pc_diag *why) {
  for (int64_t i = 0; i < pc_tensor_count(expected); i++)
    if (pc_tensor_get(actual, i).bits != pc_tensor_get(expected, i).bits)
      return PC_FAIL(why, PC_WRONG, "element %" PRId64 " differs", i);
  return PC_OK;
}

static pc_status use_every_way(worker *self, const shared_case *item, const pc_function *own,
                               const pc_backend *sim, pc_tensor *output) {
  const pc_function *shared = item->generated.function;
  const pc_tensor *inputs = item->generated.inputs.items, *expected = item->expected.items;
  int count = item->generated.inputs.count;
  pc_diag *why = &self->diag;
  for (int way = 0; way < 3; way++) {
    pc_run_report report;
    pc_tensor_release(output);
    PC_TRY(pc_run(way ? shared : own, way == 2 ? sim : NULL, inputs, count, output, &report, why));
    PC_TRY(require_same(output, expected, why));
    self->backend_ops += report.backend_ops;
  }
  size_t size = pc_dtype_size(output->view.dtype);
  memset(output->view.data, 0, (size_t)pc_tensor_count(output) * size);
  PC_TRY(pc_run_to(shared, NULL, inputs, count, &output->view, 1, NULL, why));
  PC_TRY(require_same(output, expected, why));
  PC_TRY(pc_check(shared, inputs, count, expected, 1, NULL, why));
  *(uint8_t *)output->view.data ^= 1;
  self->caught += pc_check(shared, inputs, count, output, 1, NULL, why) == PC_WRONG;
  pc_limits limits;
  pc_get_limits(&limits);
  return pc_set_limits(&limits, why);
}

static pc_status try_case(worker *self, const shared_case *item, const pc_backend *sim) {
  pc_program *program;
  const pc_function *own;
  pc_tensor output = {0};
  PC_TRY(pc_program_parse("case", item->text, strlen(item->text), &program, &self->diag));
  pc_status status = pc_program_function(program, NULL, &own, &self->diag);
  if (status == PC_OK)
    status = use_every_way(self, item, own, sim, &output);
  pc_tensor_release(&output);
  pc_program_free(program);
  return status;
}

static void *work(void *context) {
  worker *self = context;
  pc_backend sim = {0};
  pthread_barrier_wait(self->start);
  self->status = pc_backend_open("sim", &sim, &self->diag);
  for (int i = 0; i < CASES && self->status == PC_OK; i++)
    self->status = try_case(self, &self->cases[i], &sim);
  pc_backend_close(&sim);
  return NULL;
}

static void release_case(shared_case *item) {
  pc_tensors_release(&item->expected);
  pc_case_release(&item->generated);
}

// Each has one output, which is wholly defined.
static void make_cases(shared_case *cases) {
  for (int index = 0, count = 0; count < CASES; index++) {
    shared_case *item = &cases[count];
    item->generated = generate_case(5, index, PC_ALL_FAMILIES, PC_FOR_KERNELS);
    item->text = program_text(item->generated.function->program, PC_CUSTOM_SYNTAX);
    item->expected = run_function(item->generated.function, NULL, &item->generated.inputs, NULL);
    int64_t elements = pc_tensors_count(&item->expected);
    if (item->expected.count == 1 && elements > 0 && elements < 200000 &&
        !pc_tensor_count_undefined(item->expected.items, NULL))
      count++;
    else
      release_case(item);
  }
}

Test(threads, every_thread_gets_what_one_alone_does) {
  shared_case cases[CASES];
  make_cases(cases);
  pthread_barrier_t start;
  pthread_barrier_init(&start, NULL, THREADS);
  pthread_t threads[THREADS];
  worker workers[THREADS];
  for (int i = 0; i < THREADS; i++) {
    workers[i] = (worker){cases, &start, .status = PC_OK};
    CHECK(pthread_create(&threads[i], NULL, work, &workers[i]) == 0);
  }
  for (int i = 0; i < THREADS; i++)
    pthread_join(threads[i], NULL);
  for (int i = 0; i < THREADS; i++) {
    CHECK_THAT(workers[i].status == PC_OK, "thread %d: %s", i, workers[i].diag.message);
    CHECK_EQUAL(workers[i].caught, CASES);
    CHECK(workers[i].backend_ops > CASES / 2);
  }
  for (int i = 0; i < CASES; i++)
    release_case(&cases[i]);

  // All that was counted has been given back.
  pc_limits limits;
  pc_tensor whole;
  pc_get_limits(&limits);
  limits.memory_bytes = 1 << 20;
  CHECK_OK(pc_set_limits(&limits, &diag));
  CHECK_OK(pc_tensor_create(PC_I8, 1, &limits.memory_bytes, &whole, &diag));
  pc_tensor_release(&whole);
}
