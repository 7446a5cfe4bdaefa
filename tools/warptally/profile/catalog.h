// What profiles have in common: names, sources, files and kernels' code. One copy of each outlasts
// the profiles that hold it, so two are equal if their addresses are.
#ifndef WARPTALLY_PROFILE_CATALOG_H
#define WARPTALLY_PROFILE_CATALOG_H

#include "profile/profile.h"

struct catalog {
  struct arena *arena;
  struct map strings;
  struct map sources;
  struct map files_by_key;
  struct map codes;     // By a hash of their records and sources.
  struct map functions; // Likewise.
  struct map frames;    // Of host code.
  LIST(struct file *) files;
};

// Null stays null.
const char *catalog_string(struct catalog *catalog, const char *text);
const struct source *catalog_source(struct catalog *catalog, const char *text, size_t length);
// The file's strings and source must be the catalog's.
const struct file *catalog_file(struct catalog *catalog, struct file file);

// The text after its byte order mark, if it has one.
const char *skip_byte_order_mark(const char *text, size_t length);

#endif
