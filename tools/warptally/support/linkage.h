// How a program is linked, as far as its file shows.
#ifndef WARPTALLY_SUPPORT_LINKAGE_H
#define WARPTALLY_SUPPORT_LINKAGE_H

#include <stdbool.h>

// Whether it has device code, and asks no shared library to register it. False for a script, or a
// file that can't be read.
bool has_static_cudart(const char *path);

// Whether an object or an archive holds the result of linking relocatable device code.
bool holds_linked_device_code(const char *path);
// Whether it holds device code that launches kernels, or calls CUDA otherwise.
bool calls_device_runtime(const char *path);

// Calls `visit` with what follows the label in each of the file's strings that has it.
void visit_labelled_strings(const char *path, const char *label,
                            void (*visit)(void *context, const char *rest), void *context);

#endif
