#include "EditChecks.h"

#include "Handles.h"

using namespace tfgopt;

/// The active traversals of all threads, innermost last. The GIL guards it.
static SmallVector<Traversal *> traversals;

[[noreturn]] static void throwValueError(const Twine &message) {
  throw nb::value_error(message.str().c_str());
}

Operation *tfgopt::getTopLevelOp(Operation *op) {
  while (Operation *parent = op->getParentOp())
    op = parent;
  return op;
}

/// Throws if a rule is being applied to the module of `op`.
static void checkNoRule(Operation *op, StringRef action) {
  for (Traversal *traversal : traversals)
    if (traversal->kind == Traversal::Kind::Rule &&
        getTopLevelOp(traversal->op) == getTopLevelOp(op))
      throw std::runtime_error(
          ("a rule cannot " + action + "; it can only return the replacement")
              .str());
}

//===----------------------------------------------------------------------===//
// Traversal
//===----------------------------------------------------------------------===//

Traversal::Traversal(Operation *op, Kind kind) : op(op), kind(kind) {
  checkNoRule(op, kind == Kind::Rule ? "apply another rule" : "run passes");
  for (Traversal *active : traversals)
    if (kind == Kind::Pipeline && op->isProperAncestor(active->op))
      throwValueError("cannot run passes on a " + op->getName().getStringRef() +
                      " while a pass runs on an op inside it");
  traversals.push_back(this);
}

Traversal::~Traversal() { llvm::erase(traversals, this); }

Operation *Traversal::findPipelineRoot(Operation *op) {
  for (Traversal *active : llvm::reverse(traversals))
    if (active->kind == Kind::Pipeline && active->op->isAncestor(op))
      return active->op;
  return nullptr;
}

//===----------------------------------------------------------------------===//
// Edges
//===----------------------------------------------------------------------===//

void tfgopt::checkContext(MlirOperation op, MlirContext context) {
  if (unwrap(op)->getContext() != unwrap(context))
    throwValueError("a " + unwrap(op)->getName().getStringRef() +
                    " cannot refer to IR of another context");
}

/// Returns whether Python created or detached `top`, a top-level operation.
static bool isDetached(Operation *top) {
  py::PyOperation *handle = findHandle(wrap(top));
  return handle && !handle->isAttached();
}

/// A rule's driver follows the edges of its module, so none may leave it.
static void checkEdgeInRule(Operation *userTop, Operation *valueTop) {
  if (userTop != valueTop)
    for (Operation *top : {userTop, valueTop})
      checkNoRule(top, "connect its module to an op outside it");
}

void tfgopt::checkEdge(MlirOperation user, MlirValue value) {
  Operation *userTop = getTopLevelOp(unwrap(user));
  Operation *valueTop = getTopLevelOp(getOwner(unwrap(value)));
  if (userTop != valueTop && !isDetached(userTop) && !isDetached(valueTop))
    throwValueError("the value belongs to another module");
  checkContext(user, mlirValueGetContext(value));
  checkEdgeInRule(userTop, valueTop);
}

//===----------------------------------------------------------------------===//
// Insertion and removal
//===----------------------------------------------------------------------===//

void tfgopt::checkInsertion(MlirOperation handle, MlirBlock blockHandle,
                            MlirOperation next) {
  Operation *op = unwrap(handle);
  Block *block = unwrap(blockHandle);
  Operation *parent = block ? block->getParentOp() : op;
  if (block && op->isAncestor(parent))
    throwValueError("cannot insert an op into itself");
  if (next.ptr && unwrap(next)->getBlock() != block)
    throwValueError("the op at the insertion point has left its block");

  checkContext(handle, wrap(parent->getContext()));
  for (Type type :
       llvm::concat<Type>(op->getOperandTypes(), op->getResultTypes()))
    checkContext(handle, wrap(type.getContext()));
  for (NamedAttribute attr : op->getAttrs())
    checkContext(handle, wrap(attr.getValue().getContext()));

  if (traversals.empty())
    return;
  if (block && getTopLevelOp(op) != getTopLevelOp(parent) &&
      hasExternalUses(op))
    checkNoRule(parent, "connect its module to an op outside it");
  op->walk([&](Operation *user) {
    for (Value operand : user->getOperands())
      if (!op->isAncestor(getOwner(operand)))
        checkEdgeInRule(getTopLevelOp(parent),
                        getTopLevelOp(getOwner(operand)));
  });
}

