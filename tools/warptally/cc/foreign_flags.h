// Flags that are not nvcc's: clang's own, and those that a build meant for its host compiler.
#ifndef WARPTALLY_CC_FOREIGN_FLAGS_H
#define WARPTALLY_CC_FOREIGN_FLAGS_H

#include "cc/build.h"

// Whether the word belongs to a family of clang's flags, in which clang reports an unknown one.
bool is_for_clang(const char *word);
// Whether the next word is this flag's value.
bool takes_next_word(const char *word);

// `value` is null, or the word that takes_next_word asked for.
void take_clang_flag(struct build *build, const char *word, const char *value);
void take_host_flag(struct build *build, const char *word, const char *value);

#endif
