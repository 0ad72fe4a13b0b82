#include "Driver/Trace.h"

#include "Dialect/TFG/IR/Locations.h"

using namespace tfgopt;

Trace::Trace(ModuleOp module, size_t limit) : module(module), limit(limit) {
  module.getContext()->disableMultithreading();
  module.getContext()->registerActionHandler(
      [this](function_ref<void()> run, const tracing::Action &action) {
        handle(run, action);
      });
}

Trace::~Trace() { module.getContext()->registerActionHandler(nullptr); }

void Trace::handle(function_ref<void()> run, const tracing::Action &action) {
  if (action.getTag() == Step::tag) {
    auto &step = static_cast<const Step &>(action);
    return step.editor ? runEdit(run, step)
                       : runPass(run, getStepInfo(step.id).name, module);
  }
  if (action.getTag() == PassExecutionAction::tag) {
    auto &execution = static_cast<const PassExecutionAction &>(action);
    // The adaptor that runs nested passes has no name.
    if (StringRef name = execution.getPass().getArgument(); !name.empty())
      return runPass(run, name, execution.getOp());
  }
  run();
}

void Trace::runPass(function_ref<void()> run, StringRef name, Operation *root) {
  name = names.insert(name).first->getKey();
  if (const StepInfo *info = lookupStep(name); !info || !info->isRequired) {
    if (numEvents == limit)
      return;
    ++numEvents;
    last = {name, "", nullptr};
  }
  measure(run, name, [&] {
    int64_t count = 0;
    root->walk([&](Operation *op) { count += isNode(op); });
    return count;
  });
}

void Trace::runEdit(function_ref<void()> run, const Step &step) {
  if (numEvents == limit)
    return;
  const StepInfo &info = getStepInfo(step.id);
  Event event{getStepInfo(info.pass).name, "", nullptr};
  if (step.root)
    event = {event.pass, info.name, step.root->getLoc()};
  size_t edits = step.editor->getEditCount();
  measure(run, event.pass, [&] { return step.editor->getGrowth(); });
  if (step.editor->getEditCount() == edits)
    return;
  ++numEvents;
  last = event;
  if (step.root)
    ++passes[event.pass].rewritesByRule[event.rule];
}

void Trace::measure(function_ref<void()> run, StringRef pass,
                    function_ref<int64_t()> getSize) {
  // Counting nodes is charged to no pass.
  Clock::time_point entered = Clock::now();
  passes.insert({pass, {}});
  Cost siblings = std::exchange(nested, {});
  int64_t size = getSize();
  Clock::time_point start = Clock::now();
  run();
  Cost total{Clock::now() - start, getSize() - size};

  Cost &own = passes[pass].cost;
  own.time += total.time - nested.time;
  own.growth += total.growth - nested.growth;
  nested = {siblings.time + (Clock::now() - entered),
            siblings.growth + total.growth};
}

TraceResult Trace::getResult() const {
  TraceResult result{{},
                     numEvents,
                     last.pass.str(),
                     last.rule.str(),
                     last.loc ? describeLocation(last.loc) : ""};
  for (const auto &[name, record] : passes) {
    NamedValues<int64_t> rules(record.rewritesByRule.begin(),
                               record.rewritesByRule.end());
    llvm::sort(rules);
    result.passes.push_back(
        {name.str(), std::chrono::duration<double>(record.cost.time).count(),
         record.cost.growth, std::move(rules)});
  }
  return result;
}
