// A dump after a pass belongs with the dump before that pass. A dump before a pass belongs with the
// function that last had its text. Only where neither holds do names and modules decide.
#include "check/diff/bisect/history.h"

#include <string.h>

typedef struct tracer {
  const char *log;
  pc_histories *all;
  pc_arena *arena;
  pc_names *by_path;      // The last history that was seen under each path.
  pc_names *open_symbols; // By path and pass: those of dumps before a pass that has not ended.
  pc_names *open_dumps;   // The same for dumps of modules.
  const pc_dump *first_module, *last_module;
  char *key;
  size_t key_room;
} tracer;

static bool is_same(pc_span a, pc_span b) {
  return a.length == b.length && memcmp(a.start, b.start, a.length) == 0;
}

static pc_dumped_symbol *last_of(const pc_history *history) {
  return history->versions[history->count - 1];
}

static pc_span path_of(const pc_scope *scope) { return scope ? scope->path : (pc_span){"", 0}; }

// It lasts until the next is made.
static pc_span make_key(tracer *state, const pc_scope *scope, pc_span name, pc_span pass) {
  pc_span path = path_of(scope);
  size_t length = path.length + name.length + 1 + pass.length;
  if (length > state->key_room)
    state->key = PC_NEW(state->arena, char, state->key_room = 2 * length);
  char *end = mempcpy(mempcpy(state->key, path.start, path.length), name.start, name.length);
  *end = '\n';
  memcpy(end + 1, pass.start, pass.length);
  return (pc_span){state->key, length};
}

// The place of a pointer in a table, which is null at first.
static void *slot_for(tracer *state, pc_names **table, pc_span key) {
  void **slot = pc_names_get(*table, key);
  if (!slot) {
    key.start = pc_arena_string(state->arena, key.start, key.length);
    pc_names_set(state->arena, table, key, (void *)(slot = PC_NEW(state->arena, void *, 1)));
  }
  return (void *)slot;
}

static pc_history **path_slot(tracer *state, const pc_dumped_symbol *symbol) {
  return slot_for(state, &state->by_path,
                  make_key(state, symbol->scope, symbol->name, (pc_span){"", 0}));
}

static pc_dumped_symbol **open_slot(tracer *state, const pc_dumped_symbol *symbol) {
  return slot_for(state, &state->open_symbols,
                  make_key(state, symbol->scope, symbol->name, symbol->dump->pass));
}

static pc_dump **open_dump_slot(tracer *state, const pc_dump *dump) {
  return slot_for(state, &state->open_dumps,
                  make_key(state, dump->root_scope, (pc_span){"", 0}, dump->pass));
}

static pc_namesakes *namesakes_of(tracer *state, pc_span name) {
  pc_namesakes *found = pc_names_get(state->all->names, name);
  if (!found)
    pc_names_set(state->arena, &state->all->names, name,
                 found = PC_NEW(state->arena, pc_namesakes, 1));
  return found;
}

static void gather_names(tracer *state, const pc_dump *dump) {
  for (int i = 0; i < dump->symbol_count; i++) {
    pc_dumped_symbol *symbol = dump->symbols[i];
    if (!symbol->is_function)
      continue;
    pc_namesakes *same = namesakes_of(state, symbol->name);
    same->is_shared |= same->symbol_count && same->symbols[same->symbol_count - 1]->dump == dump;
    bool is_new_text =
        !same->symbol_count || same->symbols[same->symbol_count - 1]->text != symbol->text;
    PC_APPEND(state->arena, same->symbols, same->symbol_count, symbol);
    for (int r = 0; is_new_text && r < symbol->text->reference_count; r++)
      namesakes_of(state, symbol->text->references[r])->is_referenced = true;
  }
}

// With dumps on only one side of each pass, two functions of one name look like one that goes
// through the same passes twice. This marks where the passes start again.
static void mark_repeats(tracer *state, const pc_namesakes *same) {
  int count = same->symbol_count, *border = PC_NEW(state->arena, int, count);
  for (int i = 1, length = 0; i < count; i++) {
    pc_span pass = same->symbols[i]->dump->pass;
    while (length > 0 && !is_same(pass, same->symbols[length]->dump->pass))
      length = border[length - 1];
    border[i] = length += is_same(pass, same->symbols[length]->dump->pass);
  }
  int period = count - border[count - 1];
  for (int i = period; i < count && count % period == 0; i += period)
    same->symbols[i]->may_be_namesake = true;
}

// Null if it already has a version in this dump.
static pc_history *if_free(pc_history *history, const pc_dump *dump) {
  return history && last_of(history)->dump != dump ? history : NULL;
}

static pc_history *find_by_text(tracer *state, const pc_dumped_symbol *symbol) {
  pc_history *candidates[] = {*path_slot(state, symbol), symbol->text->history};
  for (int i = 0; i < 2; i++)
    if (if_free(candidates[i], symbol->dump) && last_of(candidates[i])->text == symbol->text)
      return candidates[i];
  return NULL;
}

