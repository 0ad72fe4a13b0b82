#include "Inspection/DeploymentIssues.h"

#include "Dialect/TFG/Analysis/DependencyInfo.h"
#include "Dialect/TFG/Analysis/ShapeAnalysis.h"

using namespace tfgopt;

/// Search limits for the uses of an input, and for the random op of a mask.
static constexpr size_t kMaxUsers = 256, kMaxSteps = 4;

/// tf.random.uniform scales and shifts the random op's output.
static bool comesFromRandomOp(Value value) {
  for (size_t step = 0; step < kMaxSteps; ++step) {
    Node node = Node::producing(value);
    if (node.has(trait::UnitUniformRandom))
      return true;
    if (!node.has(trait::Elementwise) || node.getInputs().empty())
      break;
    value = node->getOperand(0);
  }
  return false;
}

/// For an input that switches training on or sets the rate of a dropout, its
/// value at inference. Otherwise empty.
static StringRef findInferenceValue(Node input) {
  if (!input.matchesSignature() || viewOf(input).getShape("shape").getRank())
    return "";
  bool isBool = viewOf(input).outputDType() == DType::Bool;
  // Each with whether it is 1 - the input.
  SmallVector<std::pair<Value, bool>> values = {{input->getResult(0), false}};
  for (size_t i = 0; i < std::min(values.size(), kMaxUsers); ++i) {
    auto [value, isComplement] = values[i];
    for (OpOperand &use : value.getUses()) {
      Node user = Node::getIfNode(use.getOwner());
      if (!user || !user.getInfo() || !user.matchesSignature())
        continue;
      unsigned index = use.getOperandNumber();
      bool selects = user.has(trait::ConditionalLike) ||
                     user.is(tfop::Select) || user.is(tfop::SelectV2);
      if (isBool && (user.has(trait::SwitchLike) || (selects && index == 0)))
        return "false";
      // floor(random + keep) and random >= rate are the two forms of a mask.
      if ((user.has(trait::Adds) || user.is(tfop::GreaterEqual)) &&
          comesFromRandomOp(user->getOperand(1 - index)))
        return user.has(trait::Adds) != isComplement ? "1" : "0";
      if (user.has(trait::IdentityLike))
        values.push_back({user->getResult(index), isComplement});
      else if (user.has(trait::SwitchLike) && index == 0)
        for (Value branchOutput : user.getOutputs())
          values.push_back({branchOutput, isComplement});
      else if (user.is(tfop::Cast) || user.has(trait::EntersFrame) ||
               (user.has(trait::Reshapes) && index == 0))
        values.push_back({user->getResult(0), isComplement});
      else if (user.is(tfop::Sub) && index == 1)
        values.push_back({user->getResult(0), !isComplement});
    }
  }
  return "";
}

DeploymentIssue &DeploymentIssues::count(StringRef kind, Node node) {
  DeploymentIssue &group = groups[kind];
  ++group.count;
  group.ops.insert(node.getType().str());
  return group;
}

void DeploymentIssues::record(StringRef kind, Node node) {
  constexpr size_t kMaxExamples = 8;
  if (DeploymentIssue &group = count(kind, node);
      group.nodes.size() < kMaxExamples)
    group.nodes.push_back(node.getName().str());
}

void DeploymentIssues::add(Node node, bool isNeeded) {
  if (!isNeeded)
    return record("unused_nodes", node);
  if (!node.getDevice().empty())
    record("devices", node);

  if (node.isInput()) {
    // Each flag becomes an option to pass, so none may be left out.
    if (StringRef value = findInferenceValue(node); !value.empty())
      count("training_flags", node)
          .nodes.push_back(node.getName().str() + "=" + value.str());
  } else if (isV1ControlFlow(node)) {
    record("v1_control_flow", node);
  } else if (node.has(trait::HoldsVariable)) {
    record("variables", node);
  } else if (node.has(trait::HoldsTable)) {
    record("tables", node);
  } else if (node.has(trait::DebugOp)) {
    record("debug_ops", node);
  } else if (node.has(trait::RandomOp)) {
    record("random_ops", node);
  } else if (node.has(trait::NormalizesBatch)) {
    if (viewOf(node).getBool("is_training"))
      record("training_batch_norm", node);
  } else if (!node.getInfo()) {
    if (!symbols.lookup(node.getType()))
      record("unknown_ops", node);
  } else if (node.has(trait::TensorArrayOp)) {
    record("tensor_arrays", node);
  } else if (node.has(trait::PrivateOp)) {
    record("private_ops", node);
  } else if (node.has(trait::CallsPython)) {
    record("python_ops", node);
  }
}

NamedValues<DeploymentIssue> DeploymentIssues::take() {
  NamedValues<DeploymentIssue> issues;
  for (auto &[kind, issue] : groups)
    issues.emplace_back(kind, std::move(issue));
  return issues;
}
