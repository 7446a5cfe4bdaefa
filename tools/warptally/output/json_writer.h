// Writes JSON as it goes, so that its size costs no memory. Each value goes under `key` in an
// object, or into an array if that is null.
#ifndef WARPTALLY_OUTPUT_JSON_WRITER_H
#define WARPTALLY_OUTPUT_JSON_WRITER_H

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

struct json {
  FILE *out;
  int depth;
  bool has_items; // Of the innermost open object or array.
  bool is_dense;  // With no blanks, since no person reads it.
};

void begin_value(struct json *json, const char *key);
void open_nested(struct json *json, const char *key, char bracket);
void close_nested(struct json *json, char bracket);
// An empty literal is written as null.
void put_literal(struct json *json, const char *key, const char *literal);
void put_flag(struct json *json, const char *key, bool flag);
void put_number(struct json *json, const char *key, uint64_t number);
void put_number_if(struct json *json, const char *key, bool is_known, uint64_t number);
void put_real_if(struct json *json, const char *key, bool is_known, double value);
void put_string(struct json *json, const char *key, const char *text);
// Both are null without a file.
void put_file_and_line(struct json *json, const char *file, uint32_t line);

#endif
