//===- Names.h - Symbols as people read them ------------------------------===//

#ifndef WARPTALLY_SUPPORT_NAMES_H
#define WARPTALLY_SUPPORT_NAMES_H

#include "llvm/ADT/StringRef.h"
#include <string>

namespace warptally {

/// The demangled symbol, with its parameters.
std::string signatureOf(llvm::StringRef Symbol);
/// A function's qualified name, with template arguments but no parameters or return type.
std::string functionNameOf(llvm::StringRef Symbol);
/// A variable's name without its scope.
std::string variableNameOf(llvm::StringRef Symbol);

} // namespace warptally

#endif
