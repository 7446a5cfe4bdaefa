//===- KernelFacts.cpp - What each kernel does with its pointers ----------===//
//
// A name is the prefix, the length of the kernel's symbol, "_" and the symbol. Then comes "P" and
// the size of each parameter, followed by the letter and the offset of each pointer in it. It ends
// in "F" if the kernel follows other pointers, and else in "E".
//
//===----------------------------------------------------------------------===//

#include "early/proof/KernelFacts.h"
#include "early/proof/Interpreter.h"
#include "host/HostPass.h"
#include "llvm/ADT/StringMap.h"
#include "llvm/IR/Constants.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;

namespace warptally::early {

static constexpr StringLiteral FactsPrefix = "__wt_facts_";
static constexpr size_t KernelBudget = 300000;
/// Any further pointers of a parameter pass for numbers, and so escape.
static constexpr size_t MostPointers = 64;

static void findPointers(Type *Part, uint64_t Offset, const DataLayout &Layout,
                         ParameterFacts &Facts) {
  if (!carriesPointers(*Part) || Facts.Pointers.size() == MostPointers)
    return;
  if (Part->isPointerTy()) {
    Facts.Pointers.emplace_back(Offset, Handling::Ignored);
  } else if (auto *Record = dyn_cast<StructType>(Part)) {
    for (auto [Index, Member] : enumerate(Record->elements()))
      findPointers(Member, Offset + Layout.getStructLayout(Record)->getElementOffset(Index), Layout,
                   Facts);
  } else if (auto *Array = dyn_cast<ArrayType>(Part)) {
    for (uint64_t Index = 0; Index < Array->getNumElements(); ++Index)
      findPointers(Array->getElementType(),
                   Offset + Index * Layout.getTypeAllocSize(Array->getElementType()), Layout,
                   Facts);
  }
}

ParameterFacts layoutOf(const Argument &Parameter) {
  const DataLayout &Layout = Parameter.getParent()->getDataLayout();
  Type *Whole = Parameter.hasByValAttr() ? Parameter.getParamByValType() : Parameter.getType();
  ParameterFacts Facts;
  Facts.Bytes = Layout.getTypeAllocSize(Whole);
  if (Parameter.hasByValAttr() || Whole->isPointerTy())
    findPointers(Whole, 0, Layout, Facts);
  return Facts;
}

static KernelFacts::Kernel findFacts(Function &Kernel) {
  KernelFacts::Kernel Facts;
  if (!canInterpret(Kernel))
    return Facts;
  Premises Given;
  Given.Budget = KernelBudget;
  Trace Found;
  Interpreter Follower(Kernel, Given, Found);
  Follower.followArguments();
  Facts.IsKnown = Follower.run();
  Facts.FollowsPointers = Found.FollowsPointers;
  for (Argument &Arg : Kernel.args())
    Facts.Parameters.push_back(layoutOf(Arg));
  SmallVector<Handling *> ByBuffer;
  for (ParameterFacts &Parameter : Facts.Parameters)
    for (auto &Pointer : Parameter.Pointers)
      ByBuffer.push_back(&Pointer.second);
  for (const Stretch *S : Found.Order)
    for (const Event &E : S->Events)
      for (unsigned Bit : E.Uses)
        *ByBuffer[Bit / 2] = Handling::Accessed;
  for (auto [Each, Treatment] : zip(Found.Buffers, ByBuffer))
    if (Each.Refused)
      *Treatment = Handling::Kept;
  return Facts;
}

/// Without facts the name has an "X" in their place, which overrules those for another GPU.
static std::string nameOfFacts(Function &Kernel) {
  std::string Name;
  raw_string_ostream Out(Name);
  Out << FactsPrefix << Kernel.getName().size() << '_' << Kernel.getName();
  KernelFacts::Kernel Found = findFacts(Kernel);
  if (!Found.IsKnown)
    return Name + "X";
  for (const ParameterFacts &Facts : Found.Parameters) {
    Out << 'P' << Facts.Bytes;
    for (auto [Offset, Treatment] : Facts.Pointers)
      Out << static_cast<char>(Treatment) << Offset;
  }
  return Name + (Found.FollowsPointers ? "F" : "E");
}

void recordKernelFacts(Module &M) {
  SmallVector<GlobalValue *> Added;
  Type *Byte = Type::getInt8Ty(M.getContext());
  for (Function &F : M)
    if (F.getCallingConv() == CallingConv::PTX_Kernel && !F.isDeclaration())
      Added.push_back(new GlobalVariable(M, Byte, /*isConstant=*/true, GlobalValue::WeakODRLinkage,
                                         Constant::getNullValue(Byte), nameOfFacts(F), nullptr,
                                         GlobalValue::NotThreadLocal, /*AddressSpace=*/1));
  if (!Added.empty())
    appendToCompilerUsed(M, Added);
}

static KernelFacts::Kernel parseFacts(StringRef Text) {
  KernelFacts::Kernel Read;
  while (Text.consume_front("P")) {
    ParameterFacts &Facts = Read.Parameters.emplace_back();
    if (Text.consumeInteger(10, Facts.Bytes))
      return Read;
    while (!Text.empty() && StringRef("abc").contains(Text.front())) {
      auto &[Offset, Treatment] = Facts.Pointers.emplace_back(0, Handling{Text.front()});
      Text = Text.drop_front();
      if (Text.consumeInteger(10, Offset))
        return Read;
    }
  }
  Read.FollowsPointers = Text.starts_with("F");
  Read.IsKnown = Read.FollowsPointers || Text.starts_with("E");
  return Read;
}

/// Takes the worse of each pair, and returns whether the two describe the same parameters.
static bool mergeFacts(MutableArrayRef<ParameterFacts> Into, ArrayRef<ParameterFacts> From) {
  if (Into.size() != From.size())
    return false;
  for (auto [Ours, Theirs] : zip(Into, From)) {
    if (Ours.Bytes != Theirs.Bytes ||
        !equal(make_first_range(Ours.Pointers), make_first_range(Theirs.Pointers)))
      return false;
    for (auto [Known, Other] : zip(Ours.Pointers, Theirs.Pointers))
      Known.second = std::max(Known.second, Other.second);
  }
  return true;
}

static void readFacts(StringRef Image, StringMap<KernelFacts::Kernel> &BySymbol) {
  for (size_t At = Image.find(FactsPrefix); At != StringRef::npos; At = Image.find(FactsPrefix)) {
    Image = Image.drop_front(At + FactsPrefix.size());
    size_t Length = 0;
    if (Image.consumeInteger(10, Length) || !Image.consume_front("_"))
      continue;
    KernelFacts::Kernel Read = parseFacts(Image.substr(Length));
    KernelFacts::Kernel &Known = BySymbol.try_emplace(Image.take_front(Length), Read).first->second;
    Known.IsKnown &= Read.IsKnown && mergeFacts(Known.Parameters, Read.Parameters);
    Known.FollowsPointers |= Read.FollowsPointers;
  }
}

KernelFacts::KernelFacts(Module &M) {
  StringMap<Kernel> BySymbol;
  for (GlobalVariable &G : M.globals())
    if (G.hasInitializer() &&
        (G.getSection() == ".nv_fatbin" || G.getSection() == ".llvm.offloading"))
      if (auto *Image = dyn_cast<ConstantDataSequential>(G.getInitializer()))
        readFacts(Image->getRawDataValues(), BySymbol);
  for (const Registration &Each : findRegistrations(M)) {
    Kernel &Known = ByStub[Each.Stub] = BySymbol.lookup(Each.Symbol);
    Known.Symbol = Each.Symbol;
  }
}

const KernelFacts::Kernel *KernelFacts::of(const Function &Stub) const {
  auto Entry = ByStub.find(&Stub);
  return Entry == ByStub.end() || Stub.isInterposable() ? nullptr : &Entry->second;
}

} // namespace warptally::early
