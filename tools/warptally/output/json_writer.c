#include "output/json_writer.h"

#include "output/metrics.h"
#include "support/json_string.h"

// Deeper than this, an object stays on one line.
enum { INDENTED_DEPTH = 4 };

// A report has millions of small pieces, for which stdio's formatting and locking are too slow.
static void put_text(struct json *json, const char *text) {
  for (; *text; text++)
    putc_unlocked(*text, json->out);
}

static void begin_line(struct json *json) {
  if (json->is_dense)
    return;
  put_text(json, "\n");
  for (int i = 0; i < json->depth; i++)
    put_text(json, "  ");
}

void begin_value(struct json *json, const char *key) {
  if (json->has_items)
    putc_unlocked(',', json->out);
  if (json->depth && json->depth <= INDENTED_DEPTH)
    begin_line(json);
  else if (json->has_items && !json->is_dense)
    putc_unlocked(' ', json->out);
  if (key) {
    put_text(json, "\"");
    put_text(json, key);
    put_text(json, json->is_dense ? "\":" : "\": ");
  }
  json->has_items = true;
}

void open_nested(struct json *json, const char *key, char bracket) {
  begin_value(json, key);
  putc_unlocked(bracket, json->out);
  json->depth++;
  json->has_items = false;
}

void close_nested(struct json *json, char bracket) {
  if (json->depth-- <= INDENTED_DEPTH && json->has_items)
    begin_line(json);
  putc_unlocked(bracket, json->out);
  json->has_items = true;
}

void put_literal(struct json *json, const char *key, const char *literal) {
  begin_value(json, key);
  put_text(json, *literal ? literal : "null");
}

void put_flag(struct json *json, const char *key, bool flag) {
  put_literal(json, key, flag ? "true" : "false");
}

void put_number(struct json *json, const char *key, uint64_t number) {
  char digits[sizeof "18446744073709551615"] = "";
  char *first = digits + sizeof digits - 1;
  do
    *--first = (char)('0' + number % 10);
  while (number /= 10);
  put_literal(json, key, first);
}

void put_number_if(struct json *json, const char *key, bool is_known, uint64_t number) {
  if (is_known)
    put_number(json, key, number);
  else
    put_literal(json, key, "");
}

void put_real_if(struct json *json, const char *key, bool is_known, double value) {
  put_literal(json, key, is_known ? real_reading(value).text : "");
}

void put_string(struct json *json, const char *key, const char *text) {
  begin_value(json, key);
  put_json_string(json->out, text);
}

void put_file_and_line(struct json *json, const char *file, uint32_t line) {
  put_string(json, "file", file);
  put_number_if(json, "line", file, line);
}
