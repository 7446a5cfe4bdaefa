//===- Flow.h - Which lanes reach each part of a function -----------------===//
//
// Lanes that part at a branch are taken to meet again where their ways must join, as ptxas has
// them do unless a hazard lies between.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_FACTS_FLOW_H
#define WARPTALLY_DEVICE_FACTS_FLOW_H

#include "device/facts/Hazards.h"
#include "device/facts/Variation.h"
#include "llvm/ADT/EquivalenceClasses.h"
#include "llvm/Analysis/LoopInfo.h"

namespace warptally {

/// How lanes take part in the executions of a block, during one run of a loop around it.
enum class Rhythm : uint8_t {
  Irregular,
  /// Each lane takes part in the first so many, and in no later one.
  Steady,
  /// Also, no trip passes the block by, for a lane that gets there at all.
  EveryTrip,
};

class Flow {
public:
  /// The function's loops must be natural ones, with preheaders.
  Flow(const Clone &C, const llvm::DominatorTree &DT, const llvm::LoopInfo &Loops,
       Variation &Varies, Hazards &Risks);

  /// A *cohort* is a set of points that a warp passes equally often, and with the same lanes.
  unsigned cohortAt(const llvm::Instruction &I) const;
  /// Whether no lane can reach the end of \p Block apart from the others.
  bool endsWhole(const llvm::BasicBlock &Block) const { return Blocks.at(&Block).EndsWhole; }
  /// Whether that holds throughout \p Block.
  bool staysWhole(const llvm::BasicBlock &Block) const {
    return endsWhole(Block) && Blocks.at(&Block).Later.empty();
  }
  /// Whether each lane that enters \p Block gets to its end.
  bool keepsAllLanes(const llvm::BasicBlock &Block) const {
    return Blocks.at(&Block).Worst != Hazard::Unknown;
  }
  /// Whether the two run with the same lanes, if at all, given that no hazard lies between.
  bool haveSameLanes(const llvm::BasicBlock &First, const llvm::BasicBlock &Second) const {
    return SameLanes.isEquivalent(&First, &Second);
  }
  /// Whether lanes that end \p Block together may go different ways.
  bool mayDiverge(const llvm::BasicBlock &Block) const;
  Rhythm rhythmOf(const llvm::BasicBlock &Block, const llvm::Loop &L) const;
  /// Whether all lanes that enter \p L leave it at once.
  bool leavesTogether(const llvm::Loop &L) const;
  /// Whether all lanes that enter \p L can be together in an exit block.
  bool regroupsAfter(const llvm::Loop &L) const;
  /// Whether \p V is the same in all lanes that run \p Block together.
  bool isUniformAt(const llvm::Value *V, const llvm::BasicBlock &Block) const;
  /// Whether lanes that run \p Block together had \p Origin's latest execution in common.
  bool isFromSameTrip(const llvm::BasicBlock &Origin, const llvm::BasicBlock &Block) const;

private:
  using BlockList = llvm::SmallVector<const llvm::BasicBlock *>;

  /// Which of the lanes that leave a dominator get to a block.
  enum class Share : uint8_t { Unknown, All, AllOrNone, OneSide };
  struct BlockFacts {
    const llvm::BasicBlock *From = nullptr;
    Share Gets = Share::Unknown;
    /// The blocks that lie between, and those of them and From that may turn lanes away.
    BlockList Between, Deciders;
    Hazard Worst = Hazard::None;
    bool EndsWhole = false;
    unsigned FirstCohort = 0;
    /// Each further cohort, after the instruction that begins it.
    llvm::SmallVector<std::pair<const llvm::Instruction *, unsigned>, 0> Later;
  };

  void link(const llvm::BasicBlock &Block);
  void linkLoop(const llvm::Loop &L);
  bool findMixedLoops(Hazards &Risks);
  bool isInMixedLoop(const llvm::BasicBlock &Block) const;
  bool decidesForAll(const llvm::BasicBlock *Decider, const llvm::BasicBlock *From) const;
  bool isCalm(llvm::ArrayRef<const llvm::BasicBlock *> Region, const llvm::BasicBlock &From) const;
  bool maySpinIn(const llvm::BasicBlock &Block, const llvm::BasicBlock &From) const;
  Rhythm rhythmByLinks(const llvm::BasicBlock &Block, const llvm::Loop &L) const;
  void assignCohorts(const llvm::BasicBlock &Block, bool IsKernel, Hazards &Risks);

  const llvm::DominatorTree &DT;
  const llvm::LoopInfo &Loops;
  Variation &Varies;
  llvm::DenseMap<const llvm::BasicBlock *, BlockFacts> Blocks;
  /// Blocks that run with the same lanes, if at all, unless a hazard lies between.
  llvm::EquivalenceClasses<const llvm::BasicBlock *> SameLanes;
  /// Loops in which the lanes that are left begin each trip together.
  llvm::SmallPtrSet<const llvm::Loop *, 8> Regular;
  /// Outermost loops in which lanes may meet that are in different trips.
  llvm::SmallPtrSet<const llvm::Loop *, 2> Mixed;
  unsigned Cohorts = 0;
};

} // namespace warptally

#endif
