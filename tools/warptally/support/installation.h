// Where the parts of warptally are, and the compiler and toolkit that it drives.
#ifndef WARPTALLY_SUPPORT_INSTALLATION_H
#define WARPTALLY_SUPPORT_INSTALLATION_H

#include "support/arena.h"

#define PLUGIN_FILE "libWarptallyPass.so"
#define NVCC_PLUGIN_FILE "libWarptallyNvcc.so"
#define HEADER_FOLDER "include/warptally"
#define RUNTIME_FILE "libwarptally.so"

#define INSTALL_REMEDY "install warptally again, and keep its bin and lib folders side by side"
#define CLANG_REMEDY                                                                               \
  "install clang 22 (apt-get install clang-22 clang-tools-22), or set WARPTALLY_CLANG to its "     \
  "clang++"
#define TOOLKIT_REMEDY                                                                             \
  "install a CUDA 13 toolkit and set CUDA_HOME to it, or let tools/setup fetch one"

// The folder that holds the running command's bin folder, and the lib folder in it.
const char *find_own_root(struct arena *arena);
const char *find_library_folder(struct arena *arena);

// For bin/program, the folder that holds bin, with links followed; null if there is no such file.
const char *root_of(struct arena *arena, const char *program);

// What a program prints when it is given one flag, without the last newline; null if it fails.
const char *read_answer(struct arena *arena, const char *program, const char *flag);

// As a shell would find it; null if it is not there.
const char *find_program(struct arena *arena, const char *name);

// These give null if there is no usable one, and then `problem` says why. It is also set if a
// toolkit that the user named was passed over for another.
const char *find_clang(struct arena *arena, const char **problem);
const char *find_toolkit(struct arena *arena, const char **problem);

// Why clang could not build with this toolkit, or null.
const char *toolkit_flaw(struct arena *arena, const char *root);
const char *toolkit_library_folder(struct arena *arena, const char *toolkit);
// As 13000 for 13.0.
int toolkit_version(struct arena *arena, const char *toolkit);

#endif
