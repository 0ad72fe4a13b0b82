#include "Dialect/TFG/Transforms/Passes.h"

#include "Dialect/TFG/Analysis/TensorReference.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/Rewrite/GraphEditor.h"
#include "Dialect/TFG/Transforms/Interface/Interface.h"
#include "Evaluation/Tensor.h"
#include "llvm/Support/JSON.h"

namespace tfgopt {
#define GEN_PASS_DEF_PININPUTS
#include "dialects/Passes.h.inc"
} // namespace tfgopt

using namespace tfgopt;
namespace json = llvm::json;

namespace {

/// The elements of a JSON scalar or nested list.
struct Literal {
  SmallVector<int64_t> shape;
  SmallVector<const json::Value *> elements;

  /// Returns false if the lists are ragged.
  bool read(const json::Value &value, size_t depth = 0) {
    const json::Array *list = value.getAsArray();
    if (!list) {
      elements.push_back(&value);
      return depth == shape.size();
    }
    if (depth == shape.size() && elements.empty())
      shape.push_back(list->size());
    return depth < shape.size() && shape[depth] == int64_t(list->size()) &&
           llvm::all_of(
               *list,
               [&](const json::Value &item) { return read(item, depth + 1); });
  }
};

} // namespace

/// Returns null if an element does not fit `dtype`.
static ElementsAttr toAttr(MLIRContext *context, const Literal &literal,
                           DType dtype) {
  SmallVector<double> reals;
  SmallVector<int64_t> integers;
  SmallVector<StringRef> strings;
  for (const json::Value *element : literal.elements) {
    if (std::optional<bool> flag = element->getAsBoolean();
        flag && dtype == DType::Bool)
      integers.push_back(*flag);
    else if (auto integer = element->getAsInteger();
             integer && dtype != DType::UInt64 &&
             (isInteger(dtype) || dtype == DType::Bool))
      integers.push_back(*integer);
    else if (auto unsignedValue = element->getAsUINT64();
             unsignedValue && dtype == DType::UInt64)
      integers.push_back(*unsignedValue);
    else if (auto real = element->getAsNumber(); real && isFloat(dtype))
      reals.push_back(*real);
    else if (auto text = element->getAsString(); text && dtype == DType::String)
      strings.push_back(*text);
    else
      return {};
  }
  if (dtype == DType::String)
    return DenseStringElementsAttr::get(
        RankedTensorType::get(literal.shape, tf_type::StringType::get(context)),
        strings);
  if (isFloat(dtype)) {
    Tensor tensor = Tensor::fromDoubles(dtype, literal.shape, reals);
    for (auto [i, real] : llvm::enumerate(reals))
      if (std::isfinite(real) && !std::isfinite(tensor.getDouble(i)))
        return {};
    return tensor.toAttr(context);
  }
  if (!isInteger(dtype) && dtype != DType::Bool)
    return {};
  Tensor tensor = Tensor::fromInts(dtype, literal.shape, integers);
  return tensor.getInts() == integers ? tensor.toAttr(context) : ElementsAttr();
}

/// Past TensorFlow's limit on the rank. The JSON parser recurses, and has none.
static bool nestsTooDeeply(StringRef text) {
  constexpr int kMaxRank = 254;
  int depth = 0;
  bool isQuoted = false;
  for (size_t i = 0; i < text.size() && depth <= kMaxRank; ++i) {
    char c = text[i];
    if (c == '"')
      isQuoted = !isQuoted;
    else if (isQuoted)
      i += c == '\\';
    else
      depth += (c == '[' || c == '{') - (c == ']' || c == '}');
  }
  return depth > kMaxRank;
}

/// JSON, but a lone word is a string, and a bool may be written as in Python.
static json::Value parseValue(StringRef text, DType dtype) {
  if (dtype == DType::String && !text.starts_with("[") &&
      !text.starts_with("\""))
    return json::fixUTF8(text);
  if (double real; isFloat(dtype) && !text.getAsDouble(real))
    return real;
  if (nestsTooDeeply(text))
    return nullptr;
  std::string normalized = dtype == DType::Bool ? text.lower() : text.str();
  return llvm::expectedToOptional(json::parse(normalized)).value_or(nullptr);
}

static FailureOr<ElementsAttr>
makeValue(Node node, DType dtype, const Shape &declared, StringRef text) {
  json::Value parsed = parseValue(text, dtype);
  Literal literal;
  ElementsAttr value = literal.read(parsed)
                           ? toAttr(node.getContext(), literal, dtype)
                           : nullptr;
  if (!value)
    return emitError(node->getLoc(), "cannot be set to '")
           << text << "': that is not a scalar or list of "
           << tf_type::getElementType(node.getContext(), dtype);

  if (declared.unify(ArrayRef<Dim>(literal.shape)))
    return value;
  if (literal.shape.empty() && isKnown(declared.getNumElements()) &&
      declared.isStatic())
    return Tensor::fromAttr(value)
        ->splatTo(declared.getDims())
        .toAttr(node.getContext());
  return emitError(node->getLoc(), "cannot be set to '")
         << text << "': its shape is " << declared.str();
}

