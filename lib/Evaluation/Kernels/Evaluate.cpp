// Joins the records in dialects/ops to their functions, and runs kernels.

#include "Evaluation/Kernels/Evaluate.h"
#include "Dialect/TFType/Tensors.h"
#include "Evaluation/Kernels/Kernels.h"
#include "Evaluation/ShapeFunctions/ShapeFunctions.h"

#ifdef __SSE__
#include <xmmintrin.h>
#endif

using namespace tfgopt;

namespace {
struct OpFunctions {
  tfop::Id id;
  ShapeFunction shapeFunction;
  Kernel kernel;
};

#define GET_OpFunctionsTable_IMPL
#include "dialects/OpSemantics.inc"

constexpr auto kFunctionsById = [] {
  std::array<OpFunctions, std::size(OpFunctionsTable)> byId{};
  for (const OpFunctions &row : OpFunctionsTable)
    byId[row.id] = row;
  return byId;
}();
} // namespace

ShapeFunction tfgopt::getShapeFunction(const OpInfo &info) {
  return info.id ? kFunctionsById[*info.id].shapeFunction : nullptr;
}

Kernel tfgopt::getKernel(const OpInfo &info) {
  return info.id ? kFunctionsById[*info.id].kernel : nullptr;
}

namespace {
/// TensorFlow's threads read denormal floats as zero, and write none.
class FlushDenormals {
public:
  FlushDenormals() : saved(getMode()) { setMode(saved | kFlushBits); }
  ~FlushDenormals() { setMode(saved); }

private:
#if defined(__SSE__)
  static constexpr uint64_t kFlushBits = 0x8040;
  static uint64_t getMode() { return _mm_getcsr(); }
  static void setMode(uint64_t mode) { _mm_setcsr(mode); }
#elif defined(__aarch64__)
  static constexpr uint64_t kFlushBits = 1 << 24;
  static uint64_t getMode() {
    uint64_t mode;
    asm volatile("mrs %0, fpcr" : "=r"(mode));
    return mode;
  }
  static void setMode(uint64_t mode) {
    asm volatile("msr fpcr, %0" ::"r"(mode));
  }
#else
  static constexpr uint64_t kFlushBits = 0;
  static uint64_t getMode() { return 0; }
  static void setMode(uint64_t mode) {}
#endif
  uint64_t saved;
};
} // namespace

/// Returns whether the inputs and outputs have dtypes that the signature
/// allows, and the same one wherever it names the same attribute.
static bool matchesDTypes(const OpView &view, ArrayRef<Tensor> inputs) {
  const OpInfo &info = view.getInfo();
  DenseMap<StringRef, DType> bound;
  auto matches = [&](const ArgInfo &arg, DType dtype) {
    if (arg.typeAttr.empty())
      return dtype == arg.dtype;
    return info.allows(arg.typeAttr, dtype) &&
           bound.try_emplace(arg.typeAttr, dtype).first->second == dtype;
  };
  auto matchesAll = [&](ArrayRef<ArgInfo> args, size_t count, auto getDType) {
    // The lists of an op with a kernel are all of one length.
    size_t lists = llvm::count_if(args, std::mem_fn(&ArgInfo::isList));
    size_t length = lists ? (count + lists - args.size()) / lists : 0;
    unsigned next = 0;
    for (const ArgInfo &arg : args)
      for (size_t n = arg.isList() ? length : 1; n > 0; --n)
        if (next == count || !matches(arg, getDType(next++)))
          return false;
    return next == count;
  };
  for (auto [i, input] : llvm::enumerate(inputs))
    if (input.getDType() != view.inputDType(i))
      return false;
  return matchesAll(info.inputs, inputs.size(),
                    [&](unsigned i) { return view.inputDType(i); }) &&
         matchesAll(info.outputs, view.numOutputs(),
                    [&](unsigned i) { return view.outputDType(i); });
}

/// Whether a tensor takes at most `maxBytes`, and its strides cannot overflow.
static bool isWithin(DType dtype, ArrayRef<Dim> shape, int64_t maxBytes) {
  constexpr int64_t kMaxSpan = int64_t(1) << 48;
  Dim span = 1;
  for (Dim size : shape)
    span = multiplyDims(span, size ? size : 1);
  return isKnown(span) && span <= kMaxSpan &&
         (llvm::is_contained(shape, 0) ||
          span * int64_t(getElementSize(dtype)) <= maxBytes);
}

