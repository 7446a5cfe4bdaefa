//===- Version.cpp - Refuses a clang that the plugin was not built for ----===//
//
// The build makes the plugin's references to LLVM weak, so that another clang gets this far.
//
//===----------------------------------------------------------------------===//

#include "llvm/Config/llvm-config.h"
#include <cstdio>
#include <cstdlib>
#include <dlfcn.h>

/// 0 if it can't be told.
static unsigned runningVersion() {
  auto *GetVersion = reinterpret_cast<void (*)(unsigned *, unsigned *, unsigned *)>(
      dlsym(RTLD_DEFAULT, "LLVMGetVersion"));
  unsigned Major = 0;
  if (GetVersion)
    GetVersion(&Major, nullptr, nullptr);
  return Major;
}

/// Runs before the constructors that call LLVM.
__attribute__((constructor(101))) static void checkVersion() {
  unsigned Major = runningVersion();
  // An LLVM without that function is older than 16, or linked without its C interface.
  bool IsRecent = dlsym(RTLD_DEFAULT, "_ZN4llvm9DbgRecord15eraseFromParentEv") != nullptr;
  if (Major == LLVM_VERSION_MAJOR || (!Major && IsRecent))
    return;
  std::fprintf(stderr, "warptally: the plugin needs clang %d, but this is ", LLVM_VERSION_MAJOR);
  if (Major)
    std::fprintf(stderr, "clang %u", Major);
  else
    std::fputs("an older one", stderr);
  std::fprintf(stderr, "; use clang++-%d, or `warptally cc`\n", LLVM_VERSION_MAJOR);
  std::exit(EXIT_FAILURE);
}
