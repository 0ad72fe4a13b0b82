#include "Handles.h"

#include <unordered_map>

using namespace tfgopt;

namespace {

struct Registry {
  /// Not a DenseMap, whose iteration takes time linear in its peak size.
  std::unordered_map<Operation *, py::PyOperation *> handles;
  DenseSet<py::PyOperation *> ownersOfChangedBlocks;
  /// The handles that own the operations made by `unlinkUses`.
  std::vector<nb::object> placeholders;
  size_t placeholderCountAfterCleanup = 0;
};

} // namespace

/// Never destroyed, since handles may outlive static destructors.
static Registry &getRegistry() {
  static auto *registry = new Registry;
  return *registry;
}

//===----------------------------------------------------------------------===//
// Operations
//===----------------------------------------------------------------------===//

py::PyOperation *tfgopt::findHandle(MlirOperation op) {
  auto &handles = getRegistry().handles;
  auto entry = handles.find(unwrap(op));
  return entry == handles.end() ? nullptr : entry->second;
}

void tfgopt::addHandle(MlirOperation op, py::PyOperation &handle) {
  getRegistry().handles[unwrap(op)] = &handle;
}

void tfgopt::removeHandle(MlirOperation op, py::PyOperation &handle) {
  // A stale handle has the address of an operation that may be a new one.
  if (findHandle(op) == &handle)
    getRegistry().handles.erase(unwrap(op));
  getRegistry().ownersOfChangedBlocks.erase(&handle);
}

nb::object tfgopt::getParentHandle(MlirOperation op) {
  Operation *parent = unwrap(op)->getParentOp();
  return parent ? toPython(parent) : nb::object();
}

void tfgopt::invalidateHandle(Operation *op) {
  if (py::PyOperation *handle = findHandle(wrap(op)))
    handle->setInvalid();
}

void tfgopt::invalidateNestedHandles(Operation *root) {
  for (Region &region : root->getRegions())
    region.walk(invalidateHandle);
}

void tfgopt::scanAndInvalidateNestedHandles(Operation *root) {
  SmallVector<py::PyOperation *> nested;
  for (auto [op, handle] : getRegistry().handles)
    if (root->isProperAncestor(op))
      nested.push_back(handle);
  for (py::PyOperation *handle : nested)
    handle->setInvalid();
}

//===----------------------------------------------------------------------===//
// Blocks and values
//===----------------------------------------------------------------------===//

void tfgopt::notifyBlocksChanged(Operation *owner) {
  if (py::PyOperation *handle = findHandle(wrap(owner)))
    getRegistry().ownersOfChangedBlocks.insert(handle);
}

static bool hasBlock(Operation *owner, function_ref<bool(Block &)> predicate) {
  return llvm::any_of(owner->getRegions(), [&](Region &region) {
    return llvm::any_of(region, predicate);
  });
}

MlirValue tfgopt::checkValue(py::PyOperation &owner, MlirValue value) {
  Operation *op = unwrap(owner.get());
  // `value` may be freed, so only its address is compared.
  auto contains = [&](ValueRange values) {
    return llvm::is_contained(values, unwrap(value));
  };
  if (getRegistry().ownersOfChangedBlocks.contains(&owner) &&
      !contains(op->getResults()) && !hasBlock(op, [&](Block &block) {
        return contains(block.getArguments());
      }))
    throw std::runtime_error("the block argument has been invalidated");
  return value;
}

MlirBlock tfgopt::checkBlock(py::PyOperation &owner, MlirBlock block) {
  Operation *op = unwrap(owner.get());
  if (getRegistry().ownersOfChangedBlocks.contains(&owner) &&
      !hasBlock(op, [&](Block &other) { return &other == unwrap(block); }))
    throw std::runtime_error("the block has been invalidated");
  return block;
}

//===----------------------------------------------------------------------===//
// Uses from outside
//===----------------------------------------------------------------------===//

static SmallVector<OpOperand *> findExternalUses(Operation *root,
                                                 bool includeRootResults) {
  SmallVector<OpOperand *> uses;
  auto collect = [&](ValueRange values, Block *innerBlock) {
    for (Value value : values)
      for (OpOperand &use : value.getUses())
        if ((!innerBlock || use.getOwner()->getBlock() != innerBlock) &&
            !root->isAncestor(use.getOwner()))
          uses.push_back(&use);
  };
  if (includeRootResults)
    collect(root->getResults(), nullptr);
  root->walk([&](Block *block) {
    collect(block->getArguments(), block);
    for (Operation &op : *block)
      collect(op.getResults(), block);
  });
  return uses;
}

/// Frees the placeholders that are no longer used, in amortized constant time.
static void releaseUnusedPlaceholders() {
  Registry &registry = getRegistry();
  if (registry.placeholders.size() < 2 * registry.placeholderCountAfterCleanup)
    return;
  // Releasing a handle calls this function again.
  std::vector<nb::object> previous = std::exchange(registry.placeholders, {});
  for (nb::object &handle : previous)
    if (!toOperation(nb::cast<py::PyOperation &>(handle))->use_empty())
      registry.placeholders.push_back(std::move(handle));
  size_t count = registry.placeholders.size();
  registry.placeholderCountAfterCleanup = count + 1;
  previous.clear();
  registry.placeholderCountAfterCleanup = count;
}

static void unlinkUses(ArrayRef<OpOperand *> uses) {
  for (OpOperand *use : uses) {
    MLIRContext *context = use->getOwner()->getContext();
    OpBuilder builder(context);
    Operation *placeholder = UnrealizedConversionCastOp::create(
        builder, NameLoc::get(builder.getStringAttr("invalidated value")),
        use->get().getType(), ValueRange());
    use->set(placeholder->getResult(0));
    getRegistry().placeholders.push_back(
        py::PyOperation::createDetached(getContextHandle(context),
                                        wrap(placeholder))
            .releaseObject());
  }
}

bool tfgopt::hasExternalUses(Operation *root) {
  return !findExternalUses(root, /*includeRootResults=*/true).empty();
}

void tfgopt::unlinkExternalUses(Operation *root) {
  unlinkUses(findExternalUses(root, /*includeRootResults=*/false));
}

void tfgopt::prepareDestruction(MlirOperation handle) {
  Operation *op = unwrap(handle);
  if (!op)
    return;
  invalidateHandle(op);
  invalidateNestedHandles(op);
  unlinkUses(findExternalUses(op, /*includeRootResults=*/true));
  releaseUnusedPlaceholders();
}
