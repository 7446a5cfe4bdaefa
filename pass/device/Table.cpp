//===- Table.cpp - What a twin counts, as the runtime and reports see it --===//

#include "device/Table.h"
#include "abi/abi.h"
#include "device/Pointers.h"
#include "device/anatomy/Description.h"
#include "llvm/ADT/MapVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/IR/Constants.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/JSON.h"
#include "llvm/Support/NVPTXAddrSpace.h"
#include "llvm/Support/xxhash.h"

using namespace llvm;
using namespace warptally;

/// Shards keep the SMs' atomics apart, but all of them are summed and cleared after every counted
/// launch.
static constexpr unsigned MaxShards = 128;
static constexpr unsigned ShardBudgetWords = 8192;
static constexpr size_t MostWays = 256;

StringRef warptally::nameOf(Space Where) {
  static constexpr StringLiteral Names[] = {"global", "shared", "local", "constant", "generic"};
  return Names[int(Where)];
}

static ValueIndex lastValueOf(const Site &S) {
  if (S.Kind == Site::Memory)
    return S.What == Operation::Atomic ? Collisions : IdealTransactions;
  return S.Kind == Site::Branch ? DivergentWarps : Executions;
}

unsigned Table::addSite(Site New) {
  std::string Key = formatv("{} {} {} {} {} {} {} {} {} {} {} {} {} {}", int(New.Kind),
                            int(New.Where), int(New.What), New.Size, int(New.Via), int(New.Rule),
                            New.Passes, New.Whole, New.IsCombined, New.HasFixedAddress,
                            New.Variable, New.Reason, New.Loc.IsApproximate, New.Loc.key());
  if (New.Loc.Frames.empty()) // With no line, nothing says that two sites are the same.
    Key += std::to_string(Sites.size());
  auto [Entry, IsNew] = SitesByKey.try_emplace(Key, Sites.size());
  if (IsNew) {
    New.FirstValue = Values;
    Values += 1 + lastValueOf(New);
    Sites.push_back(std::move(New));
  }
  return Entry->second;
}

unsigned Table::addBlock(unsigned Instructions) {
  Blocks.push_back({Values, Instructions, std::nullopt, {}});
  Values += 1 + Lanes;
  return Blocks.size() - 1;
}

std::optional<unsigned> Table::addSplit(unsigned SiteIndex, ArrayRef<Way> Sides, bool IsExample) {
  Site &S = Sites[SiteIndex];
  if (Sides.size() > MostWays)
    return std::nullopt;
  WayList Ways = S.Ways;
  SmallVector<unsigned, 2> Indices;
  for (const Way &Side : Sides) {
    // Sides stay apart even if nothing tells their ways apart.
    unsigned Index = 0;
    while (Index < Ways.size() && (!(Ways[Index] == Side) || is_contained(Indices, Index)))
      ++Index;
    if (Index == Ways.size())
      Ways.push_back(Side);
    Indices.push_back(Index);
  }
  if (Ways.size() > MostWays)
    return std::nullopt;
  S.Ways = std::move(Ways);
  for (const Split &Known : S.Splits)
    if (Known.IsExample == IsExample && Known.Ways == Indices)
      return Known.Number;
  S.Splits.push_back({IsExample, IsExample ? addExamples(1) : SplitWords++, Indices});
  return S.Splits.back().Number;
}

uint64_t Table::countersOffset() const {
  return wt_slot_counters_offset(Examples);
}

unsigned Table::shardWords() const {
  return alignTo(std::max(Counters + SplitWords, 1U), WT_SLOT_ALIGN / sizeof(uint64_t));
}

unsigned Table::shards() const {
  return bit_floor(std::clamp(ShardBudgetWords / shardWords(), 4U, MaxShards));
}

static GlobalVariable *createBytes(Module &M, StringRef Bytes, const Twine &Name,
                                   GlobalValue::LinkageTypes Linkage) {
  Constant *Data = ConstantDataArray::getString(M.getContext(), Bytes, /*AddNull=*/false);
  auto *G = new GlobalVariable(M, Data->getType(), /*isConstant=*/true, Linkage, Data, Name,
                               nullptr, GlobalValue::NotThreadLocal, NVPTXAS::ADDRESS_SPACE_GLOBAL);
  G->setAlignment(Align(8));
  return G;
}

static std::string hexId(uint64_t Id) {
  return utohexstr(Id, /*LowerCase=*/true, /*Width=*/16);
}

