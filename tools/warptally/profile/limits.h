// What the reader refuses. docs/profile-format.md states the same limits to users.
#ifndef WARPTALLY_PROFILE_LIMITS_H
#define WARPTALLY_PROFILE_LIMITS_H

#define MOST_FILE_BYTES (4ULL << 30)
#define LARGEST_METRIC 1e30

enum {
  // Small, so that a large file of another kind is refused at once.
  MOST_HEADER_BYTES = 64 << 10,
  MOST_RECORD_BYTES = 64 << 20,
  MOST_RECORD_ITEMS = 1 << 22, // Each takes 24 bytes while its record is parsed.
  MOST_NESTING = 32,
  MOST_SOURCE_BYTES = 16 << 20, // Of a source file, or one line of it.
  MOST_TEXT_BYTES = 1 << 20,    // Of any other string, paths aside.
  MOST_PATH_BYTES = 16 << 10,
  // Of one profile.
  MOST_KERNELS = 1 << 16,
  MOST_SOURCES = 1 << 16,
  MOST_DEVICES = 1 << 10,
  MOST_RECORDS = 1 << 20, // Those that were replaced do not count.
  MOST_HELD_POINTS = 1 << 12,
  MOST_SPANS = 1 << 12,
  // Of one kernel.
  MOST_SITES = 1 << 18,
  MOST_BLOCKS = 1 << 18,
  MOST_VALUES = 1 << 21,
  MOST_METRICS = 1 << 12,   // Of one launch.
  MOST_SERIES = 1 << 8,     // Stall reasons, or SASS metrics, of one function.
  MOST_KEY_BYTES = 1 << 10, // In the name of one of those.
  LAST_LINE = 2000000000,
  MOST_RANKS = 1 << 30,
};

#endif
