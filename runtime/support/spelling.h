// Suggestions for misspelt names.
#ifndef WARPTALLY_SUPPORT_SPELLING_H
#define WARPTALLY_SUPPORT_SPELLING_H

#include <stddef.h>

// The name that the first `length` bytes of `word` most likely meant, or null if none is close.
// `names` ends with a null.
const char *nearest_name(const char *word, size_t length, const char *const *names);

#endif
