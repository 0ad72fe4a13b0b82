#include "Evaluation/Convert.h"
#include "Evaluation/Kernels/Kernels.h"
#include "Evaluation/Layout.h"
#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

using namespace tfgopt;

/// Folds `fn` over the axes that input 1 names, starting from `initial`.
template <typename T, typename Fn>
static Tensor accumulate(const KernelContext &c, T initial, Fn fn) {
  Tensor input = convertTo<T>(c.rawInput(0));
  SmallVector<bool> axisMask =
      *shape::getAxisMask(c.rawInput(1).getInts(), input.getRank());
  Dims kept(input.getShape());
  for (auto [size, isReduced] : llvm::zip(kept, axisMask))
    size = isReduced ? 1 : size;
  // With nothing to combine, even a -0 is passed on.
  if (ArrayRef<int64_t>(kept) == input.getShape())
    return input.reshape(c.outputShape());

  Tensor result = Tensor::allocate(kDTypeOf<T>, c.outputShape());
  T *totals = result.mutableData<T>();
  const T *next = input.data<T>();
  std::fill_n(totals, result.size(), initial);
  forEachRow(input.getShape(), Layout::broadcast(kept, kept.size()),
             [&](const Row &row) {
               for (int64_t i = 0; i < row.count; ++i)
                 totals[row.at(0, i)] = fn(totals[row.at(0, i)], *next++);
             });
  return result;
}

template <DTypeSet set, typename Fn>
static LogicalResult reduce(KernelContext &c, double initial, Fn fn) {
  return dispatchWide<set>(c.outputDType(), [&](auto zero) {
    using T = decltype(zero);
    c.outputs[0] = convert(accumulate(c, T(initial), fn), c.outputDType());
    return success();
  });
}

/// Returns whether `fn` of the magnitudes stays finite in the dtype. Otherwise
/// the order of the terms decides where an infinity or NaN appears.
template <typename Fn>
static bool staysFinite(const KernelContext &c, double initial, Fn fn) {
  Tensor bounds = accumulate(c, initial, [&](double bound, double x) {
    return std::isfinite(x) ? fn(bound, std::abs(x)) : bound;
  });
  return c.rawInput(0).size() == bounds.size() ||
         isAllFinite(convert(bounds, c.outputDType()));
}

/// Floats are summed as doubles, which is as exact as any order could be.
static FailureOr<Tensor> sumFloats(const KernelContext &c) {
  if (!staysFinite(c, 0, wrappingAdd))
    return failure();
  return accumulate(c, 0.0, wrappingAdd);
}

LogicalResult kernel::sum(KernelContext &c) {
  if (!isFloat(c.outputDType()))
    return reduce<kIntegers>(c, 0, wrappingAdd);
  FailureOr<Tensor> sums = sumFloats(c);
  if (succeeded(sums))
    c.outputs[0] = convert(*sums, c.outputDType());
  return sums;
}

LogicalResult kernel::mean(KernelContext &c) {
  int64_t outputs = countElements(c.outputShape());
  int64_t count = outputs ? c.rawInput(0).size() / outputs : 1;
  auto divide = [&](const Tensor &sums, auto zero) {
    using T = decltype(zero);
    Tensor means = Tensor::allocate(kDTypeOf<T>, sums.getShape());
    llvm::transform(sums.elements<T>(), means.mutableData<T>(),
                    [&](T sum) { return sum / T(count); });
    c.outputs[0] = convert(means, c.outputDType());
    return success();
  };
  if (isFloat(c.outputDType())) {
    FailureOr<Tensor> sums = sumFloats(c);
    return failed(sums) ? failure() : divide(*sums, 0.0);
  }
  if (count == 0)
    return failure();
  return dispatchWide<kIntegers>(c.outputDType(), [&](auto zero) {
    return divide(accumulate(c, zero, wrappingAdd), zero);
  });
}

LogicalResult kernel::prod(KernelContext &c) {
  // Neither the large factors alone nor the small ones may leave the range.
  auto large = [](double bound, double x) { return bound * std::max(x, 1.0); };
  auto small = [](double bound, double x) {
    return x == 0 ? bound : bound / std::min(x, 1.0);
  };
  if (isFloat(c.outputDType()) &&
      !(staysFinite(c, 1, large) && staysFinite(c, 4, small)))
    return failure();
  return reduce<kReals>(c, 1, wrappingMul);
}

template <typename Fn>
static LogicalResult reduceToExtreme(KernelContext &c, bool isMax, Fn fn) {
  // The identity of a narrow integer type is not that of its wide type.
  if ((c.rawInput(0).size() == 0 && !isFloat(c.outputDType())) ||
      hasDenormal(c.rawInput(0)))
    return failure();
  return dispatchWide<kReals>(c.outputDType(), [&](auto zero) {
    using Limits = std::numeric_limits<decltype(zero)>;
    auto high = Limits::has_infinity ? Limits::infinity() : Limits::max();
    auto low = Limits::has_infinity ? -high : Limits::min();
    c.outputs[0] =
        convert(accumulate(c, isMax ? low : high, fn), c.outputDType());
    return success();
  });
}

