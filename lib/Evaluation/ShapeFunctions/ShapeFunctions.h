// The shape functions that the records in dialects/ops name.
//
// An inferred shape holds on every run in which the op succeeds, so it follows
// TensorFlow's kernels, which accept more than its static checks do. If the op
// has a fold kernel, the shape function also does all the checking of shapes.

#ifndef TFGOPT_EVALUATION_SHAPEFUNCTIONS_SHAPEFUNCTIONS_H
#define TFGOPT_EVALUATION_SHAPEFUNCTIONS_SHAPEFUNCTIONS_H

#include "Evaluation/Context.h"

namespace tfgopt::shape {

using Function = LogicalResult(ShapeContext &);

/// The first output has the shape of input `i`.
template <unsigned i>
LogicalResult like(ShapeContext &c) {
  return c.setShape(c.input(i));
}

/// The first output has the shape whose sizes are the elements of input `i`.
template <unsigned i>
LogicalResult getShapeFromOperand(ShapeContext &c) {
  return c.setShape(c.inputAsShape(i));
}

// BasicShapes.cpp
Function constant, forward, unchanged, scalar, fromAttr, ensureShape;
Function legacyVariable, varHandle, readVariable, variableShape, assign,
    tensorArrayGather, tensorListItem, tensorListStack;
Function broadcast, equal, addN, select, clipByValue, cast, bitcast;
Function add, sub, mul, floorDiv, floorMod, maximum, minimum;

// ArrayShapes.cpp
Function shapeOf, size, rank, broadcastArgs, broadcastGradientArgs,
    concatOffset, invertPermutation;
Function reshape, squeeze, expandDims, transpose, reverse, matrixBandPart;
Function pack, concat, tile, broadcastTo, pad, mirrorPad;
Function fill, range, linSpace, oneHot;

// SliceShapes.cpp
Function slice, stridedSlice, unpack, split, splitV;
Function gather, resourceGather, gatherNd, dynamicStitch, where, unique,
    listDiff;

// ReductionShapes.cpp
Function reduce, prod, argReduce, scan, topK, segmentReduce,
    unsortedSegmentReduce;
Function matMul, broadcastMatMul, einsum;

// SparseShapes.cpp
Function sparseMatMul, sparseReshape;

// NetworkShapes.cpp
template <int64_t rank>
LogicalResult conv(ShapeContext &);
template <int64_t rank>
LogicalResult pool(ShapeContext &);
Function depthwiseConv, conv2DBackpropInput, biasAdd, biasAddGrad, batchNorm,
    softmax, crossEntropy, sparseCrossEntropy;
Function spaceToBatch, batchToSpace, spaceToDepth, depthToSpace;
Function resize, cropAndResize, nonMaxSuppression;

//===----------------------------------------------------------------------===//
// What kernels share with them
//===----------------------------------------------------------------------===//

/// The elements that a slice takes along each dimension of its input.
struct Window {
  Dims begin, step, count;
  /// `count`, with dimensions of size 1 added and dropped.
  Dims shape;
};

// Each needs an input of known rank, and returns nullopt if the op would fail.
std::optional<Window> getSliceWindow(const ShapeContext &c);
std::optional<Window> getStridedSliceWindow(const ShapeContext &c);

/// The axis and first tensor input indices of Concat(V2), Split or SplitV.
struct AxisAndValue {
  unsigned axis, value;
};
AxisAndValue findAxisAndValue(const OpView &view);

/// The axes of a Gather or GatherV2 whose ranks and axis are known.
struct GatherAxes {
  int64_t axis, batchRank;
};
std::optional<GatherAxes> getGatherAxes(const ShapeContext &c);

/// Returns `axes` as `rank` flags, or nullopt if one is invalid or repeated.
std::optional<SmallVector<bool>> getAxisMask(ArrayRef<Dim> axes, int64_t rank);

/// Returns whether a Reshape to `target` may have both a -1 and a size of 0.
bool mayInferBesideZero(ArrayRef<Dim> target);

/// Returns the attribute that makes a matrix product transpose input `i`.
StringRef getTransposeFlag(const OpView &view, unsigned i);
inline bool isTransposed(const OpView &view, unsigned i) {
  return view.getBool(getTransposeFlag(view, i));
}

/// Returns the channel axis for `data_format`, or nullopt if not a single axis.
std::optional<int64_t> getChannelAxis(const OpView &view, int64_t rank);

/// Returns the shape of the variable that input 0 is a handle to.
Shape getVariableShape(const ShapeContext &c);

} // namespace tfgopt::shape

#endif // TFGOPT_EVALUATION_SHAPEFUNCTIONS_SHAPEFUNCTIONS_H
