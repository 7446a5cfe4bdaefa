// The dynamic loader's variables, for folders of any name.
#ifndef WARPTALLY_SUPPORT_PRELOAD_H
#define WARPTALLY_SUPPORT_PRELOAD_H

#include <stdbool.h>

// The loader's lists have no way to quote. A folder that they can't name is opened, and named by
// that descriptor of this process, which lasts until the process ends or, unless `is_for_exec`,
// becomes another program. On failure these set errno and return false.

// Adds the library to LD_PRELOAD, after what is there.
bool preload_library(const char *folder, const char *file, bool is_for_exec);
// Adds `folder` to LD_LIBRARY_PATH, after what is there.
bool add_library_folder(const char *folder);

#endif
