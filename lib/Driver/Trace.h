// Records the cost and the changes of each pass that runs in a context. With a
// limit it stops the pipeline early, to bisect for the first bad rewrite.

#ifndef TFGOPT_DRIVER_TRACE_H
#define TFGOPT_DRIVER_TRACE_H

#include "Dialect/TFG/Rewrite/Step.h"
#include "Support/Record.h"
#include "llvm/ADT/MapVector.h"

#include <chrono>

namespace tfgopt {

struct PassCost {
  std::string name;
  double seconds;
  /// The change in the number of nodes.
  int64_t nodes;
  /// How often each rule applied.
  NamedValues<int64_t> rules;
  TFGOPT_RECORD(name, seconds, nodes, rules)
};

struct TraceResult {
  std::vector<PassCost> passes;
  /// How many passes, steps and rules changed the graph, and the last of them.
  size_t events;
  std::string lastPass, lastRule, lastLocation;
  TFGOPT_RECORD(passes, events, lastPass, lastRule, lastLocation)
};

class Trace {
public:
  /// Passes, steps that change a body, and rules that apply are numbered as
  /// they start. Only the first `limit` run, and the passes without which there
  /// would be no graph to compare.
  Trace(ModuleOp module, size_t limit);
  ~Trace();
  Trace(const Trace &) = delete;

  TraceResult getResult() const;

private:
  using Clock = std::chrono::steady_clock;

  struct Cost {
    Clock::duration time{};
    int64_t growth = 0;
  };
  struct PassRecord {
    /// Excludes nested passes and steps.
    Cost cost;
    llvm::MapVector<StringRef, int64_t> rewritesByRule;
  };
  struct Event {
    StringRef pass, rule;
    LocationAttr loc;
  };

  void handle(function_ref<void()> run, const tracing::Action &action);
  void runPass(function_ref<void()> run, StringRef name, Operation *root);
  void runEdit(function_ref<void()> run, const Step &step);
  void measure(function_ref<void()> run, StringRef pass,
               function_ref<int64_t()> getSize);

  ModuleOp module;
  size_t limit, numEvents = 0;
  Event last;
  /// The cost of the passes and steps nested in the current one.
  Cost nested;
  /// Owns the pass names, which may be freed with their passes.
  llvm::StringSet<> names;
  llvm::MapVector<StringRef, PassRecord> passes;
};

} // namespace tfgopt

#endif // TFGOPT_DRIVER_TRACE_H
