// ptxas sees relocatable code only when it is linked, by a command that may lack its flags. So an
// object carries those that it was compiled with.
#ifndef WARPTALLY_CC_PTXAS_FLAGS_H
#define WARPTALLY_CC_PTXAS_FLAGS_H

#include "cc/build.h"

// The definition with which nvcc.h puts the build's flags into an object; null if it has none.
const char *ptxas_flags_macro(const struct build *build);
// Those that `files` carry, and then the build's own. Warns if the files disagree.
words ptxas_flags_for_link(const struct build *build, words files);

#endif
