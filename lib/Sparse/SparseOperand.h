// A sparse operand, or the result of zero-preserving ops on a sparse value.

#ifndef TFGOPT_SPARSE_SPARSEOPERAND_H
#define TFGOPT_SPARSE_SPARSEOPERAND_H

#include "Sparse/SparseBuilder.h"

namespace tfgopt {

/// As the sparse ops take them. The indices are unique, but may be unsorted.
struct SparseComponents {
  /// `[count, rank]`, `[count]` and `[rank]`. `indices` has the dtype of
  /// `shape`.
  Value indices, values, shape;
};

class SparseOperand {
public:
  /// Returns nullopt unless `value` derives from a SparseToDense.
  static std::optional<SparseOperand> match(Value value,
                                            SparseBuilder &builder);

  /// Refines the operand's shape with `known`, which its user supplies.
  void refineShape(const Shape &known);

  /// Returns the estimated fraction of elements that are stored.
  double estimateDensity() const;

  /// Fails if a guard rules out any of the ops in `steps`.
  FailureOr<SparseComponents> createComponents() const;

private:
  /// An op that preserves sparsity, and the index of its sparse input.
  struct Step {
    Operation *op;
    unsigned input;
  };

  explicit SparseOperand(SparseBuilder &builder) : builder(&builder) {}
  FailureOr<SparseComponents> createSourceComponents() const;

  SparseBuilder *builder;
  Operation *source = nullptr;
  Shape sourceShape, shape;
  /// From the user back to the source.
  SmallVector<Step> steps;
  SmallVector<Operation *> identities;
};

/// Returns whether `value` is an integer, or a constant with no Inf or NaN.
bool isKnownFinite(Value value, SparseBuilder &builder);

} // namespace tfgopt

#endif // TFGOPT_SPARSE_SPARSEOPERAND_H
