// Twins are reported under their kernels' names.
#ifndef WARPTALLY_SUPPORT_TWIN_SYMBOL_H
#define WARPTALLY_SUPPORT_TWIN_SYMBOL_H

#include "abi/abi.h"
#include <string.h>

// The symbol of a twin's kernel; any other symbol as it is.
static inline const char *untouched_symbol(const char *symbol) {
  size_t prefix = strlen(WT_TWIN_PREFIX);
  return strncmp(symbol, WT_TWIN_PREFIX, prefix) ? symbol : symbol + prefix;
}

#endif
