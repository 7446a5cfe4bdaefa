//===- Planner.h - What the parts of planning share -----------------------===//

#ifndef WARPTALLY_DEVICE_PROBES_PLANNER_H
#define WARPTALLY_DEVICE_PROBES_PLANNER_H

#include "device/Stretches.h"
#include "device/facts/Facts.h"
#include "device/probes/Plan.h"
#include "probes/protocol.h"

namespace warptally {

/// A call waits for all loads, so probes wait until this many can run together. Any more would keep
/// too many addresses in registers.
inline constexpr size_t BatchSize = 8;

/// How often warps pass a point, and with how many lanes in all.
struct Passage {
  Sum Executions, Lanes;

  /// From wt_passage_counters.
  static Passage countedAt(unsigned Counter);
  /// What is left after the wt_fork_counters at \p Counter.
  Passage afterFork(unsigned Counter) const;
};

class Planner {
public:
  Planner(Twin &T, Table &Tab, Sources &Files, const UserConditions &Conditions, bool Optimized,
          llvm::FunctionAnalysisManager &FAM)
      : T(T), Tab(Tab), Files(Files), Conditions(Conditions), Optimized(Optimized), FAM(FAM),
        GenericSpaces(spacesWithinReach(T)), Risks(T) {}
  Plan run();

private:
  /// The sites of one access, by wt_space, and last that of a generic pointer's strays.
  using SiteSet = std::array<std::optional<unsigned>, WT_SPACES + 1>;
  struct MeterUse {
    bool IsGeneric, IsGuarded, HasCosts;
    std::vector<SiteSet> Members;
    const llvm::Value *Pointer; ///< Of the access that is measured.
  };
  /// The patterns of an access's two addresses, its cohort, its kind and its guard.
  using CostKey = std::tuple<Pattern, Pattern, unsigned, std::array<unsigned, 4>, llvm::Value *>;

  /// What is known while one function is planned.
  struct Progress {
    explicit Progress(const Clone &C) : C(C) {}

    const Clone &C;
    llvm::CycleInfo Cycles;
    /// Null if nothing is to be proved, or can be.
    std::unique_ptr<Facts> Known;
    llvm::DenseMap<const llvm::Cycle *, unsigned> FlushIndex;
    /// By cohort.
    std::map<unsigned, Passage> Passages;
    std::map<std::pair<unsigned, const llvm::Loop *>, Tally> Trips;
    /// The copies of a site in an outermost loop share one of its flush's decisions.
    std::map<std::pair<const Flush *, unsigned>, unsigned> Divergences;
    std::map<CostKey, unsigned> Meters;
    std::map<std::pair<const llvm::Loop *, Pattern>, unsigned> Trials;
    llvm::DenseMap<const llvm::BasicBlock *, llvm::Instruction *> ClosingPoints;
    /// Of the decisions that may diverge, by their blocks.
    llvm::DenseMap<const llvm::BasicBlock *, WayList> Ways;
    /// The sites that offer an ordinary request, each with its loop.
    llvm::DenseSet<std::pair<unsigned, const llvm::Cycle *>> Offered;
  };

  // In Plan.cpp: blocks and their segments.
  void planClone(const Clone &C);
  void planBlock(llvm::BasicBlock &Block, llvm::ArrayRef<Stretch> Parts);
  void keepLanesOf(Segment &S, const Stretch &Part, const Cuts &Cut) const;
  void planPredicated(const llvm::BasicBlock &Block, llvm::ArrayRef<Segment> Segments,
                      llvm::ArrayRef<Passage> Counts);
  void linkBlocks();
  unsigned addSite(Site::Kinds Kind, Location Loc, Site Details = {});
  void addPassageTerms(unsigned FirstValue, const Passage &P);
  bool isOracle() const { return T.original().hasFnAttribute("warptally-probe-all"); }
  FunctionPlan &own() { return Result.Functions.back(); }

  // In PlanFlow.cpp: passages, branches and trips.
  Passage planPassage(Segment &S, llvm::ArrayRef<Passage> EarlierInBlock);
  PassageProbe choosePassageProbe(Segment &S, Place At);
  void planDecision(Segment &S, const Passage &Counts);
  unsigned planFork(Segment &S, const Passage &Counts, DecisionProbe &Probe);
  Tally divergenceTallyOf(const Segment &S, unsigned SiteIndex);
  void planDecisionInLoop(Segment &S, unsigned SiteIndex, DecisionProbe &Probe);
  void addBitCounters();
  Flush *flushFor(const Segment &S);
  bool canCountTrips(const Segment &S, const llvm::Loop &L);
  Tally tripsOf(Segment &S, const llvm::Loop &L);
  llvm::SmallVector<llvm::Instruction *, 2> closingPointsOf(const llvm::Loop &L);

  // In PlanAccesses.cpp: the probes of memory.
  void planAccesses(Segment &S, const Passage &Counts, llvm::ArrayRef<Access> Accesses,
                    const Cuts &Cut);
  unsigned planProbe(Segment &S, const Access &A);
  void planToRemember(Segment &S, MemoryProbe &Probe, const CostKey &Key);
  bool planSweep(Segment &S, MemoryProbe Probe, const Pattern &P);
  std::optional<unsigned> planTrial(const Access &A, const Pattern &P);

  // In PlanWarps.cpp: the warps that are recorded to be shown.
  void findWays();
  void planSplit(const llvm::Instruction &Decision, unsigned SiteIndex, DecisionProbe &Probe);
  const llvm::Loop *loopBegunBy(const Segment &S, const Access &A) const;
  void planOrdinary(const Segment &S, const Access &A, unsigned SiteIndex, const Cuts &Cut);

  // In Meters.cpp: the sites of memory, and how their values follow from counters.
  static llvm::SmallVector<Space, 4> spacesWithinReach(const Twin &T);
  Access asCarriedOut(Access A);
  SiteSet addSitesOf(const Access &A);
  void addRequestTerms(unsigned SiteIndex, const Passage &Requests, unsigned Expected);
  void addMeterTerms(const Meter &M, const MeterUse &Use, const SiteSet &Sites);
  void addMeterCounters();

  Twin &T;
  Table &Tab;
  Sources &Files;
  const UserConditions &Conditions;
  bool Optimized;
  llvm::FunctionAnalysisManager &FAM;
  /// The spaces that generic pointers have sites for.
  llvm::SmallVector<Space, 4> GenericSpaces;
  Hazards Risks;

  Plan Result;
  Progress *Now = nullptr;
  llvm::DenseMap<const llvm::BasicBlock *, unsigned> BlockIndex, DecisionSite;
  /// In the order of the plan's meters.
  std::vector<MeterUse> MeterUses;
  /// By the site of a branch in a callee.
  std::map<unsigned, unsigned> Bits;
};

} // namespace warptally

#endif
