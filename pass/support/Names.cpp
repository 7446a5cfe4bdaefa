//===- Names.cpp - Symbols as people read them ----------------------------===//

#include "support/Names.h"
#include "llvm/Demangle/Demangle.h"
#include <cstdlib>

using namespace llvm;

/// Under -fgpu-rdc, clang makes internal names unique with a suffix that is not valid mangling.
static std::string withoutSuffix(StringRef Symbol) {
  return Symbol.split("__intern__").first.str();
}

std::string warptally::signatureOf(StringRef Symbol) {
  std::string Mangled = withoutSuffix(Symbol);
  return Symbol.starts_with("_Z") ? demangle(Mangled) : Mangled;
}

std::string warptally::functionNameOf(StringRef Symbol) {
  std::string Mangled = withoutSuffix(Symbol);
  ItaniumPartialDemangler Demangler;
  if (!Symbol.starts_with("_Z") || Demangler.partialDemangle(Mangled.c_str()) ||
      !Demangler.isFunction())
    return Mangled;
  char *Buffer = Demangler.getFunctionName(nullptr, nullptr);
  std::string Name = Buffer;
  std::free(Buffer);
  return Name;
}

std::string warptally::variableNameOf(StringRef Symbol) {
  std::string Qualified = signatureOf(Symbol);
  size_t Scope = Qualified.rfind("::");
  return Scope == std::string::npos ? Qualified : Qualified.substr(Scope + 2);
}