/// A node that runs and needs `argument` to be a variable, or null.
static Node findUserOfRef(tfg::FuncOp lifted, BlockArgument argument) {
  if (!mayBeRef(argument))
    return {};
  DenseSet<Operation *> running;
  addFanIn(lifted.getReturn(), running);
  for (OpOperand &use : argument.getUses())
    if (isRefInput(use) && running.contains(use.getOwner()))
      return Node(use.getOwner());
  return {};
}

static LogicalResult
replaceByConstant(tfg::FuncOp lifted, const ConstantInput &input,
                  GraphEditor &editor, ShapeAnalysis &shapes,
                  const NameTable &names, BitVector &constantArguments) {
  auto &[name, text] = input;
  TensorReference tensor = TensorReference::parse(name, names);
  unsigned index = tensor.index.value_or(0);
  Node node = Node::getIfNode(names.lookup(tensor.node));
  auto inputs = llvm::seq(lifted.getNumInputs());
  auto found = llvm::find_if(inputs, [&](unsigned i) {
    std::optional<TensorName> feed = getFeed(lifted, i);
    return feed && feed->node == tensor.node && feed->index == index;
  });
  if (!node || found == inputs.end() || constantArguments[2 * *found])
    return emitError(lifted.getLoc(), "cannot set '")
           << name << "=" << text
           << "': expected name=value, once, for a tensor that is fed";
  BlockArgument argument = lifted.getInput(*found);
  if (editor.getDependencies().get(node).loopDepth)
    return emitError(node->getLoc(), "cannot be set: it is inside a loop");
  if (Node user = findUserOfRef(lifted, argument))
    return emitError(node->getLoc(), "cannot be set: '")
           << user.getName() << "' needs it to be a variable";
  FailureOr<ElementsAttr> value =
      makeValue(node, tf_type::getDType(argument.getType()),
                shapes.getShape(node->getResult(index)), text);
  if (failed(value))
    return failure();

  bool takesOver = node.getOutputs().size() == 1;
  Node constant = editor.createConstant(
      node,
      takesOver ? node.getNameAttr() : editor.makeUniqueName(node.getName()),
      *value);
  argument.replaceAllUsesWith(constant->getResult(0));
  lifted.getInputToken(*found).replaceAllUsesWith(constant.getToken());
  constantArguments.set(2 * *found, 2 * *found + 2);
  if (!takesOver)
    return success();
  // Control users still depend on any other node, as they do when it is fed.
  if (node.has(trait::RequiredInput))
    node.getToken().replaceAllUsesWith(constant.getToken());
  else if (node.has(trait::OptionalInput) && node->getNumOperands() == 1 &&
           !node.getToken().use_empty())
    node.getToken().replaceAllUsesWith(
        editor.getOrCreateToken(node->getOperand(0), node));
  node->removeAttr(attr::kFed);
  node.setName(editor.makeUniqueName(node.getName() + "/unused"));
  if (node->use_empty())
    editor.erase(node.getOperation());
  return success();
}

namespace {
struct PinInputsPass : tfgopt::impl::PinInputsBase<PinInputsPass> {
  using Base::Base;
  void runOnOperation() override {
    tfg::FuncOp lifted = findLiftedGraph(getOperation());
    if (!lifted)
      return;
    ModuleAnalysis module(lifted);
    GraphEditor editor(lifted.getBlock(), module);
    std::unique_ptr<ShapeAnalysis> shapes =
        module.analyzeShapes(lifted.getBlock());
    shapes->inferAll();
    NameTable names(lifted.getBlock());
    BitVector constantArguments(lifted.getNumArguments());
    SmallVector<ConstantInput> inputs = typedInputs;
    if (failed(parsePassOption(&getContext(), values, inputs)))
      return signalPassFailure();
    for (const ConstantInput &input : inputs)
      if (failed(replaceByConstant(lifted, input, editor, *shapes, names,
                                   constantArguments)))
        return signalPassFailure();
    (void)lifted.eraseArguments(constantArguments);
  }

  SmallVector<ConstantInput> typedInputs;
};
} // namespace

std::unique_ptr<Pass>
tfgopt::createConstantInputsPass(ArrayRef<ConstantInput> inputs) {
  auto pass = std::make_unique<PinInputsPass>();
  llvm::append_range(pass->typedInputs, inputs);
  return pass;
}
