#include "Driver/ExternalPass.h"

#include "Dialect/TFG/IR/Colocations.h"
#include "Dialect/TFG/IR/NameTable.h"
#include "mlir/IR/Verifier.h"

using namespace tfgopt;

namespace {

struct Definition {
  std::string name, summary;
  ExternalPassBody body;
  SelfOwningTypeID id = {};
};

class ExternalPass : public Pass {
public:
  explicit ExternalPass(const Definition &definition)
      : Pass(definition.id), definition(definition) {}

  StringRef getName() const override { return definition.name; }
  StringRef getArgument() const override { return definition.name; }
  StringRef getDescription() const override { return definition.summary; }
  void getDependentDialects(DialectRegistry &registry) const override {
    registry.insert<tfg::TFGDialect>();
  }
  LogicalResult
  initializeOptions(StringRef text,
                    function_ref<LogicalResult(const Twine &)>) override {
    options = text;
    return success();
  }

private:
  bool canScheduleOn(RegisteredOperationName) const override { return true; }
  std::unique_ptr<Pass> clonePass() const override {
    return std::make_unique<ExternalPass>(*this);
  }
  void runOnOperation() override;

  const Definition &definition;
  std::string options;
};

} // namespace

void ExternalPass::runOnOperation() {
  if (failed(definition.body(getOperation(), options)))
    return signalPassFailure();
  // Our passes rely on valid IR, even in a pipeline that does not verify.
  if (failed(verify(getOperation()))) {
    emitError(UnknownLoc::get(&getContext()), "pass '")
        << definition.name << "' left the IR invalid";
    return signalPassFailure();
  }
  forEachBody(getOperation(), [](Block &block) {
    NameTable names(block);
    for (Operation *op : names.getUnnamed())
      Node(op).setName(names.makeUnique(Node(op).getType()));
    dropStaleColocations(block);
  });
}

LogicalResult tfgopt::registerExternalPass(StringRef name, StringRef summary,
                                           ExternalPassBody body) {
  if (PassInfo::lookup(name) || PassPipelineInfo::lookup(name))
    return failure();
  // A pass stays registered until the process ends.
  auto *definition = new Definition{name.str(), summary.str(), std::move(body)};
  registerPass(
      [definition] { return std::make_unique<ExternalPass>(*definition); });
  return success();
}
