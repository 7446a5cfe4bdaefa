//===- PtxText.cpp - The statements of a piece of inline assembly ---------===//

#include "device/traffic/PtxText.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/NVPTXAddrSpace.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace warptally;

Mnemonic::Mnemonic(StringRef Text) {
  SplitString(Text, Parts, ". \t\r\n");
}

StringRef Mnemonic::oneOf(std::initializer_list<StringRef> Choices) const {
  const auto *Found = find_if(Parts, [&](StringRef Part) { return is_contained(Choices, Part); });
  return Found == Parts.end() ? "" : *Found;
}

unsigned Mnemonic::typeBytes() const {
  for (StringRef Part : reverse(Parts)) {
    unsigned Count = Part.consume_back("x2") ? 2 : 1;
    unsigned Bits = 0;
    if (is_contained({"b", "s", "u", "f", "bf", "tf"}, Part.take_while(isAlpha)) &&
        !Part.drop_while(isAlpha).getAsInteger(10, Bits))
      return Count * Bits / 8;
  }
  return 0;
}

unsigned Mnemonic::addressSpace() const {
  for (StringRef Part : Parts)
    if (unsigned Named = StringSwitch<unsigned>(Part)
                             .Case("global", ADDRESS_SPACE_GLOBAL)
                             .Cases({"shared", "shared::cta"}, ADDRESS_SPACE_SHARED)
                             .Case("shared::cluster", ADDRESS_SPACE_SHARED_CLUSTER)
                             .Case("const", ADDRESS_SPACE_CONST)
                             .Case("local", ADDRESS_SPACE_LOCAL)
                             .StartsWith("param", ADDRESS_SPACE_PARAM)
                             .Default(ADDRESS_SPACE_GENERIC))
      return Named;
  return ADDRESS_SPACE_GENERIC;
}

std::string warptally::withoutComments(StringRef Text) {
  std::string Rest;
  while (!Text.empty()) {
    if (Text.starts_with("//") || Text.starts_with("/*")) {
      Text = Text.drop_front(2).split(Text[1] == '/' ? "\n" : "*/").second;
      Rest += ' ';
    } else {
      Rest += Text.front();
      Text = Text.drop_front();
    }
  }
  return Rest;
}

static bool isPartOfMnemonic(char C) {
  return isAlnum(C) || StringRef("_.:").contains(C);
}

static SmallVector<StringRef, 4> splitOperands(StringRef Text) {
  SmallVector<StringRef, 4> Operands;
  size_t Start = 0;
  int Depth = 0;
  for (auto [Index, C] : enumerate(Text)) {
    Depth += int(StringRef("[{(").contains(C)) - int(StringRef("]})").contains(C));
    if (C == ',' && !Depth) {
      Operands.push_back(Text.slice(Start, Index).trim());
      Start = Index + 1;
    }
  }
  if (StringRef Last = Text.drop_front(Start).trim(); !Last.empty())
    Operands.push_back(Last);
  return Operands;
}

static Statement parseStatement(StringRef Text) {
  StringRef Guard;
  if (Text.consume_front("@")) {
    Guard = Text.take_front(Text.size() - Text.ltrim("! \t").drop_until(isSpace).size());
    Text = Text.drop_front(Guard.size()).ltrim();
  }
  // Blanks may stand before a modifier.
  StringRef Whole = Text;
  do
    Text = Text.drop_while(isPartOfMnemonic).ltrim();
  while (Text.starts_with("."));
  return {Guard, Mnemonic(Whole.drop_back(Text.size())), splitOperands(Text)};
}

/// A label ends in one colon, and a modifier such as L2::128B has two.
static bool consumeLabel(StringRef &Text) {
  static constexpr StringLiteral UniqueId = "${:uid}";
  size_t Colon = Text.find_first_of(":;");
  while (Colon != StringRef::npos && Colon >= 2 && Text.substr(Colon - 2).starts_with(UniqueId))
    Colon = Text.find_first_of(":;", Colon + 1);
  if (Colon == StringRef::npos || Text[Colon] != ':' ||
      Text.take_front(Colon).rtrim().find_first_of(". \t\n") != StringRef::npos)
    return false;
  Text = Text.drop_front(Colon + 1);
  return true;
}

std::vector<Statement> warptally::splitStatements(StringRef Text) {
  std::vector<Statement> Statements;
  for (Text = Text.ltrim(); !Text.empty(); Text = Text.ltrim()) {
    if (Text.front() == '{' || Text.front() == '}') {
      Statements.push_back({"", Mnemonic(Text.take_front()), {}});
      Text = Text.drop_front();
    } else if (!consumeLabel(Text)) {
      auto [First, Rest] = Text.split(';');
      Statements.push_back(parseStatement(First));
      Text = Rest;
    }
  }
  return Statements;
}
