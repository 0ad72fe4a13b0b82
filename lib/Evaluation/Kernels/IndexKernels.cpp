// Kernels whose inputs' values say which elements go where.

#include "Evaluation/Convert.h"
#include "Evaluation/Kernels/Kernels.h"
#include "Evaluation/Layout.h"
#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

#include <map>

using namespace tfgopt;

static bool isInRange(int64_t index, int64_t size) {
  return index >= 0 && index < size;
}

LogicalResult kernel::gather(KernelContext &c) {
  auto [axis, batchRank] = *shape::getGatherAxes(c.inferred);
  const Tensor &params = c.rawInput(0);
  ArrayRef<int64_t> shape = params.getShape();
  Tensor wide = convertTo<int64_t>(c.rawInput(1));
  ArrayRef<int64_t> indices = wide.elements<int64_t>();
  for (int64_t index : indices)
    if (!isInRange(index, shape[axis]))
      return failure();
  Tensor &result = c.allocate();
  if (result.size() == 0)
    return success();

  int64_t blocks = countElements(shape.take_front(axis));
  int64_t batches = countElements(shape.take_front(batchRank));
  int64_t run = countElements(shape.drop_front(axis + 1));
  int64_t count = indices.size() / batches, next = 0;
  for (int64_t block = 0; block < blocks; ++block)
    for (int64_t index :
         indices.slice(block / (blocks / batches) * count, count))
      copyRun(result, next++ * run, params, (block * shape[axis] + index) * run,
              run);
  return success();
}

LogicalResult kernel::gatherNd(KernelContext &c) {
  const Tensor &params = c.rawInput(0);
  Tensor indices = convertTo<int64_t>(c.rawInput(1));
  int64_t depth = indices.getShape().back();
  int64_t count = countElements(indices.getShape().drop_back());
  if (count != 0 && params.size() == 0)
    return failure();
  int64_t run = countElements(params.getShape().drop_front(depth));
  Tensor &result = c.allocate();
  for (int64_t i = 0; i < count; ++i) {
    int64_t position = 0;
    for (auto [index, size] :
         llvm::zip(indices.elements<int64_t>().slice(i * depth, depth),
                   params.getShape())) {
      if (!isInRange(index, size))
        return failure();
      position = position * size + index;
    }
    copyRun(result, i * run, params, position * run, run);
  }
  return success();
}

LogicalResult kernel::dynamicStitch(KernelContext &c) {
  Tensor &result = c.allocate();
  int64_t rows = result.getShape().front();
  int64_t run = countElements(result.getShape().drop_front());
  DenseSet<int64_t> written;
  unsigned count = c.numInputs() / 2;
  for (unsigned i = 0; i < count; ++i) {
    SmallVector<int64_t> indices = c.rawInput(i).getInts();
    for (auto [n, index] : llvm::enumerate(indices)) {
      if (!isInRange(index, rows))
        return failure();
      written.insert(index);
      copyRun(result, index * run, c.rawInput(count + i), n * run, run);
    }
  }
  // TensorFlow leaves any other row uninitialized.
  return success(int64_t(written.size()) == rows);
}

/// The three inputs broadcast, once the condition has `conditionShape`.
static LogicalResult choose(KernelContext &c,
                            ArrayRef<int64_t> conditionShape) {
  Tensor condition = c.input(0);
  Tensor &result = c.allocate();
  int64_t rank = result.getRank(), next = 0;
  forEachRow(result.getShape(),
             {Layout::broadcast(conditionShape, rank),
              Layout::broadcast(c.rawInput(1).getShape(), rank),
              Layout::broadcast(c.rawInput(2).getShape(), rank)},
             [&](const Row &row) {
               for (int64_t i = 0; i < row.count; ++i) {
                 unsigned selectedInput =
                     condition.data<char>()[row.at(0, i)] ? 1 : 2;
                 copyRun(result, next++, c.rawInput(selectedInput),
                         row.at(selectedInput, i));
               }
             });
  return success();
}

LogicalResult kernel::select(KernelContext &c) {
  Dims leading(c.rawInput(0).getShape());
  leading.resize(c.outputShape().size(), 1);
  return choose(c, leading);
}

LogicalResult kernel::selectV2(KernelContext &c) {
  return choose(c, c.rawInput(0).getShape());
}

LogicalResult kernel::matrixBandPart(KernelContext &c) {
  if (c.outputDType() == DType::String)
    return failure();
  Tensor &result = c.allocate();
  std::memset(result.mutableData<char>(), 0, result.getByteSize());
  int64_t height = result.getShape().end()[-2],
          width = result.getShape().back();
  int64_t below = c.rawInput(1).getInt(0), above = c.rawInput(2).getInt(0);
  for (int64_t start = 0; start < result.size(); start += width) {
    int64_t row = start / width % height;
    int64_t begin = below < 0 ? 0 : std::max<int64_t>(row - below, 0);
    int64_t end = above < 0 ? width : std::min(row + above + 1, width);
    if (begin < end)
      copyRun(result, start + begin, c.rawInput(0), start + begin, end - begin);
  }
  return success();
}

//===----------------------------------------------------------------------===//
// Outputs whose size depends on the values
//===----------------------------------------------------------------------===//

static LogicalResult setInts(KernelContext &c, unsigned i,
                             ArrayRef<int64_t> values) {
  Tensor *output = c.allocate(i, int64_t(values.size()));
  if (output)
    *output = Tensor::fromInts(c.outputDType(i), output->getShape(), values);
  return success(output != nullptr);
}

LogicalResult kernel::where(KernelContext &c) {
  if (!contains((kReals | kBool) & ~kHalves, c.inputDType(0)) ||
      hasDenormal(c.rawInput(0)) || c.rawInput(0).getRank() == 0)
    return failure();
  Tensor mask = convertTo<bool>(c.rawInput(0));
  ArrayRef<bool> isSet = mask.elements<bool>();
  Tensor *result = c.allocate(0, {llvm::count(isSet, true), mask.getRank()});
  if (!result)
    return failure();
  int64_t *next = result->mutableData<int64_t>();
  Layout layout = Layout::dense(mask.getShape());
  for (int64_t i = 0; i < mask.size(); ++i)
    if (isSet[i])
      for (auto [stride, size] : llvm::zip(layout.strides, mask.getShape()))
        *next++ = i / stride % size;
  return success();
}

LogicalResult kernel::unique(KernelContext &c) {
  if (!isInteger(c.inputDType(0)))
    return failure();
  std::map<int64_t, int64_t> positions;
  SmallVector<int64_t> values, indices;
  for (int64_t value : c.rawInput(0).getInts()) {
    auto [entry, isNew] = positions.try_emplace(value, values.size());
    if (isNew)
      values.push_back(value);
    indices.push_back(entry->second);
  }
  return failed(setInts(c, 0, values)) ? failure() : setInts(c, 1, indices);
}

LogicalResult kernel::listDiff(KernelContext &c) {
  if (!isInteger(c.inputDType(0)))
    return failure();
  SmallVector<int64_t> all = c.rawInput(0).getInts(), values, indices;
  SmallVector<int64_t> dropped = c.rawInput(1).getInts();
  llvm::sort(dropped);
  for (auto [i, value] : llvm::enumerate(all)) {
    if (!llvm::binary_search(dropped, value)) {
      values.push_back(value);
      indices.push_back(i);
    }
  }
  return failed(setInts(c, 0, values)) ? failure() : setInts(c, 1, indices);
}
