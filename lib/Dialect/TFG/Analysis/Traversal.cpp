#include "Dialect/TFG/Analysis/Traversal.h"

#include <queue>

using namespace tfgopt;

static bool closesLoop(Operation *producer, Operation *user) {
  return Node(producer).has(trait::AdvancesIteration) &&
         Node(user).has(trait::MergeLike);
}

static bool followsItsProducers(Operation *op) {
  bool follows = true;
  forEachProducer(op, [&](Operation *producer) {
    follows &= producer->isBeforeInBlock(op) || closesLoop(producer, op);
  });
  return follows;
}

Operation *tfgopt::findUnsortedOp(Block &block) {
  for (Operation &op : block)
    if (!followsItsProducers(&op))
      return &op;
  return nullptr;
}

std::vector<Operation *> tfgopt::getTopologicalOrder(Block &block) {
  std::vector<Operation *> ops;
  bool isSorted = true;
  for (Operation &op : block) {
    ops.push_back(&op);
    isSorted = isSorted && followsItsProducers(&op);
  }
  if (isSorted)
    return ops;

  // Ops are visited in their current order. One with unscheduled producers is
  // deferred until they are all scheduled.
  Operation *terminator =
      ops.back()->hasTrait<OpTrait::IsTerminator>() ? ops.back() : nullptr;
  if (terminator)
    ops.pop_back();
  constexpr unsigned kNone = ~0u;
  struct PendingUser {
    unsigned user, next;
  };
  struct State {
    bool isScheduled = false;
    unsigned firstPendingUser = kNone;
  };
  DenseMap<Operation *, State> states(ops.size());
  std::vector<PendingUser> pendingUsers;
  std::vector<unsigned> missing(ops.size());
  std::priority_queue<unsigned, std::vector<unsigned>, std::greater<>> ready;
  std::vector<Operation *> order;
  order.reserve(ops.size() + 1);

  for (unsigned i = 0; i < ops.size(); ++i) {
    forEachProducer(ops[i], [&](Operation *producer) {
      State &state = states[producer];
      if (state.isScheduled || closesLoop(producer, ops[i]))
        return;
      pendingUsers.push_back({i, state.firstPendingUser});
      state.firstPendingUser = pendingUsers.size() - 1;
      ++missing[i];
    });
    if (!missing[i])
      ready.push(i);
    while (!ready.empty()) {
      order.push_back(ops[ready.top()]);
      ready.pop();
      State &state = states[order.back()];
      state.isScheduled = true;
      for (unsigned w = state.firstPendingUser; w != kNone;
           w = pendingUsers[w].next)
        if (--missing[pendingUsers[w].user] == 0)
          ready.push(pendingUsers[w].user);
    }
  }
  for (auto [op, count] : llvm::zip(ops, missing))
    if (count)
      order.push_back(op);
  if (terminator)
    order.push_back(terminator);
  return order;
}

bool tfgopt::sortBlock(Block &block) {
  if (!findUnsortedOp(block))
    return false;
  bool moved = false;
  Block::iterator next = block.begin();
  for (Operation *op : getTopologicalOrder(block)) {
    if (op == &*next) {
      ++next;
    } else {
      op->moveBefore(&block, next);
      moved = true;
    }
  }
  return moved;
}

void tfgopt::addFanIn(Operation *root, DenseSet<Operation *> &reached,
                      function_ref<void(Operation *)> onReached) {
  SmallVector<Operation *> worklist;
  auto reach = [&](Operation *op) {
    if (reached.insert(op).second)
      worklist.push_back(op);
  };
  reach(root);
  while (!worklist.empty()) {
    Operation *op = worklist.pop_back_val();
    if (onReached)
      onReached(op);
    forEachProducer(op, reach);
  }
}

std::vector<Operation *> tfgopt::getOrderByFrames(Block &block) {
  std::vector<Operation *> sorted = getTopologicalOrder(block), order;
  auto getFrameName = [](Operation *op) {
    Node node = Node::getIfNode(op);
    return node.has(trait::EntersFrame) ? node.getAttr("frame_name")
                                        : Attribute();
  };
  DenseMap<Attribute, size_t> missingEnters;
  DenseMap<Operation *, SmallVector<Operation *, 2>> users;
  DenseMap<Operation *, size_t> inDegree;
  for (Operation *op : sorted) {
    if (Attribute frame = getFrameName(op))
      ++missingEnters[frame];
    // Only edges from earlier ops count, so there is no cycle.
    size_t count = 0;
    forEachProducer(op, [&](Operation *producer) {
      if (inDegree.contains(producer) &&
          !Node::getIfNode(producer).has(trait::AdvancesIteration)) {
        users[producer].push_back(op);
        ++count;
      }
    });
    inDegree[op] = count;
    if (!count)
      order.push_back(op);
  }
  if (missingEnters.empty())
    return sorted;

  auto release = [&](Operation *op) {
    for (Operation *user : users[op])
      if (--inDegree[user] == 0)
        order.push_back(user);
  };
  DenseMap<Attribute, SmallVector<Operation *>> deferredByFrame;
  SmallVector<Attribute> started;
  for (size_t i = 0; i < sorted.size(); ++i) {
    // A loop that feeds itself cannot have all its Enters first.
    while (i == order.size())
      llvm::for_each(std::exchange(deferredByFrame[started.pop_back_val()], {}),
                     release);
    Attribute frame = getFrameName(order[i]);
    if (!frame) {
      release(order[i]);
      continue;
    }
    deferredByFrame[frame].push_back(order[i]);
    started.push_back(frame);
    if (--missingEnters[frame] == 0)
      llvm::for_each(std::exchange(deferredByFrame[frame], {}), release);
  }
  std::stable_partition(order.begin(), order.end(), isNode);
  return order;
}

BitVector
tfgopt::findCyclicVertices(size_t count,
                           ArrayRef<std::pair<unsigned, unsigned>> edges) {
  // Removes the vertices without predecessors, then those without successors.
  BitVector left(count, true);
  for (bool forward : {true, false}) {
    std::vector<SmallVector<unsigned, 2>> next(count);
    std::vector<unsigned> inDegree(count), ready;
    for (auto [from, to] : edges) {
      if (left[from] && left[to]) {
        next[forward ? from : to].push_back(forward ? to : from);
        ++inDegree[forward ? to : from];
      }
    }
    for (unsigned vertex : left.set_bits())
      if (!inDegree[vertex])
        ready.push_back(vertex);
    for (size_t i = 0; i < ready.size(); ++i) {
      left.reset(ready[i]);
      for (unsigned vertex : next[ready[i]])
        if (--inDegree[vertex] == 0)
          ready.push_back(vertex);
    }
    if (left.none())
      break;
  }
  return left;
}
