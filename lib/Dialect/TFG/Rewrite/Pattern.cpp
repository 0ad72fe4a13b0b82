#include "Dialect/TFG/Rewrite/Pattern.h"

#include "llvm/Support/FormatVariadic.h"

using namespace tfgopt;

NodePattern NodePattern::fromAttr(DictionaryAttr attr) {
  NodePattern pattern;
  llvm::append_range(pattern.outputs,
                     attr.getAs<DenseI64ArrayAttr>("outputs").asArrayRef());
  pattern.allowsShared = attr.getAs<BoolAttr>("allows_shared").getValue();
  for (auto fields :
       attr.getAs<ArrayAttr>("terms").getAsRange<DictionaryAttr>()) {
    PatternTerm &term = pattern.terms.emplace_back();
    auto types = fields.getAs<ArrayAttr>("types");
    if (!types) {
      term.label = fields.getAs<StringAttr>("label");
      term.literal = fields.getAs<ElementsAttr>("literal");
      term.isConstant = term.literal || fields.contains("is_constant");
      continue;
    }
    llvm::append_range(term.types, types.getAsValueRange<StringAttr>());
    if (!(term.attrs = fields.getAs<DictionaryAttr>("attrs")))
      continue;
    for (auto input :
         fields.getAs<ArrayAttr>("inputs").getAsRange<DenseI64ArrayAttr>())
      term.inputs.emplace_back(input[0], input[1]);
  }
  return pattern;
}

void PatternMatch::notifyOpInserted(Node node) {
  rewriter.notifyOpInserted(node);
  insertedOps.push_back(node.getOperation());
  (void)rewriter.getShapes().infer(node);
}

//===----------------------------------------------------------------------===//
// One term
//===----------------------------------------------------------------------===//

/// A float literal is first rounded as the constant was.
static bool equalsLiteral(const Tensor &constant, const Tensor &literal) {
  DType dtype = constant.getDType();
  if (constant.getShape() != literal.getShape() ||
      !(isReal(dtype) || dtype == DType::Bool))
    return false;
  return llvm::all_of(llvm::seq(literal.size()), [&](int64_t i) {
    if (isFloat(dtype))
      return constant.getDouble(i) ==
             Tensor::fromDoubles(dtype, {}, literal.getDouble(i)).getDouble(0);
    return constant.getDouble(i) == literal.getDouble(i) &&
           constant.getInt(i) == literal.getInt(i);
  });
}

static bool followsFromInputs(const OpInfo &info, StringRef attrName) {
  return llvm::any_of(info.inputs, [&](const ArgInfo &arg) {
    return arg.typeAttr == attrName || arg.numberAttr == attrName;
  });
}

/// Returns the first attribute of the node that differs from `term`, with its
/// expected value.
static std::pair<StringRef, Attribute> findOtherAttr(const PatternTerm &term,
                                                     Node node) {
  for (NamedAttribute expectedAttr : term.attrs)
    if (!isa<UnitAttr>(expectedAttr.getValue()) &&
        node.getAttr(expectedAttr.getName()) != expectedAttr.getValue())
      return {expectedAttr.getName(), expectedAttr.getValue()};
  if (const OpInfo *info = node.getInfo())
    for (const AttrInfo &attr : info->attrs)
      if (Attribute actualAttr = node->getAttr(attr.name);
          actualAttr && !attr.defaultText.empty() &&
          !term.attrs.contains(attr.name) &&
          !followsFromInputs(*info, attr.name) &&
          actualAttr != attr.getDefault(node.getContext()))
        return {attr.name, attr.getDefault(node.getContext())};
  return {};
}

static std::string describe(Value value) {
  Node node = Node::producing(value);
  return node ? llvm::formatv("the {0} '{1}'", node.getType(), node.getName())
                    .str()
              : "an input of the graph or function";
}

//===----------------------------------------------------------------------===//
// The whole pattern
//===----------------------------------------------------------------------===//

namespace {

/// The state that lasts across bodies.
struct Search {
  const NodePattern &pattern;
  PatternCallbacks callbacks;
  PatternResult result = {};
  /// The number of terms that matched in the best partial match.
  int bestProgress = -1;
  bool isStopped = false;
};

class Matcher : public Rewriter {
public:
  Matcher(GraphEditor &editor, RewriteSession &session, Search &search)
      : Rewriter(editor, session, {}), search(search),
        terms(search.pattern.terms), values(terms.size()) {}

  void tryNode(Node node);

private:
  /// A term, one of its outputs, and the value that it must match.
  struct Goal {
    unsigned term, output;
    Value value;
  };
  using Goals = SmallVector<Goal, 8>;

