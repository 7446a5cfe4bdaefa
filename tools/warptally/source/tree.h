// Where the files that a profile names lie on this machine, and in the repository.
#ifndef WARPTALLY_SOURCE_TREE_H
#define WARPTALLY_SOURCE_TREE_H

#include "analysis/report.h"
#include "profile/catalog.h"

struct tree {
  struct arena *arena;
  // These three are absolute, and end in a slash.
  const char *here;
  const char *root;
  const char *real_root; // With links followed.
  struct map whereabouts;
  struct map sources;
  struct catalog catalog;
};

struct whereabouts {
  const char *path;    // Absolute.
  const char *in_root; // Relative to the root; null if it lies outside.
  const char *shown;   // For an editor that is in the working folder.
};

// Without a `root`, it is the nearest folder that has a .git, or else the working folder. One that
// is given need not exist: it may be where the repository lay when the program was compiled.
struct tree *open_tree(struct arena *arena, const char *root);

// The place must have a file.
const struct whereabouts *find_file(struct tree *tree, const struct place *place);
// The place's file as it is on disk. Null unless it has the place's text on that line.
const struct source *source_on_disk(struct tree *tree, const struct place *place);

// A line of a file that the command itself was given.
struct place place_in_argument(struct arena *arena, const char *path, uint32_t line);

#endif
