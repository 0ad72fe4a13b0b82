#include "Evaluation/Convert.h"

#include "Evaluation/Dispatch.h"

using namespace tfgopt;

template <typename From, typename To>
static LogicalResult convertAll(const Tensor &source, Tensor &target) {
  const From *from = source.data<From>();
  std::transform(from, from + source.size(), target.mutableData<To>(),
                 [](From value) { return static_cast<To>(value); });
  return success();
}

Tensor tfgopt::convert(const Tensor &tensor, DType dtype) {
  Tensor source = tensor.materialize();
  if (source.getDType() == dtype)
    return source;
  Tensor result;
  (void)dispatchWide<kReals | kBool>(source.getDType(), [&](auto wide) {
    using Wide = decltype(wide);
    if (source.getDType() != kDTypeOf<Wide>) {
      result = Tensor::allocate(kDTypeOf<Wide>, source.getShape());
      (void)dispatchRealOrBool(source.getDType(), [&](auto from) {
        return convertAll<decltype(from), Wide>(source, result);
      });
      source = result;
    }
    if (dtype == kDTypeOf<Wide>)
      return success();
    result = Tensor::allocate(dtype, source.getShape());
    return dispatchRealOrBool(dtype, [&](auto to) {
      return convertAll<Wide, decltype(to)>(source, result);
    });
  });
  return result;
}

/// Calls `predicate` with the bits of each stored float but its sign, the bits
/// of the least normal number, and those of infinity. It copies nothing.
template <typename Fn>
static bool hasFloat(const Tensor &tensor, Fn predicate) {
  return succeeded(dispatchFloat(tensor.getDType(), [&](auto zero) {
    using T = decltype(zero);
    using Bits = std::conditional_t<
        sizeof(T) == 2, uint16_t,
        std::conditional_t<sizeof(T) == 4, uint32_t, uint64_t>>;
    constexpr Bits kMagnitude = std::numeric_limits<Bits>::max() / 2;
    constexpr Bits kNormal = Bits(1) << (std::numeric_limits<T>::digits - 1);
    StringRef bytes = tensor.getBytes();
    bool found = false;
    for (size_t i = 0; i < bytes.size(); i += sizeof(Bits)) {
      Bits bits;
      std::memcpy(&bits, bytes.data() + i, sizeof(Bits));
      found |= predicate(Bits(bits & kMagnitude), kNormal,
                         Bits(kMagnitude & -kNormal));
    }
    return success(found);
  }));
}

bool tfgopt::hasNaN(const Tensor &tensor) {
  return hasFloat(tensor,
                  [](auto x, auto, auto infinity) { return x > infinity; });
}

bool tfgopt::isAllFinite(const Tensor &tensor) {
  return !hasFloat(tensor,
                   [](auto x, auto, auto infinity) { return x >= infinity; });
}

bool tfgopt::hasDenormal(const Tensor &tensor) {
  // Halves are computed as floats, where they are all normal.
  return tensor.getDType() != DType::Half &&
         hasFloat(tensor, [](auto x, auto normal, auto) {
           return x != 0 && x < normal;
         });
}

float tfgopt::roundTo(DType dtype, float value) {
  return dtype == DType::Half       ? float(Eigen::half(value))
         : dtype == DType::BFloat16 ? float(Eigen::bfloat16(value))
                                    : value;
}
