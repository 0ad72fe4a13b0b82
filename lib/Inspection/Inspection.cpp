#include "Inspection/Inspection.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/ModuleAnalysis.h"
#include "Dialect/TFG/Analysis/TableInitializers.h"
#include "Dialect/TFG/Analysis/TensorReference.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/IR/NameTable.h"
#include "Inspection/Flops.h"
#include "Inspection/LikelyOutputs.h"

using namespace tfgopt;

static constexpr size_t kNumLargest = 10;

static StringRef getName(DType dtype) {
  return dtype == DType::Invalid ? "unknown" : tf_type::getDTypeName(dtype);
}

/// Such a node is often where a model first states its shape.
static bool reshapesUnranked(Node node, ShapeAnalysis &shapes) {
  return node.has(trait::Reshapes) && node.matchesSignature() &&
         !shapes.getShape(node->getOperand(0)).hasRank();
}

namespace {

/// One output of a node, or the value of a variable.
struct TensorInfo {
  Node node;
  unsigned index;
  DType dtype;
  Shape shape;

  static TensorInfo of(Node node, unsigned index, ShapeAnalysis &shapes) {
    if (index >= node.getOutputs().size())
      return {node, index, DType::Invalid, {}};
    Value value = node->getResult(index);
    if (auto held = node.getAttr<TypeAttr>("dtype");
        held && node.has(trait::HoldsVariable) && node.matchesSignature())
      return {node, index, tf_type::getDType(held.getValue()),
              viewOf(node).getShape("shape")};
    return {node, index, tf_type::getDType(value.getType()),
            shapes.getShape(value)};
  }

  /// 0 if unknown.
  double getNumElements() const {
    Dim count = shape.getNumElements();
    return isKnown(count) ? count : 0;
  }
  double getBytes() const {
    return getNumElements() * tf_type::getByteSize(dtype);
  }

  /// Integer shape and axis operands are not weights, nor are scalars.
  bool isWeight() const {
    return node.has(trait::HoldsVariable) ||
           (node.has(trait::Constant) && shape.getRank() > 0 &&
            !llvm::is_contained(
                {DType::Int32, DType::Int64, DType::Bool, DType::String},
                dtype));
  }

  TensorRecord toRecord() const {
    TensorRecord record{node.getName().str(), node.getType(), getName(dtype),
                        shape.toRecord()};
    if (index)
      record.name += ":" + std::to_string(index);
    if (auto function = node->getParentOfType<tfg::FuncOp>())
      record.function = function.getName();
    return record;
  }
};

/// Keeps the largest of the tensors that are added.
class TopKTensors {
public:
  void add(const TensorInfo &tensor) {
    auto position =
        llvm::partition_point(tensors, [&](const TensorInfo &other) {
          return other.getBytes() >= tensor.getBytes();
        });
    if (tensor.getBytes() == 0 ||
        size_t(position - tensors.begin()) == kNumLargest)
      return;
    tensors.insert(position, tensor);
    if (tensors.size() > kNumLargest)
      tensors.pop_back();
  }

  std::vector<TensorRecord> toRecords() const {
    std::vector<TensorRecord> records;
    for (const TensorInfo &tensor : tensors)
      records.emplace_back(tensor.toRecord()).bytes = tensor.getBytes();
    return records;
  }

private:
  std::vector<TensorInfo> tensors;
};

/// A node and, unless all are meant, one of its outputs.
using Output = std::pair<Node, std::optional<unsigned>>;

/// It changes the module.
class Inspector {
public:
  Inspector(ModuleOp module, ArrayRef<Output> outputs);

  void describeTensors(Inspection &result);
  void describeCosts(Inspection &result);
  void describeIssues(Inspection &result);

private:
  void exposeVariableShapes(ModuleAnalysis &analysis);

  /// Calls `visit` on each body, callers first, once its shapes are inferred.
  void inferShapes(bool assumesBatchOfOne,
                   function_ref<void(Block &, ShapeAnalysis &)> visit);

  /// Returns the copies of `node` that the outputs need after full inlining.
  double countRuns(Node node) const;

