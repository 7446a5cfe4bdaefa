//===- Memory.h - Where pointers are kept at one point of a program -------===//

#ifndef WARPTALLY_EARLY_PROOF_MEMORY_H
#define WARPTALLY_EARLY_PROOF_MEMORY_H

#include "early/proof/Places.h"
#include "llvm/ADT/SmallVector.h"

namespace llvm {
class Value;
}

namespace warptally::early {

struct Context;

struct Object {
  enum Kind : uint8_t {
    Unfollowed,
    Local,       ///< There is one at a time, so a store replaces what it held.
    Many,        ///< Stands for all that one line allocates, so a store only adds.
    OwnGlobal,   ///< Only the code under proof can name it.
    NamedGlobal, ///< Other code of the module can, but no pointer leads to it.
    OpenGlobal,  ///< Any code and any unknown pointer may reach it.
    Code,        ///< A function.
    Newest,      ///< The device buffer that one allocation gave last.
    Earlier,     ///< All that it gave before. Its number follows that of the newest.
    Freed        ///< One that is certain to have been freed, and so may escape. Its number is next.
  };
  Kind Is = Unfollowed;
  /// What it holds until it is written.
  SetId Initial = Nowhere;
  /// The frame that it ends with, if any.
  const Context *Frame = nullptr;
  llvm::Value *Origin = nullptr;
  /// The index of a device buffer.
  unsigned Buffer = 0;

  [[nodiscard]] bool isBuffer() const { return Is >= Newest; }
  [[nodiscard]] bool hasCells() const { return Is >= Local && Is <= OpenGlobal; }
};

/// Bytes that may hold pointers, or pieces of them.
struct Cell {
  Place At;
  uint32_t Size;
  SetId Holds;

  /// A slot is one whole pointer, and tells all that it may be. Other cells only add.
  [[nodiscard]] bool isSlot() const { return At.isExact() && Size == PointerBytes; }
  bool operator<(const Cell &Other) const {
    return At == Other.At ? Size < Other.Size : At < Other.At;
  }
};

/// All that holds pointers at one point. Each list is sorted.
struct State {
  using Name = std::pair<const Context *, const llvm::Value *>;
  std::vector<Cell> Cells;
  std::vector<std::pair<Name, SetId>> Values;
  /// Objects whose address other code may have kept.
  std::vector<ObjectId> Shared;

  [[nodiscard]] size_t size() const { return Cells.size() + Values.size() + Shared.size(); }
  [[nodiscard]] bool isShared(ObjectId Object) const;
  [[nodiscard]] const SetId *find(Name Of) const;
  void set(Name Of, SetId Set);
  void forget(Name Of);
  [[nodiscard]] llvm::ArrayRef<Cell> cellsOf(ObjectId Object) const;
  void forgetCellsOf(ObjectId Object);
};

/// The objects of one proof, and what accesses do to a state.
class Memory {
public:
  PlaceSets Sets;
  std::vector<Object> Objects{FirstObject};

  ObjectId add(Object New);

  /// What some of these bytes may be part of.
  SetId read(const State &S, Place At, uint32_t Size);
  /// \p IsCertain says that no other place may have been written instead.
  void write(State &S, Place At, uint32_t Size, SetId Value, bool IsCertain);
  /// Keeps each pointer's offset, as far as that is known.
  void copy(State &S, Place To, Place From, uint32_t Size, bool IsCertain);

  /// Lets other code keep \p Set, and all that it leads to. Returns the buffers among that.
  llvm::SmallVector<ObjectId> share(State &S, SetId Set);
  /// Lets other code read and write the globals of kind \p From, and those more open. Returns the
  /// buffers that they led to.
  llvm::SmallVector<ObjectId> publish(State &S, Object::Kind From = Object::NamedGlobal);

  /// Makes all that points into \p From point into \p To.
  void redirect(State &S, ObjectId From, ObjectId To);
  /// The object's life begins or ends.
  static void renew(State &S, ObjectId Object);
  void leave(State &S, const Context &Frame);
  /// Adds what \p From allows to \p Into, and returns whether that was anything.
  bool join(State &Into, const State &From);

private:
  bool joinCells(State &Into, const State &From);
};

} // namespace warptally::early

#endif
