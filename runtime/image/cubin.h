// A cubin: the ELF file that ptxas or nvlink wrote for one architecture.
#ifndef WARPTALLY_IMAGE_CUBIN_H
#define WARPTALLY_IMAGE_CUBIN_H

#include "image/bytes.h"

// A zeroed one has no sections.
struct cubin {
  struct bytes file;
  struct bytes headers;
  struct bytes names;
  size_t section_count;
};

struct cubin_section {
  const char *name;
  uint32_t type;
  uint32_t link;
  uint32_t info;
  struct bytes bytes; // Spoilt if they lie outside the file.
};

// False, with no sections in `cubin`, if the file is damaged.
bool cubin_read(struct bytes file, struct cubin *cubin);

// Nameless and spoilt if there is no such section.
struct cubin_section cubin_section(const struct cubin *cubin, size_t index);
// The section's index, or `section_count`.
size_t cubin_find(const struct cubin *cubin, const char *name);

// The index of a function's symbol, or zero.
size_t cubin_find_function(const struct cubin *cubin, const char *name);

// Code that ptxas has put behind a function's own: a callee, or one of its subroutines.
struct cubin_routine {
  const char *name; // Without the prefix that tells whose copy it is.
  uint64_t offset;
  uint64_t size;
};

// Finds the next one of the function with that index. `cursor` starts at zero.
bool cubin_next_routine(const struct cubin *cubin, size_t function, size_t *cursor,
                        struct cubin_routine *routine);

// Zero if the cubin does not say.
uint32_t cubin_registers(const struct cubin *cubin, const char *symbol);

#endif
