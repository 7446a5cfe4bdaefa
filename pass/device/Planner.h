//===- Planner.h - What the parts of planning share -----------------------===//

#ifndef WARPTALLY_DEVICE_PLANNER_H
#define WARPTALLY_DEVICE_PLANNER_H

#include "device/Plan.h"
#include "device/Stretches.h"
#include "llvm/IR/CycleInfo.h"

namespace warptally {

class Planner {
public:
  Planner(Twin &T, Table &Tab, Sources &Files, const UserConditions &Conditions, bool Optimized,
          llvm::FunctionAnalysisManager &FAM)
      : T(T), Tab(Tab), Files(Files), Conditions(Conditions), Optimized(Optimized), FAM(FAM),
        GenericSpaces(spacesWithinReach(T)) {}
  Plan run();

private:
  // In Plan.cpp: blocks and their segments.
  void planClone(const Clone &C);
  void planBlock(llvm::BasicBlock &Block, llvm::ArrayRef<Stretch> Parts, TallySet *Tallies);
  void planDecision(Segment &S, llvm::Instruction &Decision);
  void planPredicated(const llvm::BasicBlock &Block, llvm::ArrayRef<Segment> Segments);
  void linkBlocks(const Clone &C, const llvm::CycleInfo &Cycles);

  unsigned addSite(Site::Kinds Kind, Location Loc, Site Details = {});
  unsigned addCounter(TallySet *Tallies);
  Passage addPassage(TallySet *Tallies);
  void addPassageTerms(unsigned FirstValue, const Passage &P, const TallySet *Tallies);

  // In PlanAccesses.cpp: memory.
  static llvm::SmallVector<Space, 4> spacesWithinReach(const Twin &T);
  void planAccesses(Segment &S, llvm::ArrayRef<Access> Accesses, const Cuts &Cut);
  void planGeneric(Segment &S, llvm::ArrayRef<Access> Group, llvm::Instruction *Before);
  void planProbe(Segment &S, llvm::ArrayRef<Access> Group, Space Where, llvm::Instruction *Before);
  MemoryProbe addProbe(TallySet *Tallies, llvm::ArrayRef<unsigned> Sites, bool IsSubset);
  unsigned addMemorySite(const Access &A);
  void addRequestTerms(unsigned Index, Passage &Requests, TallySet *Tallies);

  llvm::ScalarEvolution &evolution() {
    return FAM.getResult<llvm::ScalarEvolutionAnalysis>(*Current->F);
  }

  Twin &T;
  Table &Tab;
  Sources &Files;
  const UserConditions &Conditions;
  bool Optimized;
  llvm::FunctionAnalysisManager &FAM;
  /// The spaces that generic pointers are tested for.
  llvm::SmallVector<Space, 4> GenericSpaces;

  Plan Result;
  const Clone *Current = nullptr;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> BlockIndex, DecisionSite;
  /// Probes that feed the same sites from the same loop use the same counters and example, if both
  /// or neither are for a subset of the lanes.
  std::map<std::tuple<const TallySet *, std::vector<unsigned>, bool>, MemoryProbe> KnownProbes;
  std::map<std::pair<const TallySet *, unsigned>, unsigned> KnownDecisions;
};

} // namespace warptally

#endif
