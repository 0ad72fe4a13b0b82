// The dialect interface of expanders, so that each works on both tf and tfg.

#ifndef TFGOPT_SPARSE_SPARSEBUILDER_H
#define TFGOPT_SPARSE_SPARSEBUILDER_H

#include "Evaluation/Context.h"

namespace tfgopt {

class SparseBuilder : public Builder {
public:
  SparseBuilder(MLIRContext *context, bool isFastMath, bool weighsCost)
      : Builder(context), isFastMath(isFastMath), weighsCost(weighsCost) {}
  virtual ~SparseBuilder() = default;

  /// Whether Inf and NaN may move, and sums lose precision.
  const bool isFastMath;
  /// Whether to skip expansions that would likely be slower.
  const bool weighsCost;

  /// Returns the knowledge about `value`, which must predate the expander.
  virtual ValueKnowledge getKnowledge(Value value) = 0;

  /// Adds `op` to the ops to replace. Returns false if it must not be replaced.
  virtual bool addToMatch(Operation *op) = 0;

  /// For an op that has a sparse input, but that a guard rules out. `reason`
  /// must be static.
  virtual LogicalResult notifyMatchFailure(StringRef reason) = 0;

  /// Creates an op and returns its first output. Derived `attrs` are omitted.
  virtual Value create(tfop::Id id, ValueRange inputs,
                       ArrayRef<NamedAttribute> attrs = {}) = 0;
  virtual Value createConstant(const Tensor &tensor) = 0;

  Value createInts(ArrayRef<int64_t> values) {
    return createConstant(
        Tensor::fromInts(DType::Int32, int64_t(values.size()), values));
  }
  Value createInt(int64_t value) {
    return createConstant(Tensor::fromInts(DType::Int32, {}, value));
  }
  Value createCast(Value value, DType dtype,
                   ArrayRef<NamedAttribute> explicitAttrs = {}) {
    if (tf_type::getDType(value.getType()) == dtype)
      return value;
    NamedAttrList attrs(explicitAttrs);
    attrs.set("DstT", TypeAttr::get(tf_type::getElementType(context, dtype)));
    return create(tfop::Cast, value, attrs);
  }
};

} // namespace tfgopt

#endif // TFGOPT_SPARSE_SPARSEBUILDER_H
