//===- LinkTime.cpp - Makes twins anew where the linker sees all code -----===//

#include "device/LinkTime.h"
#include "abi/abi.h"
#include "device/calls/Callees.h"
#include "llvm/ADT/SetVector.h"
#include "llvm/IR/Constants.h"
#include "llvm/IR/InstIterator.h"
#include "llvm/Transforms/Utils/ModuleUtils.h"

using namespace llvm;
using namespace warptally;

/// Each operand is a tuple of these. A file without text has null in its place.
static constexpr StringLiteral SourcesNote = "warptally.sources";
enum : uint8_t { NoteFile, NotePath, NoteShownName, NoteIsUsers, NoteText };
static constexpr StringLiteral LostTwinMark = "warptally-lost-twin";

static SetVector<DIFile *> filesOf(const Module &M) {
  SetVector<DIFile *> Found;
  for (const Function &F : M) {
    if (const DISubprogram *Info = F.getSubprogram())
      Found.insert(Info->getFile());
    for (const Instruction &I : instructions(F))
      for (const DILocation *Loc = I.getDebugLoc(); Loc; Loc = Loc->getInlinedAt())
        Found.insert(Loc->getFile());
  }
  Found.remove(nullptr);
  return Found;
}

void warptally::rememberSources(Module &M, Sources &Files) {
  LLVMContext &Context = M.getContext();
  for (DIFile *Node : filesOf(M)) {
    SourceFile &File = Files.get(*Node);
    const std::optional<std::string> &Text = File.IsUsers ? File.text() : std::nullopt;
    M.getOrInsertNamedMetadata(SourcesNote)
        ->addOperand(MDNode::get(
            Context, {Node, MDString::get(Context, File.Path), MDString::get(Context, File.Name),
                      ConstantAsMetadata::get(ConstantInt::getBool(Context, File.IsUsers)),
                      Text ? MDString::get(Context, *Text) : nullptr}));
  }
}

void warptally::recallSources(const Module &M, Sources &Files) {
  DenseMap<SourceFile *, const MDString *> Texts;
  if (const NamedMDNode *Notes = M.getNamedMetadata(SourcesNote)) {
    for (const MDNode *Note : Notes->operands()) {
      SourceFile &File =
          Files.adopt(*cast<DIFile>(Note->getOperand(NoteFile)),
                      cast<MDString>(Note->getOperand(NotePath))->getString(),
                      cast<MDString>(Note->getOperand(NoteShownName))->getString(),
                      mdconst::extract<ConstantInt>(Note->getOperand(NoteIsUsers))->isOne());
      const auto *Text = cast_or_null<MDString>(Note->getOperand(NoteText));
      // If a header was edited between two compilations, no one text is true.
      if (auto [Known, IsNew] = Texts.try_emplace(&File, Text); !IsNew && Known->second != Text)
        Known->second = nullptr;
    }
  }
  for (const DIFile *Node : filesOf(M))
    Texts.try_emplace(&Files.get(*Node));
  for (auto [File, Text] : Texts)
    File->setText(Text ? std::optional(Text->getString().str()) : std::nullopt);
}

bool warptally::lostItsTwin(const Function &Kernel) {
  return Kernel.hasFnAttribute(LostTwinMark);
}

static void eraseUnusedCallees(Module &M) {
  for (size_t Before = 0; std::exchange(Before, M.size()) != M.size();)
    for (Function &F : make_early_inc_range(M))
      if (F.getName().starts_with(CalleePrefix) && F.use_empty())
        F.eraseFromParent();
}

PreservedAnalyses DiscardTwinsPass::run(Module &M, ModuleAnalysisManager &) {
  SetVector<GlobalValue *> Stale;
  for (Function &Kernel : M) {
    // If the linker took a template's kernel from machine code, its twin cannot be made again.
    if (Kernel.getCallingConv() != CallingConv::PTX_Kernel || Kernel.isDeclarationForLinker())
      continue;
    GlobalValue *Twin = M.getFunction((WT_TWIN_PREFIX + Kernel.getName()).str());
    GlobalValue *Table = M.getNamedGlobal((WT_TABLE_PREFIX + Kernel.getName()).str());
    if (!Twin || !Table || Twin->isDeclarationForLinker())
      continue;
    Kernel.addFnAttr(LostTwinMark);
    Stale.insert(Twin);
    Stale.insert(Table);
  }
  if (Stale.empty())
    return PreservedAnalyses::all();
  removeFromUsedLists(M, [&](Constant *C) { return Stale.contains(dyn_cast<GlobalValue>(C)); });
  for (GlobalValue *G : Stale) {
    G->removeDeadConstantUsers();
    G->eraseFromParent();
  }
  eraseUnusedCallees(M);
  return PreservedAnalyses::none();
}
