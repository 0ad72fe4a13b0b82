#include "Evaluation/Convert.h"
#include "Evaluation/Kernels/Kernels.h"
#include "Evaluation/Layout.h"
#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

using namespace tfgopt;

template <typename T>
constexpr bool kIsFloat = std::is_floating_point_v<T>;

//===----------------------------------------------------------------------===//
// Loops
//===----------------------------------------------------------------------===//

template <DTypeSet set, typename Fn>
static LogicalResult unary(KernelContext &c, Fn fn) {
  return dispatchWide<set>(c.inputDType(0), [&](auto zero) {
    using T = decltype(zero);
    using Result = decltype(fn(zero));
    Tensor x = convertTo<T>(c.rawInput(0));
    Tensor result = Tensor::allocate(kDTypeOf<Result>, x.getShape());
    std::transform(x.data<T>(), x.data<T>() + x.size(),
                   result.mutableData<Result>(), fn);
    c.outputs[0] = convert(result, c.outputDType());
    return success();
  });
}

/// Applies `fn` to two tensors that broadcast to the shape of the output.
template <DTypeSet set, typename Fn>
static LogicalResult combine(KernelContext &c, const Tensor &first,
                             const Tensor &second, Fn fn) {
  ArrayRef<int64_t> shape = c.outputShape();
  auto compact = [](const Tensor &t) {
    return t.isSplat() ? t.splatTo({}) : t;
  };
  return dispatchWide<set>(first.getDType(), [&](auto zero) {
    using T = decltype(zero);
    using Result = decltype(fn(zero, zero));
    Tensor a = convertTo<T>(compact(first)), b = convertTo<T>(compact(second));
    Tensor result = Tensor::allocate(kDTypeOf<Result>, shape);
    Result *out = result.mutableData<Result>();
    forEachRow(shape,
               {Layout::broadcast(a.getShape(), shape.size()),
                Layout::broadcast(b.getShape(), shape.size())},
               [&](Row row) {
                 const T *x = a.data<T>() + row.offset[0];
                 const T *y = b.data<T>() + row.offset[1];
                 Result *z = std::exchange(out, out + row.count);
                 for (int64_t i = 0; i < row.count; ++i)
                   z[i] = fn(x[i * row.step[0]], y[i * row.step[1]]);
               });
    c.outputs[0] = convert(result, c.outputDType());
    return success();
  });
}

template <DTypeSet set, typename Fn>
static LogicalResult binary(KernelContext &c, Fn fn) {
  return combine<set>(c, c.rawInput(0), c.rawInput(1), fn);
}

static bool readsDenormal(const KernelContext &c) {
  return llvm::any_of(llvm::seq(c.numInputs()),
                      [&](unsigned i) { return hasDenormal(c.rawInput(i)); });
}

/// For a function of floats that has special cases, or that looks at the bits.
template <typename Fn>
static LogicalResult binaryOfNormals(KernelContext &c, Fn fn) {
  return readsDenormal(c) ? failure() : binary<kFloats>(c, fn);
}

static int getBitWidth(DType dtype) { return 8 * getElementSize(dtype); }

//===----------------------------------------------------------------------===//
// Arithmetic
//===----------------------------------------------------------------------===//

static LogicalResult addTensors(KernelContext &c, const Tensor &a,
                                const Tensor &b) {
  return combine<kReals>(c, a, b, wrappingAdd);
}

LogicalResult kernel::add(KernelContext &c) {
  return addTensors(c, c.rawInput(0), c.rawInput(1));
}

LogicalResult kernel::addN(KernelContext &c) {
  c.outputs[0] = c.rawInput(0);
  for (unsigned i = 1; i < c.numInputs(); ++i)
    if (failed(addTensors(c, Tensor(c.outputs[0]), c.rawInput(i))))
      return failure();
  return success();
}

LogicalResult kernel::biasAdd(KernelContext &c) {
  int64_t rank = c.outputShape().size();
  Dims channels(rank, 1);
  channels[*shape::getChannelAxis(c, rank)] = c.rawInput(1).size();
  return addTensors(c, c.rawInput(0), c.rawInput(1).reshape(channels));
}

LogicalResult kernel::sub(KernelContext &c) {
  return binary<kReals>(c, wrappingSub);
}

LogicalResult kernel::mul(KernelContext &c) {
  return binary<kReals>(c, wrappingMul);
}

LogicalResult kernel::mulNoNan(KernelContext &c) {
  return binaryOfNormals(c, [](auto x, auto y) { return y == 0 ? 0 : x * y; });
}

