// The fold kernels that the records in dialects/ops name.

#ifndef TFGOPT_EVALUATION_KERNELS_KERNELS_H
#define TFGOPT_EVALUATION_KERNELS_KERNELS_H

#include "Evaluation/Context.h"

namespace tfgopt::kernel {

using Function = LogicalResult(KernelContext &);

// ElementwiseKernels.cpp
Function add, addN, biasAdd, sub, mul, mulNoNan, squaredDifference, pow,
    maximum, minimum, clipByValue;
Function div, realDiv, truncateDiv, floorDiv, mod, floorMod, divNoNan, xdivy,
    xlogy, xlog1py, atan2;
Function equal, notEqual, less, lessEqual, greater, greaterEqual, isFinite,
    isInf, isNan;
Function logicalAnd, logicalOr, logicalNot, bitwiseAnd, bitwiseOr, bitwiseXor,
    invert, leftShift, rightShift;
Function cast, abs, neg, sign, square, reciprocal, sqrt, rsqrt, ceil, floor,
    rint, round;
Function exp, expm1, log, log1p, sin, cos, tan, asin, acos, atan, sinh, cosh,
    tanh, asinh, acosh, atanh, erf, erfc;
Function relu, relu6, leakyRelu, elu, selu, sigmoid, softplus, softsign;

// MovementKernels.cpp
Function reshape, bitcast, transpose, reverse, slice, stridedSlice, tile,
    broadcastTo, spaceToDepth, depthToSpace;
Function pack, concat, unpack, split, pad, mirrorPad;

// IndexKernels.cpp
Function gather, gatherNd, dynamicStitch, select, selectV2, matrixBandPart,
    where, unique, listDiff;

// GeneratorKernels.cpp
Function fromElements, fill, zerosLike, onesLike, range, linSpace, oneHot;

// ReductionKernels.cpp
Function sum, prod, mean, max, min, all, any, argMax, argMin, cumsum, cumprod,
    softmax;

// MatMulKernel.cpp
Function matMul;

} // namespace tfgopt::kernel

#endif // TFGOPT_EVALUATION_KERNELS_KERNELS_H
