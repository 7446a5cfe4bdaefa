// Prints one random host program for each of COUNT seeds, as one CUDA file. A smaller number of
// CHANGES gives an earlier stage of the same programs, which helps to reduce one that fails.
#include "inventor.h"
#include "model.h"
#include "printer.h"
#include <stdio.h>
#include <stdlib.h>

enum { USUAL_CHANGES = 24 };

static bool read_number(const char *text, unsigned *number) {
  char *end = NULL;
  unsigned long value = strtoul(text, &end, 10);
  *number = value;
  return *text && !*end && value <= INT32_MAX;
}

int main(int argc, char **argv) {
  unsigned first = 0;
  unsigned count = 0;
  unsigned changes = USUAL_CHANGES;
  if (argc < 3 || argc > 4 || !read_number(argv[1], &first) || !read_number(argv[2], &count) ||
      (argc == 4 && !read_number(argv[3], &changes))) {
    fputs("usage: generate-host FIRST-SEED COUNT [CHANGES]\n", stderr);
    return 2;
  }
  print_opening();
  for (unsigned seed = first; seed < first + count; seed++) {
    static struct program program;
    struct outcome outcome;
    invent_program(&program, seed, changes);
    if (!run_model(&program, &outcome))
      abort();
    print_program(&program, seed, &outcome);
  }
  print_closing(first, count);
  return fflush(stdout) || ferror(stdout);
}
