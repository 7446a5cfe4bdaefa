#include "profile/decoder.h"

#include <string.h>

void mark_bad(struct decoder *decoder, const char *field) {
  if (!decoder->bad_field)
    decoder->bad_field = field;
}

uint64_t number_below(struct decoder *decoder, const json_t *value, const char *field,
                      uint64_t limit) {
  json_int_t number = json_integer_value(value);
  if (json_is_integer(value) && number >= 0 && (uint64_t)number < limit)
    return (uint64_t)number;
  mark_bad(decoder, field);
  return 0;
}

uint64_t get_number(struct decoder *decoder, const json_t *object, const char *field) {
  return number_below(decoder, json_object_get(object, field), field, UINT64_MAX);
}

const char *get_string(struct decoder *decoder, const json_t *object, const char *field) {
  const char *text = json_string_value(json_object_get(object, field));
  if (!text)
    mark_bad(decoder, field);
  return text ? arena_string(decoder->arena, text) : "";
}

const json_t *get_array(struct decoder *decoder, const json_t *object, const char *field) {
  const json_t *array = json_object_get(object, field);
  if (!json_is_array(array))
    mark_bad(decoder, field);
  return array;
}

void get_numbers(struct decoder *decoder, const json_t *object, const char *field,
                 uint64_t *numbers, size_t count) {
  const json_t *array = get_array(decoder, object, field);
  if (json_array_size(array) != count)
    mark_bad(decoder, field);
  for (size_t i = 0; i < count && !decoder->bad_field; i++)
    numbers[i] = number_below(decoder, json_array_get(array, i), field, UINT64_MAX);
}

size_t get_choice(struct decoder *decoder, const json_t *object, const char *field,
                  const char *const *names, size_t count) {
  const char *name = json_string_value(json_object_get(object, field));
  if (!name) {
    mark_bad(decoder, field);
    return count;
  }
  size_t choice = 0;
  while (choice < count && strcmp(name, names[choice]) != 0)
    choice++;
  return choice;
}

uint64_t optional_number(struct decoder *decoder, const json_t *object, const char *field) {
  return json_object_get(object, field) ? get_number(decoder, object, field) : 0;
}

const char *optional_string(struct decoder *decoder, const json_t *object, const char *field) {
  return json_object_get(object, field) ? get_string(decoder, object, field) : NULL;
}

bool optional_flag(const json_t *object, const char *field) {
  return json_is_true(json_object_get(object, field));
}
