// Reading spaces, and single problems.
//
//   space      ::= clause (";" clause)*
//   clause     ::= operator (name "=" constraint ("x" constraint)*)*
//   constraint ::= "any" | value ("," value)* | number? ".." number? | number "n"
#include "check/problem/space.h"
#include "check/problem/text.h"

#include <stdlib.h>

#define BLANKS " \t\r\n"

// Takes what stands before the first of `separators`, and the separator.
static pc_span take(pc_span *rest, const char *separators) {
  size_t length = 0;
  while (length < rest->length && !strchr(separators, rest->start[length]))
    length++;
  pc_span taken = {rest->start, length};
  length += length < rest->length;
  *rest = (pc_span){rest->start + length, rest->length - length};
  return taken;
}

static bool take_word(pc_span *rest, pc_span *word) {
  *word = (pc_span){rest->start, 0};
  while (rest->length && !word->length)
    *word = take(rest, BLANKS);
  return word->length > 0;
}

static pc_constraint whole_range(pc_parameter id) {
  return (pc_constraint){pc_parameters[id].least, pc_parameters[id].most, 1, 0, {0}};
}

static bool read_range(pc_parameter id, pc_span text, const char *dots, pc_constraint *read) {
  pc_span least = {text.start, (size_t)(dots - text.start)},
          most = {dots + 2, text.length - least.length - 2};
  return (!least.length || pc_parse_value(id, 0, least, &read->least)) &&
         (!most.length || pc_parse_value(id, 0, most, &read->most));
}

static bool read_constraint(pc_parameter id, int spatial_dims, pc_span text, pc_constraint *read) {
  *read = whole_range(id);
  if (!text.length || text.start[text.length - 1] == ',')
    return false;
  if (pc_span_is(text, "any"))
    return true;
  const char *dots = memmem(text.start, text.length, "..", 2);
  if (pc_is_numeric(id) && dots)
    return read_range(id, text, dots, read);
  if (pc_is_numeric(id) && text.start[text.length - 1] == 'n')
    return pc_parse_value(id, 0, (pc_span){text.start, text.length - 1}, &read->multiple) &&
           read->multiple > 0;
  while (text.length && read->choice_count < PC_MOST_CHOICES) {
    int64_t *value = &read->choices[read->choice_count];
    if (!pc_parse_value(id, spatial_dims, take(&text, ","), value) || *value < read->least ||
        *value > read->most)
      return false;
    read->choice_count++;
  }
  return !text.length;
}

static pc_status refuse_constraint(const pc_clause *clause, pc_parameter id, pc_span text,
                                   pc_diag *diag) {
  const pc_parameter_info *info = &pc_parameters[id];
  pc_problem_text forms = {""};
  if (pc_is_numeric(id))
    pc_append_words(&forms,
                    "up to %d numbers of at least %s (1,3), a range (1..7) or multiples (8n)",
                    PC_MOST_CHOICES, pc_format_value(id, info->least).text);
  else if (info->kind == PC_KIND_LAYOUT)
    pc_append_words(&forms, "channels_first, channels_last or the letters %s in some order",
                    pc_logical_letters(clause->spatial_dims));
  for (int64_t value = 0; !pc_is_numeric(id) && info->kind != PC_KIND_LAYOUT && value <= info->most;
       value++)
    if (info->kind != PC_KIND_DTYPE || pc_operators[clause->op]->dtypes >> value & 1)
      pc_append_words(&forms, "%s%s", *forms.text ? ", " : "", pc_format_value(id, value).text);
  return PC_FAIL(diag, PC_INVALID, "%s takes %s; not '%.*s'", info->name, forms.text,
                 PC_SPAN_ARGS(text));
}

