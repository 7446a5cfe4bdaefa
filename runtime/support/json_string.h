#ifndef WARPTALLY_SUPPORT_JSON_STRING_H
#define WARPTALLY_SUPPORT_JSON_STRING_H

#include <stddef.h>
#include <stdio.h>

// The length of the valid UTF-8 sequence that `text` starts with, or 0 if there is none.
size_t utf8_length(const char *text);

// Writes any bytes as a JSON string, and a null pointer as null. What is not UTF-8 becomes U+FFFD.
void put_json_string(FILE *out, const char *text);

#endif
