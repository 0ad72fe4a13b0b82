// A dialect-independent view of a node for shape functions and fold kernels.
// They read counts and dtypes from it, never from `N` or `T`.

#ifndef TFGOPT_EVALUATION_CONTEXT_H
#define TFGOPT_EVALUATION_CONTEXT_H

#include "Evaluation/Shape.h"
#include "Evaluation/Tensor.h"
#include "OpRegistry/OpInfo.h"

namespace tfgopt {

/// A node's attributes, with their defaults, and its dtypes.
class OpView {
public:
  OpView(Operation *op, const OpInfo &info, unsigned numInputs,
         unsigned numOutputs)
      : op(op), info(&info), inputCount(numInputs), outputCount(numOutputs) {}

  const OpInfo &getInfo() const { return *info; }
  unsigned numInputs() const { return inputCount; }
  unsigned numOutputs() const { return outputCount; }
  DType inputDType(unsigned i) const;
  DType outputDType(unsigned i = 0) const;

  Attribute getAttr(StringRef name) const { return info->getAttr(op, name); }

  // Each returns nullopt, or an empty value, if the attribute `name` is missing
  // or of another kind.
  std::optional<int64_t> getInt(StringRef name) const;
  std::optional<float> getFloat(StringRef name) const;
  bool getBool(StringRef name) const;
  StringRef getString(StringRef name) const;
  SmallVector<int64_t> getInts(StringRef name) const;
  Shape getShape(StringRef name) const;

private:
  Operation *op;
  const OpInfo *info;
  unsigned inputCount, outputCount;
};

/// The counts of inputs and outputs agree with the op's signature.
class ShapeContext : public OpView {
public:
  /// `outputs` start out unknown. `values` are those of all inputs, or none.
  ShapeContext(const OpView &view, ArrayRef<const ValueKnowledge *> inputs,
               MutableArrayRef<ValueKnowledge> outputs,
               ArrayRef<Tensor> values = {})
      : OpView(view), inputs(inputs), outputs(outputs), values(values) {}

  const ValueKnowledge &knowledge(unsigned i) const { return *inputs[i]; }
  const Shape &input(unsigned i) const { return inputs[i]->shape; }

  std::optional<Tensor> constant(unsigned i) const {
    return values.empty() ? Tensor::fromAttr(inputs[i]->constant) : values[i];
  }

  /// Returns the elements of input `i`, a short integer tensor, in row-major
  /// order. Some may be unknown or symbols. Nullopt if their count is unknown.
  std::optional<Dims> ints(unsigned i) const;
  /// Like `ints`, but returns nullopt unless all elements are known.
  std::optional<Dims> knownInts(unsigned i) const;
  /// Returns the single element of input `i`, which may be unknown.
  Dim scalar(unsigned i) const;
  /// Returns the vector input `i` as a shape, keeping negative sizes. A scalar
  /// counts as a vector of one. Returns nullopt for a higher rank.
  std::optional<Shape> inputAsShape(unsigned i) const;

  ValueKnowledge &output(unsigned i = 0) { return outputs[i]; }
  const ValueKnowledge &output(unsigned i = 0) const { return outputs[i]; }

  /// Fails on a missing shape, or one with a negative size.
  LogicalResult setShape(const std::optional<Shape> &shape, unsigned i = 0);

  /// Returns whether output `i`, whose shape is set, can have `elements`.
  bool tracksElements(unsigned i = 0) const;
  /// Requires `tracksElements` to take effect. Overflows become unknown.
  void setElements(const std::optional<Dims> &elements, unsigned i = 0);
  /// Sets output `i` to a vector of these elements.
  LogicalResult setVector(ArrayRef<Dim> elements, unsigned i = 0);

private:
  ArrayRef<const ValueKnowledge *> inputs;
  MutableArrayRef<ValueKnowledge> outputs;
  ArrayRef<Tensor> values;
};

/// The dtypes fit the op's signature, and its shape function has accepted the
/// inputs. No product of sizes within one shape overflows.
class KernelContext : public OpView {
public:
  /// No output may be larger than `maxBytes`.
  KernelContext(const ShapeContext &inferred, ArrayRef<Tensor> inputs,
                int64_t maxBytes)
      : OpView(inferred), inferred(inferred), outputs(numOutputs()),
        inputs(inputs), maxBytes(maxBytes) {}

  /// The inputs and outputs of the shape function.
  const ShapeContext &inferred;

  /// Returns input `i`, materialized.
  Tensor input(unsigned i) const { return inputs[i].materialize(); }
  /// Returns input `i` as stored, for kernels that share or skip its elements.
  const Tensor &rawInput(unsigned i) const { return inputs[i]; }

  /// Returns the inferred shape of output `i`. It is static and within
  /// `maxBytes`, unless the op has the trait `DataDependentShape`.
  ArrayRef<int64_t> outputShape(unsigned i = 0) const {
    return inferred.output(i).shape.getDims();
  }

  /// Allocates output `i` with its inferred shape.
  Tensor &allocate(unsigned i = 0);
  /// Allocates output `i` with `shape`. Returns null if it exceeds `maxBytes`.
  Tensor *allocate(unsigned i, ArrayRef<int64_t> shape);

  SmallVector<Tensor, 1> outputs;

private:
  ArrayRef<Tensor> inputs;
  int64_t maxBytes;
};

/// Fails if the node always fails at run time.
using ShapeFunction = LogicalResult (*)(ShapeContext &);
/// Fails if the node would fail, or if TensorFlow's result is not certain.
using Kernel = LogicalResult (*)(KernelContext &);

/// The maximum bytes that folding a node may add, net. A splat costs nothing in
/// the file, but all its bytes once TensorFlow loads it.
constexpr int64_t kMaxFoldedGrowth = 64 << 10;

} // namespace tfgopt

#endif // TFGOPT_EVALUATION_CONTEXT_H