LogicalResult kernel::squaredDifference(KernelContext &c) {
  return binary<(kFloats | kIndices)>(
      c, [dtype = c.outputDType()](auto x, auto y) {
        auto difference = roundTo(dtype, wrappingSub(x, y));
        return wrappingMul(difference, difference);
      });
}

LogicalResult kernel::pow(KernelContext &c) {
  if (isFloat(c.outputDType()))
    return binaryOfNormals(c, [](auto x, auto y) { return std::pow(x, y); });
  bool isValid = true;
  LogicalResult result = binary<kSigned>(c, [&](int64_t x, int64_t y) {
    isValid &= y >= 0;
    int64_t power = 1;
    for (; y > 0; y /= 2, x = wrappingMul(x, x))
      power = y % 2 ? wrappingMul(power, x) : power;
    return power;
  });
  return isValid ? result : failure();
}

static LogicalResult takeLarger(KernelContext &c, const Tensor &a,
                                const Tensor &b) {
  return readsDenormal(c) ? failure() : combine<kReals>(c, a, b, largerOf);
}

static LogicalResult takeSmaller(KernelContext &c, const Tensor &a,
                                 const Tensor &b) {
  return readsDenormal(c) ? failure() : combine<kReals>(c, a, b, smallerOf);
}

LogicalResult kernel::maximum(KernelContext &c) {
  return takeLarger(c, c.rawInput(0), c.rawInput(1));
}

LogicalResult kernel::minimum(KernelContext &c) {
  return takeSmaller(c, c.rawInput(0), c.rawInput(1));
}

LogicalResult kernel::clipByValue(KernelContext &c) {
  // What becomes of a NaN depends on which bounds are scalars.
  if (contains(setOf(DType::UInt32, DType::UInt64), c.outputDType()) ||
      hasNaN(c.rawInput(0)) || hasNaN(c.rawInput(1)) || hasNaN(c.rawInput(2)) ||
      failed(takeSmaller(c, c.rawInput(0), c.rawInput(2))))
    return failure();
  return takeLarger(c, Tensor(c.outputs[0]), c.rawInput(1));
}

//===----------------------------------------------------------------------===//
// Division
//===----------------------------------------------------------------------===//

/// Fails on an integer division by zero, or one that overflows.
template <DTypeSet set, typename Fn>
static LogicalResult divide(KernelContext &c, Fn fn) {
  if (!contains(set, c.outputDType()))
    return failure();
  bool isValid = true;
  int64_t lowest = llvm::minIntN(getBitWidth(c.outputDType()));
  LogicalResult result = binary<set>(c, [&](auto x, auto y) -> decltype(x) {
    if constexpr (std::is_same_v<decltype(x), int64_t>)
      isValid &= x != lowest || y != -1;
    if constexpr (!kIsFloat<decltype(x)>)
      if (!(isValid &= y != 0))
        return 0;
    return fn(x, y);
  });
  return isValid ? result : failure();
}

/// Has the sign of `x`.
constexpr auto remainderOf = [](auto x, auto y) {
  if constexpr (kIsFloat<decltype(x)>)
    return std::fmod(x, y);
  else
    return x % y;
};

/// Returns whether rounding the quotient down differs from rounding it to zero.
template <typename T>
static bool roundsAway(T remainder, T divisor) {
  return remainder != 0 && (remainder < T()) != (divisor < T());
}

LogicalResult kernel::div(KernelContext &c) {
  return divide<kReals>(c, std::divides());
}

LogicalResult kernel::realDiv(KernelContext &c) {
  return isFloat(c.outputDType()) ? div(c) : failure();
}

LogicalResult kernel::truncateDiv(KernelContext &c) {
  if (!isFloat(c.outputDType()))
    return div(c);
  return binary<kFloats>(c, [dtype = c.outputDType()](auto x, auto y) {
    return std::trunc(roundTo(dtype, x / y));
  });
}

LogicalResult kernel::floorDiv(KernelContext &c) {
  return divide<kReals>(c, [dtype = c.outputDType()](auto x, auto y) {
    if constexpr (kIsFloat<decltype(x)>)
      return std::floor(roundTo(dtype, x / y));
    else
      return x / y - roundsAway(x % y, y);
  });
}

LogicalResult kernel::mod(KernelContext &c) {
  if (readsDenormal(c))
    return failure();
  return divide<(kFullFloats | kIndices)>(c, remainderOf);
}

LogicalResult kernel::floorMod(KernelContext &c) {
  if (readsDenormal(c))
    return failure();
  return divide<kReals>(c, [](auto x, auto y) {
    auto remainder = remainderOf(x, y);
    return roundsAway(remainder, y) ? remainder + y : remainder;
  });
}

