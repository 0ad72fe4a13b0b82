#include "Dialect/TFG/ControlFlow/BranchBuilder.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/Analysis/Traversal.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Dialect/TFG/IR/Regions.h"
#include "Evaluation/Tensor.h"
#include "llvm/ADT/IntEqClasses.h"
#include "llvm/ADT/MapVector.h"

using namespace tfgopt;

SmallVector<Value> tfgopt::findEffects(Block &block) {
  SmallVector<Value> tokens;
  for (Node node : getNodes(block))
    if (!isEffectFree(node.getOperation()))
      tokens.push_back(node.getToken());
  return tokens;
}

std::string tfgopt::getScope(Node node) {
  return node.getName().empty() ? "" : (node.getName() + "/").str();
}

NamedAttribute tfgopt::getLoweringAttr(Builder &builder) {
  return builder.getNamedAttr(attr::kLowerToSwitches,
                              builder.getBoolAttr(true));
}

BranchBuilder::~BranchBuilder() {
  for (Operation *trackingOp : trackingOps)
    trackingOp->destroy();
}

Operation *BranchBuilder::createTrackingOp(Value value) {
  OpBuilder detached(value.getContext());
  return trackingOps.emplace_back(
      createNode(detached, value.getLoc(), "Holder", value, {}, {})
          .getOperation());
}

void BranchBuilder::trackPredicate(Value predicate) {
  if (Operation *&trackingOp = predicates[predicate]; !trackingOp)
    trackingOp = createTrackingOp(predicate);
}

Value BranchBuilder::getPredicate(const Guard *guard,
                                  const Overrides &overrides) const {
  Operation *trackingOp = overrides.lookup(guard->predicate);
  return (trackingOp ? trackingOp : predicates.lookup(guard->predicate))
      ->getOperand(0);
}

Node BranchBuilder::createJoin(OpBuilder &builder, Node merge,
                               const Guard *join, ValueRange values) {
  SmallVector<NamedAttribute> attrs;
  for (StringRef name : {attr::kName, attr::kDevice})
    if (Attribute value = merge->getAttr(name))
      attrs.push_back(builder.getNamedAttr(name, value));
  Node node = createNode(builder, merge->getLoc(), "Join", values,
                         values.front().getType(), attrs);
  guards[node.getOperation()] = join;
  return node;
}

//===----------------------------------------------------------------------===//
// Grouping
//===----------------------------------------------------------------------===//

/// Divides the guarded ops into groups that can each become one op.
/// `conditions` has the condition that decides about each op, or null.
///
/// A group is a connected component under one predicate, as one `tf.cond` makes
/// it. But an op is strict in its inputs, so a component that feeds itself from
/// outside, as a cond and its gradient do, is split into stages.
static llvm::IntEqClasses
findGroups(ArrayRef<Operation *> ops, ArrayRef<const Guard *> conditions,
           function_ref<SmallVector<Value>(Operation *)> getPredicates) {
  DenseMap<Operation *, unsigned> indices(ops.size());
  for (auto [i, op] : llvm::enumerate(ops))
    indices[op] = i;
  using Edge = std::pair<unsigned, unsigned>;
  std::vector<Edge> edges;
  for (auto [i, op] : llvm::enumerate(ops)) {
    auto addEdge = [&, i = i](Operation *producer) {
      if (auto found = indices.find(producer);
          found != indices.end() &&
          !Node(producer).has(trait::AdvancesIteration))
        edges.emplace_back(found->second, i);
    };
    forEachProducer(op, addEdge);
    for (Value predicate : getPredicates(op))
      addEdge(predicate.getDefiningOp());
  }
  auto staysInside = [&](Edge edge) {
    const Guard *from = conditions[edge.first], *to = conditions[edge.second];
    return from && to && from->branchIndex != Guard::kJoin &&
           from->predicate == to->predicate &&
           (to->branchIndex == Guard::kJoin ||
            to->branchIndex == from->branchIndex);
  };
  auto connect = [&](auto shouldJoin) {
    llvm::IntEqClasses classes(ops.size());
    for (Edge edge : edges)
      if (staysInside(edge) && shouldJoin(edge))
        classes.join(edge.first, edge.second);
    classes.compress();
    return classes;
  };

  llvm::IntEqClasses pieces = connect([](Edge) { return true; });
  std::vector<Edge> between;
  for (Edge edge : edges)
    if (!staysInside(edge))
      between.emplace_back(pieces[edge.first], pieces[edge.second]);
  BitVector cyclic = findCyclicVertices(pieces.getNumClasses(), between);
  if (cyclic.none())
    return pieces;

  // A stage counts how often a path has left a branch.
  std::vector<SmallVector<unsigned, 2>> users(ops.size());
  std::vector<unsigned> inDegree(ops.size()), order, stages(ops.size());
  for (auto [from, to] : edges) {
    users[from].push_back(to);
    ++inDegree[to];
  }
  auto getStep = [&](unsigned from, unsigned to) {
    return conditions[from] && !staysInside({from, to});
  };
  for (unsigned i = 0; i < ops.size(); ++i)
    if (!inDegree[i])
      order.push_back(i);
  for (size_t i = 0; i < order.size(); ++i) {
    unsigned from = order[i];
    for (unsigned to : users[from]) {
      stages[to] = std::max(stages[to], stages[from] + getStep(from, to));
      if (--inDegree[to] == 0)
        order.push_back(to);
    }
  }
  // Constants and pivots then move on to the stage of their first user.
  for (unsigned from : llvm::reverse(order)) {
    unsigned latest = ~0u;
    for (unsigned to : users[from])
      latest = std::min(latest, stages[to] - getStep(from, to));
    if (llvm::any_of(users[from],
                     [&](unsigned to) { return staysInside({from, to}); }))
      stages[from] = latest;
  }
  return connect([&](Edge edge) {
    return !cyclic[pieces[edge.first]] ||
           stages[edge.first] == stages[edge.second];
  });
}

