#include "interp/exec/descriptor.h"

#include "interp/base/diag.h"

const char *pc_entry_name(pc_entry entry) {
#define ENTRY(name, ...) #name,
  static const char *const names[] = {PC_ENTRIES(ENTRY)};
#undef ENTRY
  return names[entry];
}

unsigned pc_entries_of(const pc_backend *backend) {
#define ENTRY(name, ...) | (backend->name ? 1U << PC_ENTRY_##name : 0)
  return 0 PC_ENTRIES(ENTRY);
#undef ENTRY
}

static pc_view_list views_of_problem(pc_problem_desc *op) {
  pc_view_list list = {1 + op->input_count, {&op->output}, {"output"}};
  for (int i = 0; i < op->input_count; i++) {
    list.views[1 + i] = &op->inputs[i];
    list.names[1 + i] = "input";
  }
  return list;
}

pc_view_list pc_descriptor_views(pc_descriptor *descriptor) {
#define ENTRY(name, letter, type, input, target, extra, has_extra)                                 \
  if (descriptor->entry == PC_ENTRY_##name) {                                                      \
    __typeof__(type) *op = &descriptor->name;                                                      \
    return (pc_view_list){                                                                         \
        (has_extra) ? 3 : 2, {&op->target, &op->input, &op->extra}, {#target, #input, #extra}};    \
  }
  PC_OP_ENTRIES(ENTRY)
#undef ENTRY
  return views_of_problem(&descriptor->solve);
}

pc_status pc_call_backend(const pc_backend *backend, const pc_descriptor *descriptor,
                          pc_diag *diag) {
#define ENTRY(name, ...)                                                                           \
  if (descriptor->entry == PC_ENTRY_##name)                                                        \
    return backend->name(backend->state, &descriptor->name, diag);
  PC_ENTRIES(ENTRY)
#undef ENTRY
  return PC_FAIL(diag, PC_INVALID, "%d is not an entry point", (int)descriptor->entry);
}

#define ENTRY(name, letter, type, ...)                                                             \
  static pc_status relay_##name(void *state, const type *op, pc_diag *diag) {                      \
    const pc_relay *relay = state;                                                                 \
    return relay->call(relay->state, &(pc_descriptor){PC_ENTRY_##name, .name = *op}, diag);        \
  }
PC_ENTRIES(ENTRY)
#undef ENTRY

static pc_backend with_relay(pc_backend table, pc_relay *relay, unsigned entries) {
  table.state = relay;
  table.traffic = NULL;
  table.close = NULL;
#define ENTRY(name, ...) table.name = entries >> PC_ENTRY_##name & 1 ? relay_##name : NULL;
  PC_ENTRIES(ENTRY)
#undef ENTRY
  return table;
}

pc_backend pc_relay_backend(pc_relay *relay, unsigned entries) {
  return with_relay((pc_backend){.version = PC_BACKEND_VERSION}, relay, entries);
}

pc_backend pc_relay_like(pc_relay *relay, const pc_backend *inner) {
  return with_relay(*inner, relay, pc_entries_of(inner));
}
