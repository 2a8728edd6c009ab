#include "bench/strength/report.h"

#include <getopt.h>
#include <inttypes.h>
#include <stdlib.h>

static const char usage[] =
    "Usage: padcheck_strength [OPTION]...\n"
    "Measures the fuzzer against the planted faults. Exits with 1 if a target is missed.\n"
    "  --seeds=N       how many seeds (20)\n"
    "  --first-seed=N  the first of them (1)\n"
    "  --cases=N       the cap for one fault and seed (10000)\n"
    "  --faults=A,B    only these faults\n"
    "  --quick         no baseline, and no target for time\n"
    "  --campaigns     instead, count the entries of whole campaigns of --cases cases\n"
    "  --verbose       print each finding\n"
    "  --list          describe the faults\n";

static int64_t read_number(int64_t least, int64_t most) {
  char *end;
  int64_t number = strtoll(optarg, &end, 10);
  pc_diag diag;
  if (*end || end == optarg || number < least || number > most)
    require(PC_FAIL(&diag, PC_INVALID, "'%s' is not a number from %" PRId64 " to %" PRId64, optarg,
                    least, most),
            &diag);
  return number;
}

static bool measure_hunts(lab *bench, results *all, uint64_t first_seed) {
  for (int i = 0; i < all->seeds; i++) {
    uint64_t seed = first_seed + (uint64_t)i;
    hunt(bench, false, seed, all->most_cases, all->chosen, all->hits[i]);
    if (all->has_baseline)
      hunt(bench, true, seed, all->most_cases, all->chosen, all->baseline[i]);
  }
  bool is_met = report(all);
  for (int i = 0; i <= all->has_baseline; i++)
    printf("%8sthe %s's %" PRId64 " cases had %" PRId64 " result elements on average\n", "",
           i ? "baseline" : "generator", bench->drawn[i],
           bench->elements_drawn[i] / bench->drawn[i]);
  return is_met;
}

static bool share_a_campaign(fault_id a, fault_id b) {
  return a != b && (faults[a].vehicle == IN_KERNEL) == (faults[b].vehicle == IN_KERNEL);
}

// Each fault alone, and then with the next one that its campaign can hold.
static void measure_campaigns(const lab *bench, const results *all, uint64_t seed) {
  grouping alone[FAULT_COUNT] = {0};
  int count = 0, single = 0, tidy = 0, pairs = 0, apart = 0;
  for (fault_id id = 0; id < FAULT_COUNT; id++) {
    if (!all->chosen.has[id])
      continue;
    alone[id] = run_campaign(bench, id, id, seed, all->most_cases);
    printf("%-28s %d entries, %d sorts of failure\n", faults[id].name, alone[id].entries,
           alone[id].sorts);
    count += alone[id].entries > 0;
    single += alone[id].entries == 1;
    tidy += alone[id].entries > 0 && alone[id].entries == alone[id].sorts;
  }
  for (fault_id id = 0; id < FAULT_COUNT; id++) {
    fault_id other = id;
    while (other < FAULT_COUNT && !(alone[other].entries && share_a_campaign(id, other)))
      other++;
    if (!alone[id].entries || other == FAULT_COUNT)
      continue;
    int entries = run_campaign(bench, id, other, seed, all->most_cases).entries;
    printf("%-28s with %-28s %d entries\n", faults[id].name, faults[other].name, entries);
    pairs++;
    apart += entries >= 2;
  }
  printf("\nof %d faults that were caught, %d make one entry, and %d one for each sort of failure\n"
         "%d of %d pairs make two entries or more\n",
         count, single, tidy, apart, pairs);
}

int main(int argc, char **argv) {
  static const struct option options[] = {
      {"seeds", true, NULL, 's'},    {"first-seed", true, NULL, 'f'},
      {"cases", true, NULL, 'c'},    {"faults", true, NULL, 'o'},
      {"quick", false, NULL, 'q'},   {"campaigns", false, NULL, 'g'},
      {"verbose", false, NULL, 'v'}, {"list", false, NULL, 'l'},
      {"help", false, NULL, 'h'},    {0}};
  static results all = {.seeds = 20, .most_cases = 10000, .has_baseline = true};
  static lab bench;
  memset(&all.chosen, true, sizeof all.chosen);
  uint64_t first_seed = 1;
  bool runs_campaigns = false;
  for (int option; (option = getopt_long(argc, argv, "", options, NULL)) != -1 || optind < argc;) {
    if (option == 's') {
      all.seeds = (int)read_number(1, MOST_SEEDS);
    } else if (option == 'f') {
      first_seed = (uint64_t)read_number(0, INT32_MAX);
    } else if (option == 'c') {
      all.most_cases = read_number(1, INT32_MAX);
    } else if (option == 'q') {
      all.is_quick = true;
      all.has_baseline = false;
    } else if (option == 'g' || option == 'v') {
      *(option == 'g' ? &runs_campaigns : &bench.is_verbose) = true;
    } else if (option == 'l') {
      for (const fault *entry = faults; entry < faults + FAULT_COUNT; entry++)
        printf("%c %-28s %s\n", entry->group, entry->name, entry->description);
      return 0;
    } else if (option != 'o' || !*optarg || !parse_faults(optarg, &all.chosen)) {
      fputs(usage, option == 'h' ? stdout : stderr);
      return option == 'h' ? 0 : 2;
    }
  }
  open_lab(&bench);
  bool is_met = true;
  if (runs_campaigns)
    measure_campaigns(&bench, &all, first_seed);
  else
    is_met = measure_hunts(&bench, &all, first_seed);
  close_lab(&bench);
  return !is_met;
}
