#include "tests/faults/planting/faults.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

const fault faults[FAULT_COUNT] = {
#define FAULT(group, vehicle, id, ...) {group, IN_##vehicle, #id, __VA_ARGS__},
#include "tests/faults/planting/faults.def"
#undef FAULT
};

fault_set planted_faults;
_Thread_local fault_set met_faults;

bool parse_faults(const char *list, fault_set *set) {
  *set = (fault_set){0};
  for (size_t length; list && *list; list += length + (list[length] == ',')) {
    length = strcspn(list, ",");
    int id = 0;
    while (id < FAULT_COUNT &&
           (strlen(faults[id].name) != length || strncmp(faults[id].name, list, length) != 0))
      id++;
    if (id == FAULT_COUNT)
      return false;
    set->has[id] = true;
  }
  return true;
}

__attribute__((constructor)) static void plant_from_environment(void) {
  if (parse_faults(getenv(FAULTS_VARIABLE), &planted_faults))
    return;
  fputs(FAULTS_VARIABLE " names a fault that is not in faults.def\n", stderr);
  exit(2);
}