LogicalResult kernel::divNoNan(KernelContext &c) {
  return binaryOfNormals(c, [](auto x, auto y) { return y == 0 ? 0 : x / y; });
}

LogicalResult kernel::xdivy(KernelContext &c) {
  return binaryOfNormals(c, [](auto x, auto y) { return x == 0 ? 0 : x / y; });
}

LogicalResult kernel::xlogy(KernelContext &c) {
  return binaryOfNormals(c, [dtype = c.outputDType()](auto x, auto y) {
    return x == 0 ? 0 : x * roundTo(dtype, std::log(y));
  });
}

LogicalResult kernel::xlog1py(KernelContext &c) {
  return binaryOfNormals(c, [dtype = c.outputDType()](auto x, auto y) {
    return x == 0 ? 0 : x * roundTo(dtype, std::log1p(y));
  });
}

LogicalResult kernel::atan2(KernelContext &c) {
  return binaryOfNormals(c, [](auto y, auto x) { return std::atan2(y, x); });
}

//===----------------------------------------------------------------------===//
// Comparisons, logic and bits
//===----------------------------------------------------------------------===//

LogicalResult kernel::equal(KernelContext &c) {
  return binary<(kReals | kBool)>(c, std::equal_to());
}

LogicalResult kernel::notEqual(KernelContext &c) {
  return binary<(kReals | kBool)>(c, std::not_equal_to());
}

LogicalResult kernel::less(KernelContext &c) {
  return binary<kReals>(c, std::less());
}

LogicalResult kernel::lessEqual(KernelContext &c) {
  return binary<kReals>(c, std::less_equal());
}

LogicalResult kernel::greater(KernelContext &c) {
  return combine<kReals>(c, c.rawInput(1), c.rawInput(0), std::less());
}

LogicalResult kernel::greaterEqual(KernelContext &c) {
  return combine<kReals>(c, c.rawInput(1), c.rawInput(0), std::less_equal());
}

LogicalResult kernel::logicalAnd(KernelContext &c) {
  return binary<kBool>(c, std::logical_and());
}

LogicalResult kernel::logicalOr(KernelContext &c) {
  return binary<kBool>(c, std::logical_or());
}

LogicalResult kernel::logicalNot(KernelContext &c) {
  return unary<kBool>(c, std::logical_not());
}

LogicalResult kernel::bitwiseAnd(KernelContext &c) {
  return binary<kIntegers>(c, std::bit_and());
}

LogicalResult kernel::bitwiseOr(KernelContext &c) {
  return binary<kIntegers>(c, std::bit_or());
}

LogicalResult kernel::bitwiseXor(KernelContext &c) {
  return binary<kIntegers>(c, std::bit_xor());
}

LogicalResult kernel::invert(KernelContext &c) {
  return unary<kIntegers>(c, std::bit_not());
}

/// TensorFlow clamps the distance to the width of the dtype.
template <typename Fn>
static LogicalResult shift(KernelContext &c, Fn fn) {
  int width = getBitWidth(c.outputDType());
  return binary<kIntegers>(c, [&](auto x, auto y) -> decltype(x) {
    return fn(x, std::clamp<decltype(y)>(y, 0, width - 1));
  });
}

LogicalResult kernel::leftShift(KernelContext &c) {
  return shift(c, [](uint64_t x, int y) { return x << y; });
}

LogicalResult kernel::rightShift(KernelContext &c) {
  return shift(c, [](auto x, int y) { return x >> y; });
}

//===----------------------------------------------------------------------===//
// One input
//===----------------------------------------------------------------------===//

/// Returns whether every float truncates to a value of the integer `dtype`.
static bool fitsInteger(const Tensor &floats, DType dtype) {
  bool isSigned = contains(kSigned, dtype);
  double end = std::ldexp(1.0, getBitWidth(dtype) - isSigned);
  Tensor values = convertTo<double>(floats);
  return llvm::all_of(values.elements<double>(), [&](double value) {
    return value < end && std::trunc(value) >= (isSigned ? -end : 0);
  });
}

LogicalResult kernel::cast(KernelContext &c) {
  DType from = c.inputDType(0), to = c.outputDType();
  if (from == to)
    return reshape(c);
  if (!contains(kReals | kBool, from) || !contains(kReals | kBool, to) ||
      (to == DType::Bool && readsDenormal(c)) ||
      (c.getBool("Truncate") && isFloat(from) && isFloat(to)) ||
      (isFloat(from) && isInteger(to) && !fitsInteger(c.rawInput(0), to)))
    return failure();
  c.outputs[0] = convert(c.rawInput(0), to);
  return success();
}

constexpr auto negate = [](auto x) -> decltype(x) {
  return -Wrapping<decltype(x)>(x);
};

