#include "output/json_writer.h"

#include "support/json_string.h"
#include <inttypes.h>

// Deeper than this, an object stays on one line.
enum { INDENTED_DEPTH = 4 };

void begin_value(struct json *json, const char *key) {
  if (json->has_items)
    fputc(',', json->out);
  if (json->depth && json->depth <= INDENTED_DEPTH)
    fprintf(json->out, "\n%*s", 2 * json->depth, "");
  else if (json->has_items)
    fputc(' ', json->out);
  if (key)
    fprintf(json->out, "\"%s\": ", key);
  json->has_items = true;
}

void open_nested(struct json *json, const char *key, char bracket) {
  begin_value(json, key);
  fputc(bracket, json->out);
  json->depth++;
  json->has_items = false;
}

void close_nested(struct json *json, char bracket) {
  if (json->depth-- <= INDENTED_DEPTH && json->has_items)
    fprintf(json->out, "\n%*s", 2 * json->depth, "");
  fputc(bracket, json->out);
  json->has_items = true;
}

void put_literal(struct json *json, const char *key, const char *literal) {
  begin_value(json, key);
  fputs(*literal ? literal : "null", json->out);
}

void put_flag(struct json *json, const char *key, bool flag) {
  put_literal(json, key, flag ? "true" : "false");
}

void put_number(struct json *json, const char *key, uint64_t number) {
  begin_value(json, key);
  fprintf(json->out, "%" PRIu64, number);
}

void put_number_if(struct json *json, const char *key, bool is_known, uint64_t number) {
  if (is_known)
    put_number(json, key, number);
  else
    put_literal(json, key, "");
}

void put_string(struct json *json, const char *key, const char *text) {
  begin_value(json, key);
  put_json_string(json->out, text);
}
