#include "Dialect/TFG/IR/RegionOps.h"

#include "Dialect/TFG/IR/Node.h"
#include "Dialect/TFG/IR/NodeSyntax.h"

using namespace tfgopt;
using namespace tfgopt::tfg;
using tf_type::isControl;

template <typename Terminator>
static bool endsWith(Region &region) {
  return !region.front().empty() && isa<Terminator>(region.front().back());
}

static LogicalResult verifyTypes(Operation *op, const Twine &what,
                                 TypeRange actual, TypeRange expected) {
  if (actual.size() != expected.size())
    return op->emitOpError(what) << " has " << actual.size()
                                 << " values but expected " << expected.size();
  for (auto [i, type] : llvm::enumerate(actual))
    if (!tf_type::areCastCompatible(type, expected[i]))
      return op->emitOpError(what) << " has " << type << " as value #" << i
                                   << " but expected " << expected[i];
  return success();
}

/// A region takes all its data arguments, and then a control token for each.
static LogicalResult verifyArgumentOrder(Operation *op, Region &region) {
  auto error = [&] {
    return op->emitOpError("region #") << region.getRegionNumber() << " ";
  };
  size_t total = region.getNumArguments();
  size_t tokens = llvm::count_if(region.getArgumentTypes(), isControl);
  if (2 * tokens != total)
    return error() << "expected same number of data values and control tokens ("
                   << total - tokens << " vs. " << tokens << ")";
  for (BlockArgument argument : region.getArguments().take_front(tokens))
    if (isControl(argument.getType()))
      return error() << "argument #" << argument.getArgNumber()
                     << " should not be a control token";
  return success();
}

/// Checks a region that takes `inputs` and whose terminator passes on
/// `outputs`, and the attributes kept from its function.
static LogicalResult verifyRegion(Operation *op, Region &region,
                                  TypeRange inputs, TypeRange outputs,
                                  RegionAttr preserved) {
  Block &block = region.front();
  if (failed(verifyArgumentOrder(op, region)) || failed(verifyNodes(block)))
    return failure();

  std::string name = "region #" + std::to_string(region.getRegionNumber());
  ValueRange arguments =
      block.getArguments().take_front(block.getNumArguments() / 2);
  OperandRange passed = getDataOperands(&block.back());
  bool isCondition = isa<ConditionOp>(block.back());
  if (isCondition && !passed.empty())
    passed = passed.drop_front();

  if (preserved) {
    size_t numResults = isCondition ? 1 : passed.size();
    if (preserved.getArgAttrs().size() != arguments.size())
      return op->emitOpError(name)
             << " has " << arguments.size()
             << " argument(s) but preserved attributes has "
             << preserved.getArgAttrs().size();
    if (preserved.getResAttrs().size() != numResults)
      return op->emitOpError(name) << " has " << numResults
                                   << " result(s) but preserved attributes has "
                                   << preserved.getResAttrs().size();
  }
  return failure(failed(verifyTypes(op, "the entry of " + name,
                                    arguments.getTypes(), inputs)) ||
                 failed(verifyTypes(op, "the terminator of " + name,
                                    passed.getTypes(), outputs)));
}

template <typename OpT>
static LogicalResult verifyIfRegion(OpT op) {
  if (!endsWith<YieldOp>(op.getThenRegion()))
    return op.emitOpError("then region must be terminated by a 'tfg.yield'");
  if (!endsWith<YieldOp>(op.getElseRegion()))
    return op.emitOpError("else region must be terminated by a 'tfg.yield'");
  TypeRange outputs = op.getOuts().getTypes();
  return failure(failed(verifyRegion(op, op.getThenRegion(), {}, outputs,
                                     op.getThenRegionAttrsAttr())) ||
                 failed(verifyRegion(op, op.getElseRegion(), {}, outputs,
                                     op.getElseRegionAttrsAttr())));
}

template <typename OpT>
static LogicalResult verifyCaseRegion(OpT op) {
  size_t count = op.getBranches().size();
  ArrayAttr callAttrs = op.getBranchAttrsAttr();
  if (callAttrs && callAttrs.size() != count)
    return op.emitOpError("has ")
           << count << " regions but " << callAttrs.size()
           << " branch function attributes";
  ArrayAttr preserved = op.getRegionAttrsAttr();
  if (preserved && preserved.size() != count)
    return op.emitOpError("expected ")
           << count << " region attribute(s) but got " << preserved.size();

  for (auto [i, branch] : llvm::enumerate(op.getBranches())) {
    if (!endsWith<YieldOp>(branch))
      return op.emitOpError("branch region #")
             << i << " is not terminated by a 'tfg.yield'";
    if (failed(verifyRegion(op, branch, {}, op.getOuts().getTypes(),
                            preserved ? cast<RegionAttr>(preserved[i])
                                      : RegionAttr())))
      return failure();
  }
  return success();
}

template <typename OpT>
static LogicalResult verifyWhileRegion(OpT op) {
  if (!endsWith<ConditionOp>(op.getCondRegion()))
    return op.emitOpError(
        "condition region must be terminated by a 'tfg.condition'");
  if (!endsWith<YieldOp>(op.getBodyRegion()))
    return op.emitOpError("body region must be terminated by a 'tfg.yield'");
  TypeRange inputs = op.getInit().getTypes(), outputs = op.getOuts().getTypes();
  return failure(failed(verifyRegion(op, op.getCondRegion(), inputs, outputs,
                                     op.getCondRegionAttrsAttr())) ||
                 failed(verifyRegion(op, op.getBodyRegion(), inputs, outputs,
                                     op.getBodyRegionAttrsAttr())));
}

static LogicalResult verifyForRegion(ForRegionOp op) {
  Region &body = op.getBodyRegion();
  if (!endsWith<YieldOp>(body))
    return op.emitOpError("body region must be terminated by a 'tfg.yield'");
  if (body.getNumArguments() == 0)
    return op.emitOpError("expected the body block to have at least have the "
                          "loop index as an argument");
  auto index = dyn_cast<TensorType>(body.getArgument(0).getType());
  if (!index || !index.getElementType().isSignlessInteger(32))
    return op.emitOpError(
        "expected first body block argument to be an i32 tensor");
  SmallVector<Type> inputs{index};
  llvm::append_range(inputs, op.getInit().getTypes());
  return verifyRegion(op, body, inputs, op.getOuts().getTypes(),
                      op.getRegionAttrsAttr());
}

#define GET_OP_CLASSES
#include "dialects/TFGRegionOps.cpp.inc"

void TFGDialect::registerRegionOps() {
  addOperations<
#define GET_OP_LIST
#include "dialects/TFGRegionOps.cpp.inc"
      >();
}
