#ifndef WARPTALLY_SUPPORT_JSON_STRING_H
#define WARPTALLY_SUPPORT_JSON_STRING_H

#include "support/plain_text.h"
#include <stdio.h>

// Gives any bytes to `put` as a JSON string, piece by piece. What is not UTF-8 becomes U+FFFD.
// All controls are escaped, since JSON is read on terminals too.
void spell_json_string(const char *text, void (*put)(const char *bytes, size_t length, void *to),
                       void *to);
// Writes the same to a file, and a null pointer as null.
void put_json_string(FILE *out, const char *text);

#endif
