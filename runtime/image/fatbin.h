// The container that holds a program's device code, once for each architecture and form.
#ifndef WARPTALLY_IMAGE_FATBIN_H
#define WARPTALLY_IMAGE_FATBIN_H

#include "image/bytes.h"

struct fatbin_entry {
  struct bytes code;     // Empty if there is no such entry.
  uint32_t architecture; // As 90 for sm_90.
  size_t expanded_size;  // Zero unless it is compressed.
};

// Of each form, the entry closest to what an H100 would run.
struct fatbin {
  struct fatbin_entry ptx;
  struct fatbin_entry cubin;
  struct fatbin_entry zstd_ptx;
  struct fatbin_entry zstd_cubin;
  bool has_compressed_entry;
};

// `wrapper` is what __cudaRegisterFatBinary was given. False if it is damaged or no fat binary.
bool fatbin_read(const void *wrapper, struct fatbin *fatbin);

// Visits each cubin of a run of fat binaries that is plain or that zstd can expand, for as long as
// `visit` returns true.
void fatbin_visit_cubins(struct bytes section,
                         bool (*visit)(struct fatbin_entry cubin, void *state), void *state);

// Visits the PTX of each fat binary that lies among other data, and the cubins whose architecture
// has none. They are plain, or for zstd.
void fatbin_visit_entries(struct bytes data,
                          void (*visit)(struct fatbin_entry entry, bool is_ptx, void *state),
                          void *state);

#endif
