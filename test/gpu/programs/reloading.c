// Loads each library in turn, calls it, and unloads it while its kernels may still be running.
#include <dlfcn.h>
#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
  // Device memory lasts only as long as cudart is loaded.
  if (!dlopen("libcudart.so.13", RTLD_NOW))
    return 98;
  int *sums = NULL;
  for (int i = 1; i < argc; i++) {
    void *library = dlopen(argv[i], RTLD_NOW);
    void *symbol = library ? dlsym(library, "launch") : NULL;
    void (*launch)(int **) = NULL;
    if (!symbol)
      return 99;
    memcpy((void *)&launch, (void *)&symbol, sizeof symbol);
    launch(&sums);
    dlclose(library);
    puts(dlopen(argv[i], RTLD_NOW | RTLD_NOLOAD) ? "still loaded" : "unloaded");
  }
  return 0;
}