LogicalResult kernel::max(KernelContext &c) {
  return reduceToExtreme(c, true, largerOf);
}

LogicalResult kernel::min(KernelContext &c) {
  return reduceToExtreme(c, false, smallerOf);
}

LogicalResult kernel::all(KernelContext &c) {
  return reduce<kBool>(c, 1, std::logical_and());
}

LogicalResult kernel::any(KernelContext &c) {
  return reduce<kBool>(c, 0, std::logical_or());
}

//===----------------------------------------------------------------------===//
// Along one axis
//===----------------------------------------------------------------------===//

/// Calls `fn` with each line of `tensor` along `axis`, as a row of layout 0.
static void forEachLine(const Tensor &tensor, int64_t signedAxis,
                        function_ref<void(Row)> fn) {
  if (tensor.size() == 0)
    return;
  int64_t axis = *wrapAxis(signedAxis, tensor.getRank());
  Layout layout = Layout::dense(tensor.getShape());
  Dims others(tensor.getShape());
  int64_t length = std::exchange(others[axis], 1);
  forEachRow(others, layout, [&](const Row &starts) {
    for (int64_t i = 0; i < starts.count; ++i)
      fn({length, {starts.at(0, i)}, {layout.strides[axis]}});
  });
}

/// Of equal elements, selects the first.
template <typename Fn>
static LogicalResult findExtreme(KernelContext &c, Fn isBetter) {
  return dispatchWide<(kReals | kBool)>(c.inputDType(0), [&](auto zero) {
    using T = decltype(zero);
    Tensor input = convertTo<T>(c.rawInput(0));
    // TensorFlow starts from a finite extreme, and skips or keeps a NaN.
    if (!isAllFinite(input) || hasDenormal(input) ||
        !contains(kIndices, c.outputDType()))
      return failure();
    const T *values = input.data<T>();
    SmallVector<int64_t> found;
    forEachLine(input, c.rawInput(1).getInt(0), [&](Row line) {
      int64_t best = 0;
      for (int64_t i = 1; i < line.count; ++i)
        if (isBetter(values[line.at(0, i)], values[line.at(0, best)]))
          best = i;
      found.push_back(best);
    });
    c.outputs[0] = Tensor::fromInts(c.outputDType(), c.outputShape(), found);
    return success();
  });
}

LogicalResult kernel::argMax(KernelContext &c) {
  return findExtreme(c, std::greater());
}

LogicalResult kernel::argMin(KernelContext &c) {
  return findExtreme(c, std::less());
}

template <typename Fn>
static LogicalResult scan(KernelContext &c, int initial, Fn fn) {
  bool isExclusive = c.getBool("exclusive"), isReversed = c.getBool("reverse");
  DType dtype = c.outputDType();
  std::optional<Dims> axis = c.inferred.knownInts(1);
  if (!axis)
    return failure();
  return dispatchWide<kReals>(dtype, [&](auto zero) {
    using T = decltype(zero);
    Tensor input = convertTo<T>(c.rawInput(0));
    Tensor result = Tensor::allocate(kDTypeOf<T>, input.getShape());
    forEachLine(input, axis->front(), [&](Row line) {
      T total = initial;
      for (int64_t i = 0; i < line.count; ++i) {
        int64_t at = line.at(0, isReversed ? line.count - 1 - i : i);
        T before = total;
        total = roundTo(dtype, fn(total, input.data<T>()[at]));
        result.mutableData<T>()[at] = isExclusive ? before : total;
      }
    });
    c.outputs[0] = convert(result, dtype);
    return success();
  });
}

LogicalResult kernel::cumsum(KernelContext &c) {
  return scan(c, 0, wrappingAdd);
}

LogicalResult kernel::cumprod(KernelContext &c) {
  return scan(c, 1, wrappingMul);
}

LogicalResult kernel::softmax(KernelContext &c) {
  if (!contains(kFullFloats, c.outputDType()) || !isAllFinite(c.rawInput(0)))
    return failure();
  Tensor input = convertTo<double>(c.rawInput(0));
  Tensor result = Tensor::allocate(DType::Double, input.getShape());
  forEachLine(input, -1, [&](Row line) {
    ArrayRef<double> logits =
        input.elements<double>().slice(line.offset[0], line.count);
    MutableArrayRef shares(result.mutableData<double>() + line.offset[0],
                           line.count);
    double largest = *llvm::max_element(logits), total = 0;
    for (auto [share, logit] : llvm::zip(shares, logits))
      total += share = std::exp(logit - largest);
    for (double &share : shares)
      share /= total;
  });
  c.outputs[0] = convert(result, c.outputDType());
  return success();
}
