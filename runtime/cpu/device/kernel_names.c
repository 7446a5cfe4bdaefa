#include "cpu/device/kernel_names.h"

#include "support/plain_text.h"
#include "support/twin_symbol.h"
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Null in a process without a C++ library.
char *demangle(const char *symbol, char *buffer, size_t *length,
               int *status) __asm__("__cxa_demangle") __attribute__((weak, visibility("default")));

// Where the parameters of a demangled function begin, or its end if it has none.
static size_t parameters_of(const char *text) {
  size_t length = strlen(text);
  int depth = 0;
  for (size_t at = length; at-- && text[length - 1] == ')';) {
    depth += (text[at] == ')') - (text[at] == '(');
    if (!depth)
      return at;
  }
  return length;
}

static const char *without_prefix(const char *text, const char *prefix) {
  return strncmp(text, prefix, strlen(prefix)) ? text : text + strlen(prefix);
}

void name_kernel(char name[KERNEL_NAME_BYTES], const char *symbol) {
  symbol = untouched_symbol(symbol);
  char *demangled =
      demangle && !strncmp(symbol, "_Z", 2) ? demangle(symbol, NULL, NULL, NULL) : NULL;
  const char *text = demangled ? without_prefix(demangled, "void ") : symbol;
  snprintf(name, KERNEL_NAME_BYTES, "%.*s", (int)parameters_of(text), text);
  free(demangled);
  make_plain(name);
}