static pc_status constrain(pc_clause *clause, pc_parameter id, pc_span text, pc_diag *diag) {
  int count = pc_axis_count(id, clause->spatial_dims), given = 1;
  for (size_t i = 0; pc_parameters[id].kind == PC_KIND_AXES && i < text.length; i++)
    given += text.start[i] == 'x';
  if (given != 1 && given != count)
    return PC_FAIL(diag, PC_INVALID, "%s=%.*s has %d axes, but %s has %d", pc_parameters[id].name,
                   PC_SPAN_ARGS(text), given,
                   pc_format_operator(clause->op, clause->spatial_dims).text, count);
  pc_span rest = text;
  for (int axis = 0; axis < count; axis++) {
    pc_constraint read;
    pc_span part = given == 1 ? text : take(&rest, "x");
    if (!read_constraint(id, clause->spatial_dims, part, &read))
      return refuse_constraint(clause, id, text, diag);
    for (int i = 0; id == PC_PARAM_DTYPE && i < read.choice_count; i++)
      if (!(pc_operators[clause->op]->dtypes >> read.choices[i] & 1))
        return refuse_constraint(clause, id, text, diag);
    if (!pc_intersect_constraints(&clause->constraints[id][axis], &read))
      return PC_FAIL(diag, PC_UNSUPPORTED, "%s=%.*s leaves no value", pc_parameters[id].name,
                     PC_SPAN_ARGS(text));
    clause->numbered |= pc_span_is(part, "any") ? 0 : PC_BIT(id);
  }
  clause->named |= PC_BIT(id);
  return PC_OK;
}

static pc_status find_parameter(const pc_clause *clause, pc_span name, pc_parameter *found,
                                pc_diag *diag) {
  PC_FOR_EACH_PARAMETER (id, pc_operators[clause->op]->parameters) {
    *found = id;
    if (pc_span_is(name, pc_parameters[id].name))
      return PC_OK;
  }
  pc_problem_text known = {""};
  PC_FOR_EACH_PARAMETER (id, pc_operators[clause->op]->parameters)
    pc_append_words(&known, "%s%s", *known.text ? ", " : "", pc_parameters[id].name);
  return PC_FAIL(diag, PC_INVALID, "%s has no parameter '%.*s'; it has %s",
                 pc_format_operator(clause->op, clause->spatial_dims).text, PC_SPAN_ARGS(name),
                 known.text);
}

static pc_status read_square(pc_clause *clause, pc_span names, pc_diag *diag) {
  do {
    pc_parameter id = 0;
    PC_TRY(find_parameter(clause, take(&names, ","), &id, diag));
    if (pc_parameters[id].kind != PC_KIND_AXES)
      return PC_FAIL(diag, PC_INVALID, "%s has no axes to be square", pc_parameters[id].name);
    clause->square |= PC_BIT(id);
  } while (names.length);
  return PC_OK;
}

static pc_status read_tiles(pc_clause *clause, pc_span text, pc_diag *diag) {
  pc_constraint read;
  if (!read_constraint(PC_PARAM_BATCH, 0, text, &read) || !read.choice_count ||
      clause->tile_count + read.choice_count > PC_MOST_TILES)
    return PC_FAIL(diag, PC_INVALID, "tiles takes up to %d sizes (48,96); not '%.*s'",
                   PC_MOST_TILES, PC_SPAN_ARGS(text));
  for (int i = 0; i < read.choice_count; i++)
    clause->tiles[clause->tile_count++] = read.choices[i];
  return PC_OK;
}

static pc_status read_switch(pc_span name, pc_span text, bool *is_on, pc_diag *diag) {
  *is_on = pc_span_is(text, "true");
  if (*is_on || pc_span_is(text, "false"))
    return PC_OK;
  return PC_FAIL(diag, PC_INVALID, "%.*s takes false, true; not '%.*s'", PC_SPAN_ARGS(name),
                 PC_SPAN_ARGS(text));
}

// Words for the `skipped` parameters are left out.
static pc_status read_words(pc_clause *clause, pc_span words, uint64_t skipped, pc_diag *diag) {
  for (pc_span word; take_word(&words, &word);) {
    if (!memchr(word.start, '=', word.length))
      return PC_FAIL(diag, PC_INVALID, "expected NAME=VALUE or ';', but found '%.*s'",
                     PC_SPAN_ARGS(word));
    pc_span name = take(&word, "=");
    pc_parameter id = 0;
    if (pc_span_is(name, "square")) {
      PC_TRY(read_square(clause, word, diag));
    } else if (pc_span_is(name, "tiles")) {
      PC_TRY(read_tiles(clause, word, diag));
    } else if (pc_span_is(name, "strided_views")) {
      PC_TRY(read_switch(name, word, &clause->has_strided_views, diag));
    } else if (pc_span_is(name, "finite_data")) {
      PC_TRY(read_switch(name, word, &clause->has_finite_data, diag));
    } else {
      PC_TRY(find_parameter(clause, name, &id, diag));
      if (!(skipped >> id & 1))
        PC_TRY(constrain(clause, id, word, diag));
    }
  }
  return PC_OK;
}

