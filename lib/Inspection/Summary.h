// The counts that the report shows before and after optimizing.

#ifndef TFGOPT_INSPECTION_SUMMARY_H
#define TFGOPT_INSPECTION_SUMMARY_H

#include "Support/Record.h"

namespace tfgopt {

struct Summary {
  int64_t nodes = 0, functions = 0;
  /// The number of nodes of each op type, sorted by type.
  NamedValues<int64_t> ops;
  std::vector<std::string> inputs;
  /// One for each op type that limits what the optimizer can do.
  std::vector<Remark> remarks;
  TFGOPT_RECORD(nodes, functions, ops, inputs, remarks)
};

/// Returns the counts. With `hasCheckpoint`, variables get no remark.
Summary summarize(ModuleOp module, bool hasCheckpoint = false);

} // namespace tfgopt

#endif // TFGOPT_INSPECTION_SUMMARY_H
