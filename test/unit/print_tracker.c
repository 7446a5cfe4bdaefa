// Prints the PTX of a twin's tracker, or why there is none, for test/runtime/trackers.test.
//
//   print-tracker FILE TWIN
//
// The twin's module is taken to have each variable whose name begins with "known".
#include "touches/rewriting.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t find_variable(void *module, const char *name, size_t *size) {
  (void)module;
  *size = strlen(name);
  return strncmp(name, "known", strlen("known")) ? 0 : 0x7000000000 + 0x100 * strlen(name);
}

int main(int argc, char **argv) {
  FILE *file = argc > 2 ? fopen(argv[1], "r") : NULL;
  if (!file)
    return 2;
  char *text = NULL;
  ssize_t length = getdelim(&text, &(size_t){0}, '\0', file);
  fclose(file);
  struct unit unit = {0};
  bool is_read = length > 0 && unit_read(&unit, (struct phrase){text, text + length});
  const struct rewriting job = {.unit = &unit,
                                .twin = is_read ? unit_find(&unit, phrase_of(argv[2])) : NULL,
                                .log_offset = 1024,
                                .registers = 40,
                                .find_variable = find_variable};
  const char *problem = "no such twin";
  char *ptx = job.twin ? rewrite_twin(&job, &problem) : NULL;
  puts(ptx ? ptx : problem);
  free(ptx);
  unit_release(&unit);
  free(text);
  return problem != NULL;
}