  bool solve(Goals goals);
  bool solveNode(unsigned term, Node node, const Goals &rest);
  bool bindAndSolve(unsigned term, Value value, Goals rest);
  bool offerMatch();
  Node findSharedNode();
  void replaceRoot(ArrayRef<Value> newValues);

  /// Records a mismatch. Calls `makeReason` only for the best match so far.
  template <typename Fn>
  bool recordMismatch(Fn makeReason, int bonus = 0) {
    int progress =
        2 * llvm::count_if(values, [](Value v) { return bool(v); }) + bonus;
    if (progress > search.bestProgress) {
      search.bestProgress = progress;
      search.result.nearestMiss =
          llvm::formatv("node '{0}': {1}", candidate.getName(), makeReason());
    }
    return false;
  }

  Search &search;
  ArrayRef<PatternTerm> terms;
  /// What each term is bound to. For a node that is its token.
  SmallVector<Value> values;
  Node candidate;
  /// The nodes that the callback made for it.
  SmallVector<Operation *> insertedOps;
  /// Parts of earlier matches that stay only because they may be fetched.
  DenseSet<Operation *> retainedOps;
};

} // namespace

bool Matcher::bindAndSolve(unsigned term, Value value, Goals rest) {
  values[term] = value;
  if (solve(std::move(rest)))
    return true;
  values[term] = {};
  return false;
}

bool Matcher::solve(Goals goals) {
  if (search.isStopped)
    return false;
  if (goals.empty())
    return offerMatch();
  auto [index, output, value] = goals.pop_back_val();
  const PatternTerm &term = terms[index];
  auto isNot = [&, value = value](const Twine &expectedText) {
    return recordMismatch(
        [&] { return describe(value) + " is not " + expectedText.str(); });
  };

  if (term.types.empty()) {
    if (values[index])
      return values[index] == value
                 ? solve(std::move(goals))
                 : isNot("the same as the other " + term.label);
    if (term.isConstant) {
      std::optional<Tensor> tensor = matchConstant(value);
      if (!tensor)
        return isNot("a constant");
      if (term.literal &&
          !equalsLiteral(*tensor, *Tensor::fromAttr(term.literal)))
        return isNot("the constant " + term.label);
    }
    return bindAndSolve(index, value, std::move(goals));
  }

  Node node = Node::producing(value);
  if (!node || !llvm::is_contained(term.types, node.getType()))
    return isNot("of type " + llvm::join(term.types, " or "));
  if (cast<OpResult>(value).getResultNumber() != output)
    return isNot("read at its output " + Twine(output));
  if (values[index])
    return values[index] == node.getToken()
               ? solve(std::move(goals))
               : isNot("the same node as the other " + node.getType());
  if (!matchProducer(value))
    return recordMismatch(
        [&, value = value] {
          return describe(value) +
                 " may be fed, have an effect, read a variable "
                 "or have attributes of a runtime";
        },
        1);
  return solveNode(index, node, goals);
}

bool Matcher::solveNode(unsigned index, Node node, const Goals &rest) {
  const PatternTerm &term = terms[index];
  if (!term.attrs)
    return bindAndSolve(index, node.getToken(), rest);
  SmallVector<Value> inputs = node.getInputs();
  if (inputs.size() != term.inputs.size())
    return recordMismatch(
        [&] {
          return llvm::formatv("{0} has {1} inputs, not {2}",
                               describe(node.getToken()), inputs.size(),
                               term.inputs.size())
              .str();
        },
        1);
  if (auto other = findOtherAttr(term, node); other.second)
    return recordMismatch(
        [&] {
          return llvm::formatv("{0} has {1} = {2}, not {3}",
                               describe(node.getToken()), other.first,
                               node.getAttr(other.first), other.second)
              .str();
        },
        1);

  auto solveInputs = [&] {
    Goals goals = rest;
    for (auto [input, value] : llvm::reverse(llvm::zip(term.inputs, inputs)))
      goals.push_back({input.first, input.second, value});
    return bindAndSolve(index, node.getToken(), std::move(goals));
  };
  if (solveInputs())
    return true;
  if (inputs.size() != 2 || !node.getInfo() || !commutes(node) ||
      inputs[0] == inputs[1])
    return false;
  std::swap(inputs[0], inputs[1]);
  return solveInputs();
}

/// An inner node that would have to stay, so that its work is done twice.
Node Matcher::findSharedNode() {
  auto isInside = [&](Operation *user) {
    return retainedOps.contains(user) ||
           (isNode(user) && llvm::is_contained(values, Node(user).getToken()));
  };
  for (auto [term, value] : llvm::zip(terms.drop_back(), values))
    if (Node node = Node::producing(value);
        !term.types.empty() && !node.has(trait::Constant) &&
        !llvm::all_of(node.getOutputs().getUsers(), isInside))
      return node;
  return {};
}

