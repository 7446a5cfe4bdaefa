#include "diff/fingerprint.h"

#include "support/hash.h"
#include <ctype.h>
#include <string.h>

// What is read of a line, and how far from a place its neighbours are looked for.
enum { MOST_BYTES = 1024, MOST_DISTANCE = 4 * CONTEXT_LINES };

static size_t length_of_code(const char *text) {
  size_t length = strnlen(text, MOST_BYTES);
  const char *comment = memmem(text, length, "//", 2);
  return comment ? (size_t)(comment - text) : length;
}

uint64_t hash_code(const char *text) {
  uint64_t hash = EMPTY_HASH;
  for (size_t i = 0, length = text ? length_of_code(text) : 0; i < length; i++)
    if ((unsigned char)text[i] > ' ')
      hash = hash_bytes(hash, text + i, 1);
  return hash == EMPTY_HASH ? 0 : hash;
}

// The hash of the next line of code beyond `*distance` lines from the place, or zero.
static uint64_t next_code(const struct place *place, int direction, int *distance) {
  uint64_t hash = 0;
  while (!hash && place->source && *distance < MOST_DISTANCE)
    hash = hash_code(source_line(place->source, place->line + (uint32_t)(direction * ++*distance)));
  return hash;
}

void hash_contexts(const struct place *place, uint64_t hashes[CONTEXT_LINES + 1]) {
  int distance = 0;
  hashes[0] = hash_code(place->text);
  for (size_t i = 1; i <= CONTEXT_LINES; i++) {
    uint64_t above = next_code(place, -1, &distance);
    hashes[i] = hash_bytes(hashes[i - 1], (const char *)&above, sizeof above);
  }
}

static bool is_in_word(char byte) {
  return isalnum((unsigned char)byte) || byte == '_' || byte & 0x80;
}

uint64_t hash_without_names(const char *text) {
  uint64_t hash = EMPTY_HASH;
  bool is_name = false;
  for (size_t i = 0, length = text ? length_of_code(text) : 0; i < length; i++) {
    bool goes_on = i && is_in_word(text[i - 1]) && is_in_word(text[i]);
    if (!goes_on)
      is_name = is_in_word(text[i]) && !isdigit((unsigned char)text[i]);
    if ((unsigned char)text[i] > ' ' && !(is_name && goes_on))
      hash = hash_bytes(hash, is_name ? "_" : text + i, 1);
  }
  return hash == EMPTY_HASH ? 0 : hash;
}

struct fingerprint fingerprint_of(const struct place *place) {
  const char *text = place->text;
  struct fingerprint print = {.text = hash_code(text),
                              .above = next_code(place, -1, &(int){0}),
                              .below = next_code(place, 1, &(int){0})};
  for (size_t end = 0, length = text ? length_of_code(text) : 0; end < length; end++) {
    size_t start = end;
    while (end < length && is_in_word(text[end]))
      end++;
    uint64_t hash = hash_bytes(EMPTY_HASH, text + start, end - start);
    hash ^= hash >> 32;
    if (end > start)
      print.words[hash / 64 % WORD_SET_SIZE] |= 1ULL << hash % 64;
  }
  return print;
}

// Of those that both have.
static int count_words(const struct fingerprint *left, const struct fingerprint *right) {
  int both = 0;
  for (size_t i = 0; i < WORD_SET_SIZE; i++)
    both += __builtin_popcountll(left->words[i] & right->words[i]);
  return both;
}

double common_words(const struct fingerprint *left, const struct fingerprint *right) {
  int both = count_words(left, right);
  int either = count_words(left, left) + count_words(right, right) - both;
  return either ? (double)both / either : 0;
}

double contained_words(const struct fingerprint *left, const struct fingerprint *right) {
  int lefts = count_words(left, left);
  int rights = count_words(right, right);
  int fewer = lefts < rights ? lefts : rights;
  return fewer ? (double)count_words(left, right) / fewer : 0;
}
