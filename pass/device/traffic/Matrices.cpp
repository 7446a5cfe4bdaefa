//===- Matrices.cpp - Loads and stores for the tensor cores ---------------===//
//
// All lanes give wmma the same address, and ptxas decides what each of them accesses. The layouts
// here are read off the machine code of ptxas 13.0, for sm_75 to sm_120. A line is a row of a
// row-major matrix, or a column of a column-major one.
//
//===----------------------------------------------------------------------===//

#include "device/traffic/Matrices.h"
#include "abi/abi.h"
#include "support/Architecture.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace warptally;

/// What ldmatrix moves are blocks of eight lines of 16 bytes. Each lane names one line.
static constexpr unsigned BlockLines = 8, BlockBytes = 16;
/// Otherwise the lanes form eight quads.
static constexpr unsigned QuadLanes = 4, Quads = WT_WARP_SIZE / QuadLanes;
static constexpr StringLiteral UnknownShape = "matrix load or store of an uncommon shape or type";

/// Makes \p A an access to \p Blocks blocks.
static Access asRows(Access A, unsigned Blocks, IRBuilder<> &B) {
  A.Size = BlockBytes;
  A.Via = Origin::Matrix;
  A.Rule = CostRule::Unpaired;
  if (Blocks * BlockLines < WT_WARP_SIZE)
    A.Guard = B.CreateICmpULT(emitLaneId(*A.Inst->getFunction()), B.getInt32(Blocks * BlockLines));
  return A;
}

Traffic warptally::trafficOfRows(Instruction &I, const Mnemonic &Name, Address At) {
  StringRef Count = Name.oneOf({"x1", "x2", "x4"});
  if (!Name.has("m8n8") || Count.empty())
    return {{}, UnknownShape};
  IRBuilder<> B(&I);
  At.Pointer = B.CreateAddrSpaceCast(At.Pointer, B.getPtrTy(ADDRESS_SPACE_SHARED));
  Traffic Result;
  if (std::optional<Access> A =
          accessAt(I, At, Name.opcode() == "ldmatrix" ? Operation::Load : Operation::Store, Result))
    Result.Accesses.push_back(asRows(*A, Count.back() - '0', B));
  return Result;
}

namespace {

struct Fragment {
  unsigned Lines, LineBytes, ElementBytes;
  /// A lane holds runs of this many neighbouring elements.
  unsigned Run;
  /// Whether a run lies within a line, and so takes one access.
  bool IsAlongLines;
  bool IsAccumulator;
};

/// Turns a position in a fragment into an address.
class FragmentEmitter {
public:
  FragmentEmitter(const Fragment &Shape, const Access &Corner, Value *Stride)
      : Shape(Shape), Corner(Corner), B(Corner.Inst), Lane(emitLaneId(*Corner.Inst->getFunction())),
        Pitch(Stride ? B.CreateMul(B.CreateZExtOrTrunc(Stride, B.getInt64Ty()),
                                   B.getInt64(Shape.ElementBytes))
                     : B.getInt64(Shape.LineBytes)) {}
  void addBlocks(Traffic &Into);
  void addElements(Traffic &Into);

private:
  /// Scale times the lane's number, divided by Unit and modulo Count.
  Value *ofLane(unsigned Unit, unsigned Count, unsigned Scale) {
    Value *Digit = B.CreateURem(B.CreateUDiv(Lane, B.getInt32(Unit)), B.getInt32(Count));
    return B.CreateMul(B.CreateZExt(Digit, B.getInt64Ty()), B.getInt64(Scale));
  }
  Access moved(Access A, Value *Lines, Value *Bytes) {
    A.Pointer = B.CreatePtrAdd(A.Pointer, B.CreateAdd(B.CreateMul(Lines, Pitch), Bytes));
    return A;
  }

  Fragment Shape;
  Access Corner;
  IRBuilder<> B;
  Value *Lane, *Pitch;
};

} // namespace

