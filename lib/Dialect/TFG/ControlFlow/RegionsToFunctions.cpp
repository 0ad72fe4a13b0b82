#include "Dialect/TFG/ControlFlow/Conversion.h"

#include "Dialect/TFG/Analysis/Fingerprint.h"
#include "Dialect/TFG/IR/Colocations.h"
#include "Dialect/TFG/IR/Dependencies.h"
#include "Dialect/TFG/IR/Locations.h"
#include "Dialect/TFG/IR/NameTable.h"
#include "Dialect/TFG/IR/TypeRefinement.h"
#include "llvm/ADT/SetVector.h"

using namespace tfgopt;
using tf_type::isControl;

void tfgopt::restoreTypeAttrs(Node node) {
  MLIRContext *context = node.getContext();
  auto getDType = [&](Type type) -> Attribute {
    return TypeAttr::get(
        tf_type::getElementType(context, tf_type::getDType(type)));
  };
  auto restore = [&](StringRef name, auto convert, TypeRange types) {
    if (std::optional<Attribute> present = node->getInherentAttr(name);
        present && !*present)
      node->setAttr(name, name == "Tcond"
                              ? getDType(types.front())
                              : ArrayAttr::get(context, llvm::map_to_vector(
                                                            types, convert)));
  };
  TypeRange inputs = node.getInputs().getTypes(),
            outputs = node.getOutputs().getTypes();
  restore("Tcond", getDType, inputs);
  restore("Tin", getDType, inputs.drop_front(!inputs.empty()));
  restore("Tout", getDType, outputs);
  restore("T", getDType, outputs);
  // Without it, TensorFlow assumes that a While keeps the shapes of its inputs.
  restore(
      "output_shapes",
      [](Type type) -> Attribute { return tf_type::ShapeAttr::of(type); },
      outputs);
}

namespace {

/// Names for the arguments and results of one function.
class SignatureNames {
public:
  SignatureNames(Block &body, RegionStyle style) : style(style) {
    // Only upstream's style gives an argument a name with a scope.
    for (Node node : getNodes(body))
      if (StringRef name = node.getName();
          style == RegionStyle::Upstream || !name.contains('/'))
        taken.insert(name);
  }

  /// Returns `originalAttrs`, with a name derived from `value` if it has none.
  DictionaryAttr complete(DictionaryAttr originalAttrs, Value value,
                          bool isControlResult = false);

private:
  RegionStyle style;
  llvm::StringSet<> taken;
  llvm::StringMap<unsigned> nextSuffix;
};

class Outliner {
public:
  Outliner(Node op, RegionStyle style, SymbolTable &symbols)
      : op(op), kind(*getControlFlowKind(op.getOperation())), style(style),
        symbols(symbols), builder(op.getOperation()) {}

  void run(bool liftsTokens);

private:
  bool isLoop() const { return kind >= ControlFlowKind::While; }
  bool collectCaptures(bool liftsTokens);
  Attribute getBranchAttr(StringRef BranchAttrNames::*name, unsigned index);
  std::string makeFunctionName(unsigned index);
  tfg::FuncOp outline(Block &block, unsigned index);
  tfg::FuncOp addToModule(tfg::FuncOp function, bool hadName, unsigned index);

  Node op;
  ControlFlowKind kind;
  RegionStyle style;
  SymbolTable &symbols;
  OpBuilder builder;
  llvm::SetVector<Value> captures;
  bool isStateful = false;
};

} // namespace

/// Empty if nothing that the value comes from has a name.
static std::string describeValue(Value value, RegionStyle style) {
  if (auto result = dyn_cast<OpResult>(value)) {
    Node node(result.getOwner());
    StringRef name = node.getName();
    // Such as the Identity that gives a value a token.
    if (name.empty() && node.is(tfop::Identity) && node->getNumOperands())
      if (Value input = node->getOperand(0);
          !Node::producing(input).is(tfop::Identity))
        return describeValue(input, style);
    return name.empty() || style == RegionStyle::Transient
               ? name.str()
               : (name + "_tfg_result_" + Twine(result.getResultNumber()))
                     .str();
  }
  auto argument = cast<BlockArgument>(value);
  Operation *owner = argument.getOwner()->getParentOp();
  if (auto function = dyn_cast<tfg::FuncOp>(owner)) {
    auto name = function.getInputAttrs(argument.getArgNumber() / 2)
                    .getAs<StringAttr>(attr::kArgName);
    return name ? name.str() : "";
  }
  // A loop's variable is named after its first value, and the index after the
  // start.
  unsigned index =
      argument.getArgNumber() % (argument.getOwner()->getNumArguments() / 2);
  bool skipsBounds =
      getControlFlowKind(owner) == ControlFlowKind::For && index > 0;
  return describeValue(owner->getOperand(index + (skipsBounds ? 2 : 0)), style);
}

