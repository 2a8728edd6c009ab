// The functions and globals in a log's dumps. They are found by their lines and brackets alone, so
// that a dump need be parsed only where it has changed.
#ifndef PADCHECK_CHECK_DIFF_BISECT_SYMBOLS_H
#define PADCHECK_CHECK_DIFF_BISECT_SYMBOLS_H

#include "check/diff/dump.h"

// A symbol's text without locations and with its aliases written out, so that it is the same in a
// module's dump and in a function's. A log holds each only once, so equal texts have one address.
typedef struct pc_symbol_text {
  pc_span span;
  int reference_count;
  pc_span *references;        // The names after an @ in it, but for its own.
  struct pc_history *history; // The last function that was seen with this text.
} pc_symbol_text;

// A module or other op around symbols, in one dump.
typedef struct pc_scope {
  pc_span path;   // "@a::@b::". A module with no name has its number, unless it is the dump's root.
  bool is_public; // It and those around it are builtin modules, and none is private.
  bool has_public_function;
  pc_names *symbols;
} pc_scope;

typedef struct pc_dumped_symbol {
  pc_span name;
  pc_symbol_text *text;
  const struct pc_dump *dump;
  const pc_scope *scope; // Null if the dump is of this function alone.
  int line;
  bool is_function; // With a body.
  bool is_private;

  // Set by pc_trace_histories().
  struct pc_history *history;
  const struct pc_dumped_symbol
      *in_module; // The last version up to this one that has a scope, or null.
  struct pc_dumped_symbol *next_open;
  bool may_be_namesake; // Of the function whose history it is in.
  int mark;             // Free for a walk over callees.
} pc_dumped_symbol;

typedef struct pc_dump {
  pc_dump_section section;
  pc_span pass; // Its first word, which is the same before and after a pass that fails.
  pc_span root; // The first op's name.
  const pc_scope *root_scope; // Null if that is a function.
  bool is_generic, is_cut_short;
  int symbol_count;
  pc_dumped_symbol **symbols;
  struct pc_dump *partner; // Set by pc_trace_histories(): the dump on the other side of the pass.
} pc_dump;

// All of it is in the arena, or points into the log's text.
typedef struct pc_dumps {
  pc_arena arena;
  int count, before_count;
  pc_dump **items;
  bool has_nested_scopes, has_executables; // The latter are scopes other than builtin modules.
} pc_dumps;

// Under the arena's guard.
void pc_split_log(const char *log, pc_dumps *dumps);

#endif
