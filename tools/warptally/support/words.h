// Lists of words, and the ways in which a command line packs several into one.
#ifndef WARPTALLY_SUPPORT_WORDS_H
#define WARPTALLY_SUPPORT_WORDS_H

#include "support/arena.h"
#include <stdbool.h>

// Text that was pasted from a web page has it for a blank.
#define NO_BREAK_SPACE "\xc2\xa0"

typedef LIST(const char *) words;

// `more` ends with a null.
void add_words(struct arena *arena, words *list, const char *const *more);
#define ADD(arena, list, ...) add_words(arena, &(list), (const char *[]){__VA_ARGS__, NULL})
void add_list(struct arena *arena, words *list, words more);
// Adds `prefix` before each one.
void add_each(struct arena *arena, words *list, const char *prefix, words more);
bool has_word(words list, const char *word);

// Whether a name in C could have it.
bool is_name_byte(char byte);
bool starts_with(const char *word, const char *prefix);
bool ends_with(const char *word, const char *suffix);
// `patterns` are apart by spaces. One that ends in '*' matches every word that starts so.
bool is_one_of(const char *word, const char *patterns);

// Splits at white space, as a shell does: with quotes and backslashes. False if a quote stays open.
bool split_at_spaces(struct arena *arena, const char *text, words *list);
// Splits at the commas that are outside double quotes and brackets; "\," is a plain comma.
words split_at_commas(struct arena *arena, const char *text);

const char *join(struct arena *arena, words list, const char *between);
// The word as a shell needs it.
const char *quoted(struct arena *arena, const char *word);
// The same for a terminal: a word with controls in it is spelt as $'...'.
const char *quoted_to_show(struct arena *arena, const char *word);
// The same for all of them, apart by spaces.
const char *command_line(struct arena *arena, words list);

#endif
