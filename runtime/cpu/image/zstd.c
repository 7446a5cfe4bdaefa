#include "cpu/image/zstd.h"

#include <dlfcn.h>
#include <stdlib.h>

char *zstd_expand(struct bytes compressed, size_t size) {
  void *library = dlopen(ZSTD_LIBRARY, RTLD_NOW);
  if (!library)
    return NULL;
  size_t (*decompress)(void *out, size_t room, const void *in, size_t size) = NULL;
  void *symbol = dlsym(library, "ZSTD_decompress");
  memcpy((void *)&decompress, (void *)&symbol, sizeof symbol);
  char *bytes = symbol && size ? malloc(size) : NULL;
  if (bytes && decompress(bytes, size, compressed.start, compressed.size) != size) {
    free(bytes);
    bytes = NULL;
  }
  dlclose(library);
  return bytes;
}