static pc_status read_operator(pc_span *words, pc_operator *op, int *spatial_dims, pc_diag *diag) {
  pc_span word;
  take_word(words, &word);
  pc_problem_text known = {""};
  for (*op = 0; *op < PC_OPERATOR_COUNT; ++*op) {
    size_t length = strlen(pc_operators[*op]->name);
    for (*spatial_dims = 1; *spatial_dims <= PC_MAX_SPATIAL && word.length > length &&
                            !memcmp(word.start, pc_operators[*op]->name, length);
         ++*spatial_dims)
      if (pc_span_is(word, pc_format_operator(*op, *spatial_dims).text))
        return PC_OK;
  }
  for (pc_operator each = 0; each < PC_OPERATOR_COUNT; each++)
    pc_append_words(&known, "%s, ", pc_format_operator(each, 2).text);
  return PC_FAIL(diag, PC_INVALID, "expected an operator (%sor one with 1d or 3d), not '%.*s'",
                 known.text, PC_SPAN_ARGS(word));
}

bool pc_names_operator(const char *text) {
  return read_operator(&(pc_span){text, strlen(text)}, &(pc_operator){0}, &(int){0},
                       &(pc_diag){0}) == PC_OK;
}

static void begin_clause(pc_clause *clause, pc_operator op, int spatial_dims) {
  memset(clause, 0, sizeof *clause);
  clause->op = op;
  clause->spatial_dims = spatial_dims;
  for (pc_parameter id = 0; id < PC_PARAMETER_COUNT; id++)
    for (int axis = 0; axis < pc_axis_count(id, spatial_dims); axis++)
      clause->constraints[id][axis] = whole_range(id);
}

static pc_status read_clause(pc_clause *clause, pc_operator op, int spatial_dims, pc_span words,
                             pc_diag *diag) {
  begin_clause(clause, op, spatial_dims);
  pc_status status = read_words(clause, words, 0, diag);
  PC_TRY(status == PC_UNSUPPORTED ? PC_INVALID : status);
  const char *usual = pc_operators[op]->usual;
  return read_words(clause, (pc_span){usual, strlen(usual)}, clause->named, diag);
}

// Skips those that are blank.
static bool take_clause(pc_span *rest, pc_span *clause) {
  for (pc_span word; rest->length;) {
    pc_span words = *clause = take(rest, ";");
    if (take_word(&words, &word))
      return true;
  }
  return false;
}

// Gives the place after the last clause, without counting it.
static pc_status make_room(pc_space **space, pc_clause **clause, pc_diag *diag) {
  int count = *space ? (*space)->count : 0;
  if (count == PC_MOST_CLAUSES)
    return PC_FAIL(diag, PC_LIMIT, "a space has at most %d clauses", PC_MOST_CLAUSES);
  pc_space *grown = realloc(*space, sizeof *grown + ((size_t)count + 1) * sizeof(pc_clause));
  if (!grown)
    return PC_OUT_OF_MEMORY(diag);
  grown->count = count;
  *space = grown;
  *clause = &grown->clauses[count];
  return PC_OK;
}

static pc_status read_space(pc_span rest, pc_space **space, pc_diag *diag) {
  for (pc_span words; take_clause(&rest, &words); (*space)->count++) {
    pc_operator op;
    int spatial_dims = 0;
    pc_clause *clause = NULL;
    PC_TRY(read_operator(&words, &op, &spatial_dims, diag));
    PC_TRY(make_room(space, &clause, diag));
    PC_TRY(read_clause(clause, op, spatial_dims, words, diag));
  }
  return *space ? PC_OK : PC_FAIL(diag, PC_INVALID, "the space names no operator, such as conv2d");
}

pc_status pc_parse_space(const char *text, pc_space **space, pc_diag *diag) {
  *space = NULL;
  pc_status status = read_space((pc_span){text, strlen(text)}, space, diag);
  if (status != PC_OK) {
    free(*space);
    *space = NULL;
  }
  return status;
}

