//===- Forms.h - Integers and addresses as polynomials --------------------===//
//
// A form tells the part of an address that differs between lanes from the part that moves them all
// alike. Scalar evolution can't: it multiplies no sums out, and stops at most extensions. Here an
// extension from 32 bits changes nothing, which is exact for the low 32 bits, and for the others
// unless an index wraps around for some of a request's lanes only.
//
//===----------------------------------------------------------------------===//

#ifndef WARPTALLY_DEVICE_FACTS_FORMS_H
#define WARPTALLY_DEVICE_FACTS_FORMS_H

#include "device/facts/Flow.h"
#include "support/Sums.h"
#include "llvm/IR/Operator.h"

namespace warptally {

/// What a form does not look into.
struct Atom {
  enum Kinds : uint8_t {
    Opaque,
    /// How many trips the loop that has V as its header has made.
    Trip,
    /// How far the phi V has moved, by steps that are the same in all lanes.
    Drift,
  } Kind;
  llvm::Value *V;
  unsigned TrailingZeros;

  /// Where it changes; null if it never does.
  const llvm::BasicBlock *origin() const;
};

/// The numbers of atoms, in order.
using Product = llvm::SmallVector<unsigned, 2>;
/// The factor of each product, modulo 2^64 and never zero.
using Form = std::map<Product, uint64_t>;

class Forms {
public:
  Forms(const llvm::LoopInfo &Loops, const Flow &Lanes, const llvm::DataLayout &DL)
      : Loops(Loops), Lanes(Lanes), DL(DL) {}

  /// A loop's counter becomes its start plus what it has moved.
  Form of(llvm::Value *V) { return resolve(expand(V)); }
  const Atom &atom(unsigned Number) const { return Atoms[Number]; }
  bool isUniformAt(const Product &P, const llvm::BasicBlock &Block) const;
  bool isInvariantIn(const Product &P, const llvm::Loop &L) const;
  bool isInvariantIn(const Form &F, const llvm::Loop &L) const;
  bool hasLoads(const Form &F) const;
  unsigned trailingZerosOf(const Product &P, uint64_t Factor) const;

private:
  Form atomFor(llvm::Value *V, Atom::Kinds Kind = Atom::Opaque, unsigned TrailingZeros = 0);
  Form expand(llvm::Value *V, unsigned Depth = 0);
  std::optional<Form> expandOperation(llvm::Operator &Op, unsigned Depth);
  std::optional<Form> expandElement(llvm::GEPOperator &GEP, unsigned Depth);
  Form resolve(const Form &F);
  Form resolveAtom(unsigned Number);

  const llvm::LoopInfo &Loops;
  const Flow &Lanes;
  const llvm::DataLayout &DL;
  std::vector<Atom> Atoms;
  std::map<std::pair<llvm::Value *, Atom::Kinds>, unsigned> Numbers;
  llvm::DenseMap<llvm::Value *, Form> Expanded;
  llvm::DenseMap<unsigned, Form> Resolved;
};

} // namespace warptally

#endif