DictionaryAttr SignatureNames::complete(DictionaryAttr originalAttrs,
                                        Value value, bool isControlResult) {
  // Names that are made from names would otherwise grow with the nesting.
  constexpr size_t kMaxLength = 48;
  Builder builder(value.getContext());
  NamedAttrList attrs(originalAttrs);
  auto own = dyn_cast_or_null<StringAttr>(attrs.get(attr::kArgName));
  std::string stem = own ? own.str() : describeValue(value, style);
  if (style == RegionStyle::Transient && !own) {
    stem = StringRef(stem).take_back(kMaxLength).lower();
    std::replace_if(stem.begin(), stem.end(), std::not_fn(llvm::isAlnum), '_');
    if (stem.empty() || !llvm::isAlpha(stem.front()))
      stem = "value" + stem;
  }
  if (!stem.empty()) {
    std::string name = stem;
    while (!taken.insert(name).second)
      name = stem + "_" + std::to_string(nextSuffix[stem]++);
    if (!own || own != name)
      attrs.set(attr::kArgName, builder.getStringAttr(name));
  }
  if (isControlResult)
    return attrs.getDictionary(builder.getContext());
  if (style == RegionStyle::Upstream)
    attrs.set(attr::kRegenerateOutputShapes, builder.getUnitAttr());
  else if (ArrayRef<TensorType> held = getSubtypes(value.getType());
           !held.empty())
    attrs.set(attr::kHandleData,
              builder.getTypeArrayAttr(SmallVector<Type>(held)));
  return attrs.getDictionary(builder.getContext());
}

/// Returns the value to pass as an argument to capture `value`. Null for the
/// token of a node that has no output.
static Value getCapturedValue(Value value) {
  if (!isControl(value.getType()))
    return value;
  if (Operation *producer = value.getDefiningOp())
    return producer->getNumResults() > 1 ? producer->getResult(0) : Value();
  auto token = cast<BlockArgument>(value);
  Block *block = token.getOwner();
  return block->getArgument(token.getArgNumber() -
                            (isa<tfg::FuncOp>(block->getParentOp())
                                 ? 1
                                 : block->getNumArguments() / 2));
}

bool Outliner::collectCaptures(bool liftsTokens) {
  if (liftsTokens)
    liftCapturedTokens(op.getOperation(), [&](Value token) {
      return style == RegionStyle::Transient || !getCapturedValue(token);
    });
  forEachCapture(op.getOperation(), [&](OpOperand &use) {
    captures.insert(getCapturedValue(use.get()));
  });
  return !captures.contains(Value());
}

Attribute Outliner::getBranchAttr(StringRef BranchAttrNames::*name,
                                  unsigned index) {
  if (kind != ControlFlowKind::Case)
    return op->getAttr(getBranchAttrNames(kind)[index].*name);
  auto list = op->getAttrOfType<ArrayAttr>(getBranchAttrNames(kind)[0].*name);
  return list ? list[index] : Attribute();
}

std::string Outliner::makeFunctionName(unsigned index) {
  static constexpr StringLiteral kKinds[] = {"if", "case", "while", "for"};
  StringRef role = kind == ControlFlowKind::Case
                       ? "branch"
                       : getBranchAttrNames(kind)[index].function;
  role.consume_back("_branch");
  std::string name = (op.getName().empty() ? StringRef(kKinds[int(kind)])
                                           : op.getName().take_back(64))
                         .str();
  std::replace_if(name.begin(), name.end(), std::not_fn(llvm::isAlnum), '_');
  // A function is an op type too, and those that start with `_` are private.
  if (!llvm::isAlpha(name.front()))
    name = "f" + name;
  return name + "_" + role.str() + "_function";
}

