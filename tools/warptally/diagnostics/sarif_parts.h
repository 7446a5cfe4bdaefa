// The objects that SARIF has in many places: messages and locations.
#ifndef WARPTALLY_DIAGNOSTICS_SARIF_PARTS_H
#define WARPTALLY_DIAGNOSTICS_SARIF_PARTS_H

#include "output/json_writer.h"
#include "source/tree.h"

#define ROOT_ID "%SRCROOT%"

struct sarif {
  struct json json;
  struct arena *arena;
  struct tree *tree;
};

const char *without_controls(struct arena *arena, const char *text);
// The text as a viewer can take it for no placeholder, link or control character.
const char *plain_message(struct arena *arena, const char *text);
// `text` is of that form already.
void put_message(struct sarif *sarif, const char *key, const char *text);

// With a scheme if the path is absolute.
const char *uri_of(struct arena *arena, const char *path);
// The place must have a file.
void put_physical_location(struct sarif *sarif, const struct place *place);

#endif
