#include "Evaluation/Layout.h"

using namespace tfgopt;

Layout Layout::dense(ArrayRef<int64_t> shape) {
  Dims strides(shape.size(), 1);
  for (int64_t i = int64_t(shape.size()) - 1; i > 0; --i)
    strides[i - 1] = strides[i] * shape[i];
  return {strides};
}

Layout Layout::broadcast(ArrayRef<int64_t> shape, int64_t rank) {
  Layout layout = dense(shape);
  for (auto [stride, size] : llvm::zip(layout.strides, shape))
    stride = size == 1 ? 0 : stride;
  layout.strides.insert(layout.strides.begin(), rank - shape.size(), 0);
  return layout;
}

void Layout::reverse(int64_t axis, int64_t size) {
  advance(axis, size - 1);
  strides[axis] = -strides[axis];
}

void tfgopt::forEachRow(ArrayRef<int64_t> shape, ArrayRef<Layout> layouts,
                        function_ref<void(const Row &)> fn) {
  if (llvm::is_contained(shape, 0))
    return;
  // Innermost first. Dimensions that are contiguous in all layouts merge.
  SmallVector<Row, 4> loops;
  for (int64_t axis = int64_t(shape.size()) - 1; axis >= 0; --axis) {
    if (shape[axis] == 1)
      continue;
    Row loop{shape[axis], {}, {}};
    bool continues = !loops.empty();
    for (auto [i, layout] : llvm::enumerate(layouts)) {
      loop.step[i] = layout.strides[axis];
      continues = continues &&
                  loop.step[i] == loops.back().step[i] * loops.back().count;
    }
    if (continues)
      loops.back().count *= loop.count;
    else
      loops.push_back(loop);
  }

  Row row = loops.empty() ? Row{1, {}, {}} : loops.front();
  for (auto [i, layout] : llvm::enumerate(layouts))
    row.offset[i] = layout.offset;
  Dims index(loops.size(), 0);
  size_t level;
  do {
    fn(row);
    for (level = 1; level < loops.size(); ++level) {
      bool wraps = ++index[level] == loops[level].count;
      int64_t steps = wraps ? 1 - std::exchange(index[level], 0) : 1;
      for (size_t i = 0; i < Row::kMaxLayouts; ++i)
        row.offset[i] += steps * loops[level].step[i];
      if (!wraps)
        break;
    }
  } while (level < loops.size());
}

template <int64_t size>
static void copyRow(char *target, const char *source, Row row) {
  if (row.step[0] == 1 && row.step[1] == 1) {
    std::memcpy(target + row.offset[0] * size, source + row.offset[1] * size,
                row.count * size);
    return;
  }
  for (int64_t i = 0; i < row.count; ++i)
    std::memcpy(target + row.at(0, i) * size, source + row.at(1, i) * size,
                size);
}

static void copyRow(Tensor &target, const Tensor &source, Row row) {
  if (source.isSplat())
    row.offset[1] = row.step[1] = 0;
  constexpr std::array kByLogOfSize = {copyRow<1>, copyRow<2>, copyRow<4>,
                                       copyRow<8>, copyRow<16>};
  kByLogOfSize[llvm::Log2_64(getElementSize(source.getDType()))](
      target.mutableData<char>(), source.getBytes().data(), row);
}

void tfgopt::copyElements(ArrayRef<int64_t> shape, Tensor &target,
                          const Layout &to, const Tensor &source,
                          const Layout &from) {
  forEachRow(shape, {to, from},
             [&](const Row &row) { copyRow(target, source, row); });
}

Tensor tfgopt::readElements(ArrayRef<int64_t> shape, const Tensor &source,
                            const Layout &from) {
  if (source.isSplat() || source.size() == 1)
    return source.splatTo(shape);
  Tensor result = Tensor::allocate(source.getDType(), shape);
  copyElements(shape, result, Layout::dense(shape), source, from);
  return result;
}

void tfgopt::copyRun(Tensor &target, int64_t to, const Tensor &source,
                     int64_t from, int64_t count) {
  if (count != 0)
    copyRow(target, source, {count, {to, from}, {1, 1}});
}

Tensor tfgopt::getZero(DType dtype) {
  Tensor zero = Tensor::allocate(dtype, {});
  std::memset(zero.mutableData<char>(), 0, zero.getByteSize());
  return zero;
}
