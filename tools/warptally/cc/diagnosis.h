// Says what to change where a compiler's error has a known cause.
#ifndef WARPTALLY_CC_DIAGNOSIS_H
#define WARPTALLY_CC_DIAGNOSIS_H

#include <stdbool.h>
#include <stdio.h>

#define SHARED_OBJECT_ERROR "initialization is not supported for __shared__ variables"
#define PERCENT_SIGN_ERROR "invalid % escape in inline assembly string"

void remove_colour(char *line);

// Copies the messages to stderr. If their command has failed, the advice follows them.
void pass_on_messages(FILE *messages, bool has_failed, bool has_colour);

#endif