/// Adds a user's file to the module as a JSON string, once, and returns its id.
std::optional<uint64_t> TableWriter::embed(SourceFile &File) {
  if (!File.IsUsers)
    return std::nullopt;
  const std::optional<std::string> &Text = File.text();
  if (!Text)
    return std::nullopt;
  auto [Entry, IsNew] = Embedded.try_emplace(&File);
  if (IsNew) {
    Entry->second = xxh3_64bits(File.Path + *Text);
    std::string Name = WT_SOURCE_PREFIX + hexId(Entry->second);
    if (!M.getNamedGlobal(Name)) // At link time it may be there from compile time.
      SourceGlobals.push_back(createBytes(M, formatv("{}", json::Value(*Text)).str(), Name,
                                          GlobalValue::WeakODRLinkage));
  }
  return Entry->second;
}

namespace {
/// What chains refer to by index. Spelt out, templates' names would be most of a table.
struct Mentions {
  MapVector<SourceFile *, size_t> Files;
  MapVector<StringRef, size_t> Functions;
};
} // namespace

template <typename Key> static size_t indexIn(MapVector<Key, size_t> &Indices, Key Item) {
  return Indices.try_emplace(Item, Indices.size()).first->second;
}

static void describeLocation(json::OStream &J, const Location &Loc, Mentions &Seen) {
  J.attributeArray("chain", [&] {
    for (const Frame &F : Loc.Frames)
      J.value(json::Array{indexIn(Seen.Files, F.File), F.Line, F.Column,
                          indexIn<StringRef>(Seen.Functions, F.Function)});
  });
  if (Loc.IsApproximate && !Loc.Frames.empty())
    J.attribute("approximate", true);
}

static void describeWays(json::OStream &J, const Table &Tab, const Site &S, Mentions &Seen) {
  J.attributeArray("ways", [&] {
    for (const Way &W : S.Ways)
      J.object([&] {
        if (const std::optional<Frame> &F = W.First)
          J.attribute("first", json::Array{indexIn(Seen.Files, F->File), F->Line, F->Column});
        if (W.LeavesLoop)
          J.attribute("leaves_loop", true);
        if (W.Returns)
          J.attribute("returns", true);
      });
  });
  J.attributeArray("splits", [&] {
    for (const Split &Each : S.Splits)
      J.array([&] {
        J.value(Tab.indexOf(Each));
        for (unsigned Index : Each.Ways)
          J.value(Index);
      });
  });
}

static void describeSite(json::OStream &J, const Table &Tab, const Site &S, Mentions &Seen) {
  static constexpr StringLiteral Kinds[] = {"memory", "branch", "unmeasured", "predicated"};
  static constexpr StringLiteral Operations[] = {"load", "store", "atomic"};
  static constexpr StringLiteral Origins[] = {"", "copy", "async", "matrix"};
  J.attribute("kind", Kinds[S.Kind]);
  J.attribute("at", S.FirstValue);
  if (S.Kind == Site::Memory) {
    J.attribute("space", nameOf(S.Where));
    J.attribute("op", Operations[int(S.What)]);
    J.attribute("size", S.Size);
    if (S.Via != Origin::Plain)
      J.attribute("via", Origins[int(S.Via)]);
    if (S.Whole)
      J.attribute("whole", S.Whole);
    J.attribute("examples", json::Array(S.Examples));
    if (S.LacksOwnExample && !S.Examples.empty())
      J.attribute("borrows_examples", true);
    if (S.Ordinary)
      J.attribute("ordinary", *S.Ordinary);
    if (S.Base)
      J.attribute("argument", json::Array{S.Base->Parameter, S.Base->Offset});
    if (S.What == Operation::Atomic)
      J.attribute("collisions_at", S.FirstValue + Collisions);
    if (S.IsCombined)
      J.attribute("combined", true);
    if (S.HasFixedAddress)
      J.attribute("fixed_address", true);
  }
  if (!S.Variable.empty())
    J.attribute("variable", validUTF8(S.Variable));
  if (S.LeavesLoop)
    J.attribute("leaves_loop", true);
  if (S.Kind == Site::Unmeasured)
    J.attribute("reason", S.Reason);
  describeLocation(J, S.Loc, Seen);
  if (!S.Splits.empty())
    describeWays(J, Tab, S, Seen);
}

static void describeBlock(json::OStream &J, const Block &B) {
  J.attribute("at", B.FirstValue);
  J.attribute("instructions", B.Instructions);
  if (B.Parent)
    J.attribute("parent", *B.Parent);
  J.attribute("governors", json::Array(B.Governors));
}