LogicalResult kernel::abs(KernelContext &c) {
  return unary<(kFloats | kSigned)>(
      c, [](auto x) { return std::signbit(x) ? negate(x) : x; });
}

LogicalResult kernel::neg(KernelContext &c) {
  return unary<(kFloats | kSigned)>(c, negate);
}

LogicalResult kernel::sign(KernelContext &c) {
  if (readsDenormal(c))
    return failure();
  return unary<(kFloats | kSigned)>(
      c, [](auto x) { return x != x ? x : (x > 0) - (x < 0); });
}

LogicalResult kernel::square(KernelContext &c) {
  return unary<kReals>(c, [](auto x) { return wrappingMul(x, x); });
}

LogicalResult kernel::rint(KernelContext &c) {
  return contains(kFullFloats, c.outputDType()) ? round(c) : failure();
}

LogicalResult kernel::relu(KernelContext &c) {
  return takeLarger(c, c.rawInput(0), getZero(c.outputDType()));
}

LogicalResult kernel::relu6(KernelContext &c) {
  if (failed(relu(c)))
    return failure();
  return takeSmaller(c, Tensor(c.outputs[0]),
                     Tensor::fromInts(c.outputDType(), {}, 6));
}

LogicalResult kernel::leakyRelu(KernelContext &c) {
  std::optional<float> alpha = c.getFloat("alpha");
  if (!alpha)
    return failure();
  return unary<kFloats>(c, [slope = roundTo(c.outputDType(), *alpha)](auto x) {
    return x > 0 ? x : x * slope;
  });
}

LogicalResult kernel::log(KernelContext &c) {
  if (readsDenormal(c))
    return failure();
  return unary<kFloats>(c, [](auto x) { return std::log(x); });
}

LogicalResult kernel::erf(KernelContext &c) {
  // TensorFlow gives NaN for a double whose square is infinite.
  if (c.outputDType() == DType::Double &&
      !isAllFinite(convertTo<float>(c.rawInput(0))))
    return failure();
  return unary<kFloats>(c, [](auto x) { return std::erf(x); });
}

template <typename T>
static T selu(T x) {
  constexpr T kScale = 1.0507009873554805, kAlpha = 1.6732632423543772;
  return kScale * (x < 0 ? kAlpha * std::expm1(x) : x);
}

template <typename T>
static T sigmoid(T x) {
  T small = std::exp(-std::abs(x));
  return (x < 0 ? small : 1) / (1 + small);
}

#define FLOAT_KERNEL(name, expression)                                         \
  LogicalResult kernel::name(KernelContext &c) {                               \
    return unary<kFloats>(c, [](auto x) { return expression; });               \
  }

FLOAT_KERNEL(isFinite, std::isfinite(x))
FLOAT_KERNEL(isInf, std::isinf(x))
FLOAT_KERNEL(isNan, std::isnan(x))
FLOAT_KERNEL(reciprocal, 1 / x)
FLOAT_KERNEL(sqrt, std::sqrt(x))
FLOAT_KERNEL(rsqrt, 1 / std::sqrt(x))
FLOAT_KERNEL(ceil, std::ceil(x))
FLOAT_KERNEL(floor, std::floor(x))
FLOAT_KERNEL(round, std::nearbyint(x))
FLOAT_KERNEL(exp, std::exp(x))
FLOAT_KERNEL(expm1, std::expm1(x))
FLOAT_KERNEL(log1p, std::log1p(x))
FLOAT_KERNEL(sin, std::sin(x))
FLOAT_KERNEL(cos, std::cos(x))
FLOAT_KERNEL(tan, std::tan(x))
FLOAT_KERNEL(asin, std::asin(x))
FLOAT_KERNEL(acos, std::acos(x))
FLOAT_KERNEL(atan, std::atan(x))
FLOAT_KERNEL(sinh, std::sinh(x))
FLOAT_KERNEL(cosh, std::cosh(x))
FLOAT_KERNEL(tanh, std::tanh(x))
FLOAT_KERNEL(asinh, std::asinh(x))
FLOAT_KERNEL(acosh, std::acosh(x))
FLOAT_KERNEL(atanh, std::atanh(x))
FLOAT_KERNEL(erfc, std::erfc(x))
FLOAT_KERNEL(elu, x < 0 ? std::expm1(x) : x)
FLOAT_KERNEL(selu, ::selu(x))
FLOAT_KERNEL(sigmoid, ::sigmoid(x))
FLOAT_KERNEL(softplus, (x < 0 ? 0 : x) + std::log1p(std::exp(-std::abs(x))))
FLOAT_KERNEL(softsign, x / (std::abs(x) + 1))
