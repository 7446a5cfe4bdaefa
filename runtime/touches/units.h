// The PTX of one translation unit, cut into its functions and variables.
#ifndef WARPTALLY_TOUCHES_UNITS_H
#define WARPTALLY_TOUCHES_UNITS_H

#include "touches/scanning.h"

struct unit_item {
  enum { ITEM_FILE, ITEM_SHARED, ITEM_VARIABLE, ITEM_FUNCTION } kind;
  struct phrase name;
  struct phrase head; // All of a variable or a .file, without a semicolon.
  struct phrase body; // Within a function's braces. Its start is null in a declaration.
  bool is_private;    // No other unit can name it.
  bool is_constant;   // It lies in constant memory.
  // The definition if there is one, since a function may be declared first.
  const struct unit_item *main;
};

struct unit {
  struct phrase version;
  struct phrase target;
  struct unit_item *items; // As the text has them.
  const struct unit_item **by_name;
  size_t count;
  // The units that were linked into one module, this one among them.
  const struct unit *linked;
  size_t linked_count;
};

// The unit refers to the text. It is released even after a failure, which is for want of memory.
bool unit_read(struct unit *unit, struct phrase text);
void unit_release(struct unit *unit);

// The main item of that name, or null.
const struct unit_item *unit_find(const struct unit *unit, struct phrase name);
// As 90 for sm_90 and sm_90a.
unsigned unit_architecture(const struct unit *unit);
// Whether the variable is an array of bytes that starts as these.
bool unit_item_holds(const struct unit_item *variable, const char *bytes, size_t size);

#endif
