// There is no sparse type. A value is sparse if a SparseToDense produces it,
// and that op's components fully describe it. This works on tf and tfg alike.

#ifndef TFGOPT_SPARSE_SPARSEVALUES_H
#define TFGOPT_SPARSE_SPARSEVALUES_H

#include "Evaluation/Tensor.h"

namespace tfgopt {

/// Returns the source of `value`, skipping identities and DTensor ops that only
/// change its layout. Adds those ops to `skipped`.
Value skipForwarders(Value value,
                     SmallVectorImpl<Operation *> *skipped = nullptr);

/// Returns the SparseToDense that produces `value`, sparse or not. Null if
/// there is none, or if the user may feed `value`.
Operation *findSparseToDense(Value value);

/// Returns why the components of `sparseToDense` cannot replace its result, or
/// an empty string.
StringRef findSparseFailureReason(Operation *sparseToDense);

constexpr StringLiteral kIndicesMayRepeat =
    "the indices are not validated, so they may repeat";

/// Returns whether `values` come from a Fill, possibly through a SparseReorder.
bool isFilled(Value values);

/// All but the listed elements are +0, and none is listed twice.
class SparseValue {
public:
  static std::optional<SparseValue> find(Value value);

  /// `[count, rank]`. For a vector it may be `[count]`, or one index.
  Value getIndices() const { return op->getOperand(0); }
  /// Has the dtype of the indices.
  Value getDenseShape() const { return op->getOperand(1); }
  /// `[count]`, or a scalar that is the value of all listed elements.
  Value getValues() const { return op->getOperand(2); }

private:
  explicit SparseValue(Operation *op) : op(op) {}
  Operation *op;
};

// Control inputs do not count. Both are false for an op with no inputs.
bool hasAnySparseInput(Operation *op);
bool hasOnlySparseInputs(Operation *op);

} // namespace tfgopt

#endif // TFGOPT_SPARSE_SPARSEVALUES_H
