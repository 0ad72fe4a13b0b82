#include "Dialect/TFG/ControlFlow/LoopOptimizations.h"

#include "Dialect/TFG/ControlFlow/BranchBuilder.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "Evaluation/Context.h"

using namespace tfgopt;

void tfgopt::addCounterVariables(Loop loop) {
  Node node(loop.getOperation());
  OpBuilder builder(loop.getOperation());
  Location loc = node->getLoc();
  std::string stem = getScope(node);
  auto createInt = [&](StringRef name, int64_t value) {
    ElementsAttr scalar =
        Tensor::fromInts(DType::Int32, {}, value).toAttr(builder.getContext());
    return createConstant(builder, loc, builder.getStringAttr(stem + name),
                          scalar)
        ->getResult(0);
  };

  // A variable that already counts will not do: tf2onnx makes the counter an
  // int64, and gives the condition its value from before the iteration.
  SmallVector<int> sources = {-1, -1};
  llvm::append_range(sources, llvm::seq<int>(loop.size()));
  loop.rearrange(sources, {createInt("loop_counter", 0),
                           createInt("maximum_iterations", -1)});

  Operation &yield = loop.getBody().back();
  builder.setInsertionPoint(&yield);
  Value counter = yield.getOperand(0);
  NamedAttrList attrs;
  attrs.set(attr::kName, builder.getStringAttr(stem + "next"));
  attrs.set("T", TypeAttr::get(builder.getI32Type()));
  yield.setOperand(0, createNode(builder, loc, "AddV2",
                                 {counter, createInt("one", 1)},
                                 counter.getType(), attrs)
                          ->getResult(0));
}

unsigned tfgopt::countCounterVariables(Loop loop) {
  auto isInt32 = [&](unsigned i) {
    return getElementTypeOrSelf(loop.getInits()[i]).isSignlessInteger(32);
  };
  return loop.getCondition() && loop.size() >= 2 && isInt32(0) && isInt32(1) &&
                 getCopiedValue(loop.getNext(1)) ==
                     loop.getArgument(loop.getBody(), 1)
             ? 2
             : 0;
}
