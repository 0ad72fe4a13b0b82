// The one loop over tensors, for broadcasting, reducing and moving elements.

#ifndef TFGOPT_EVALUATION_LAYOUT_H
#define TFGOPT_EVALUATION_LAYOUT_H

#include "Evaluation/Shape.h"
#include "Evaluation/Tensor.h"

namespace tfgopt {

/// Maps each loop index to an offset in a buffer, counted in elements.
struct Layout {
  Dims strides;
  int64_t offset = 0;

  /// Row-major.
  static Layout dense(ArrayRef<int64_t> shape);
  /// Reads a row-major tensor of `shape` as if broadcast to `rank` dimensions.
  static Layout broadcast(ArrayRef<int64_t> shape, int64_t rank);

  /// Starts `count` steps along `axis`.
  void advance(int64_t axis, int64_t count) { offset += count * strides[axis]; }
  /// Runs backwards along `axis`, which has `size`.
  void reverse(int64_t axis, int64_t size);
};

/// One run of the innermost loop, with its offset and step in each layout.
struct Row {
  static constexpr size_t kMaxLayouts = 4;
  int64_t count;
  std::array<int64_t, kMaxLayouts> offset, step;

  int64_t at(size_t layout, int64_t i) const {
    return offset[layout] + i * step[layout];
  }
};

/// Calls `fn` on all indices of `shape` in order, in the longest possible rows.
void forEachRow(ArrayRef<int64_t> shape, ArrayRef<Layout> layouts,
                function_ref<void(const Row &)> fn);

/// Copies elements of any dtype. `source` may be a splat, or unaligned.
void copyElements(ArrayRef<int64_t> shape, Tensor &target, const Layout &to,
                  const Tensor &source, const Layout &from);

/// Returns the elements of `source` that `from` visits, as a tensor of `shape`.
Tensor readElements(ArrayRef<int64_t> shape, const Tensor &source,
                    const Layout &from);

/// Copies `count` adjacent elements. `source` may be a splat, or unaligned.
void copyRun(Tensor &target, int64_t to, const Tensor &source, int64_t from,
             int64_t count = 1);

/// Returns a scalar 0, false or empty string of `dtype`.
Tensor getZero(DType dtype);

inline int64_t countElements(ArrayRef<int64_t> shape) {
  return ShapedType::getNumElements(shape);
}

} // namespace tfgopt

#endif // TFGOPT_EVALUATION_LAYOUT_H