  ModuleOp module;
  ArrayRef<Output> outputs;
  DenseSet<Operation *> neededInGraph;
  DenseMap<Operation *, double> runsOfFunction;
  /// The nodes that `exposeVariableShapes` adds.
  DenseSet<Operation *> variableCopies;
  /// The reshapes whose first size was taken to be 1, though it may be no
  /// batch. What follows them is only a lower bound.
  DenseSet<Operation *> guessed;
};

} // namespace

Inspector::Inspector(ModuleOp module, ArrayRef<Output> outputs)
    : module(module), outputs(outputs) {
  for (Node output : llvm::make_first_range(outputs))
    addFanIn(output.getOperation(), neededInGraph);
  CallGraph calls(module);
  for (auto graph : module.getOps<tfg::GraphOp>())
    addTableInitializers(*graph.getBody(), calls, neededInGraph);
  ModuleAnalysis analysis(module);
  for (Operation *body : analysis.getCallersFirst())
    if (auto function = dyn_cast<tfg::FuncOp>(body)) {
      double runs = outputs.empty() && analysis.getUsers(function).empty();
      for (Node user : analysis.getUsers(function))
        runs += countRuns(user);
      runsOfFunction[function] = runs;
    }
  exposeVariableShapes(analysis);
}

/// The optimizer may not rely on a variable's declared shape, but a report
/// should. So each function gets its own copy of the variables passed to it.
void Inspector::exposeVariableShapes(ModuleAnalysis &analysis) {
  for (Operation *body : analysis.getCallersFirst()) {
    forEachNode(body, [&](Node node) {
      if (node.is(tfop::Assign) || node.is(tfop::AssignVariableOp))
        node->setAttr("validate_shape", BoolAttr::get(node.getContext(), true));
      if (node.has(trait::Pure) || !countRuns(node))
        return;
      for (tfg::FuncOp callee : getCallees(node, *analysis.getSymbols())) {
        for (auto [i, argument] : llvm::enumerate(getCallArguments(node))) {
          Node variable = Node::producing(argument);
          if (!variable.is(tfop::VarHandleOp) || variable->getNumOperands() ||
              !variable.matchesSignature() || callee.getInput(i).use_empty())
            continue;
          Operation *copy = OpBuilder::atBlockBegin(&callee.getBlock())
                                .clone(*variable.getOperation());
          callee.getInput(i).replaceAllUsesWith(copy->getResult(0));
          variableCopies.insert(copy);
        }
      }
    });
  }
}

double Inspector::countRuns(Node node) const {
  Operation *op = node.getOperation();
  while (!isa<tfg::GraphOp, tfg::FuncOp>(op->getParentOp()))
    op = op->getParentOp();
  return isa<tfg::GraphOp>(op->getParentOp())
             ? neededInGraph.contains(op)
             : runsOfFunction.lookup(op->getParentOp());
}

void Inspector::inferShapes(
    bool assumesBatchOfOne,
    function_ref<void(Block &, ShapeAnalysis &)> visit) {
  ModuleAnalysis analysis(module);
  for (Operation *body : analysis.getCallersFirst()) {
    forEachBody(body, [&](Block &block) {
      std::unique_ptr<ShapeAnalysis> shapes = analysis.analyzeShapes(block);
      if (assumesBatchOfOne)
        shapes->setRefiner(
            [&](Node node, MutableArrayRef<ValueKnowledge> results) {
              if (results.empty() ||
                  !(node.isInput() || reshapesUnranked(node, *shapes)))
                return;
              Dims dims(results[0].shape.getDims());
              if (!dims.empty() && !isKnown(dims[0])) {
                dims[0] = 1;
                results[0].shape = dims;
                if (!node.isInput())
                  guessed.insert(node.getOperation());
              }
            });
      shapes->inferAll();
      // A SavedModel has many traces that never run, with vaguer shapes.
      if (!isa<tfg::FuncOp>(body) || runsOfFunction.lookup(body))
        analysis.recordCalls(block, *shapes);
      visit(block, *shapes);
    });
  }
}