//===----------------------------------------------------------------------===//
// Wrapping
//===----------------------------------------------------------------------===//

/// Creates a branch's result for a value that only another branch computes.
/// Nothing reads it: each user has the same guard as the value.
static Value createFiller(Block &block, Location loc, Type type,
                          bool isNested) {
  OpBuilder builder(&block, block.end());
  DType dtype = tf_type::getDType(type);
  NamedAttrList attrs;
  attrs.set("dtype", TypeAttr::get(
                         tf_type::getElementType(builder.getContext(), dtype)));
  // Converters prefer a constant. But an inner branch may be folded away while
  // its users stay, and TensorFlow would then check the constant's shape
  // against them.
  bool isNumber = (isReal(dtype) || dtype == DType::Bool) && !isNested;
  if (isNumber)
    attrs.set("value",
              Tensor::fromInts(dtype, {}, 0).toAttr(builder.getContext()));
  else
    attrs.set("shape", builder.getAttr<tf_type::ShapeAttr>(ArrayRef<int64_t>(),
                                                           /*ranked=*/false));
  return createNode(builder, loc, isNumber ? "Const" : "FakeParam", {},
                    tf_type::getUnrankedType(getElementTypeOrSelf(type)), attrs)
      ->getResult(0);
}

Operation *
BranchBuilder::wrap(ArrayRef<Operation *> members, unsigned depth,
                    const Overrides &overrides,
                    std::vector<std::vector<Operation *>> &branches) {
  const Guard *condition = guards[members.front()]->getPrefix(depth + 1);
  Block *parent = members.front()->getBlock();
  DenseSet<Operation *> inside(members.begin(), members.end());
  auto isOutside = [&](OpOperand &use) {
    return use.getOwner()->getBlock() &&
           !inside.contains(parent->findAncestorOpInBlock(*use.getOwner()));
  };

  // Each output has a value on some of the branches.
  struct Output {
    Value old;
    SmallVector<Value, 2> values;
  };
  std::vector<Output> outputs;
  std::vector<SmallVector<Value>> controlResults(condition->numBranches);
  SmallVector<Operation *> joins;
  branches.resize(condition->numBranches);
  for (Operation *op : members) {
    unsigned branchIndex = guards[op]->getPrefix(depth + 1)->branchIndex;
    if (branchIndex == Guard::kJoin) {
      joins.push_back(op);
      outputs.push_back({op->getResult(0), op->getOperands()});
      continue;
    }
    branches[branchIndex].push_back(op);
    for (Value result : op->getResults()) {
      if (llvm::none_of(result.getUses(), isOutside))
        continue;
      if (tf_type::isControl(result.getType())) {
        controlResults[branchIndex].push_back(result);
      } else {
        outputs.push_back(
            {result, SmallVector<Value, 2>(condition->numBranches)});
        outputs.back().values[branchIndex] = result;
      }
    }
  }

  Node nameSource(joins.empty() ? members.back() : joins.front());
  Value predicate = getPredicate(condition, overrides);
  bool isIf = tf_type::getDType(predicate.getType()) == DType::Bool;
  OpBuilder builder(members.back());
  NamedAttrList attrs;
  attrs.push_back(getLoweringAttr(builder));
  attrs.set(attr::kName, builder.getStringAttr(getScope(nameSource) +
                                               (isIf ? "if" : "case")));
  if (!nameSource.getDevice().empty())
    attrs.set(attr::kDevice, nameSource->getAttr(attr::kDevice));
  auto types = llvm::map_to_vector(
      outputs, [](const Output &output) { return output.old.getType(); });
  Node node = createRegionOp(builder, nameSource->getLoc(),
                             isIf ? "IfRegion" : "CaseRegion", predicate, {},
                             types, attrs, condition->numBranches);
  guards[node.getOperation()] = condition->parent;

  for (auto [output, result] : llvm::zip(outputs, node.getOutputs())) {
    // A predicate inside a branch is still read there, but a join is gone.
    if (llvm::is_contained(output.values, output.old))
      output.old.replaceUsesWithIf(result, isOutside);
    else
      output.old.replaceAllUsesWith(result);
  }
  for (SmallVector<Value> &tokens : controlResults)
    for (Value token : tokens)
      token.replaceUsesWithIf(node.getToken(), isOutside);

  for (auto [branchIndex, ops] : llvm::enumerate(branches)) {
    // Output 1 of a Switch is the true one.
    Block &block =
        node->getRegion(isIf ? 1 - branchIndex : branchIndex).front();
    for (Operation *op : ops)
      op->moveBefore(&block, block.end());
    SmallVector<Value> values;
    for (const Output &output : outputs)
      values.push_back(
          output.values[branchIndex]
              ? output.values[branchIndex]
              : createFiller(block, node->getLoc(), output.old.getType(),
                             /*isNested=*/condition->parent &&
                                 !condition->parent->isLoopCondition));
    setTerminator(block, values, controlResults[branchIndex]);
  }
  for (Operation *join : joins) {
    guards.erase(join);
    join->erase();
  }
  return node.getOperation();
}