static pc_history *find_by_name(tracer *state, const pc_dumped_symbol *symbol) {
  const pc_namesakes *same = namesakes_of(state, symbol->name);
  if (!same->is_shared)
    return same->count ? if_free(same->histories[same->count - 1], symbol->dump) : NULL;
  // A path says which it is, unless it is empty since the dump shows no more.
  bool has_path = path_of(symbol->scope).length > 0;
  for (int i = 0; i < symbol->dump->symbol_count && !has_path; i++)
    has_path = path_of(symbol->dump->symbols[i]->scope).length > 0;
  return has_path ? if_free(*path_slot(state, symbol), symbol->dump) : NULL;
}

static bool has_both_sides(const pc_dumps *dumps) {
  return dumps->before_count > 0 && dumps->before_count < dumps->count;
}

// Whether the function's first pass is about to run again, as it does for each chunk of a file.
static bool starts_over(const tracer *state, const pc_history *history, const pc_dump *dump) {
  return has_both_sides(&state->all->dumps) &&
         is_same(history->versions[0]->dump->pass, dump->pass);
}

// `history` is null for a new function.
static void add_version(tracer *state, pc_history *history, pc_dumped_symbol *symbol) {
  if (!history) {
    pc_namesakes *same = namesakes_of(state, symbol->name);
    history = PC_NEW(state->arena, pc_history, 1);
    *history = (pc_history){.name = same, .ordinal = same->count};
    PC_APPEND(state->arena, same->histories, same->count, history);
    PC_APPEND(state->arena, state->all->items, state->all->count, history);
  }
  symbol->in_module = symbol->scope ? symbol : history->count ? last_of(history)->in_module : NULL;
  history->in_module = history->in_module ? history->in_module : symbol->in_module;
  PC_APPEND(state->arena, history->versions, history->count, symbol);
  symbol->history = symbol->text->history = *path_slot(state, symbol) = history;
}

// Whether a pass has left the function as it was, and has had no dump after it for that reason. A
// pass that runs others on the ops inside its own has just not ended yet.
static bool lacks_dump_after(const tracer *state, const pc_dumped_symbol *last,
                             const pc_dumped_symbol *next) {
  const pc_dumps *dumps = &state->all->dumps;
  return has_both_sides(dumps) && 2 * dumps->before_count > dumps->count &&
         last->dump->section.is_before && !last->dump->partner && last->text == next->text &&
         (!last->scope || !dumps->has_executables);
}

static void trace_before(tracer *state, pc_dump *dump) {
  // An unchanged caller is still another function if its callees may be others.
  bool may_have_other_callees = !dump->root_scope;
  for (int i = 0; i < dump->symbol_count; i++)
    may_have_other_callees |=
        dump->symbols[i]->is_function && !find_by_text(state, dump->symbols[i]);
  for (int i = 0; i < dump->symbol_count; i++) {
    pc_dumped_symbol *symbol = dump->symbols[i];
    if (!symbol->is_function)
      continue;
    pc_history *history = find_by_text(state, symbol);
    bool is_sure = history && !(may_have_other_callees && symbol->text->reference_count);
    history = history ? history : find_by_name(state, symbol);
    if (history && !is_sure && starts_over(state, history, dump))
      history = NULL;
    state->all->omits_unchanged |= history && lacks_dump_after(state, last_of(history), symbol);
    add_version(state, history, symbol);
    pc_dumped_symbol **open = open_slot(state, symbol);
    symbol->next_open = *open;
    *open = symbol;
  }
  if (dump->root_scope)
    *open_dump_slot(state, dump) = dump;
}

// The symbol as it was before the pass, or null. Several are open if threads work on namesakes.
static pc_dumped_symbol *close_symbol(tracer *state, const pc_dumped_symbol *symbol) {
  pc_dumped_symbol **first = open_slot(state, symbol);
  while (*first && (*first)->dump->partner && (*first)->dump->partner != symbol->dump)
    *first = (*first)->next_open;
  pc_dumped_symbol *chosen = *first;
  if (!chosen || 2 * state->all->dumps.before_count != state->all->dumps.count) {
    *first = NULL;
    return chosen;
  }
  pc_dumped_symbol **link = first;
  while (*link && (*link)->text != symbol->text)
    link = &(*link)->next_open;
  for (const pc_dumped_symbol *other = chosen->next_open; other && !*link; other = other->next_open)
    if (other->text != chosen->text && !other->dump->partner)
      other->history->is_guessed = chosen->history->is_guessed = true;
  link = *link ? link : first;
  chosen = *link;
  *link = chosen->next_open;
  return chosen;
}

static void note_drops(const pc_dump *earlier, const pc_dump *dump) {
  for (int i = 0; i < earlier->symbol_count; i++) {
    const pc_dumped_symbol *symbol = earlier->symbols[i];
    pc_history *history = symbol->history;
    if (history && !history->dropped_in && last_of(history)->dump != dump &&
        !last_of(history)->is_private && symbol->scope && symbol->scope->is_public)
      history->dropped_in = dump;
  }
}

