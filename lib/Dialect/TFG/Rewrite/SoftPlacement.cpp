#include "Dialect/TFG/Rewrite/SoftPlacement.h"

#include "Dialect/TFG/Analysis/Calls.h"
#include "Dialect/TFG/IR/LiftedGraph.h"
#include "llvm/ADT/StringExtras.h"

using namespace tfgopt;

DeviceKind tfgopt::classifyDevice(StringRef device) {
  DeviceKind kind = DeviceKind::Available;
  for (StringRef field : llvm::split(device, '/')) {
    if (field.empty() || field == "job:localhost" || field == "replica:0" ||
        field == "task:0")
      continue;
    field.consume_front("device:");
    auto [type, index] = field.split(':');
    if (!index.empty() && index != "0" && index != "*")
      return DeviceKind::Other;
    if (type.equals_insensitive("gpu"))
      kind = DeviceKind::DefaultGpu;
    else if (!type.equals_insensitive("cpu"))
      return DeviceKind::Other;
  }
  return kind;
}

SoftPlacement::SoftPlacement(ModuleAnalysis &module) : module(module) {
  for (Operation *body : llvm::reverse(module.getCallersFirst())) {
    if (getGraphVersion(body))
      continue;
    DeviceKind kind = DeviceKind::Available;
    forEachNode(body, [&](Node node) {
      kind = std::max(kind, classifyDevice(node.getDevice()));
      forEachLoweredCallee(node, [&](tfg::FuncOp callee) {
        kind = std::max(kind, getDeviceKind(callee));
      });
    });
    kinds[body] = kind;
  }
}

void SoftPlacement::forEachLoweredCallee(Node node,
                                         function_ref<void(tfg::FuncOp)> fn) {
  if (!node.has(trait::Pure) && isLoweredByTensorFlow(node))
    module.getCallGraph().forEachCallee(node, fn);
}

void SoftPlacement::dropDefaultGpu(tfg::FuncOp function) {
  SmallVector<tfg::FuncOp> worklist{function};
  while (!worklist.empty()) {
    tfg::FuncOp next = worklist.pop_back_val();
    if (getDeviceKind(next) == DeviceKind::Available ||
        !visited.insert(next).second)
      continue;
    forEachNode(next, [&](Node node) {
      if (classifyDevice(node.getDevice()) == DeviceKind::DefaultGpu)
        node->removeAttr(attr::kDevice);
      forEachLoweredCallee(
          node, [&](tfg::FuncOp callee) { worklist.push_back(callee); });
    });
  }
}
