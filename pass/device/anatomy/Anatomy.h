//===- Anatomy.h - What a kernel's time goes to, for advice ---------------===//
//
// Samples of machine code know only a line. The anatomy says what is done on each line, how often
// in terms of the blocks' counts, and what it waits for. docs/profile-format.md defines the fields.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_ANATOMY_ANATOMY_H
#define WARPTALLY_DEVICE_ANATOMY_ANATOMY_H

#include "device/Accesses.h"
#include "device/Outline.h"
#include "device/Twin.h"
#include <map>
#include <set>

namespace warptally {

/// Where a twin's instructions and blocks stand in its table.
struct TableIndex {
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> Blocks;
  llvm::DenseMap<const llvm::Instruction *, llvm::SmallSetVector<unsigned, 1>> Sites;
  /// Only those that the machine code will have.
  llvm::DenseMap<const llvm::Instruction *, llvm::SmallVector<Access, 1>> Accesses;

  void add(const Access &A, llvm::ArrayRef<std::optional<unsigned>> Own) {
    Accesses[A.Inst].push_back(A);
    for (std::optional<unsigned> Site : Own)
      if (Site)
        Sites[A.Inst].insert(*Site);
  }
};

enum class StepKind : uint8_t {
  Plain,
  Memory,
  Branch,
  Barrier,
  Shuffle,
  Call,
  Division,
  Math,
  /// Double arithmetic on floats, which a literal brought about.
  Promotion,
};

/// What a step has for each execution of a block.
enum class Figure : uint8_t {
  Count,
  Instructions,
  Integers,
  Doubles,
  Specials,
  Repeats,
  Rounds,
  LeastRounds,
};
constexpr unsigned Figures = unsigned(Figure::LeastRounds) + 1;

/// The operations of one kind on one line, in one loop.
struct Step {
  StepKind Kind = StepKind::Plain;
  /// The line that a report shows, and the one that machine code has.
  SourceLine Shown, Innermost;
  std::optional<unsigned> Loop;
  /// In a function that was not inlined, the first step that calls it.
  std::optional<unsigned> Caller;
  /// Of a math function or a callee, or the type of a division.
  std::string Name;
  /// Words that say more of it.
  std::set<llvm::StringRef> Traits;
  std::set<unsigned> Sites;
  /// The steps whose results it is the first to need, and the barriers just before it.
  std::set<unsigned> WaitsFor;
  /// What keeps its loads from being issued sooner.
  std::optional<unsigned> HeldBy;
  /// Of the local array that it accesses.
  uint64_t ArrayBytes = 0;
  /// By the table's blocks.
  std::array<std::map<unsigned, double>, Figures> Amounts;

  void add(Figure Which, unsigned Block, double Amount) {
    if (Amount > 0)
      Amounts[unsigned(Which)][Block] += Amount;
  }
};

struct LoopShape {
  SourceLine Shown;
  std::optional<unsigned> Parent;
  /// The table's blocks that run once for each trip, and once for each run of the loop.
  std::optional<unsigned> Header, Entry;
  /// Of the source's body in one trip.
  unsigned Copies = 1;
  /// By which a counter that starts at threadIdx goes up in the source, if that is a constant.
  uint64_t Stride = 0;
  std::set<llvm::StringRef> Traits;
};

struct Anatomy {
  SourceLine Start;
  std::vector<LoopShape> Loops;
  std::vector<Step> Steps;
};

/// Call between planning and emitting the probes. A kernel that has none of the user's lines gets
/// no steps.
Anatomy dissect(const Twin &T, const TableIndex &Index, Sources &Files,
                llvm::FunctionAnalysisManager &FAM);

} // namespace warptally

#endif