std::vector<Operation *> BranchBuilder::build(ArrayRef<Operation *> ops,
                                              unsigned depth,
                                              const Overrides &overrides) {
  auto conditions =
      llvm::map_to_vector(ops, [&](Operation *op) -> const Guard * {
        const Guard *guard = guards.lookup(op);
        return Guard::getDepth(guard) > depth ? guard->getPrefix(depth + 1)
                                              : nullptr;
      });
  if (llvm::count(conditions, nullptr) == int64_t(ops.size()))
    return ops;

  struct Group {
    std::vector<Operation *> members;
    Overrides overrides;
    Operation *op = nullptr;
    std::vector<std::vector<Operation *>> branches;
  };
  llvm::IntEqClasses classes = findGroups(ops, conditions, [&](Operation *op) {
    // An op depends on its predicates, though their edges are gone.
    SmallVector<Value> tested;
    const Guard *guard = guards.lookup(op);
    bool isImplied = llvm::any_of(op->getOperands(), [&](Value operand) {
      return guards.lookup(operand.getDefiningOp()) == guard;
    });
    for (; !isImplied && Guard::getDepth(guard) > depth; guard = guard->parent)
      tested.push_back(getPredicate(guard, overrides));
    return tested;
  });
  llvm::MapVector<unsigned, Group> groups;
  DenseMap<Operation *, unsigned> groupOf;
  std::vector<Operation *> outside;
  for (auto [i, op] : llvm::enumerate(ops)) {
    (conditions[i] ? groups[classes[i]].members : outside).push_back(op);
    if (conditions[i])
      groupOf[op] = classes[i];
  }

  // An inner predicate that another group computes must come out of that group,
  // which it only does if it has a user.
  for (auto &[id, group] : groups) {
    group.overrides = overrides;
    DenseSet<const Guard *> seen;
    for (size_t i = 0, count = group.members.size(); i < count; ++i) {
      Operation *member = group.members[i];
      for (const Guard *guard = guards[member];
           guard->depth > depth + 1 && seen.insert(guard).second;
           guard = guard->parent) {
        Value predicate = getPredicate(guard, group.overrides);
        auto owner = groupOf.find(predicate.getDefiningOp());
        if (owner == groupOf.end() || owner->second == id)
          continue;
        OpBuilder builder(member);
        Node copy = createForwarder(builder, member->getLoc(),
                                    builder.getStringAttr(""), predicate);
        guards[copy.getOperation()] = guard->getPrefix(depth + 1);
        group.members.push_back(copy.getOperation());
        group.overrides[guard->predicate] =
            createTrackingOp(copy->getResult(0));
      }
    }
  }

  for (Group &group : llvm::make_second_range(groups))
    outside.push_back(
        group.op = wrap(group.members, depth, overrides, group.branches));
  for (Group &group : llvm::make_second_range(groups)) {
    for (std::vector<Operation *> &branch : group.branches)
      build(branch, depth + 1, group.overrides);
    for (Region &region : group.op->getRegions())
      addControlOperands(&region.front().back(), findEffects(region.front()));
  }
  return outside;
}
