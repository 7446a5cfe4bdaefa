// What the matcher sees of a line of source.
#ifndef WARPTALLY_DIFF_FINGERPRINT_H
#define WARPTALLY_DIFF_FINGERPRINT_H

#include "analysis/report.h"

enum { CONTEXT_LINES = 32, WORD_SET_SIZE = 4 };

struct fingerprint {
  uint64_t text; // Each of these three is a hash, or zero if there is no such line.
  uint64_t above;
  uint64_t below;
  uint64_t words[WORD_SET_SIZE]; // A bit for each name and number.
};

// Zero for null, and for a line that has no code.
uint64_t hash_code(const char *text);
// The same, with every name alike.
uint64_t hash_without_names(const char *text);
// Item n is a hash of the line and the n lines of code above it.
void hash_contexts(const struct place *place, uint64_t hashes[CONTEXT_LINES + 1]);

struct fingerprint fingerprint_of(const struct place *place);
// The share of two lines' words that both have.
double common_words(const struct fingerprint *left, const struct fingerprint *right);
// The share of the shorter line's words that the other has.
double contained_words(const struct fingerprint *left, const struct fingerprint *right);

#endif
