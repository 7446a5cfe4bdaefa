#include "touches/likeness.h"

#include "touches/scanning.h"
#include <string.h>

// Takes the next line that is neither a .loc nor a .file, nor a label for them.
static struct phrase scan_code_line(struct phrase *rest) {
  while (length_of(*rest)) {
    const char *end = memchr(rest->start, '\n', length_of(*rest));
    struct phrase line = {rest->start, end ? end + 1 : rest->end};
    rest->start = line.end;
    struct phrase words = line;
    struct phrase first = scan_word(&words);
    if (!phrase_is(first, ".loc") && !phrase_is(first, ".file") &&
        !phrase_begins(first, "$L__tmp") && !phrase_begins(first, "$L__func_"))
      return line;
  }
  return *rest;
}

// Functions are numbered through their unit, and these names begin with that number.
static void pass_function_number(struct phrase *rest) {
  static const char *const prefixes[] = {"$L__BB", "__local_depot"};
  for (size_t i = 0; i < sizeof prefixes / sizeof *prefixes; i++) {
    if (!phrase_begins(*rest, prefixes[i]))
      continue;
    rest->start += strlen(prefixes[i]);
    while (length_of(*rest) && *rest->start >= '0' && *rest->start <= '9')
      rest->start++;
  }
}

static bool is_same_line(struct phrase left, struct phrase right) {
  for (;; left.start++, right.start++) {
    pass_function_number(&left);
    pass_function_number(&right);
    if (!length_of(left) || !length_of(right) || *left.start != *right.start)
      return !length_of(left) && !length_of(right);
  }
}

bool is_same_code(const char *left, const char *right) {
  struct phrase left_rest = phrase_of(left);
  struct phrase right_rest = phrase_of(right);
  while (length_of(left_rest) || length_of(right_rest))
    if (!is_same_line(scan_code_line(&left_rest), scan_code_line(&right_rest)))
      return false;
  return true;
}
