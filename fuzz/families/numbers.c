#include "fuzz/families/spec.h"

pc_numbers pc_numbers_of(const int64_t *values, int count) {
  pc_numbers numbers = {.count = count};
  for (int i = 0; i < count; i++)
    numbers.at[i] = values[i];
  return numbers;
}

pc_numbers pc_numbers_filled(int64_t value, int count) {
  pc_numbers numbers = {.count = count};
  for (int i = 0; i < count; i++)
    numbers.at[i] = value;
  return numbers;
}

void pc_numbers_append(pc_numbers *numbers, int64_t value, pc_form form) {
  numbers->at[numbers->count] = value;
  numbers->forms[numbers->count++] = (uint8_t)form;
}

void pc_numbers_remove(pc_numbers *numbers, int index) {
  numbers->count--;
  for (int i = index; i < numbers->count; i++) {
    numbers->at[i] = numbers->at[i + 1];
    numbers->forms[i] = numbers->forms[i + 1];
  }
}

int pc_numbers_find(const pc_numbers *numbers, int64_t value) {
  for (int i = 0; i < numbers->count; i++)
    if (numbers->at[i] == value)
      return i;
  return -1;
}

void pc_numbers_swap(pc_numbers *numbers, int a, int b) {
  pc_numbers old = *numbers;
  numbers->at[a] = old.at[b];
  numbers->at[b] = old.at[a];
  numbers->forms[a] = old.forms[b];
  numbers->forms[b] = old.forms[a];
}

void pc_remove_dim_from(pc_numbers *dims, int64_t value) {
  if (pc_numbers_find(dims, value) >= 0)
    pc_numbers_remove(dims, pc_numbers_find(dims, value));
  for (int i = 0; i < dims->count; i++)
    dims->at[i] -= dims->at[i] > value;
}