// Adds what the words leave of each clause of `whole`. It is an error if they fit none.
static pc_status narrow(const pc_space *whole, pc_span words, pc_space **left, pc_diag *diag) {
  pc_span rest = words, first;
  take_word(&rest, &first);
  bool is_for_all = memchr(first.start, '=', first.length), fits = false;
  pc_operator op = 0;
  int spatial_dims = 0;
  if (!is_for_all)
    PC_TRY(read_operator(&words, &op, &spatial_dims, diag));
  pc_diag_set(diag, "the kernel takes no %.*s", PC_SPAN_ARGS(first));
  PC_FOR_EACH (each, whole->clauses, whole->count) {
    if (!is_for_all && (each->op != op || each->spatial_dims != spatial_dims))
      continue;
    pc_clause *clause = NULL;
    PC_TRY(make_room(left, &clause, diag));
    *clause = *each;
    if (read_words(clause, words, 0, diag) != PC_OK)
      continue;
    clause->named = each->named | (clause->named & ~PC_FOLLOWERS);
    clause->has_strided_views &= each->has_strided_views;
    clause->has_finite_data |= each->has_finite_data;
    (*left)->count++;
    fits = true;
  }
  return fits ? PC_OK : PC_INVALID;
}

pc_status pc_narrow_space(pc_space **space, const char *text, pc_diag *diag) {
  pc_space *left = NULL;
  pc_status status = PC_FAIL(diag, PC_INVALID, "the space is blank");
  for (pc_span rest = {text, strlen(text)}, words; take_clause(&rest, &words);)
    if ((status = narrow(*space, words, &left, diag)) != PC_OK)
      break;
  free(status == PC_OK ? *space : left);
  *space = status == PC_OK ? left : *space;
  return status;
}

pc_status pc_require_in_space(const char *text, const pc_problem *problem, pc_diag *diag) {
  pc_parameter violated = PC_PARAMETER_COUNT;
  for (pc_span rest = {text, strlen(text)}, words; take_clause(&rest, &words);) {
    pc_operator op;
    int spatial_dims = 0;
    PC_TRY(read_operator(&words, &op, &spatial_dims, diag));
    if (op != problem->op || spatial_dims != problem->spatial_dims)
      continue;
    pc_clause clause;
    PC_TRY(read_clause(&clause, op, spatial_dims, words, diag));
    violated = pc_find_violation(&clause, problem);
    if (violated == PC_PARAMETER_COUNT)
      return PC_OK;
  }
  if (violated == PC_PARAMETER_COUNT)
    return PC_FAIL(diag, PC_UNSUPPORTED, "the kernel's space has no %s",
                   pc_format_operator(problem->op, problem->spatial_dims).text);
  return PC_FAIL(diag, PC_UNSUPPORTED, "%s=%s is outside the kernel's space",
                 pc_parameters[violated].name, pc_format_parameter(problem, violated).text);
}

pc_status pc_problem_parse(const char *text, pc_problem *problem, pc_diag *diag) {
  pc_span words = {text, strlen(text)};
  pc_operator op;
  int spatial_dims = 0;
  pc_clause clause;
  PC_TRY(read_operator(&words, &op, &spatial_dims, diag));
  begin_clause(&clause, op, spatial_dims);
  if (read_words(&clause, words, 0, diag) != PC_OK)
    return PC_INVALID;
  *problem = pc_plainest_problem(op, spatial_dims);
  for (pc_parameter id = 0; id < PC_FIRST_DERIVED; id++) {
    for (int axis = 0; axis < pc_axis_count(id, spatial_dims); axis++) {
      const pc_constraint *given = &clause.constraints[id][axis];
      if (clause.named >> id & 1 && given->choice_count != 1)
        return PC_FAIL(diag, PC_INVALID, "a problem has one value for %s", pc_parameters[id].name);
      pc_put_parameter(problem, id, axis,
                       given->choice_count ? *given->choices : pc_implied_value(problem, id, axis));
    }
  }
  PC_TRY(pc_problem_finish(problem, diag));
  pc_parameter violated = pc_find_violation(&clause, problem);
  if (violated < PC_PARAMETER_COUNT)
    return PC_FAIL(diag, PC_INVALID, "the other parameters make %s %s",
                   pc_parameters[violated].name, pc_format_parameter(problem, violated).text);
  return PC_OK;
}
