//===- Sources.h - Source files, and which of them are the user's ---------===//

#ifndef WARPTALLY_SUPPORT_SOURCES_H
#define WARPTALLY_SUPPORT_SOURCES_H

#include "llvm/ADT/DenseMap.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/DebugInfoMetadata.h"
#include "llvm/IR/Module.h"
#include <optional>
#include <string>

namespace warptally {

class SourceFile {
public:
  SourceFile(std::string Path, std::string Name, bool IsUsers)
      : Path(std::move(Path)), Name(std::move(Name)), IsUsers(IsUsers) {}

  /// Absolute.
  const std::string Path;
  /// As reports show it: relative, if the file is below the compiler's working directory.
  const std::string Name;
  /// False for the headers of the system, the compiler and the CUDA toolkit.
  const bool IsUsers;

  /// The contents as valid UTF-8, or nothing if the file is unreadable or too large to embed.
  const std::optional<std::string> &text();
  /// Makes \p Known the text, whatever the disk holds.
  void setText(std::optional<std::string> Known);
  /// One line without its ending, cut between characters; empty if there is no such line.
  llvm::StringRef line(unsigned Number, size_t MaxBytes = SIZE_MAX);

private:
  bool IsRead = false;
  std::optional<std::string> Text;
  llvm::SmallVector<llvm::StringRef, 0> Lines;
};

struct Frame {
  SourceFile *File;
  unsigned Line;
  unsigned Column;
  llvm::StringRef Function;
};

/// A place in the source with its inlined-at chain, innermost frame first.
struct Location {
  llvm::SmallVector<Frame, 2> Frames;
  /// The optimiser dropped the instruction's own line, so this is a relative's.
  bool IsApproximate = false;

  /// The innermost frame in the user's code.
  const Frame *userFrame() const;
  /// Equal for two locations exactly when their chains are.
  std::string key() const;
};

/// The files that one module's line tables name.
class Sources {
public:
  explicit Sources(const llvm::Module &M);

  SourceFile &get(const llvm::DIFile &File);
  /// Makes get() give for \p File what it gave when the file was compiled.
  SourceFile &adopt(const llvm::DIFile &File, llvm::StringRef Path, llvm::StringRef Name,
                    bool IsUsers);
  /// The chain of \p Loc, without the frames that have no line.
  Location locate(const llvm::DILocation *Loc);
  /// The location of \p I or, if that has no user's line, of the closest relative that has.
  Location locateNear(const llvm::Instruction &I);

private:
  std::string WorkingDirectory;
  llvm::StringMap<SourceFile> ByPath;
  llvm::DenseMap<const llvm::DIFile *, SourceFile *> ByNode;
};

/// \p Text as the UTF-8 that JSON needs; a byte that is not part of any is taken for Latin-1.
std::string validUTF8(llvm::StringRef Text);

} // namespace warptally

#endif
