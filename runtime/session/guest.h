// Output that cannot harm the program: a closed pipe or a file size limit raises no signal.
#ifndef WARPTALLY_SESSION_GUEST_H
#define WARPTALLY_SESSION_GUEST_H

#include <stdbool.h>
#include <stddef.h>

enum { GUEST_MESSAGE_BYTES = 1024 };

// Writes everything, or sets errno and returns false.
bool guest_write(int file, const char *bytes, size_t length);

// Prints one line on stderr, after "warptally: ", with controls replaced.
__attribute__((format(printf, 1, 2))) void guest_say(const char *format, ...);

#endif
