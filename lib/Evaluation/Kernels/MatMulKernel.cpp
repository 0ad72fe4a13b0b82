#include "Evaluation/Convert.h"
#include "Evaluation/Kernels/Kernels.h"
#include "Evaluation/Layout.h"
#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

using namespace tfgopt;

/// Multiplications; about a tenth of a second.
static constexpr int64_t kMaxWork = 1 << 28;

/// Input `i` in the dtype of the sums, transposed if the op asks for that.
static Tensor readMatrices(const KernelContext &c, unsigned i, DType dtype) {
  Tensor input = convert(c.rawInput(i), dtype);
  if (!shape::isTransposed(c, i))
    return input;
  Dims shape(input.getShape());
  Layout layout = Layout::dense(shape);
  std::swap(shape.end()[-1], shape.end()[-2]);
  std::swap(layout.strides.end()[-1], layout.strides.end()[-2]);
  return readElements(shape, input, layout).materialize();
}

/// Sums each element in the same order on every machine.
template <typename T>
static void multiply(const T *a, const T *b, T *product, int64_t height,
                     int64_t depth, int64_t width) {
  std::fill_n(product, height * width, T());
  for (int64_t i = 0; i < height; ++i) {
    T *__restrict row = product + i * width;
    for (int64_t k = 0; k < depth; ++k) {
      T factor = a[i * depth + k];
      for (int64_t j = 0; j < width; ++j)
        row[j] += factor * b[k * width + j];
    }
  }
}

template <typename T>
static Tensor multiplyBatches(const Tensor &a, const Tensor &b,
                              ArrayRef<int64_t> shape) {
  Tensor result = Tensor::allocate(kDTypeOf<T>, shape);
  if (result.size() == 0)
    return result;
  int64_t height = shape.end()[-2], width = shape.back();
  int64_t depth = a.getShape().back();
  ArrayRef<int64_t> batch = shape.drop_back(2);
  T *next = result.mutableData<T>();
  forEachRow(batch,
             {Layout::broadcast(a.getShape().drop_back(2), batch.size()),
              Layout::broadcast(b.getShape().drop_back(2), batch.size())},
             [&](const Row &row) {
               for (int64_t i = 0; i < row.count; ++i, next += height * width)
                 multiply(a.data<T>() + row.at(0, i) * height * depth,
                          b.data<T>() + row.at(1, i) * depth * width, next,
                          height, depth, width);
             });
  return result;
}

static double getLargestMagnitude(const Tensor &doubles) {
  double largest = 0;
  for (double value : doubles.elements<double>())
    largest = largerOf(largest, std::abs(value));
  return largest;
}

LogicalResult kernel::matMul(KernelContext &c) {
  DType dtype = c.outputDType();
  ArrayRef<int64_t> shape = c.outputShape();
  int64_t depth =
      c.rawInput(0).getShape().end()[-1 - shape::isTransposed(c, 0)];
  if (!contains(kFloats | kIndices, dtype) || c.inputDType(0) != dtype ||
      c.inputDType(1) != dtype ||
      (c.getInfo().id == tfop::BatchMatMulV3 && dtype == DType::Half) ||
      (c.getInfo().id == tfop::MatMul && shape.size() != 2) ||
      depth > kMaxWork / std::max<int64_t>(countElements(shape), 1))
    return failure();

  DType wide = isFloat(dtype) ? DType::Double : DType::UInt64;
  Tensor a = readMatrices(c, 0, wide), b = readMatrices(c, 1, wide);
  if (wide == DType::UInt64) {
    c.outputs[0] = convert(multiplyBatches<uint64_t>(a, b, shape), dtype);
    return success();
  }
  // Where a sum could overflow, the order of its terms would decide.
  double bound = getLargestMagnitude(a) * getLargestMagnitude(b) * depth;
  if (!isAllFinite(Tensor::fromDoubles(dtype, {}, bound)))
    return failure();
  c.outputs[0] = convert(multiplyBatches<double>(a, b, shape), dtype);
  return success();
}
