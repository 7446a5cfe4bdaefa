// The machine code that has line tables, by the checksum that CUPTI knows it by. It has a lock of
// its own.
#ifndef WARPTALLY_HARDWARE_CUBINS_H
#define WARPTALLY_HARDWARE_CUBINS_H

#include "image/line_table.h"

// Until then none is kept. It is the only one of these that calls the dynamic loader.
void cubins_start(void);

// Keeps a copy of a module that is being loaded.
void cubins_add(const char *bytes, size_t size);

// Where a function is. All of it lasts.
struct function_home {
  const struct cubin *cubin;
  const struct line_table *table; // Null if it was not found.
  size_t index;                   // Of its symbol.
};

// A cubin that was not added is sought in the files of the program.
struct function_home cubins_find(uint32_t checksum, const char *function);

#endif
