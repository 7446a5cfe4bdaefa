// What a build's own host compiler would have brought, now that clang takes its place.
#ifndef WARPTALLY_CC_HOST_COMPILER_H
#define WARPTALLY_CC_HOST_COMPILER_H

#include "cc/build.h"

// Whether these arguments have cc compile in place of a compiler of C or C++, not one of CUDA.
bool is_for_host_compiler(words arguments);

// If `compiler` is a wrapper such as mpicxx, adds the flags that it would. Says what is wrong if
// it fails.
bool add_mpi_flags(struct arena *arena, const char *compiler, words *flags);

// Where clang has no OpenMP library, has the build use GCC's header and functions.
void provide_openmp(struct build *build, const char *clang);

// The first of a host compiler's flags that ties its object to that compiler's linking, or null.
const char *flag_needing_own_compiler(words arguments);

#endif
