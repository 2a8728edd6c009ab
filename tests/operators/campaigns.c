// The fuzzer on the plugin: right kernels are clean, and each fault is caught and shrunk.
#include "tests/operators/kernels/kernels.h"
#include "tests/support/shell.h"

SCRATCH_SUITE(campaigns);

static const char *fuzz(variant kind, int cases) {
  return text_of("OPERATOR_VARIANT=%s padcheck fuzz --backend=" OPERATORS_PLUGIN
                 " --seed=1 --jobs=1 --elements=100 --max-failures=1 --cases=%d --out=%s",
                 variants[kind].name, cases, variants[kind].name);
}

Test(campaigns, right_kernels_are_clean) {
  for (variant kind = plain_loops; kind < VARIANT_COUNT; kind++)
    if (!variants[kind].cause)
      CHECK_CONTAINS(shell(0, fuzz(kind, kind == plain_loops ? 600 : 100)).out, "findings   0");
}

Test(campaigns, a_maximum_may_ask_for_finite_data) {
  for (variant kind = max_starts_from_finite; kind <= max_drops_nan; kind++)
    CHECK_CONTAINS(shell(0, text_of("%s --space=finite_data=true", fuzz(kind, 200))).out,
                   "findings   0");
}

Test(campaigns, faults_are_caught_and_shrunk) {
  int named = 0;
  for (variant kind = plain_loops; kind < VARIANT_COUNT; kind++) {
    // The fuzzer draws no signalling NaNs.
    if (!variants[kind].cause || kind == pad_goes_through_f64)
      continue;
    shell(1, fuzz(kind, 1000));
    json_t *finding =
        json_loads(shell(0, text_of("cat %s/*/finding.json", variants[kind].name)).out, 0, NULL);
    int64_t elements = json_integer_field(finding, "elements");
    CHECK_THAT(elements <= 150, "%" PRId64 " elements are left", elements);
    json_t *cause = json_object_get(json_object_get(finding, "explanation"), "cause");
    cause = json_is_object(cause) ? cause : json_object_get(finding, "larger_cause");
    if (json_is_object(cause)) {
      CHECK_TEXT(json_text_field(cause, "id"), variants[kind].cause);
      named++;
    }
    json_decref(finding);
  }
  CHECK_THAT(named >= 20, "only %d causes are named", named);
}