/// Blocks are aligned, so they all cost the same, and those of the first lines stand for the rest.
void FragmentEmitter::addBlocks(Traffic &Into) {
  unsigned Across = Shape.LineBytes / BlockBytes;
  unsigned Blocks = Shape.Lines / BlockLines * Across;
  bool TakesFour = Shape.ElementBytes == 2 && architectureOf(*Corner.Inst->getFunction()) >= 80;
  unsigned AtOnce = std::min(Blocks, TakesFour ? 4U : 2U);
  Access A = moved(Corner, ofLane(1, BlockLines, 1), ofLane(BlockLines, Across, BlockBytes));
  Into.Accesses.append(Blocks / AtOnce, asRows(A, AtOnce, B));
}

/// The runs of a quad follow each other, and the quads lie side by side.
void FragmentEmitter::addElements(Traffic &Into) {
  unsigned Size = Shape.ElementBytes * (Shape.IsAlongLines ? Shape.Run : 1);
  Access First =
      Shape.IsAlongLines
          ? moved(Corner, ofLane(QuadLanes, Quads, 1), ofLane(1, QuadLanes, Size))
          : moved(Corner, ofLane(1, QuadLanes, Shape.Run), ofLane(QuadLanes, Quads, Size));
  First.Size = Size;
  First.Via = Origin::Matrix;
  unsigned TileLines = Shape.IsAlongLines ? Quads : QuadLanes * Shape.Run;
  unsigned TileBytes = Size * (Shape.IsAlongLines ? QuadLanes : Quads);
  unsigned AccessesToARun = Shape.IsAlongLines ? 1 : Shape.Run;
  for (unsigned Line = 0; Line < Shape.Lines; ++Line) {
    if (Line % TileLines >= AccessesToARun)
      continue;
    Access Piece = moved(First, B.getInt64(Line), B.getInt64(0));
    for (unsigned Byte = 0; Byte < Shape.LineBytes; Byte += TileBytes, Piece.Offset += TileBytes)
      Into.Accesses.push_back(Piece);
  }
}

static std::optional<Fragment> fragmentOf(const Mnemonic &Name, unsigned Architecture) {
  StringRef Shape = Name.oneOf({"m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8", "m8n8k4"});
  StringRef Matrix = Name.oneOf({"a", "b", "c", "d"});
  StringRef Layout = Name.oneOf({"row", "col"});
  unsigned Element = Name.typeBytes(), M = 0, N = 0, K = 0;
  if (Shape.empty() || Matrix.empty() || Layout.empty() || !Element)
    return std::nullopt;
  for (unsigned *Extent : {&M, &N, &K}) {
    Shape = Shape.drop_front();
    Shape.consumeInteger(10, *Extent);
  }
  unsigned Rows = Matrix == "b" ? K : M, Columns = Matrix == "a" ? K : N;
  bool ByRows = Layout == "row", IsAccumulator = Matrix == "c" || Matrix == "d";
  // A wide product is computed as its transpose.
  bool IsTransposed = IsAccumulator && M < N && (Architecture >= 80 || !Name.has("s32"));
  bool RunsAreInRows = Matrix != "b" && !IsTransposed;
  // Elements of 16 bits are always moved along the lines, and transposed in registers.
  return Fragment{ByRows ? Rows : Columns,
                  (ByRows ? Columns : Rows) * Element,
                  Element,
                  IsAccumulator ? 2 : std::max(1U, unsigned(sizeof(uint32_t)) / Element),
                  Element == 2 || ByRows == RunsAreInRows,
                  IsAccumulator};
}

Traffic warptally::trafficOfFragment(Instruction &I, const Mnemonic &Name, Address At,
                                     Value *Stride) {
  std::optional<Fragment> Shape = fragmentOf(Name, architectureOf(*I.getFunction()));
  if (!Shape)
    return {{}, UnknownShape};
  Traffic Result;
  std::optional<Access> Corner =
      accessAt(I, At, Name.has("load") ? Operation::Load : Operation::Store, Result);
  if (!Corner)
    return Result;
  FragmentEmitter Emitter(*Shape, *Corner, Stride);
  if (Corner->Where == Space::Shared && !Shape->IsAccumulator && Shape->IsAlongLines &&
      Shape->ElementBytes <= 2)
    Emitter.addBlocks(Result);
  else
    Emitter.addElements(Result);
  return Result;
}
