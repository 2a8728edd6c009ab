#include "bench/strength/report.h"

#include <inttypes.h>
#include <stdarg.h>
#include <stdlib.h>

enum { MEDIAN_CASES = 100, ENOUGH_PERCENT = 90, SEEDS_FOR_AN_AVERAGE = 4 };

#define FOR_EACH_CHOSEN(id, all)                                                                   \
  for (fault_id id = 0; (id) < FAULT_COUNT; (id)++)                                                \
    if ((all)->chosen.has[id])

// Over the seeds. A miss counts as one case past the cap.
typedef struct spread {
  int64_t median, most;
  int missed;
} spread;

static int compare(const void *a, const void *b) {
  return (*(const int64_t *)a > *(const int64_t *)b) - (*(const int64_t *)a < *(const int64_t *)b);
}

static spread spread_of(int64_t *values, int count) {
  qsort(values, (size_t)count, sizeof *values, compare);
  return (spread){values[count / 2], values[count - 1], 0};
}

static spread cases_of(const results *all, bool is_baseline, fault_id id) {
  int64_t cases[MOST_SEEDS];
  int missed = 0;
  for (int seed = 0; seed < all->seeds; seed++) {
    cases[seed] = (is_baseline ? all->baseline : all->hits)[seed][id].cases;
    missed += cases[seed] == 0;
    cases[seed] = cases[seed] ? cases[seed] : all->most_cases + 1;
  }
  spread found = spread_of(cases, all->seeds);
  found.missed = missed;
  return found;
}

static void print_cases(const results *all, int64_t cases) {
  if (cases > all->most_cases)
    printf(" %7s", "never");
  else
    printf(" %7" PRId64, cases);
}

typedef struct tellings {
  int original[TELLINGS], shrunk[TELLINGS];
} tellings;

static int count_right(const int *counts) {
  return counts[AN_ACCESS] + counts[THE_REGION] + counts[THE_CAUSE];
}

static void add_tellings(const results *all, fault_id id, tellings *told) {
  for (int seed = 0; seed < all->seeds; seed++) {
    const hit *result = &all->hits[seed][id];
    told->original[result->original] += result->cases > 0;
    told->shrunk[result->shrunk] += result->cases > 0;
  }
}

static void print_row(const results *all, fault_id id) {
  static const char *const vehicles[] = {"kernel", "plan", "rewrite"};
  spread own = cases_of(all, false, id), uniform = cases_of(all, true, id);
  printf("%c %-28s %-7s", faults[id].group, faults[id].name, vehicles[faults[id].vehicle]);
  print_cases(all, own.median);
  print_cases(all, own.most);
  if (all->has_baseline) {
    print_cases(all, uniform.median);
    printf(" %6d", uniform.missed);
  }
  int64_t elements[MOST_SEEDS], milliseconds = 0;
  for (int seed = 0; seed < all->seeds; seed++) {
    elements[seed] = all->hits[seed][id].elements;
    milliseconds = pc_max(milliseconds, (int64_t)(1000 * all->hits[seed][id].seconds));
  }
  spread sizes = spread_of(elements, all->seeds);
  tellings told = {0};
  add_tellings(all, id, &told);
  printf(" %8" PRId64 " %6" PRId64 " %6" PRId64 " %6d %6d %6d %6d\n", sizes.median, sizes.most,
         milliseconds, count_right(told.original), count_right(told.shrunk), told.shrunk[THE_CAUSE],
         told.original[WRONG_CAUSE] + told.shrunk[WRONG_CAUSE]);
}

typedef enum standing { MISSED, MET, UNSURE } standing;

// For a target that one unlucky seed can miss.
static standing on_average(const results *all, bool is_met) {
  return all->seeds < SEEDS_FOR_AN_AVERAGE ? UNSURE : (standing)is_met;
}

PC_PRINTF(2) static bool target(standing result, const char *format, ...) {
  static const char *const labels[] = {"MISSED", "met", "unsure"};
  va_list arguments;
  va_start(arguments, format);
  printf("%-8s", labels[result]);
  vprintf(format, arguments);
  putchar('\n');
  va_end(arguments);
  return result != MISSED;
}

static bool is_enough(int part, int whole) { return 100 * part >= ENOUGH_PERCENT * whole; }