bool Matcher::offerMatch() {
  if (Node shared = search.pattern.allowsShared ? Node() : findSharedNode())
    return recordMismatch(
        [&] { return describe(shared.getToken()) + " has other users"; });

  PatternMatch match(*this, values, insertedOps);
  search.isStopped = failed(search.callbacks.onMatch(match));
  if (search.isStopped)
    return false;
  if (!match.replacements)
    return recordMismatch([&] { return match.reason; }, 1);
  replaceRoot(*match.replacements);
  return true;
}

void Matcher::replaceRoot(ArrayRef<Value> newValues) {
  SmallVector<Value> outputs(newValues);
  if (!search.pattern.outputs.empty()) {
    outputs.assign(candidate.getOutputs().size(), Value());
    for (auto [i, value] : llvm::zip(search.pattern.outputs, newValues))
      outputs[i] = value;
  }
  // A new node takes the root's name, so its outputs must line up.
  for (auto [i, value] : llvm::enumerate(outputs))
    if (value && isCreated(value.getDefiningOp()) &&
        value.getDefiningOp()->getNumResults() > 2 &&
        !llvm::equal(Node::producing(value).getOutputs(), outputs))
      value = create(tfop::Identity, value);
  for (auto [term, value] : llvm::zip(terms.drop_back(), values))
    if (!term.types.empty() && !search.pattern.allowsShared)
      retainedOps.insert(value.getDefiningOp());
  (void)replace(outputs);
  // In a graph that is not lifted, the editor keeps even these.
  for (Operation *op : llvm::reverse(insertedOps))
    if (op->getBlock() && op->use_empty() &&
        llvm::none_of(newValues,
                      [&](Value v) { return v.getDefiningOp() == op; }))
      getEditor().discard(Node(op));
}

void Matcher::tryNode(Node node) {
  bool isSound = succeeded(getShapes().infer(node));
  if (search.isStopped ||
      !llvm::is_contained(terms.back().types, node.getType()))
    return;
  candidate = node;
  insertedOps.clear();
  values.assign(terms.size(), Value());

  ArrayRef<int64_t> replaced = search.pattern.outputs;
  auto isLeftOut = [&](OpResult output) {
    return !replaced.empty() && !output.use_empty() &&
           !llvm::is_contained(replaced, output.getResultNumber());
  };
  StringRef failureReason;
  if (!isSound)
    failureReason = "its inputs do not fit its op";
  else if (node.isFed())
    failureReason = "it may be fed";
  else if (node.getInfo() && getEditor().hasForeignAttrs(node))
    failureReason = "it has attributes of a runtime";
  else if (readsRefBuffer(node))
    failureReason = "it reads a variable that another node writes";
  else if (llvm::any_of(replaced, [&](size_t i) {
             return i >= node.getOutputs().size();
           }))
    failureReason = "it has fewer outputs than the pattern";
  else if (llvm::any_of(node.getOutputs(), isLeftOut))
    failureReason = "an output that the pattern leaves out is used";
  else if (getEditor().isFetched(node) && node.getOutputs().size() > 1 &&
           !ResultRange(node.getOutputs().drop_front()).use_empty())
    failureReason =
        "it may be fetched, and several of its outputs must keep its name";
  if (!failureReason.empty())
    return (void)recordMismatch([&] { return failureReason; });

  static constexpr Rule rule{
      step::UserPattern, nullptr,
      [](Node root, Rewriter &rewriter) {
        auto &self = static_cast<Matcher &>(rewriter);
        return success(self.solveNode(self.terms.size() - 1, root, {}));
      },
      Rule::kUserDefined};
  size_t erasedBefore = getEditor().getErased().size();
  if (auto fresh = attempt(rule, node)) {
    ++search.result.count;
    for (Operation *op : *fresh)
      if (op->getBlock())
        (void)getShapes().infer(Node(op));
  }
  if (auto erased = getEditor().getErased().drop_front(erasedBefore);
      !erased.empty())
    search.callbacks.onErased(erased);
}

PatternResult tfgopt::applyPattern(Operation *root, const NodePattern &pattern,
                                   PatternCallbacks callbacks) {
  Search search{pattern, callbacks};
  RewriteSession session;
  ModuleAnalysis module(root);
  for (Operation *body : module.getCallersFirst()) {
    forEachBody(body, [&](Block &block) {
      if (!isEditable(block) && !isa<tfg::GraphOp>(block.getParentOp()))
        return;
      GraphEditor editor(block, module);
      Matcher matcher(editor, session, search);
      editor.visitProducersFirst([&](Node node) { matcher.tryNode(node); });
      module.recordCalls(block, matcher.getShapes());
    });
  }
  return search.result;
}
