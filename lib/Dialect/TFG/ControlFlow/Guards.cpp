#include "Dialect/TFG/ControlFlow/Guards.h"

using namespace tfgopt;

const Guard *Guard::getPrefix(unsigned length) const {
  const Guard *prefix = this;
  while (getDepth(prefix) > length)
    prefix = prefix->parent;
  return prefix;
}

/// Outermost first.
static SmallVector<const Guard *> getConditions(const Guard *guard) {
  SmallVector<const Guard *> conditions;
  for (; guard; guard = guard->parent)
    conditions.push_back(guard);
  std::reverse(conditions.begin(), conditions.end());
  return conditions;
}

const Guard *GuardTable::never() {
  static const Guard contradiction{};
  return &contradiction;
}

std::optional<unsigned> GuardTable::findBranchIndex(const Guard *guard,
                                                    Value predicate) {
  for (; guard; guard = guard->parent)
    if (guard->predicate == predicate)
      return guard->branchIndex;
  return std::nullopt;
}

const Guard *GuardTable::intern(const Guard *parent, Guard condition) {
  const Guard *&guard =
      paths[{parent, condition.predicate, condition.branchIndex}];
  if (!guard) {
    condition.parent = parent;
    condition.depth = Guard::getDepth(parent) + 1;
    guard = new (allocator) Guard(condition);
  }
  return guard;
}

const Guard *GuardTable::add(const Guard *guard, Guard condition) {
  if (guard == never() || Guard::getDepth(guard) > kMaxDepth)
    return guard;
  if (std::optional<unsigned> branchIndex =
          findBranchIndex(guard, condition.predicate))
    return *branchIndex == condition.branchIndex ? guard : never();
  if (!condition.isLoopCondition)
    return intern(guard, condition);
  const Guard *result = intern(nullptr, condition);
  for (const Guard *inner : getConditions(guard))
    result = intern(result, *inner);
  return result;
}

const Guard *GuardTable::conjoin(const Guard *a, const Guard *b) {
  if (a == b || !b || a == never())
    return a;
  if (!a || b == never())
    return b;
  // The longer path usually holds the shorter, and its order is then kept.
  if (a->depth < b->depth)
    std::swap(a, b);
  if (auto known = conjunctions.find({a, b}); known != conjunctions.end())
    return known->second;
  const Guard *result = a;
  if (a->getPrefix(b->depth) != b)
    for (const Guard *condition : getConditions(b))
      result = add(result, *condition);
  return conjunctions[{a, b}] = result;
}

const Guard *GuardTable::intersect(const Guard *a, const Guard *b) {
  if (a && b && a->parent == b->parent)
    return a == b ? a : a->parent;
  const Guard *result = nullptr;
  for (const Guard *condition : getConditions(a))
    if (findBranchIndex(b, condition->predicate) == condition->branchIndex)
      result = intern(result, *condition);
  return result;
}

std::optional<DecisionTree>
tfgopt::findDecisionTree(GuardTable &table, const Guard *common,
                         ArrayRef<std::pair<unsigned, const Guard *>> inputs) {
  if (inputs.size() == 1 &&
      Guard::getDepth(inputs[0].second) == Guard::getDepth(common))
    return DecisionTree{inputs[0].first};
  if (inputs.size() <= 1)
    return std::nullopt;
  // The first predicate that is still open and that every input depends on.
  for (const Guard *condition : getConditions(inputs[0].second)) {
    auto getBranchIndex = [&](auto input) {
      return GuardTable::findBranchIndex(input.second, condition->predicate);
    };
    if (condition->isLoopCondition ||
        GuardTable::findBranchIndex(common, condition->predicate) ||
        !llvm::all_of(inputs, getBranchIndex))
      continue;
    Guard test = *condition;
    std::vector<SmallVector<std::pair<unsigned, const Guard *>, 1>>
        inputsByBranch(test.numBranches);
    for (auto input : inputs) {
      if (*getBranchIndex(input) >= test.numBranches)
        return std::nullopt;
      inputsByBranch[*getBranchIndex(input)].push_back(input);
    }
    test.branchIndex = Guard::kJoin;
    DecisionTree decisionTree{0, table.add(common, test)};
    for (test.branchIndex = 0; test.branchIndex < test.numBranches;
         ++test.branchIndex) {
      std::optional<DecisionTree> inner = findDecisionTree(
          table, table.add(common, test), inputsByBranch[test.branchIndex]);
      if (!inner)
        return std::nullopt;
      decisionTree.subtrees.push_back(std::move(*inner));
    }
    return decisionTree;
  }
  return std::nullopt;
}
