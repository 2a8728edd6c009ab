// Opening backends, and the host side of the device runtime on a driver that is only memory.
#include "gpu/runtime/executor.h"
#include "tests/gpu/support.h"

static void hide_gpus(void) {
  setenv("CUDA_VISIBLE_DEVICES", "-1", 1);
  setenv("HIP_VISIBLE_DEVICES", "-1", 1);
}

TestSuite(opening, .init = hide_gpus, .timeout = 120);

Test(opening, a_gpu_backend_without_a_device_is_an_error) {
  const char *const names[] = {"hip", "cuda"};
  for (int i = 0; i < 2; i++) {
    pc_backend backend;
    // A module that was built must be found and loaded before it can say that it has no device.
    const char *reason = strstr(PADCHECK_GPU_MODULES, names[i]) ? " device: " : "was not built";
    CHECK_FAILS(pc_backend_open(names[i], &backend, &diag), PC_SYSTEM, reason);
    CHECK_CONTAINS(diag.message, names[i]);
    CHECK(!backend.im2col);
  }
}

Test(opening, without_a_name_or_a_device_the_simulator_says_what_it_is) {
  CHECK_OK(pc_backend_open(NULL, &sim, &diag));
  CHECK_TEXT(sim.name, "sim");
  CHECK_CONTAINS(sim.device, "simulated");
  close_sim();
}

Test(opening, an_unknown_name_or_module_is_an_error) {
  CHECK_FAILS(pc_backend_open("metal", &sim, &diag), PC_INVALID, "unknown backend 'metal'");
  const gpu_driver *driver;
  CHECK_FAILS(gpu_load_driver("metal", &driver, &diag), PC_SYSTEM, "libpadcheck_metal.so");
}

// The mock's one kernel adds 1 to the target's byte at `poke`.
static struct {
  ptrdiff_t poke;
  gpu_card card;
  int launch_error, allocations, preparations;
  size_t last_size;
  uintptr_t target;
} mock = {.card = {.name = "Mock 1", .processor = "gfx942"}};

static const char *describe(int error) { return error ? "mock error" : "no error"; }
static pc_status classify(int error) { return (pc_status)error; }
static int identify(gpu_card *card) { return *card = mock.card, 0; }
static int prepare(void) { return mock.preparations++, 0; }
static int create_stream(void **stream) { return *stream = NULL, 0; }
static int do_nothing(void *stream) { return stream != NULL; }
static int release(void *memory) { return free(memory), 0; }

static int allocate(void **memory, size_t size) {
  mock.allocations++;
  mock.last_size = size;
  return posix_memalign(memory, 256, size);
}

static int copy(void *stream, void *to, const void *from, size_t size) {
  memcpy(to, from, size);
  return do_nothing(stream);
}

static int launch(void *stream, const gpu_launch *what, char *const *tensors) {
  CHECK(stream == NULL && what->threads > 0);
  mock.target = (uintptr_t)tensors[GPU_TARGET];
  tensors[GPU_TARGET][mock.poke]++;
  return mock.launch_error;
}

static _Alignas(16) int8_t target[16];

// Runs a plan whose target is bytes 3, 5 and 7 of `target`.
static pc_status run_on_mock(int times) {
  static const gpu_driver driver = {.targets = "gfx942",
                                    .describe = describe,
                                    .classify = classify,
                                    .identify = identify,
                                    .prepare = prepare,
                                    .create_stream = create_stream,
                                    .destroy_stream = do_nothing,
                                    .allocate = allocate,
                                    .release = release,
                                    .copy = copy,
                                    .launch = launch,
                                    .finish = do_nothing};
  int8_t source[3] = {0};
  pc_pad_desc op = {.source = VIEW(source, PC_I8, 3), .result = VIEW(target + 3, PC_I8, 3)};
  op.result.strides[0] = 2;
  pc_backend backend = {0};
  CHECK_OK(gpu_open_driver(&driver, &backend, &diag));
  gpu_executor *executor = backend.state;
  pc_status status = gpu_plan_pad(&op, &executor->plan, &diag);
  for (int i = 0; status == PC_OK && i < times; i++)
    status = executor->run(executor, &executor->plan, &diag);
  pc_backend_close(&backend);
  return status;
}

