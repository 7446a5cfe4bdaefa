#include "support/spelling.h"

#include "support/compare.h"
#include <ctype.h>
#include <stdint.h>
#include <string.h>

enum { LONGEST_WORD = 160, MOST_EDITS = 3 };

size_t edit_distance(const char *word, size_t length, const char *name) {
  if (length > LONGEST_WORD)
    return SIZE_MAX;
  size_t row[LONGEST_WORD + 1];
  for (size_t i = 0; i <= length; i++)
    row[i] = i;
  for (; *name; name++) {
    size_t diagonal = row[0]++;
    for (size_t i = 1; i <= length; i++) {
      size_t replaced =
          diagonal + (tolower((unsigned char)word[i - 1]) != tolower((unsigned char)*name));
      diagonal = row[i];
      row[i] = smaller(replaced, smaller(row[i], row[i - 1]) + 1);
    }
  }
  return row[length];
}

const char *nearest_name(const char *word, size_t length, const char *const *names) {
  const char *nearest = NULL;
  size_t fewest = smaller(MOST_EDITS, (length + 1) / 2) + 1;
  for (; *names; names++) {
    size_t edits = edit_distance(word, length, *names);
    if (edits < fewest) {
      fewest = edits;
      nearest = *names;
    }
  }
  return nearest;
}