/// Returns whether `a` and `b` differ only in names and signature attributes.
static bool haveSameBody(tfg::FuncOp a, tfg::FuncOp b) {
  std::optional<Fingerprint> print =
      takeFingerprint(a, /*hasSignatureAttrs=*/false);
  return print && print == takeFingerprint(b, /*hasSignatureAttrs=*/false);
}

tfg::FuncOp Outliner::addToModule(tfg::FuncOp function, bool hadName,
                                  unsigned index) {
  auto old =
      hadName ? symbols.lookup<tfg::FuncOp>(function.getName()) : tfg::FuncOp();
  if (old && haveSameBody(old, function)) {
    function.erase();
    return old;
  }
  if (old && !op.getName().empty() && style == RegionStyle::Upstream)
    function.setName((function.getName() + "_tfg_region_specialized_" +
                      op.getName() + "_" + Twine(index))
                         .str());
  symbols.insert(function);
  function->setLoc(getFunctionLoc(builder.getContext(), function.getName()));
  return function;
}

tfg::FuncOp Outliner::outline(Block &block, unsigned index) {
  auto preserved = dyn_cast_or_null<tfg::RegionAttr>(
      getBranchAttr(&BranchAttrNames::preserved, index));
  auto getPreserved = [&](bool isInput, size_t i) {
    ArrayAttr list = !preserved ? nullptr
                     : isInput  ? preserved.getArgAttrs()
                                : preserved.getResAttrs();
    return list && i < list.size() ? cast<DictionaryAttr>(list[i])
                                   : DictionaryAttr();
  };
  Operation *terminator = &block.back();
  bool isCondition = kind == ControlFlowKind::While && index == 0;
  SmallVector<Value> inputs(
      block.getArguments().take_front(block.getNumArguments() / 2));
  llvm::append_range(inputs, captures);
  SmallVector<Value> results = getDataOperands(terminator);
  // A loop passes what it captures on from each iteration to the next.
  if (isCondition)
    results.resize(1);
  else if (isLoop())
    llvm::append_range(results, captures);
  SmallVector<Type> resultTypes(ValueRange(results).getTypes());
  llvm::append_range(results, getControlOperands(terminator));

  SignatureNames names(block, style);
  SmallVector<DictionaryAttr> inputAttrs, resultAttrs;
  SmallVector<Attribute> controlAttrs;
  for (auto [i, input] : llvm::enumerate(inputs))
    inputAttrs.push_back(names.complete(getPreserved(true, i), input));
  for (auto [i, result] : llvm::enumerate(results)) {
    if (i < resultTypes.size())
      resultAttrs.push_back(names.complete(getPreserved(false, i), result));
    else
      controlAttrs.push_back(names.complete(
          {},
          isa<OpResult>(result) && !isCaptured(result, op.getOperation())
              ? result
              : getCapturedValue(result),
          /*isControlResult=*/true));
  }

  SmallVector<Type> inputTypes(ValueRange(inputs).getTypes());
  if (style == RegionStyle::Transient)
    // A ref is read when it is passed.
    for (Type &type : llvm::concat<Type>(inputTypes, resultTypes))
      if (auto ref = dyn_cast<tf_type::RefType>(getElementTypeOrSelf(type)))
        type = cast<TensorType>(type).clone(
            tf_type::getElementType(builder.getContext(), ref.getDtype()));
  OpBuilder detached(builder.getContext());
  auto function = tfg::FuncOp::create(
      detached, op->getLoc(), makeFunctionName(index), inputTypes, resultTypes);
  if (preserved)
    function->setAttrs(preserved.getAttrs());
  function.setInputAttrs(inputAttrs);
  function.setAllResultAttrs(resultAttrs);

  DenseMap<Value, Value> inner;
  for (auto [i, input] : llvm::enumerate(inputs))
    inner[input] = function.getInput(i);
  Block &body = function.getBlock();
  terminator->erase();
  body.getOperations().splice(body.end(), block.getOperations());
  detached.setInsertionPointToEnd(&body);
  tfg::ReturnOp::create(detached, op->getLoc(), results,
                        builder.getArrayAttr(controlAttrs));
  bool hasState = false;
  for (Operation &user : body) {
    for (OpOperand &use : user.getOpOperands()) {
      if (use.get().getParentBlock() == &body)
        continue;
      Value argument = inner.lookup(getCapturedValue(use.get()));
      use.set(isControl(use.get().getType()) ? getEquivalentToken(argument)
                                             : argument);
    }
    Node node = Node::getIfNode(&user);
    hasState |= node && (!node.getInfo() || node.getInfo()->isStateful);
  }
  if (style == RegionStyle::Transient) {
    function.setIsStateful(hasState);
    isStateful |= hasState;
    makeNamesUnique(body);
    dropStaleColocations(body);
  }
  return addToModule(
      function, preserved && preserved.getAttrs().contains("sym_name"), index);
}