static void describeOutline(json::OStream &J, const Outline &Untouched, Mentions &Seen) {
  auto DescribeLine = [&](SourceLine Line) {
    J.value(indexIn(Seen.Files, Line.first));
    J.value(Line.second);
  };
  J.attributeArray("inlined", [&] {
    for (const auto &Entry : Untouched.Inlined)
      J.array([&] {
        DescribeLine(Entry.first);
        for_each(Entry.second, DescribeLine);
      });
  });
  for (SourceFile *File : Untouched.UserFiles)
    indexIn(Seen.Files, File);
  if (!Untouched.Callees.empty())
    J.attributeArray("callees", [&] {
      for (const Function *Callee : Untouched.Callees)
        J.value(validUTF8(Callee->getName()));
    });
}

/// The `code` object of docs/profile-format.md.
std::string TableWriter::describe(const Table &Tab, const Twin &T, const Outline &Untouched,
                                  bool Optimized, std::vector<uint64_t> &SourceIds) {
  std::string Text;
  raw_string_ostream OS(Text);
  json::OStream J(OS);
  Mentions Seen;
  J.objectBegin();
  J.attribute("optimized", Optimized);
  J.attribute("line_tables", T.original().getSubprogram() != nullptr);
  J.attribute("values", Tab.Values);
  J.attributeArray("sites", [&] {
    for (const Site &S : Tab.Sites)
      J.object([&] { describeSite(J, Tab, S, Seen); });
  });
  J.attributeArray("blocks", [&] {
    for (const Block &B : Tab.Blocks)
      J.object([&] { describeBlock(J, B); });
  });
  describeOutline(J, Untouched, Seen);
  describeAnatomy(J, Tab.Parts, [&](SourceFile *File) { return indexIn(Seen.Files, File); });
  J.attributeArray("functions", [&] {
    for (StringRef Name : make_first_range(Seen.Functions))
      J.value(validUTF8(Name));
  });
  J.attributeArray("files", [&] {
    for (SourceFile *File : make_first_range(Seen.Files))
      J.object([&] {
        J.attribute("name", File->Name);
        if (File->IsUsers)
          J.attribute("path", validUTF8(File->Path));
        J.attribute("user", File->IsUsers);
        if (std::optional<uint64_t> Id = embed(*File)) {
          J.attribute("source", hexId(*Id));
          SourceIds.push_back(*Id);
        }
      });
  });
  J.objectEnd();
  return Text;
}

template <typename T> static void appendBytes(std::string &Bytes, ArrayRef<T> Items) {
  Bytes.append(reinterpret_cast<const char *>(Items.data()), Items.size() * sizeof(T));
}

GlobalVariable *TableWriter::write(const Table &Tab, const Twin &T, const Outline &Untouched,
                                   bool Optimized) {
  std::vector<uint64_t> SourceIds;
  std::string Text = describe(Tab, T, Untouched, Optimized, SourceIds);
  std::vector<wt_term> Terms;
  for (const auto &[Value, Parts] : Tab.Terms)
    for (auto [Counter, Factor] : Parts)
      Terms.push_back({Value, Counter, Factor});

  wt_table_header Header = {};
  Header.magic = WT_TABLE_MAGIC;
  Header.version = WT_ABI_VERSION;
  Header.flags = (T.HasSlot ? 0 : WT_TABLE_NO_ROOM) | (T.UsesGlobals ? WT_TABLE_USES_GLOBALS : 0) |
                 (T.HasOpenStack ? WT_TABLE_OPEN_STACK : 0) |
                 (T.Waits == Waiting::ForOtherBlocks ? WT_TABLE_WAITS : 0) |
                 (T.Waits == Waiting::Unknown ? WT_TABLE_CALLS_UNSEEN : 0) | WT_TABLE_HAS_SIZES |
                 pointerFlagsOf(T.original());
  if (any_of(Tab.Sites, [](const Site &S) { return S.Base.has_value(); }))
    Header.flags |= WT_TABLE_NAMES_ARGUMENTS;
  Header.parameters = T.original().arg_size();
  Header.counters = Tab.Counters;
  Header.shards = Tab.shards();
  Header.shard_words = Tab.shardWords();
  Header.examples = Tab.Examples;
  Header.values = Tab.Values;
  Header.terms = Terms.size();
  Header.sources = SourceIds.size();
  Header.text_bytes = Text.size();

  std::string Bytes;
  appendBytes<wt_table_header>(Bytes, Header);
  appendBytes<wt_term>(Bytes, Terms);
  appendBytes<uint64_t>(Bytes, SourceIds);
  appendBytes<uint32_t>(Bytes, parameterSizesOf(T.original()));
  return createBytes(M, Bytes + Text, WT_TABLE_PREFIX + T.original().getName(),
                     T.original().isWeakForLinker() ? GlobalValue::WeakODRLinkage
                                                    : GlobalValue::ExternalLinkage);
}
