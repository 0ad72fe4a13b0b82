#include "Dialect/TF/IR/TF.h"

using namespace tfgopt;
using namespace tfgopt::tf;
using tf_type::areCastCompatible;

#define GET_OP_CLASSES
#include "dialects/TFOps.cpp.inc"

void TFDialect::registerOwnOps() {
  addOperations<
#define GET_OP_LIST
#include "dialects/TFOps.cpp.inc"
      >();
}

//===----------------------------------------------------------------------===//
// Const
//===----------------------------------------------------------------------===//

LogicalResult ConstOp::verify() {
  if (!areCastCompatible(getValue().getType(), getType()))
    return emitOpError("has a value of type ")
           << getValue().getType() << ", but a result of type " << getType();
  return success();
}

OpFoldResult ConstOp::fold(FoldAdaptor) { return getValue(); }

void ConstOp::getAsmResultNames(OpAsmSetValueNameFn setName) {
  setName(getOutput(), "cst");
}

//===----------------------------------------------------------------------===//
// Calls and control flow
//===----------------------------------------------------------------------===//

/// With no `results`, the function is a condition, which has one of any type.
static LogicalResult verifyCallee(Operation *op, SymbolTableCollection &symbols,
                                  FlatSymbolRefAttr name, TypeRange arguments,
                                  std::optional<TypeRange> results) {
  auto callee = symbols.lookupNearestSymbolFrom<FunctionOpInterface>(op, name);
  if (!callee)
    return op->emitOpError("refers to an undefined function ") << name;
  auto fit = [](TypeRange a, TypeRange b) {
    return std::equal(a.begin(), a.end(), b.begin(), b.end(),
                      areCastCompatible);
  };
  if (!fit(arguments, callee.getArgumentTypes()))
    return op->emitOpError("passes (")
           << arguments << ") to " << name << ", which takes ("
           << callee.getArgumentTypes() << ")";
  if (results ? !fit(*results, callee.getResultTypes())
              : callee.getNumResults() != 1)
    return op->emitOpError("cannot take the results (")
           << callee.getResultTypes() << ") of " << name;
  return success();
}

template <typename CallOp>
static LogicalResult verifyCall(CallOp op, SymbolTableCollection &symbols) {
  return verifyCallee(op, symbols, op.getFAttr(), op.getOperandTypes(),
                      op.getResultTypes());
}

LogicalResult
PartitionedCallOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyCall(*this, symbols);
}

LogicalResult
StatefulPartitionedCallOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyCall(*this, symbols);
}

LogicalResult LegacyCallOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyCall(*this, symbols);
}

static LogicalResult verifyBranches(Operation *op,
                                    SymbolTableCollection &symbols,
                                    ArrayRef<Attribute> branches) {
  return success(llvm::all_of(branches, [&](Attribute branch) {
    return succeeded(verifyCallee(op, symbols, cast<FlatSymbolRefAttr>(branch),
                                  TypeRange(op->getOperandTypes()).drop_front(),
                                  op->getResultTypes()));
  }));
}

LogicalResult IfOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyBranches(*this, symbols,
                        {getThenBranchAttr(), getElseBranchAttr()});
}

LogicalResult CaseOp::verifySymbolUses(SymbolTableCollection &symbols) {
  return verifyBranches(*this, symbols, getBranches().getValue());
}

LogicalResult WhileOp::verifySymbolUses(SymbolTableCollection &symbols) {
  // The results have the shapes that hold in every iteration.
  TypeRange variables = getResultTypes();
  return failure(failed(verifyCallee(*this, symbols, getCondAttr(), variables,
                                     std::nullopt)) ||
                 failed(verifyCallee(*this, symbols, getBodyAttr(), variables,
                                     variables)));
}

//===----------------------------------------------------------------------===//
// DTensorLayout
//===----------------------------------------------------------------------===//

LogicalResult DTensorLayoutOp::verify() {
  if (!areCastCompatible(getInput().getType(), getType()))
    return emitOpError("must give the type of its input");
  std::optional<SmallVector<int64_t>> counts = getLayout().getShardCounts();
  if (!counts || !getGlobalShape().getRanked())
    return success();
  ArrayRef<int64_t> sizes = getGlobalShape().getDims();
  if (counts->size() != sizes.size())
    return emitOpError("has ")
           << counts->size() << " sharding specs for a tensor of rank "
           << sizes.size();
  for (auto [i, size, count] : llvm::enumerate(sizes, *counts))
    if (size > 0 && size % count)
      return emitOpError("cannot split dimension ")
             << i << ", of size " << size << ", into " << count << " shards";
  return success();
}
