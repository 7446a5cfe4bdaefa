//===- Description.cpp - An anatomy as JSON -------------------------------===//

#include "device/anatomy/Description.h"

using namespace llvm;
using namespace warptally;

/// Rounds are shared among loads, and a profile has only whole numbers.
static constexpr double PartsOfRound = 1000;

namespace {
struct AnatomyWriter {
  void line(StringRef Name, SourceLine Line) const {
    if (Line.first)
      J.attribute(Name, json::Array{IndexOfFile(Line.first), Line.second});
  }
  void index(StringRef Name, std::optional<unsigned> Index) const {
    if (Index)
      J.attribute(Name, *Index);
  }
  template <typename Item> void list(StringRef Name, const std::set<Item> &Items) const {
    if (!Items.empty())
      J.attribute(Name, json::Array(Items));
  }
  void amounts(const Step &S) const;
  void step(const Step &S) const;
  void loop(const LoopShape &L) const;

  json::OStream &J;
  function_ref<size_t(SourceFile *)> IndexOfFile;
};
} // namespace

void AnatomyWriter::amounts(const Step &S) const {
  static constexpr StringLiteral Names[Figures] = {"count",   "instructions", "integers",
                                                   "doubles", "specials",     "repeats",
                                                   "rounds",  "least_rounds"};
  for (unsigned Which = 0; Which < Figures; ++Which) {
    if (S.Amounts[Which].empty())
      continue;
    double Scale = Figure(Which) >= Figure::Rounds ? PartsOfRound : 1;
    J.attributeArray(Names[Which], [&] {
      for (auto [Block, Amount] : S.Amounts[Which]) {
        J.value(Block);
        J.value(int64_t(std::ceil(Amount * Scale - 0.5)));
      }
    });
  }
}

void AnatomyWriter::step(const Step &S) const {
  static constexpr StringLiteral Kinds[] = {"",     "memory",   "branch", "barrier",  "shuffle",
                                            "call", "division", "math",   "promotion"};
  if (S.Kind != StepKind::Plain)
    J.attribute("kind", Kinds[int(S.Kind)]);
  line("line", S.Shown);
  if (S.Innermost != S.Shown)
    line("inner", S.Innermost);
  index("loop", S.Loop);
  index("caller", S.Caller);
  index("held_by", S.HeldBy);
  if (!S.Name.empty())
    J.attribute("name", validUTF8(S.Name));
  if (S.ArrayBytes)
    J.attribute("array_bytes", S.ArrayBytes);
  list("traits", S.Traits);
  list("sites", S.Sites);
  list("waits_for", S.WaitsFor);
  amounts(S);
}

void AnatomyWriter::loop(const LoopShape &L) const {
  line("line", L.Shown);
  index("parent", L.Parent);
  index("header", L.Header);
  index("entry", L.Entry);
  J.attribute("copies", L.Copies);
  if (L.Stride)
    J.attribute("stride", L.Stride);
  list("traits", L.Traits);
}

void warptally::describeAnatomy(json::OStream &J, const Anatomy &Parts,
                                function_ref<size_t(SourceFile *)> IndexOfFile) {
  if (Parts.Steps.empty())
    return;
  AnatomyWriter Write{J, IndexOfFile};
  J.attributeObject("anatomy", [&] {
    Write.line("line", Parts.Start);
    J.attributeArray("loops", [&] {
      for (const LoopShape &L : Parts.Loops)
        J.object([&] { Write.loop(L); });
    });
    J.attributeArray("steps", [&] {
      for (const Step &S : Parts.Steps)
        J.object([&] { Write.step(S); });
    });
  });
}
