// What a kernel's author reads after a campaign.
#include "tests/support/programs.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(findings);

static const char *fuzz(const char *fault, const char *space, const char *options) {
  return text_of("TILED_FAULT=%s TILED_FACE=solve padcheck fuzz --backend='" TILED_PLUGIN
                 "' --space='conv2d %s' --cases=200 --max-failures=1 --jobs=1 %s",
                 fault, space, options);
}

static json_t *first_finding(const char *command) {
  return json_array_get(json_object_get(shell_json(1, command), "findings"), 0);
}

static const char *cause_of(const json_t *object) {
  return json_text_field(json_object_get(json_object_get(object, "explanation"), "cause"), "text");
}

// The smallest case that fails has one wrong element, which many mistakes would give.
Test(findings, the_saved_case_shows_its_cause_and_the_problem_but_no_mlir) {
  const char *space = "dtype=f32 out_channels=160 in_channels=4 groups=1 size=4 window=1 bias=true";
  json_t *finding = first_finding(fuzz("BIAS_TILE_START", space, "--json"));
  CHECK_TEXT(cause_of(finding), "filter i gets the bias of filter i mod 128");
  CHECK_CONTAINS(json_text_field(finding, "problem"), "out_channels=160");
  CHECK_CONTAINS(json_text_field(finding, "driver_line"), "-k 160");
  json_t *replayed = shell_json(1, text_of("TILED_FAULT=BIAS_TILE_START TILED_FACE=solve %s --json",
                                           json_text_field(finding, "replay")));
  CHECK_TEXT(cause_of(replayed), cause_of(finding));
  const char *issue = file_text(text_of("%s/issue.md", json_text_field(finding, "folder")));
  CHECK_CONTAINS(issue, "# conv2d: wrong value");
  CHECK_CONTAINS(issue, "filters 128 to 159: the ragged tile after 1 whole tile of 128");
  CHECK(!strstr(issue, "linalg") && !strstr(issue, "func.func"));
}

Test(findings, a_case_that_was_drawn_too_small_is_grown) {
  const char *space = "dtype=f32 batch=1 groups=1 window=1 padding=0 relu=false bias=false "
                      "in_channels=65 out_channels=..4 size=..4";
  int grown = 0;
  for (int seed = 1; seed <= 8; seed++) {
    json_t *finding = first_finding(fuzz("ODD_BLOCK", space, text_of("--json --seed=%d", seed)));
    CHECK_CONTAINS(cause_of(finding), "the sum leaves out channel 64 of 65");
    CHECK(json_integer_field(finding, "elements") <= 24);
    grown += json_integer_field(finding, "elements") >
             json_integer_field(json_object_get(finding, "original"), "elements");
  }
  CHECK(grown > 0);
}

// It is not added to, but with a NaN there the output is the same as if it were.
Test(findings, old_contents_that_are_nan_name_no_cause) {
  const char *out = shell(1, fuzz("BETA_ZERO", "dtype=bf16 in_channels=..8 size=..8", "")).out;
  CHECK_CONTAINS(out, "no cause is named");
  CHECK_CONTAINS(out, "or multiplied by 0");
}

Test(findings, a_fault_without_a_report_still_names_its_problem) {
  const char *space = "dtype=f32 layout=channels_first batch=1 in_channels=257 out_channels=1 "
                      "size=1x256 window=2x1 padding=1x0";
  const char *out = shell(1, fuzz("SHORT_OFFSETS", space, "")).out;
  CHECK_CONTAINS(out, "kernel fault");
  CHECK_CONTAINS(out, "\nproblem: conv2d dtype=f32 ");
}
