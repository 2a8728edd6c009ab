// Campaigns, their hosts, and replays.
#include "padcheck/host.h"
#include "python/core/core.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <unistd.h>

enum { SECONDS_TO_GET_THE_LOCK = 10 };

// Python's own handler would wait for the interpreter's lock, which a kernel may hold for ever.
static volatile bool was_interrupted;

static void note_interrupt(int number) {
  (void)number;
  was_interrupted = true;
}

typedef struct last_resort {
  sem_t has_lock;
  const pc_report *report;
} last_resort;

// If the kernel that was left behind holds the lock, no Python can run again.
static void *await_lock(void *context) {
  last_resort *self = context;
  for (int waited = 0; waited < SECONDS_TO_GET_THE_LOCK; waited++) {
    struct timespec until;
    clock_gettime(CLOCK_MONOTONIC, &until);
    until.tv_sec++;
    if (sem_clockwait(&self->has_lock, CLOCK_MONOTONIC, &until) == 0)
      return NULL;
  }
  fprintf(stderr,
          "%spadcheck: the kernel hangs and holds the GIL, so Python cannot go on. "
          "Use isolate=True.\n",
          self->report->text ? self->report->text : "");
  _exit(1);
}

static void resume_python(PyThreadState *state, bool may_hang, const pc_report *report) {
  last_resort resort = {.report = report};
  pthread_t thread;
  sem_init(&resort.has_lock, 0, 0);
  bool is_watched = may_hang && pthread_create(&thread, NULL, await_lock, &resort) == 0;
  PyEval_RestoreThread(state);
  sem_post(&resort.has_lock);
  if (is_watched)
    pthread_join(thread, NULL);
  sem_destroy(&resort.has_lock);
}

static PyObject *run_campaign(pc_campaign_options *options, PyObject *kernel, bool takes_ctrl_c) {
  struct sigaction before;
  if (takes_ctrl_c) {
    was_interrupted = false;
    options->interrupt = &was_interrupted;
    sigaction(SIGINT, &(struct sigaction){.sa_handler = note_interrupt, .sa_flags = SA_RESTART},
              &before);
  }
  pc_report report;
  pc_diag diag;
  PyThreadState *state = PyEval_SaveThread();
  pc_status status = pc_fuzz_campaign(options, &report, &diag);
  // A run that ends well has left no call behind.
  resume_python(state, kernel != Py_None && status != PC_OK, &report);
  if (takes_ctrl_c)
    sigaction(SIGINT, &before, NULL);
  return Py_BuildValue("(NO)", core_outcome(status, &diag, &report),
                       takes_ctrl_c && was_interrupted ? Py_True : Py_False);
}

PyObject *core_fuzz(PyObject *module, PyObject *arguments, PyObject *keywords) {
  (void)module;
  static char *names[] = {"kernel",       "name",    "host_command", "seed",     "cases", "seconds",
                          "max_failures", "timeout", "jobs",         "math",     "out",   "known",
                          "junit",        "replay",  "takes_ctrl_c", "elements", NULL};
  pc_campaign_options options = {0};
  PyObject *kernel, *host_command;
  long long seed, cases, most_failures, elements;
  const char *math, *words[CORE_MOST_WORDS + 1] = {0};
  int takes_ctrl_c;
  if (!PyArg_ParseTupleAndKeywords(arguments, keywords, "$OsO!LLdLdizzzzzpL:fuzz", names, &kernel,
                                   &options.name, &PyTuple_Type, &host_command, &seed, &cases,
                                   &options.seconds, &most_failures, &options.timeout,
                                   &options.jobs, &math, &options.out, &options.known,
                                   &options.junit, &options.replay, &takes_ctrl_c, &elements) ||
      !core_read_words(host_command, words))
    return NULL;
  options.seed = (uint64_t)seed;
  options.cases = cases;
  options.elements = elements;
  options.most_failures = most_failures;
  pc_diag diag;
  pc_status status = pc_math_bits(math, &options.math, &diag);
  if (status != PC_OK)
    return core_raise(status, &diag);
  pc_backend table;
  if (kernel == Py_None)
    options.host_command = words;
  else if (core_open_kernel(kernel, false, &table))
    options.backend = &table;
  else
    return NULL;
  return run_campaign(&options, kernel, takes_ctrl_c);
}

// `context` is a function that gives the kernel, or else a text that says why it cannot. The
// function keeps the kernel alive.
static pc_status open_hosted(void *context, pc_backend *table, pc_diag *diag) {
  PyObject *kernel = PyObject_CallNoArgs(context);
  const char *reason =
      kernel && PyUnicode_Check(kernel) ? PyUnicode_AsUTF8AndSize(kernel, NULL) : NULL;
  bool is_open = kernel && !reason && core_open_kernel(kernel, true, table);
  PyErr_Clear();
  snprintf(diag->message, sizeof diag->message, "%s", reason ? reason : "cannot open the kernel");
  Py_XDECREF(kernel);
  return is_open ? PC_OK : PC_INVALID;
}

static int fork_python(void *context) {
  (void)context;
  PyOS_BeforeFork();
  pid_t copy = fork();
  if (copy == 0)
    PyOS_AfterFork_Child();
  else
    PyOS_AfterFork_Parent();
  return copy;
}

PyObject *core_serve(PyObject *module, PyObject *arguments) {
  (void)module;
  pc_server server = {open_hosted, fork_python, .survives_errors = true};
  if (!PyArg_ParseTuple(arguments, "O:serve", &server.context))
    return NULL;
  pc_diag diag;
  pc_status status = pc_serve(&server, &diag);
  return status == PC_OK ? Py_NewRef(Py_None) : core_raise(status, &diag);
}

PyObject *core_replay(PyObject *module, PyObject *arguments) {
  (void)module;
  const char *folder, *math;
  PyObject *kernel;
  if (!PyArg_ParseTuple(arguments, "sOz:replay", &folder, &kernel, &math))
    return NULL;
  pc_backend table;
  if (!core_open_kernel(kernel, false, &table))
    return NULL;
  pc_subject subject = pc_backend_subject(&table, NULL);
  pc_report report = {0};
  pc_diag diag;
  pc_status status = pc_math_bits(math, &subject.math, &diag);
  if (status == PC_OK)
    status = pc_replay_finding(folder, &subject, &report, &diag);
  pc_backend_close(&table);
  return core_outcome(status, &diag, &report);
}