static bool report_detection(const results *all) {
  int64_t medians[FAULT_COUNT], uniform[FAULT_COUNT], slowest_cases = 0, most = 0;
  int count = 0, missed = 0, never = 0, faster = 0;
  fault_id slowest = 0;
  FOR_EACH_CHOSEN(id, all) {
    spread own = cases_of(all, false, id), other = cases_of(all, true, id);
    uniform[count] = other.median;
    medians[count++] = own.median;
    missed += own.missed;
    never += other.missed == all->seeds;
    faster += 2 * other.median < own.median;
    most = pc_max(most, own.most);
    slowest = own.median > slowest_cases ? id : slowest;
    slowest_cases = pc_max(slowest_cases, own.median);
  }
  bool is_met = target(missed == 0, "%d of %d hunts caught their fault; the longest took %" PRId64,
                       count * all->seeds - missed, count * all->seeds, most);
  int64_t median = spread_of(medians, count).median;
  is_met &= target(on_average(all, median < MEDIAN_CASES),
                   "the median fault needs %" PRId64 " cases", median);
  if (!all->has_baseline)
    return is_met;
  int64_t other = cases_of(all, true, slowest).median;
  is_met &= target(on_average(all, 2 * slowest_cases <= other),
                   "the slowest, %s, needs %" PRId64 "; the baseline needs %s%" PRId64,
                   faults[slowest].name, slowest_cases, other > all->most_cases ? "over " : "",
                   pc_min(other, all->most_cases));
  printf("%8sthe baseline's median fault needs %" PRId64 "; it never finds %d, and is over twice "
         "as fast on %d\n",
         "", spread_of(uniform, count).median, never, faster);
  return is_met;
}

static bool report_shrinking(const results *all) {
  int count = 0, small = 0, quick = 0, genuine = 0;
  double longest = 0;
  FOR_EACH_CHOSEN(id, all) {
    for (int seed = 0; seed < all->seeds; seed++) {
      const hit *result = &all->hits[seed][id];
      if (!result->cases)
        continue;
      count++;
      small += result->elements <= SMALL_ELEMENTS;
      quick += result->elements <= SMALL_ELEMENTS && result->seconds < 1;
      genuine += result->is_genuine;
      longest = result->seconds > longest ? result->seconds : longest;
    }
  }
  return (int)target(on_average(all, is_enough(all->is_quick ? small : quick, count)),
                     "%d of %d findings shrink to %d elements or fewer, %d of them within a "
                     "second; the longest of all took %.2f s",
                     small, count, SMALL_ELEMENTS, quick, longest) &
         target(genuine == count, "%d shrunk cases fail with their fault and pass without",
                genuine);
}

static void print_tellings(const char *heading, const int *counts) {
  printf("%8s%s: %d name the cause, %d the region, %d an access or crash, %d none of these\n", "",
         heading, counts[THE_CAUSE], counts[THE_REGION], counts[AN_ACCESS], counts[NOTHING]);
}

static bool report_explanations(const results *all) {
  tellings total = {0};
  int count = 0, original = 0, shrunk = 0;
  FOR_EACH_CHOSEN(id, all) {
    tellings told = {0};
    add_tellings(all, id, &told);
    add_tellings(all, id, &total);
    count++;
    original += 2 * count_right(told.original) > all->seeds;
    shrunk += 2 * count_right(told.shrunk) > all->seeds;
  }
  bool is_met = target(on_average(all, is_enough(shrunk, count)),
                       "with most seeds, the report is right for %d of %d faults (as drawn: %d)",
                       shrunk, count, original);
  print_tellings("shrunk", total.shrunk);
  print_tellings("as drawn", total.original);
  int wrong = total.original[WRONG_CAUSE] + total.shrunk[WRONG_CAUSE];
  return target(wrong == 0, "%d reports name a wrong cause", wrong) && is_met;
}

bool report(const results *all) {
  printf("%38s %15s%s %22s %27s\n", "", "cases", all->has_baseline ? "        baseline" : "",
         "shrunk elements", "seeds with a right report");
  printf("%-38s %7s %7s%s %8s %6s %6s %6s %6s %6s %6s\n", "  fault", "median", "most",
         all->has_baseline ? "  median misses" : "", "median", "most", "ms", "drawn", "shrunk",
         "cause", "wrong");
  FOR_EACH_CHOSEN(id, all)
  print_row(all, id);
  putchar('\n');
  bool is_met = report_detection(all);
  is_met &= report_shrinking(all);
  return report_explanations(all) && is_met;
}
