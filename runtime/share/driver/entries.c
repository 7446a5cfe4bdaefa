// Finding the driver's functions, and handing out the wrappers in their place.
#include "share/driver/entries.h"

#include <dlfcn.h>
#include <errno.h>

#define NAME(name) #name,
static const char *const names[FUNCTIONS] = {WRAPPED_FUNCTIONS(NAME) CONSULTED_FUNCTIONS(NAME)};

static CUresult unsupported(void) {
  return CUDA_ERROR_NOT_SUPPORTED;
}

// Another library's constructor may use CUDA before any of this one's has run.
void *real_function(enum function which) {
  static void *_Atomic functions[FUNCTIONS];
  if (functions[which])
    return functions[which];
  int program_errno = errno;
  void *found = dlsym(RTLD_NEXT, names[which]);
  if (!found)
    dlerror(); // The program must not find an error that it did not cause.
  errno = program_errno;
  return functions[which] = found ? found : (void *)unsupported;
}

// The driver has chosen among a function's versions, so only the address tells which this is.
static CUresult substitute(CUresult result, void **function) {
#define WRAPPER(name) (void *)(name),
  static void *const wrappers[] = {WRAPPED_FUNCTIONS(WRAPPER)};
  for (enum function which = 0; !result && which < sizeof wrappers / sizeof *wrappers; which++) {
    if (*function == real_function(which)) {
      *function = wrappers[which];
      break;
    }
  }
  return result;
}

CUresult cuGetProcAddress(const char *symbol, void **function, int version, cuuint64_t flags) {
  return substitute(REAL(cuGetProcAddress)(symbol, function, version, flags), function);
}

CUresult cuGetProcAddress_v2(const char *symbol, void **pfn, int cudaVersion, cuuint64_t flags,
                             CUdriverProcAddressQueryResult *symbolStatus) {
  return substitute(REAL(cuGetProcAddress_v2)(symbol, pfn, cudaVersion, flags, symbolStatus), pfn);
}