static void pair(pc_dump *before, pc_dump *after) {
  before->partner = after;
  after->partner = before;
}

static void trace_after(tracer *state, pc_dump *dump) {
  const pc_dumps *dumps = &state->all->dumps;
  for (int i = 0; i < dump->symbol_count; i++) {
    pc_dumped_symbol *symbol = dump->symbols[i];
    const pc_dumped_symbol *before = symbol->is_function ? close_symbol(state, symbol) : NULL;
    if (before && if_free(before->history, dump)) {
      add_version(state, before->history, symbol);
      pair((pc_dump *)before->dump, dump);
    }
  }
  // The last dump of the same module. Among executables only a function in common tells which.
  const pc_dump *earlier = dump->partner;
  pc_dump *open = dump->root_scope ? *open_dump_slot(state, dump) : NULL;
  if (!earlier && open && !open->partner) {
    pair(open, dump);
    earlier = dumps->has_executables ? NULL : open;
  }
  bool is_first_pass = !state->first_module || is_same(state->first_module->pass, dump->pass);
  for (int i = 0; i < dump->symbol_count; i++) {
    pc_dumped_symbol *symbol = dump->symbols[i];
    if (!symbol->is_function || symbol->history)
      continue;
    pc_history *history = find_by_text(state, symbol);
    history = history ? history : find_by_name(state, symbol);
    if (history && dump->partner &&
        last_of(history)->dump->section.number < dump->partner->section.number)
      history = NULL;
    const pc_dumped_symbol *known = history ? last_of(history)->in_module : NULL;
    if (!earlier && !is_first_pass && known && symbol->scope &&
        is_same(known->scope->path, symbol->scope->path))
      earlier = known->dump;
    add_version(state, history, symbol);
  }
  if (!earlier && !is_first_pass && !dumps->has_nested_scopes && !dumps->has_executables)
    earlier = state->last_module;
  if (earlier && dump->root_scope)
    note_drops(earlier, dump);
}

// MLIR prints IR that does not verify in generic syntax.
static bool turns_generic(const pc_dumps *dumps, int index) {
  const pc_dump *dump = dumps->items[index];
  return dump->is_generic && index > 0 && !dumps->items[index - 1]->is_generic &&
         !(dump->section.is_before && has_both_sides(dumps));
}

static void trace(void *context) {
  tracer *state = context;
  pc_histories *all = state->all;
  pc_split_log(state->log, &all->dumps);
  for (int i = 0; i < all->dumps.count; i++)
    gather_names(state, all->dumps.items[i]);
  for (int i = 0; i < all->dumps.count; i++) {
    pc_dump *dump = all->dumps.items[i];
    if (dump->section.is_failed || turns_generic(&all->dumps, i)) {
      all->first_failed = all->first_failed ? all->first_failed : dump;
    } else if (!dump->is_cut_short) {
      (dump->section.is_before ? trace_before : trace_after)(state, dump);
      state->last_module = dump->root_scope ? dump : state->last_module;
      state->first_module = state->first_module ? state->first_module : state->last_module;
    }
  }
  for (int i = 0; i < all->count && !has_both_sides(&all->dumps); i++)
    if (all->items[i]->ordinal == 0 && !all->items[i]->name->is_shared)
      mark_repeats(state, all->items[i]->name);
}

pc_status pc_trace_histories(const char *log, pc_histories *histories, pc_diag *diag) {
  *histories = (pc_histories){0};
  tracer state = {log, histories, .arena = &histories->dumps.arena};
  return pc_arena_guard(state.arena, trace, &state, diag);
}

pc_dumped_symbol *pc_version_at(const pc_history *history, int dump, int *index) {
  int low = 0;
  for (int high = history->count - 1; low < high;) {
    int middle = low + (high - low + 1) / 2;
    if (history->versions[middle]->dump->section.number <= dump)
      low = middle;
    else
      high = middle - 1;
  }
  *index = low;
  return history->versions[low];
}

// A function pass keeps each function's meaning by itself. So if the log shows no module, any
// function of that name will do as the callee, so long as it is always the same one.
static const pc_history *guess_callee(const pc_histories *histories, const pc_history *caller,
                                      pc_span name) {
  const pc_namesakes *same = pc_names_get(histories->names, name);
  if (!same || !same->count)
    return NULL;
  return same->histories[caller->ordinal < same->count ? caller->ordinal : same->count - 1];
}

pc_dumped_symbol *pc_resolve_reference(const pc_histories *histories, const pc_dumped_symbol *user,
                                       pc_span name, int dump) {
  const pc_dumped_symbol *placed = user;
  if (user->history && user->history->in_module)
    placed = user->in_module ? user->in_module : user->history->in_module;
  int index;
  pc_dumped_symbol *found = placed->scope ? pc_names_get(placed->scope->symbols, name) : NULL;
  const pc_history *callee = found ? found->history : NULL;
  if (!found && !user->scope && user->history)
    callee = guess_callee(histories, user->history, name);
  return callee ? pc_version_at(callee, dump, &index) : found;
}
