// Kernels that make a tensor from shapes and scalars.

#include "Evaluation/Convert.h"
#include "Evaluation/Kernels/Kernels.h"
#include "Evaluation/Layout.h"

using namespace tfgopt;

/// For ops whose shape function already computes the elements.
LogicalResult kernel::fromElements(KernelContext &c) {
  for (auto [i, output] : llvm::enumerate(c.outputs)) {
    const std::optional<Dims> &elements = c.inferred.output(i).elements;
    if (!elements || !llvm::all_of(*elements, isKnown))
      return failure();
    output = Tensor::fromInts(c.outputDType(i), c.outputShape(i), *elements);
  }
  return success();
}

static LogicalResult setSplat(KernelContext &c, const Tensor &value) {
  c.outputs[0] = value.splatTo(c.outputShape());
  return success();
}

LogicalResult kernel::fill(KernelContext &c) {
  return setSplat(c, c.rawInput(1));
}

LogicalResult kernel::zerosLike(KernelContext &c) {
  return setSplat(c, getZero(c.outputDType()));
}

LogicalResult kernel::onesLike(KernelContext &c) {
  if (!contains(kReals | kBool, c.outputDType()))
    return failure();
  return setSplat(c, Tensor::fromInts(c.outputDType(), {}, 1));
}

template <typename T>
static T readScalar(const KernelContext &c, unsigned i) {
  Tensor value = convertTo<T>(c.rawInput(i));
  return *value.data<T>();
}

template <typename T>
static Tensor makeSequence(int64_t count, T start, T step) {
  Tensor result = Tensor::allocate(kDTypeOf<T>, count);
  for (int64_t i = 0; i < count; ++i)
    result.mutableData<T>()[i] =
        i ? wrappingAdd(start, wrappingMul(T(i), step)) : start;
  return result;
}

LogicalResult kernel::range(KernelContext &c) {
  return dispatchWide<(kFullFloats | kIndices)>(
      c.outputDType(), [&](auto zero) {
        using T = decltype(zero);
        c.outputs[0] =
            convert(makeSequence(c.outputShape()[0], readScalar<T>(c, 0),
                                 readScalar<T>(c, 2)),
                    c.outputDType());
        return success();
      });
}

LogicalResult kernel::linSpace(KernelContext &c) {
  return dispatchWide<kFullFloats>(c.outputDType(), [&](auto zero) {
    using T = decltype(zero);
    int64_t last = c.outputShape()[0] - 1;
    T start = readScalar<T>(c, 0), stop = readScalar<T>(c, 1);
    c.outputs[0] = makeSequence<T>(last + 1, start, (stop - start) / last);
    if (last > 0)
      c.outputs[0].mutableData<T>()[last] = stop;
    return success();
  });
}

LogicalResult kernel::oneHot(KernelContext &c) {
  Tensor &result = c.allocate();
  copyRun(result, 0, c.rawInput(3).splatTo({}), 0, result.size());
  int64_t axis = *wrapAxis(*c.getInt("axis"), result.getRank());
  int64_t depth = result.getShape()[axis];
  int64_t inner = countElements(result.getShape().drop_front(axis + 1));
  Tensor indices = convertTo<int64_t>(c.rawInput(0));
  for (auto [i, index] : llvm::enumerate(indices.elements<int64_t>()))
    if (index >= 0 && index < depth)
      copyRun(result, (i / inner * depth + index) * inner + i % inner,
              c.rawInput(2), 0);
  return success();
}