Test(device, the_target_goes_in_and_out_with_its_misalignment_in_reused_memory) {
  memset(target, 40, sizeof target);
  mock.poke = 2;
  CHECK_OK(run_on_mock(3));
  CHECK(memcmp(target, (int8_t[]){40, 40, 40, 40, 40, 43, 40, 40, 40}, 9) == 0);
  CHECK_EQUAL(mock.target % 16, 3);
  CHECK_EQUAL(mock.allocations, 2);
}

Test(device, a_write_before_between_or_after_the_elements_is_wrong) {
  mock.poke = -1;
  CHECK_FAILS(run_on_mock(1), PC_WRONG, "outside the view, at byte -1");
  mock.poke = 3;
  CHECK_FAILS(run_on_mock(1), PC_WRONG, "outside the view, at byte 3");
  mock.poke = 1000;
  CHECK_FAILS(run_on_mock(1), PC_WRONG, "outside the view, at byte 1000");
}

Test(device, a_failed_launch_names_its_kernel) {
  mock.launch_error = PC_WRONG;
  CHECK_FAILS(run_on_mock(1), PC_WRONG, "kernel copy_elements: the launch failed: mock error");
}

Test(device, exact_allocations_end_with_the_tensor) {
  setenv("PADCHECK_EXACT_ALLOCATIONS", "1", 1);
  CHECK_OK(run_on_mock(1));
  CHECK_EQUAL(mock.last_size, 3 + 5);
}

static gpu_card prepared;

static pc_status prepare_for(const char *targets, const char *processor,
                             gpu_architecture *architecture) {
  gpu_driver driver = {
      .targets = targets, .targets_option = "TARGETS", .identify = identify, .prepare = prepare};
  snprintf(mock.card.processor, sizeof mock.card.processor, "%s", processor);
  return gpu_prepare_card(&driver, &prepared, architecture, &diag);
}

Test(device, a_card_without_code_is_refused_before_the_kernels_are_touched) {
  static const char *const misfits[][3] = {{"gfx90a gfx1030", "gfx942:sramecc+:xnack-", "gfx942,"},
                                           {"gfx1100", "gfx110", "gfx110,"},
                                           {"sm_90 compute_80", "sm_75", "sm_75,"},
                                           {"sm_86", "sm_80", "sm_80,"},
                                           {"sm_90", "sm_100", "sm_100,"}};
  gpu_architecture architecture;
  for (int i = 0; i < PC_COUNT_OF(misfits); i++)
    CHECK_FAILS(prepare_for(misfits[i][0], misfits[i][1], &architecture), PC_SYSTEM,
                text_of("-DTARGETS=%s", misfits[i][2]));
  CHECK_EQUAL(mock.preparations, 0);
}

Test(device, plans_get_the_cards_wave_size) {
  static const struct {
    const char *targets, *processor;
    int lanes;
  } fits[] = {{"gfx90a gfx942", "gfx942:sramecc+:xnack-", 64},
              {"gfx90a:xnack-", "gfx90a", 64},
              {"gfx942 gfx1201", "gfx1201", 32},
              {"gfx906", "gfx906", 32},
              {"sm_90 compute_80", "sm_120", 32},
              {"sm_80", "sm_89", 32},
              {"sm_90", "sm_90", 32}};
  for (int i = 0; i < PC_COUNT_OF(fits); i++) {
    gpu_architecture architecture;
    CHECK_OK(prepare_for(fits[i].targets, fits[i].processor, &architecture));
    CHECK_EQUAL(GPU_MATRIX_WARP(architecture), fits[i].lanes);
  }
}

Test(device, wgmma_needs_both_the_card_and_code_for_it) {
  static const char *const builds[][2] = {
      {"sm_90a compute_80", "sm_90"}, {"sm_90a compute_80", "sm_100"}, {"sm_90", "sm_90"}};
  for (int i = 0; i < PC_COUNT_OF(builds); i++) {
    gpu_architecture architecture;
    CHECK_OK(prepare_for(builds[i][0], builds[i][1], &architecture));
    CHECK_EQUAL(prepared.has_wgmma, i == 0);
  }
}