void Outliner::run(bool liftsTokens) {
  // An inner op that has to stay keeps this one as it is.
  for (Region &region : op->getRegions())
    if (llvm::any_of(region.front(),
                     [](Operation &inner) { return inner.getNumRegions(); }))
      return;
  if ((isLoop() && !Loop(op.getOperation()).forwardsVariables()) ||
      !collectCaptures(liftsTokens))
    return;

  SmallVector<Attribute> callees;
  for (auto [i, region] : llvm::enumerate(op->getRegions())) {
    auto callAttrs = dyn_cast_or_null<DictionaryAttr>(
        getBranchAttr(&BranchAttrNames::call, i));
    callees.push_back(builder.getAttr<tf_type::FuncAttr>(
        SymbolRefAttr::get(outline(region.front(), i)),
        callAttrs ? callAttrs : builder.getDictionaryAttr({})));
  }
  NamedAttrList attrs(op->getRawDictionaryAttrs());
  for (auto [i, names] : llvm::enumerate(getBranchAttrNames(kind)))
    attrs.set(names.function, kind == ControlFlowKind::Case
                                  ? builder.getArrayAttr(callees)
                                  : callees[i]);
  if (Attribute iterations = op->getAttr("parallel_iterations"))
    attrs.set("parallel_iterations", iterations);

  SmallVector<Value> operands = op.getInputs();
  llvm::append_range(operands, captures);
  llvm::append_range(operands, op.getControlInputs());
  SmallVector<Type> outputs(op.getOutputs().getTypes());
  if (isLoop())
    llvm::append_range(outputs, ValueRange(captures.getArrayRef()).getTypes());
  for (StringRef name : {"output_shapes", attr::kOutputShapes.data()}) {
    auto shapes = dyn_cast_or_null<ArrayAttr>(attrs.erase(name));
    if (!shapes || shapes.size() != op.getOutputs().size())
      continue;
    SmallVector<Attribute> padded(shapes.getValue());
    padded.resize(outputs.size(), builder.getAttr<tf_type::ShapeAttr>(
                                      ArrayRef<int64_t>(), false));
    attrs.set(name, builder.getArrayAttr(padded));
  }

  StringRef type = op.getType().drop_back(std::strlen("Region"));
  std::string chosen = type.str();
  if (style == RegionStyle::Transient && kind != ControlFlowKind::For) {
    type.consume_front("Stateless") || type.consume_front("Stateful");
    chosen = (isStateful ? "" : "Stateless") + type.str();
  }
  Node node =
      createNode(builder, op->getLoc(), chosen, operands, outputs, attrs);
  if (style == RegionStyle::Transient)
    restoreTypeAttrs(node);
  for (auto [old, result] : llvm::zip(op.getOutputs(), node.getOutputs()))
    old.replaceAllUsesWith(result);
  op.getToken().replaceAllUsesWith(node.getToken());
  op->erase();
}

void tfgopt::convertRegionsToFunctions(ModuleOp module, RegionStyle style,
                                       bool liftsTokens) {
  SymbolTable symbols(module);
  // Inner ops go first, and functions before the graph, whose regions may then
  // match them again.
  SmallVector<Operation *> bodies(llvm::make_pointer_range(*module.getBody()));
  std::stable_partition(bodies.begin(), bodies.end(),
                        llvm::IsaPred<tfg::FuncOp>);
  for (Operation *body : bodies) {
    SmallVector<Node> ops;
    forEachNode(body, [&](Node node) {
      if (node->getNumRegions() && getControlFlowKind(node.getOperation()))
        ops.push_back(node);
    });
    for (Node op : ops)
      Outliner(op, style, symbols).run(liftsTokens);
    if (!ops.empty() && style == RegionStyle::Transient) {
      makeNamesUnique(body->getRegion(0).front());
      dropStaleColocations(body->getRegion(0).front());
    }
  }
}
