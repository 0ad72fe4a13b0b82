#include "Evaluation/ScaleChannels.h"

#include "Evaluation/Dispatch.h"

using namespace tfgopt;

/// The least length of the repeated scales. They stay in the first cache.
static constexpr int64_t kChunk = 1024;

/// Returns whether all the products are finite. `in` may be unaligned.
template <typename T>
[[gnu::always_inline]] static inline bool multiply(const char *in, const T *by,
                                                   T *out, int64_t count) {
  typedef T Lanes __attribute__((vector_size(32)));
  constexpr int64_t kWidth = sizeof(Lanes) / sizeof(T);
  // Zero times a product is NaN unless that is finite.
  Lanes checks = {};
  T check = 0;
  int64_t i = 0;
  for (Lanes x, scale; i + kWidth <= count; i += kWidth) {
    std::memcpy(&x, in + i * sizeof(T), sizeof(x));
    std::memcpy(&scale, by + i, sizeof(scale));
    x *= scale;
    std::memcpy(out + i, &x, sizeof(x));
    checks += x * 0;
  }
  for (T x; i < count; ++i) {
    std::memcpy(&x, in + i * sizeof(T), sizeof(x));
    check += (out[i] = x * by[i]) * 0;
  }
  for (int64_t lane = 0; lane < kWidth; ++lane)
    check += checks[lane];
  return check == 0;
}

#ifdef __x86_64__
/// The loader picks the version that the processor can run.
__attribute__((target_clones("avx2", "default")))
#endif
static bool multiplyFloats(const char *in, const float *by, float *out,
                           int64_t count) {
  return multiply(in, by, out, count);
}

template <typename T>
static bool scaleWide(StringRef bytes, ArrayRef<double> scales, int64_t stride,
                      T *out) {
  int64_t size = bytes.size() / sizeof(T);
  std::vector<T> pattern;
  while (int64_t(pattern.size()) < std::min(size, kChunk))
    if (stride == 1 && scales.size() > 1)
      llvm::append_range(pattern, scales);
    else
      for (double scale : scales)
        pattern.insert(pattern.end(), scales.size() == 1 ? kChunk : stride,
                       T(scale));

  for (int64_t begin = 0; begin < size; begin += pattern.size()) {
    int64_t count = std::min<int64_t>(pattern.size(), size - begin);
    const char *in = bytes.data() + begin * sizeof(T);
    bool isFinite;
    if constexpr (std::is_same_v<T, float>)
      isFinite = multiplyFloats(in, pattern.data(), out + begin, count);
    else
      isFinite = multiply(in, pattern.data(), out + begin, count);
    if (!isFinite)
      return false;
  }
  return true;
}

template <typename T>
static bool scaleNarrow(const Tensor &weights, ArrayRef<double> scales,
                        int64_t stride, T *out) {
  std::vector<float> largest(scales.size());
  for (int64_t i = 0, size = weights.size(); i < size; ++i) {
    size_t channel = i / stride % scales.size();
    float product = float(weights.data<T>()[i]) * float(scales[channel]);
    out[i] = T(product);
    if (!std::isfinite(float(out[i])))
      return false;
    largest[channel] = std::max(largest[channel], std::abs(product));
  }
  // Below this, even a channel's largest weight is near the subnormals.
  float smallest = 4 * float(std::numeric_limits<T>::min());
  return llvm::none_of(largest,
                       [&](float x) { return x != 0 && x < smallest; });
}

std::optional<Tensor> tfgopt::scaleChannels(const Tensor &weights,
                                            ArrayRef<double> scales,
                                            int64_t stride) {
  // A smaller scale could take typical float weights into the subnormals.
  constexpr double kSmallestScale = 1e-20;
  if (llvm::any_of(scales, [](double s) {
        return !std::isfinite(s) || (s != 0 && std::abs(s) < kSmallestScale);
      }))
    return std::nullopt;

  Tensor result = Tensor::allocate(weights.getDType(), weights.getShape());
  if (failed(dispatchFloat(weights.getDType(), [&](auto zero) {
        using T = decltype(zero);
        T *out = result.mutableData<T>();
        if constexpr (std::is_floating_point_v<T>) {
          Tensor stored = weights.isSplat() ? weights.materialize() : weights;
          return success(scaleWide(stored.getBytes(), scales, stride, out));
        } else {
          return success(
              scaleNarrow(weights.materialize(), scales, stride, out));
        }
      })))
    return std::nullopt;
  return result;
}
