// Campaigns on a table of kernels in this process.
#include "padcheck/fuzz.h"
#include "tests/support/check.h"

#include <semaphore.h>
#include <unistd.h>

SUITE(campaigns);

typedef enum fault {
  NONE,
  BAD_PAD_VALUE,
  WRITES_BEFORE_START,
  DECLINES,
  HANGS,
  HANGS_AND_INTERRUPTS
} fault;

static pc_backend simulator;
static fault planted;
static volatile bool interrupt;
static sem_t may_return, has_closed;

static pc_status pad(void *state, const pc_pad_desc *op, pc_diag *reason) {
  pc_pad_desc changed = *op;
  if (planted == DECLINES)
    return PC_UNSUPPORTED;
  if (planted == BAD_PAD_VALUE)
    changed.pad_bits ^= 1;
  if (planted == WRITES_BEFORE_START)
    ((char *)op->result.data)[-1] = 0;
  interrupt = planted == HANGS_AND_INTERRUPTS;
  if (planted >= HANGS)
    sem_wait(&may_return);
  return simulator.pad(state, &changed, reason);
}

static void close_table(void *state) {
  (void)state;
  pc_backend_close(&simulator);
  sem_post(&has_closed);
}

static pc_backend table_with(fault chosen) {
  planted = chosen;
  CHECK_OK(pc_backend_open("sim", &simulator, &diag));
  return (pc_backend){.version = PC_BACKEND_VERSION,
                      .name = "mine",
                      .state = simulator.state,
                      .pad = pad,
                      .close = close_table};
}

// Gives the summary, once the table has been closed.
static const char *run(fault chosen, pc_campaign_options options, pc_status expected) {
  sem_init(&may_return, 0, 0);
  sem_init(&has_closed, 0, 0);
  pc_backend table = table_with(chosen);
  options.backend = &table;
  options.cases = options.cases ? options.cases : 40;
  options.interrupt = &interrupt;
  pc_report report;
  pc_status status = pc_fuzz_campaign(&options, &report, &diag);
  sem_post(&may_return);
  sem_wait(&has_closed);
  CHECK_THAT(status == expected, "status %d: %s", status, diag.message);
  const char *text = text_of("%s", report.text ? report.text : "");
  pc_report_release(&report);
  return text;
}

Test(campaigns, right_kernels_pass_on_several_threads) {
  CHECK_CONTAINS(run(NONE, (pc_campaign_options){.jobs = 3}, PC_OK), "findings   0\n");
}

Test(campaigns, a_finding_is_saved_replayed_and_then_known) {
  char out[] = "/tmp/padcheck-XXXXXX";
  CHECK(mkdtemp(out));
  const char *text =
      run(BAD_PAD_VALUE,
          (pc_campaign_options){.most_failures = 1, .out = out, .replay = "sh {}/go"}, PC_WRONG);
  CHECK_CONTAINS(text, text_of("replay: sh %s/seed-0-case-", out));
  const char *saved = strstr(text, out),
             *folder = text_of("%.*s", (int)strcspn(saved, "\n"), saved);

  for (fault chosen = NONE; chosen <= BAD_PAD_VALUE; chosen++) {
    pc_backend table = table_with(chosen);
    pc_subject subject = pc_backend_subject(&table, NULL);
    pc_report report;
    CHECK_EQUAL(pc_replay_finding(folder, &subject, &report, &diag), chosen ? PC_WRONG : PC_OK);
    CHECK_EQUAL(report.cases, 1);
    pc_report_release(&report);
    pc_backend_close(&simulator);
  }
  text = run(NONE, (pc_campaign_options){.known = out}, PC_OK);
  CHECK_CONTAINS(text, "findings   0 new");
  CHECK_EQUAL(system(text_of("rm -r %s", out)), 0);
}

Test(campaigns, without_a_folder_nothing_is_saved) {
  const char *text = run(WRITES_BEFORE_START, (pc_campaign_options){.most_failures = 1}, PC_WRONG);
  CHECK_CONTAINS(text, "a stray write at byte");
  CHECK(!strstr(text, "saved:"));
}

Test(campaigns, declining_everything_is_no_pass) {
  run(DECLINES, (pc_campaign_options){.cases = 3}, PC_INVALID);
  CHECK_CONTAINS(diag.message, "no case could be judged");
}

Test(campaigns, a_hang_is_a_finding_and_ends_the_run) {
  const char *text = run(HANGS, (pc_campaign_options){.timeout = 0.05}, PC_WRONG);
  CHECK_CONTAINS(text, "hang: ");
  CHECK_CONTAINS(text, "isolate it");
}

Test(campaigns, an_interrupt_ends_a_hang_with_a_summary) {
  CHECK_CONTAINS(run(HANGS_AND_INTERRUPTS, (pc_campaign_options){.timeout = 1000}, PC_SYSTEM),
                 "not whole  interrupted");
}

Test(campaigns, bad_options_are_refused) {
  run(NONE, (pc_campaign_options){.jobs = -1}, PC_INVALID);
  CHECK_CONTAINS(diag.message, "the number of jobs must be from 0 to 1024, not -1");
  pc_report report;
  CHECK_FAILS(pc_fuzz_campaign(&(pc_campaign_options){0}, &report, &diag), PC_INVALID,
              "name a backend");
}
