// The arguments that come from elsewhere: response files, and nvcc's two variables.
#ifndef WARPTALLY_CC_RESPONSE_FILES_H
#define WARPTALLY_CC_RESPONSE_FILES_H

#include "support/words.h"

// Gives all arguments in their order, or says what is wrong.
bool expand_arguments(struct arena *arena, words given, bool with_variables, words *expanded);

#endif
