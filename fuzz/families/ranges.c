#include "fuzz/families/ranges.h"

#include "check/problem/text.h"

enum { LINE_WIDTH = 100, MOST_WORDS_SHOWN = 6 };

static const char *const layout_names[] = {"channels_first", "channels_last", "others"};

static int layout_class(int64_t value) {
  for (int dims = 1; dims <= PC_MAX_SPATIAL; dims++)
    for (int is_last = 0; is_last < 2; is_last++)
      if (value == pc_layout_value(dims, is_last))
        return is_last;
  return 2;
}

static bool has_numbers(int column) {
  return column == PC_PARAM_LANES || pc_is_numeric((pc_parameter)column);
}

static void widen(pc_range_row *row, int column, struct pc_value_range added) {
  struct pc_value_range *range = &row->columns[column];
  *range = row->noted >> column & 1 ? (struct pc_value_range){pc_min(range->least, added.least),
                                                              pc_max(range->most, added.most),
                                                              range->words | added.words}
                                    : added;
  row->noted |= PC_BIT(column);
}

void pc_note_value(pc_range_row *row, int column, int64_t value) {
  bool is_layout = !has_numbers(column) && pc_parameters[column].kind == PC_KIND_LAYOUT;
  widen(
      row, column,
      (struct pc_value_range){
          value, value, has_numbers(column) ? 0 : PC_BIT(is_layout ? layout_class(value) : value)});
}

void pc_note_values(pc_range_row *row, int column, const pc_numbers *values) {
  for (int i = 0; i < values->count; i++)
    pc_note_value(row, column, values->at[i]);
}

void pc_note_case_ranges(const pc_case_spec *spec, pc_ranges *ranges) {
  // Its other dims are 1, so it would make the range look wider than the sizes that were tried.
  if (spec->has_long_dim)
    return;
  bool has_main_op = false;
  for (int i = spec->count - 1; i >= 0; i--)
    has_main_op |= spec->steps[i].family && !spec->steps[i].family->is_auxiliary;
  for (const pc_step *step = spec->steps; step < spec->steps + spec->count; step++)
    if (step->family && !(has_main_op && step->family->is_auxiliary))
      step->family->note_ranges(spec, step, ranges);
}

void pc_unite_ranges(pc_ranges *ranges, const pc_ranges *other) {
  for (int row = 0; row < PC_COUNT_OF(ranges->rows); row++)
    for (uint64_t noted = other->rows[row].noted; noted; noted &= noted - 1)
      widen(&ranges->rows[row], __builtin_ctzll(noted),
            other->rows[row].columns[__builtin_ctzll(noted)]);
}

static json_t *range_json(int column, const struct pc_value_range *range) {
  if (has_numbers(column))
    return pc_json_integers((int64_t[]){range->least, range->most}, 2);
  json_t *words = json_array();
  for (uint64_t left = range->words; left; left &= left - 1)
    pc_json_append(
        &words,
        json_string(pc_parameters[column].kind == PC_KIND_LAYOUT
                        ? layout_names[__builtin_ctzll(left)]
                        : pc_format_value((pc_parameter)column, __builtin_ctzll(left)).text));
  return words;
}

void pc_add_ranges_to_table(const pc_ranges *ranges, json_t **table) {
  json_t *own = json_object();
  for (int row = 0; row < PC_COUNT_OF(ranges->rows); row++) {
    if (!ranges->rows[row].noted)
      continue;
    json_t *columns = json_object();
    for (uint64_t noted = ranges->rows[row].noted; noted; noted &= noted - 1) {
      int column = __builtin_ctzll(noted);
      json_object_set_new(columns, column == PC_PARAM_LANES ? "lanes" : pc_parameters[column].name,
                          range_json(column, &ranges->rows[row].columns[column]));
    }
    int place = row - PC_FAMILY_COUNT;
    json_object_set_new(own,
                        place < 0 ? pc_families[row]->name
                                  : pc_format_operator((pc_operator)(place / PC_MAX_SPATIAL),
                                                       place % PC_MAX_SPATIAL + 1)
                                        .text,
                        columns);
  }
  pc_unite_range_tables(table, own);
  json_decref(own);
}

static int64_t end_of(const json_t *range, size_t which) {
  return json_integer_value(json_array_get(range, which));
}

// Words are kept sorted, so that the order of the cases does not show.
static void unite_range(json_t *range, json_t *other) {
  if (json_is_integer(json_array_get(range, 0))) {
    json_array_set_new(range, 0, json_integer(pc_min(end_of(range, 0), end_of(other, 0))));
    json_array_set_new(range, 1, json_integer(pc_max(end_of(range, 1), end_of(other, 1))));
    return;
  }
  for (size_t i = 0; i < json_array_size(other); i++) {
    const char *word = json_string_value(json_array_get(other, i)), *next;
    size_t place = 0;
    while ((next = json_string_value(json_array_get(range, place))) && word &&
           strcmp(next, word) < 0)
      place++;
    if (word && !(next && !strcmp(next, word)))
      json_array_insert_new(range, place, json_string(word));
  }
}

static json_t *member_of(json_t *object, const char *name, json_t *fresh) {
  if (json_object_get(object, name))
    json_decref(fresh);
  else
    json_object_set_new(object, name, fresh);
  return json_object_get(object, name);
}

void pc_unite_range_tables(json_t **table, json_t *other) {
  const char *op, *name;
  json_t *row, *range;
  json_object_foreach (other, op, row) {
    *table = *table ? *table : json_object();
    json_t *own = member_of(*table, op, json_object());
    json_object_foreach (row, name, range)
      unite_range(member_of(own, name,
                            json_is_integer(json_array_get(range, 0)) ? json_deep_copy(range)
                                                                      : json_array()),
                  range);
  }
}

// As a space would have it.
static pc_problem_text format_range(const char *name, const json_t *range) {
  pc_problem_text text = {""};
  pc_append_words(&text, " %.40s=", name);
  bool is_numeric = json_is_integer(json_array_get(range, 0));
  if (is_numeric)
    pc_append_words(&text, "%lld", (long long)end_of(range, 0));
  if (is_numeric && end_of(range, 1) != end_of(range, 0))
    pc_append_words(&text, "..%lld", (long long)end_of(range, 1));
  if (json_array_size(range) > MOST_WORDS_SHOWN) {
    pc_append_words(&text, "(%zu values)", json_array_size(range));
    return text;
  }
  for (size_t i = 0; !is_numeric && json_is_string(json_array_get(range, i)); i++)
    pc_append_words(&text, "%s%s", i ? "," : "", json_string_value(json_array_get(range, i)));
  return text;
}

static const char *next_name(json_t *table, const char *after) {
  const char *name, *next = NULL;
  json_t *row;
  json_object_foreach (table, name, row)
    if (strcmp(name, after) > 0 && (!next || strcmp(name, next) < 0))
      next = name;
  return next;
}

void pc_print_ranges(json_t *table, int indent, FILE *stream) {
  bool is_first = true;
  for (const char *op = ""; (op = next_name(table, op)); is_first = false) {
    int column = (is_first ? indent : 0) + fprintf(stream, "%*s%s", is_first ? 0 : indent, "", op);
    const char *name;
    json_t *range;
    json_object_foreach (json_object_get(table, op), name, range) {
      pc_problem_text text = format_range(name, range);
      if (column + (int)strlen(text.text) > LINE_WIDTH)
        column = fprintf(stream, "\n%*s", indent + 1, "") - 1;
      column += fprintf(stream, "%s", text.text);
    }
    fputc('\n', stream);
  }
}
