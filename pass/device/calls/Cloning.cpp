//===- Cloning.cpp - Copies of functions that can take probes -------------===//

#include "device/calls/Cloning.h"
#include "llvm/Transforms/Utils/Cloning.h"

using namespace llvm;
using namespace warptally;

FunctionType *warptally::withParameters(const FunctionType &Type, ArrayRef<llvm::Type *> Extra) {
  SmallVector<llvm::Type *> Types(Type.params());
  append_range(Types, Extra);
  return FunctionType::get(Type.getReturnType(), Types, /*isVarArg=*/false);
}

Function *warptally::cloneWithParameters(Function &F, ArrayRef<Type *> Extra, const Twine &Name) {
  Function *Copy = Function::Create(withParameters(*F.getFunctionType(), Extra), F.getLinkage(),
                                    Name, F.getParent());
  ValueToValueMapTy Map;
  for (Argument &Arg : F.args())
    Map[&Arg] = Copy->getArg(Arg.getArgNo());
  SmallVector<ReturnInst *> Returns;
  CloneFunctionInto(Copy, &F, Map, CloneFunctionChangeType::LocalChangesOnly, Returns);
  allowProbes(*Copy);
  return Copy;
}

bool warptally::canClone(const Function &Callee) {
  return !Callee.isDeclaration() && !Callee.isInterposable() && !Callee.isVarArg() &&
         Callee.getCallingConv() != CallingConv::PTX_Kernel;
}
