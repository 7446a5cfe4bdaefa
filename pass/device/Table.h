//===- Table.h - What a twin counts, as the runtime and reports see it ----===//

#ifndef WARPTALLY_DEVICE_TABLE_H
#define WARPTALLY_DEVICE_TABLE_H

#include "device/Accesses.h"
#include "device/Bases.h"
#include "device/Outline.h"
#include "device/Twin.h"
#include "device/Ways.h"
#include "device/anatomy/Anatomy.h"
#include "support/Sums.h"
#include <map>
#include <set>
#include <vector>

namespace warptally {

/// Where each count lies after a site's or block's first value.
enum ValueIndex : uint8_t {
  Executions = 0, ///< For a memory site, its requests.
  Lanes = 1,
  Transactions = 2,
  IdealTransactions = 3,
  Collisions = 4, ///< Only for an atomic.
  Divergent = 1,
  DivergentWarps = 2,
};

/// The factor of each counter.
using Sum = std::map<unsigned, int>;

llvm::StringRef nameOf(Space Where);

/// Where the copies of a branch that lead the same ways record a warp that they split.
struct Split {
  /// A switch needs an example, and a branch only a word in each shard.
  bool IsExample;
  unsigned Number;
  /// For each side, an index into the site's ways.
  llvm::SmallVector<unsigned, 2> Ways;
};

/// A place in the source. The copies that unrolling makes of it are one site.
struct Site {
  enum Kinds : uint8_t { Memory, Branch, Unmeasured, Predicated } Kind = Memory;
  Location Loc;
  Space Where = Space::Global;
  Operation What = Operation::Load;
  unsigned Size = 0;
  /// These four are as in an Access.
  Origin Via = Origin::Plain;
  CostRule Rule = CostRule::Plain;
  unsigned Passes = 1;
  unsigned Whole = 0;
  /// For an atomic: whether lanes with one address are served as one, and whether all warps of a
  /// launch have the same.
  bool IsCombined = false, HasFixedAddress = false;
  std::string Variable;
  llvm::StringRef Reason;
  bool LeavesLoop = false;
  WayList Ways;
  std::vector<Split> Splits;
  unsigned FirstValue = 0;
  std::set<unsigned> Examples;
  /// The example of a request that is recorded whatever it costs.
  std::optional<unsigned> Ordinary;
  /// Set if no example tells its buffer: it has none, or that of an access to another object.
  bool LacksOwnExample = false;
  std::optional<ArgumentWord> Base;
};

struct Block {
  unsigned FirstValue = 0;
  unsigned Instructions = 0;
  /// The closest block that may have had more lanes active. It comes earlier in the table.
  std::optional<unsigned> Parent;
  /// The branch sites that can turn lanes away between the parent and here.
  std::set<unsigned> Governors;
};

class Table {
public:
  /// Returns the site's index; an equal site that is already there is reused.
  unsigned addSite(Site New);
  unsigned addBlock(unsigned Instructions);
  /// Both return the first of \p Count.
  unsigned addCounters(unsigned Count) { return std::exchange(Counters, Counters + Count); }
  unsigned addExamples(unsigned Count) { return std::exchange(Examples, Examples + Count); }
  /// Returns the split's number, or nothing if the site would have more ways than a profile holds.
  std::optional<unsigned> addSplit(unsigned SiteIndex, llvm::ArrayRef<Way> Sides, bool IsExample);
  /// Makes \p Factor times \p Part part of \p Value.
  void addTerms(unsigned Value, const Sum &Part, int Factor = 1) {
    addTo(Terms[Value], Part, Factor);
  }

  /// The slot's layout; final once every counter and example is added.
  uint64_t countersOffset() const;
  unsigned shardWords() const;
  unsigned shards() const;
  unsigned wordOfSplit(unsigned Number) const { return Counters + Number; }
  /// What the profile calls it.
  unsigned indexOf(const Split &S) const { return S.IsExample ? S.Number : Examples + S.Number; }

  std::vector<Site> Sites;
  std::vector<Block> Blocks;
  Anatomy Parts;

private:
  friend class TableWriter;
  unsigned Values = 0, Counters = 0, Examples = 0, SplitWords = 0;
  std::map<unsigned, Sum> Terms;
  std::map<std::string, unsigned> SitesByKey;
};

/// Turns tables, and the user's files that they name, into constants of the device module.
class TableWriter {
public:
  explicit TableWriter(llvm::Module &M) : M(M) {}
  llvm::GlobalVariable *write(const Table &Tab, const Twin &T, const Outline &Untouched,
                              bool Optimized);
  llvm::ArrayRef<llvm::GlobalVariable *> sources() const { return SourceGlobals; }

private:
  std::optional<uint64_t> embed(SourceFile &File);
  std::string describe(const Table &Tab, const Twin &T, const Outline &Untouched, bool Optimized,
                       std::vector<uint64_t> &SourceIds);

  llvm::Module &M;
  llvm::DenseMap<const SourceFile *, uint64_t> Embedded;
  std::vector<llvm::GlobalVariable *> SourceGlobals;
};

} // namespace warptally

#endif
