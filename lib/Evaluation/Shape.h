// Partially known shapes, and other static knowledge about values.

#ifndef TFGOPT_EVALUATION_SHAPE_H
#define TFGOPT_EVALUATION_SHAPE_H

#include "Dialect/TFType/TFType.h"
#include "Support/Record.h"

namespace tfgopt {

/// An integer that is known, unknown, or a symbol. A symbol is some size, never
/// negative, that is the same wherever the symbol appears.
using Dim = int64_t;
using Dims = SmallVector<Dim, 4>;

constexpr Dim kUnknown = ShapedType::kDynamic;

/// Symbols lie between `kUnknown` and this. No real size or index does.
constexpr Dim kLastSymbol = -(int64_t(1) << 62);

inline bool isKnown(Dim dim) { return dim > kLastSymbol; }

/// Returns whether `a` and `b` are provably equal.
inline bool isSame(Dim a, Dim b) { return a == b && a != kUnknown; }

/// Unknown unless the result is a known number or one of the operands.
Dim addDims(Dim a, Dim b);
Dim multiplyDims(Dim a, Dim b);

/// Returns the more specific of `a` and `b`, or nullopt if they conflict.
std::optional<Dim> unifyDims(Dim a, Dim b);

/// Returns `axis` as a non-negative index, or nullopt if outside [-rank, rank).
std::optional<int64_t> wrapAxis(int64_t axis, int64_t rank);

/// Returns whether the `dims` above 1 multiply to more than 2^58, so that a
/// byte count could overflow.
bool hasTooManyElements(ArrayRef<Dim> dims);

Dims concatDims(std::initializer_list<ArrayRef<Dim>> parts);

class Shape {
public:
  /// A shape of unknown rank.
  Shape() = default;
  Shape(ArrayRef<Dim> dims) : ranked(true), dims(dims) {}
  Shape(const Dims &dims) : ranked(true), dims(dims) {}

  static Shape scalar() { return Shape(Dims()); }
  static Shape ofRank(int64_t rank) { return Shape(Dims(rank, kUnknown)); }
  static Shape of(Type type);
  /// `shape` may be null.
  static Shape of(tf_type::ShapeAttr shape);

  bool hasRank() const { return ranked; }
  bool hasRank(int64_t rank) const { return ranked && getRank() == rank; }
  bool mayHaveRank(int64_t rank) const { return !ranked || getRank() == rank; }
  int64_t getRank() const { return dims.size(); }
  bool isStatic() const { return ranked && llvm::all_of(dims, isKnown); }

  /// Empty if the rank is unknown.
  ArrayRef<Dim> getDims() const { return dims; }
  /// A negative `i` counts from the end. Unknown if there is no such dimension.
  Dim operator[](int64_t i) const;
  Dim getNumElements() const;

  /// Returns whether this shape and `other` are provably equal.
  bool isSame(const Shape &other) const;

  /// Returns this shape refined to `rank`, or nullopt if it has another rank.
  std::optional<Shape> withRank(int64_t rank) const;

  /// Returns this shape refined by the equal `other`, or nullopt on a conflict.
  std::optional<Shape> unify(const Shape &other) const;

  /// Returns the most specific shape that covers both this one and `other`.
  Shape join(const Shape &other) const;

  /// Returns the broadcast with `other`, or nullopt if they are incompatible.
  std::optional<Shape> broadcast(const Shape &other) const;

  /// Replaces each unknown by the next symbol.
  void nameUnknowns(Dim &nextSymbol);
  Shape withoutSymbols() const;

  TensorType toType(Type elementType) const;
  /// For messages, such as `[?,3]`.
  std::string str() const;
  ShapeRecord toRecord() const;

private:
  bool ranked = false;
  Dims dims;
  /// With no rank, a symbol for the shape as a whole.
  Dim identity = kUnknown;
};

/// Static knowledge about a value.
struct ValueKnowledge {
  Shape shape;
  /// Set if the value is a constant.
  ElementsAttr constant = {};
  /// The elements of a short integer scalar or vector, such as a shape.
  std::optional<Dims> elements = {};
  /// For the output of a Shape op: the knowledge about its input.
  const ValueKnowledge *shapeOf = nullptr;
  /// For a handle to a variable: the shape of its value, which has no symbols
  /// because the variable may change.
  tf_type::ShapeAttr held = {};
};

/// Longer vectors have no `elements`.
constexpr int64_t kMaxTrackedElements = 32;

} // namespace tfgopt

#endif // TFGOPT_EVALUATION_SHAPE_H