static bool isSupported(const OpInfo &info, DType dtype) {
  // Few of TensorFlow's kernels take the quantized and the 8-bit float types.
  if (info.has(trait::Reshapes) || info.has(trait::IdentityLike))
    return tf_type::hasDenseForm(dtype) || dtype == DType::String;
  return isReal(dtype) || isComplex(dtype) || dtype == DType::Bool ||
         dtype == DType::String;
}

static bool canRead(const OpInfo &info, const Tensor &input, int64_t maxBytes) {
  // A kernel may have to write out a splat, unless it passes it on.
  constexpr int64_t kMaxSplatBytes = 16 << 20;
  bool isEffectFree = !input.isSplat() || getKernel(info) == kernel::reshape ||
                      getKernel(info) == kernel::fromElements;
  return isSupported(info, input.getDType()) &&
         isWithin(input.getDType(), input.getShape(),
                  isEffectFree ? INT64_MAX
                               : std::max(maxBytes, kMaxSplatBytes));
}

FailureOr<SmallVector<Tensor, 1>> tfgopt::evaluate(const OpView &view,
                                                   ArrayRef<Tensor> inputs,
                                                   ArrayRef<Shape> shapes,
                                                   int64_t maxBytes) {
  const OpInfo &info = view.getInfo();
  Kernel kernel = getKernel(info);
  if (!kernel || inputs.empty() || shapes.empty() ||
      !matchesDTypes(view, inputs))
    return failure();

  // Kernels take their bounds from the shape function, so it runs on these very
  // tensors rather than on what the caller knew of them.
  auto inputKnowledge = llvm::map_to_vector<4>(inputs, [](const Tensor &input) {
    return ValueKnowledge{input.getShape()};
  });
  auto pointers = llvm::to_vector_of<const ValueKnowledge *>(
      llvm::make_pointer_range(inputKnowledge));
  SmallVector<ValueKnowledge, 1> outputKnowledge(view.numOutputs());
  ShapeContext inferred(view, pointers, outputKnowledge, inputs);
  if (failed(getShapeFunction(info)(inferred)))
    return failure();
  for (auto [i, knowledge, expected] :
       llvm::enumerate(outputKnowledge, shapes)) {
    DType dtype = view.outputDType(i);
    if (!isSupported(info, dtype) || !knowledge.shape.unify(expected) ||
        !(knowledge.shape.isStatic()
              ? isWithin(dtype, knowledge.shape.getDims(), maxBytes)
              : info.has(trait::DataDependentShape)))
      return failure();
  }

  // An elementwise op of splats is computed once.
  if (const Shape &shape = outputKnowledge.front().shape;
      info.has(trait::Elementwise) && shape.getNumElements() > 1 &&
      llvm::all_of(inputs, std::mem_fn(&Tensor::isSplat))) {
    auto scalars = llvm::map_to_vector(
        inputs, [](const Tensor &input) { return input.splatTo({}); });
    auto outputs = evaluate(view, scalars, Shape::scalar(), maxBytes);
    if (succeeded(outputs))
      outputs->front() = outputs->front().splatTo(shape.getDims());
    return outputs;
  }

  for (const Tensor &input : inputs)
    if (!canRead(info, input, maxBytes))
      return failure();
  KernelContext context(inferred, inputs, maxBytes);
  FlushDenormals flush;
  if (failed(kernel(context)))
    return failure();
  return std::move(context.outputs);
}

std::optional<Tensor> tfgopt::getKnownValue(const ValueKnowledge &knowledge,
                                            DType dtype) {
  if (!knowledge.shape.isStatic() || !(isReal(dtype) || dtype == DType::Bool))
    return std::nullopt;
  if (knowledge.shape.getNumElements() == 0)
    return Tensor::allocate(dtype, knowledge.shape.getDims());
  auto fits = [&](Dim element) {
    return isKnown(element) &&
           (dtype == DType::Int64 || llvm::isInt<32>(element));
  };
  if (!knowledge.elements || !llvm::all_of(*knowledge.elements, fits))
    return std::nullopt;
  return Tensor::fromInts(dtype, knowledge.shape.getDims(),
                          *knowledge.elements);
}
