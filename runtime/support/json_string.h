#ifndef WARPTALLY_SUPPORT_JSON_STRING_H
#define WARPTALLY_SUPPORT_JSON_STRING_H

#include <stddef.h>
#include <stdio.h>

// The length of the valid UTF-8 sequence that `text` starts with, or 0 if there is none.
size_t utf8_length(const char *text);

// Gives any bytes to `put` as a JSON string, piece by piece. What is not UTF-8 becomes U+FFFD.
void spell_json_string(const char *text, void (*put)(const char *bytes, size_t length, void *to),
                       void *to);
// Writes the same to a file, and a null pointer as null.
void put_json_string(FILE *out, const char *text);

#endif
