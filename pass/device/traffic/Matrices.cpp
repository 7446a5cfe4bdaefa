//===- Matrices.cpp - Loads and stores for the tensor cores ---------------===//
//
// All lanes give wmma the same address, and ptxas decides what each of them accesses. The layouts
// here are read off the machine code of ptxas 13.0, for sm_75 to sm_120. A line is a row of a
// row-major matrix, or a column of a column-major one.
//
// clang's addresses are always generic. For assembly that names shared memory, ptxas may join up to
// four of these loads into one ldmatrix, which takes the same wavefronts.
//
//===----------------------------------------------------------------------===//

#include "device/traffic/Matrices.h"
#include "abi/abi.h"
#include "support/Architecture.h"

using namespace llvm;
using namespace llvm::NVPTXAS;
using namespace warptally;

/// What ldmatrix moves are matrices of eight rows of 16 bytes. Each lane names one row.
static constexpr unsigned MatrixRows = 8, RowBytes = 16;
/// For wmma the lanes form eight quads.
static constexpr unsigned QuadLanes = 4, Quads = WT_WARP_SIZE / QuadLanes;
static constexpr StringLiteral UnknownShape = "matrix load or store of an uncommon shape or type";

Traffic warptally::trafficOfRows(Instruction &I, const Mnemonic &Name, Address At) {
  StringRef Count = Name.oneOf({"x1", "x2", "x4"});
  if (!Name.has("m8n8") || Count.empty())
    return {{}, UnknownShape};
  IRBuilder<> B(&I);
  At.Pointer = B.CreateAddrSpaceCast(At.Pointer, B.getPtrTy(ADDRESS_SPACE_SHARED));
  Traffic Result;
  std::optional<Access> A =
      accessAt(I, At, Name.opcode() == "ldmatrix" ? Operation::Load : Operation::Store, Result);
  if (!A)
    return Result;
  A->Size = RowBytes;
  A->Via = Origin::Matrix;
  A->Rule = CostRule::Unpaired;
  if (unsigned Rows = MatrixRows * (Count.back() - '0'); Rows < WT_WARP_SIZE)
    A->Guard = B.CreateICmpULT(emitLaneId(*I.getFunction()), B.getInt32(Rows));
  Result.Accesses.push_back(*A);
  return Result;
}

namespace {

struct Fragment {
  unsigned Lines, LineBytes, ElementBytes;
  /// A lane holds runs of this many neighbouring elements.
  unsigned Run;
  /// Whether a run lies within a line, and so takes one access.
  bool IsAlongLines;
};

} // namespace

static std::optional<Fragment> fragmentOf(const Mnemonic &Name, unsigned Architecture) {
  StringRef Shape = Name.oneOf({"m16n16k16", "m32n8k16", "m8n32k16", "m16n16k8", "m8n8k4"});
  StringRef Matrix = Name.oneOf({"a", "b", "c", "d"});
  StringRef Layout = Name.oneOf({"row", "col"});
  unsigned Element = Name.typeBytes();
  if (Shape.empty() || Matrix.empty() || Layout.empty() || !Element)
    return std::nullopt;
  std::array<unsigned, 3> Extents = {};
  for (unsigned &Extent : Extents) {
    Shape = Shape.drop_front();
    Shape.consumeInteger(10, Extent);
  }
  auto [M, N, K] = Extents;
  unsigned Rows = Matrix == "b" ? K : M;
  unsigned Columns = Matrix == "a" ? K : N;
  bool ByRows = Layout == "row";
  bool IsAccumulator = Matrix == "c" || Matrix == "d";
  // A wide product is computed as its transpose.
  bool IsTransposed = IsAccumulator && M < N && (Architecture >= 80 || !Name.has("s32"));
  bool RunsAreInRows = Matrix != "b" && !IsTransposed;
  // Elements of 16 bits are always moved along the lines, and transposed in registers.
  return Fragment{ByRows ? Rows : Columns, (ByRows ? Columns : Rows) * Element, Element,
                  IsAccumulator ? 2 : std::max(1U, unsigned(sizeof(uint32_t)) / Element),
                  Element == 2 || ByRows == RunsAreInRows};
}

/// The runs of a quad follow each other, and the quads lie side by side. That makes a tile, and
/// tiles cover the fragment.
static void addTiles(const Fragment &Shape, Access A, Value *Stride, Traffic &Into) {
  Value *Lane = emitLaneId(*A.Inst->getFunction());
  IRBuilder<> B(A.Inst);
  auto Times = [&](Value *Count, unsigned Factor) {
    return B.CreateMul(B.CreateZExtOrTrunc(Count, B.getInt64Ty()), B.getInt64(Factor));
  };
  Value *Pitch = Stride ? Times(Stride, Shape.ElementBytes) : B.getInt64(Shape.LineBytes);
  Value *Quad = B.CreateUDiv(Lane, B.getInt32(QuadLanes));
  Value *InQuad = B.CreateURem(Lane, B.getInt32(QuadLanes));
  bool IsAlong = Shape.IsAlongLines;
  unsigned LinesOfRun = IsAlong ? 1 : Shape.Run;
  A.Size = Shape.ElementBytes * (IsAlong ? Shape.Run : 1);
  A.Via = Origin::Matrix;
  Value *Down = B.CreateMul(Times(IsAlong ? Quad : InQuad, LinesOfRun), Pitch);
  Value *First =
      B.CreatePtrAdd(A.Pointer, B.CreateAdd(Down, Times(IsAlong ? InQuad : Quad, A.Size)));
  unsigned TileLines = LinesOfRun * (IsAlong ? Quads : QuadLanes);
  unsigned TileBytes = A.Size * (IsAlong ? QuadLanes : Quads);
  for (unsigned Line = 0; Line < Shape.Lines; ++Line) {
    if (Line % TileLines >= LinesOfRun)
      continue;
    Access Piece = A;
    Piece.Pointer = B.CreatePtrAdd(First, Times(Pitch, Line));
    for (unsigned Byte = 0; Byte < Shape.LineBytes; Byte += TileBytes, Piece.Offset += TileBytes)
      Into.Accesses.push_back(Piece);
  }
}

Traffic warptally::trafficOfFragment(Instruction &I, const Mnemonic &Name, Address At,
                                     Value *Stride) {
  std::optional<Fragment> Shape = fragmentOf(Name, architectureOf(*I.getFunction()));
  if (!Shape)
    return {{}, UnknownShape};
  Traffic Result;
  if (std::optional<Access> Corner =
          accessAt(I, At, Name.has("load") ? Operation::Load : Operation::Store, Result))
    addTiles(*Shape, *Corner, Stride, Result);
  return Result;
}
