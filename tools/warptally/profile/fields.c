#include "profile/decoder.h"

#include <string.h>

void mark_bad(struct decoder *decoder, const char *field) {
  if (!decoder->fault)
    decoder->fault = field;
}

bool check_limit(struct decoder *decoder, uint64_t amount, uint64_t limit, const char *what) {
  if (amount > limit && !decoder->fault) {
    decoder->fault = what;
    decoder->passed_limit = limit;
  }
  return amount <= limit;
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

uint32_t line_number(struct decoder *decoder, const json_t *value, const char *field) {
  uint64_t line = number_below(decoder, value, field, UINT64_MAX);
  return check_limit(decoder, line, LAST_LINE, "for a line's number") ? (uint32_t)line : 0;
}

const char *get_text(struct decoder *decoder, const json_t *object, const char *field) {
  const json_t *text = json_object_get(object, field);
  if (!json_is_string(text))
    mark_bad(decoder, field);
  check_limit(decoder, json_string_length(text), MOST_TEXT_BYTES, "bytes in a name or message");
  return decoder->fault ? "" : json_string_value(text);
}

const char *get_name(struct decoder *decoder, const json_t *object, const char *field) {
  return catalog_string(decoder->catalog, get_text(decoder, object, field));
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
  for (size_t i = 0; i < count && !decoder->fault; i++)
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
  return json_object_get(object, field)
             ? arena_string(decoder->arena, get_text(decoder, object, field))
             : NULL;
}

const char *optional_name(struct decoder *decoder, const json_t *object, const char *field) {
  return json_object_get(object, field) ? get_name(decoder, object, field) : NULL;
}

const char *optional_path(struct decoder *decoder, const json_t *object, const char *field) {
  check_limit(decoder, json_string_length(json_object_get(object, field)), MOST_PATH_BYTES,
              "bytes in a path");
  return optional_name(decoder, object, field);
}

bool optional_flag(const json_t *object, const char *field) {
  return json_is_true(json_object_get(object, field));
}

void *latest(struct decoder *decoder, struct key key, size_t size, bool *is_new) {
  void *item = map_item(decoder->arena, &decoder->known, key.text, size, is_new);
  check_limit(decoder, decoder->known.count, MOST_RECORDS, "records that replace no other");
  return item;
}
