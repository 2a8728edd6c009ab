// The planted faults, and which of them are switched on in this process.
#ifndef PADCHECK_TESTS_FAULTS_PLANTING_FAULTS_H
#define PADCHECK_TESTS_FAULTS_PLANTING_FAULTS_H

#include "padcheck/backend.h"

// Holds the ids of the faults to plant, with commas between them.
#define FAULTS_VARIABLE "PADCHECK_FAULTS"

typedef enum fault_vehicle { IN_KERNEL, IN_PLAN, IN_REWRITE } fault_vehicle;

typedef enum fault_id {
#define FAULT(group, vehicle, id, ...) FAULT_##id,
#include "tests/faults/planting/faults.def"
#undef FAULT
  FAULT_COUNT
} fault_id;

typedef struct fault {
  char group;
  fault_vehicle vehicle;
  const char *name, *regions, *causes, *description;
} fault;

extern const fault faults[FAULT_COUNT];

typedef struct fault_set {
  bool has[FAULT_COUNT];
} fault_set;

extern fault_set planted_faults;
// Those whose code this thread has come to, planted or not. No other can have changed a result.
extern _Thread_local fault_set met_faults;

// A null list is empty. False if it names something that is no fault.
bool parse_faults(const char *list, fault_set *set);

static inline bool strikes(fault_id id) {
  met_faults.has[id] = true;
  return planted_faults.has[id];
}

// Ask last, after the fault's own conditions; but before any that depend on an address.
#define STRIKES(id) strikes(FAULT_##id)

// Plain kernels that share nothing with padcheck's. The plugin is this table.
extern const pc_backend plain_kernels;

#endif
