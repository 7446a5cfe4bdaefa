#include "early/company.h"

#include "session/imports.h"
#include <string.h>

#define STARTS_WITH_ANY(text, ...) starts_with_any(text, (const char *const[]){__VA_ARGS__, NULL})

struct survey {
  unsigned long long loads; // By the loader's count, when it was made.
  bool is_simple;
  // Of the object at hand.
  bool opens_libraries;
  bool uses_shared_cudart;
};

static bool starts_with_any(const char *text, const char *const *prefixes) {
  while (*prefixes && strncmp(text, *prefixes, strlen(*prefixes)) != 0)
    prefixes++;
  return *prefixes;
}

static void see_import(const char *name, ElfW(Addr) slot, void *data) {
  (void)slot;
  struct survey *survey = data;
  bool is_drivers = STARTS_WITH_ANY(name, "cu") && name[2] >= 'A' && name[2] <= 'Z';
  survey->is_simple &=
      !is_drivers &&
      !STARTS_WITH_ANY(name, "cudaStreamCreate", "cudaGetDriverEntryPoint", "pthread_create",
                       "thrd_create", "_ZNSt6thread", "timer_create");
  survey->opens_libraries |= STARTS_WITH_ANY(name, "dlopen", "dlmopen");
  survey->uses_shared_cudart |= STARTS_WITH_ANY(name, "cuda", "__cuda");
}

static int see_object(struct dl_phdr_info *object, size_t size, void *data) {
  (void)size;
  struct survey *survey = data;
  const char *slash = strrchr(object->dlpi_name, '/');
  // These start nothing that could wait for the host, and join their work to the stream it is for.
  if (slash && STARTS_WITH_ANY(slash + 1, "libc.so", "libstdc++.so", "libcuda.so", "libcudart.so",
                               "libnvidia-", "libwarptally", "libcupti.so", "libnvperf_",
                               "libcublas.so", "libcublasLt.so"))
    return 0;
  survey->opens_libraries = survey->uses_shared_cudart = false;
  visit_imports(object, see_import, survey);
  // A static cudart, as in cuBLAS, opens the driver itself.
  survey->is_simple &= !survey->opens_libraries || survey->uses_shared_cudart;
  return !survey->is_simple;
}

static int count_loads(struct dl_phdr_info *object, size_t size, void *loads) {
  (void)size;
  *(unsigned long long *)loads = object->dlpi_adds;
  return 1;
}

bool process_is_simple(void) {
  static struct survey survey = {.is_simple = true};
  unsigned long long loads = survey.loads;
  if (survey.is_simple) // What an unloaded library began may outlast it.
    dl_iterate_phdr(count_loads, &loads);
  if (loads != survey.loads) {
    survey.loads = loads;
    dl_iterate_phdr(see_object, &survey);
  }
  return survey.is_simple;
}