void Inspector::describeTensors(Inspection &result) {
  inferShapes(false, [&](Block &block, ShapeAnalysis &shapes) {
    auto describe = [&](Node node, unsigned index) {
      return TensorInfo::of(node, index, shapes).toRecord();
    };
    if (result.tensors)
      for (Node node : getNodes(block))
        for (OpResult output : node.getOutputs())
          if (!variableCopies.contains(node.getOperation()))
            result.tensors->push_back(describe(node, output.getResultNumber()));
    if (!isa<tfg::GraphOp>(block.getParentOp()))
      return;
    for (Node node : getNodes(block)) {
      if (!node.isInput())
        continue;
      TensorRecord input = describe(node, 0);
      input.optional = node.has(trait::OptionalInput);
      input.needed = countRuns(node) > 0;
      result.inputs.push_back(std::move(input));
    }
    for (auto [node, index] : outputs) {
      result.outputs.push_back(describe(node, index.value_or(0)));
      for (unsigned i = 1; !index && i < node.getOutputs().size(); ++i)
        result.outputs.push_back(describe(node, i));
    }
  });
}

void Inspector::describeCosts(Inspection &result) {
  llvm::MapVector<StringRef, double> flopsByOp, bytesByKind;
  TopKTensors weights, activations;
  inferShapes(true, [&](Block &block, ShapeAnalysis &shapes) {
    for (Node node : getNodes(block)) {
      if (variableCopies.contains(node.getOperation()))
        continue;
      double runs = countRuns(node);
      bool isVariable = node.has(trait::HoldsVariable);
      if (node.has(trait::Constant) || isVariable) {
        TensorInfo tensor = TensorInfo::of(node, 0, shapes);
        bytesByKind[isVariable ? "variables" : getName(tensor.dtype)] +=
            tensor.getBytes();
        if (runs && tensor.isWeight()) {
          result.parameters += tensor.getNumElements();
          weights.add(tensor);
        }
        continue;
      }
      if (!runs)
        continue;
      std::optional<double> flops = countFlops(node, shapes);
      result.uncountedNodes += !flops || guessed.contains(node.getOperation());
      if (flops.value_or(0) > 0) {
        flopsByOp[node.getType()] += *flops * runs;
        activations.add(TensorInfo::of(node, 0, shapes));
      }
    }
  });
  auto toValues = [](const llvm::MapVector<StringRef, double> &totals) {
    NamedValues<double> values;
    for (auto [key, total] : totals)
      if (total > 0 && std::isfinite(total))
        values.emplace_back(key, total);
    llvm::sort(values);
    return values;
  };
  result.flopsByOp = toValues(flopsByOp);
  result.tensorBytes = toValues(bytesByKind);
  result.largestWeights = weights.toRecords();
  result.largestActivations = activations.toRecords();
}

void Inspector::describeIssues(Inspection &result) {
  SymbolTable symbols(module);
  DeploymentIssues issues(symbols);
  forEachNode(module, [&](Node node) {
    if (!variableCopies.contains(node.getOperation()))
      issues.add(node, countRuns(node) > 0);
  });
  result.issues = issues.take();
}

static llvm::Expected<SmallVector<Output>>
findOutputs(ModuleOp module, ArrayRef<std::string> names) {
  SmallVector<Output> outputs;
  for (auto graph : module.getOps<tfg::GraphOp>()) {
    if (names.empty())
      for (Node node : findLikelyOutputs(*graph.getBody()))
        outputs.emplace_back(node, std::nullopt);
    NameTable table(*graph.getBody());
    for (StringRef name : names) {
      TensorReference tensor = TensorReference::parse(name, table);
      Node node = Node::getIfNode(table.lookup(tensor.node));
      if (!node || (node.getInfo() && tensor.index >= node.getOutputs().size()))
        return llvm::createStringError("the graph has no output '" + name +
                                       "'");
      outputs.emplace_back(node, tensor.index);
    }
  }
  return outputs;
}

llvm::Expected<Inspection> tfgopt::inspect(ModuleOp module,
                                           ArrayRef<std::string> outputs,
                                           bool listsAllTensors) {
  OwningOpRef<ModuleOp> copy = module.clone();
  llvm::Expected<SmallVector<Output>> found = findOutputs(*copy, outputs);
  if (!found)
    return found.takeError();
  Inspector inspector(*copy, *found);
  Inspection result;
  inspector.describeCosts(result);
  inspector.describeIssues(result);
  if (listsAllTensors)
    result.tensors.emplace();
  inspector.describeTensors(result);
  return result;
}