/// Throws unless `op` may leave its block.
static void checkRemoval(Operation *op, StringRef action) {
  checkNoRule(op, action);
  if ((!op->getBlock() && !isDetached(op)) ||
      llvm::any_of(traversals, [&](Traversal *active) {
        return op->isAncestor(active->op);
      }))
    throwValueError("cannot remove a module, or the op that a pass runs on");
}

void tfgopt::checkErase(MlirOperation handle) {
  Operation *op = unwrap(handle);
  checkRemoval(op, "erase an op");
  if (hasExternalUses(op))
    throwValueError("cannot remove a " + op->getName().getStringRef() +
                    " whose results are still used");
}

static void checkMove(py::PyOperationBase &op, py::PyBlock &block) {
  checkRemoval(toOperation(op), "move an op");
  checkInsertion(op.getOperation(), block.get(), {nullptr});
}

static void eraseArgument(py::PyBlock &handle, unsigned index) {
  Block *block = unwrap(handle.get());
  checkNoRule(block->getParentOp(), "erase an argument");
  if (index >= block->getNumArguments())
    throw nb::index_error("the block has no argument with this index");
  if (!block->getArgument(index).use_empty())
    throwValueError("cannot erase argument " + Twine(index) +
                    ", which is still used");
  block->eraseArgument(index);
  notifyBlocksChanged(block->getParentOp());
}

static void moveBlock(py::PyBlock &handle, py::PyRegion &regionHandle) {
  Block *block = unwrap(handle.get());
  Region *region = unwrap(regionHandle.get());
  Operation *newOwner = region->getParentOp();
  checkContext(wrap(newOwner), wrap(block->getParentOp()->getContext()));
  for (Operation *owner : {block->getParentOp(), newOwner})
    checkNoRule(owner, "move a block");
  for (Operation &op : *block) {
    checkRemoval(&op, "move a block");
    if (op.isAncestor(newOwner))
      throwValueError("cannot insert a block into itself");
  }
  notifyBlocksChanged(block->getParentOp());
  block->moveBefore(region, region->end());
  py::PyBlock previous = std::move(handle);
  std::destroy_at(&handle);
  std::construct_at(&handle, regionHandle.getParentOperation(), wrap(block));
}

void tfgopt::bindEditChecks(nb::module_ &module) {
  module.def("is_valid", [](py::PyOperationBase &op) {
    try {
      return op.getOperation().checkValid(), true;
    } catch (const std::runtime_error &) {
      return false;
    }
  });
  module.def("check_context",
             [](py::PyOperationBase &op, py::PyMlirContext &context) {
               checkContext(op.getOperation(), context.get());
             });
  module.def("check_edge", [](py::PyOperationBase &user, py::PyValue &value) {
    checkEdge(user.getOperation(), value);
  });
  module.def("check_replacement", [](py::PyValue &value, py::PyValue &other) {
    checkEdge(wrap(getOwner(unwrap(value.get()))), other);
  });
  module.def("check_erase",
             [](py::PyOperationBase &op) { checkErase(op.getOperation()); });
  module.def("check_move", checkMove);
  module.def("check_no_rule", [](py::PyOperationBase &op, std::string action) {
    checkNoRule(toOperation(op), action);
  });
  module.def("erase_argument", eraseArgument);
  module.def("move_block", moveBlock);
}
