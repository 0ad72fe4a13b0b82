#ifndef TFGOPT_DRIVER_DIAGNOSTICS_H
#define TFGOPT_DRIVER_DIAGNOSTICS_H

#include "Support/Record.h"
#include "llvm/Support/Error.h"

namespace tfgopt {

/// Collects a context's diagnostics during its lifetime, as text that names the
/// node and the Python line that created it.
class DiagnosticCollector {
public:
  /// Errors start with `inputName`, unless it is empty.
  DiagnosticCollector(MLIRContext *context, StringRef inputName);
  ~DiagnosticCollector();

  /// Returns the collected errors, joined into one.
  llvm::Error takeError();

  /// Returns the collected remarks and warnings.
  std::vector<Remark> takeRemarks() { return std::move(remarks); }

private:
  MLIRContext *context;
  std::string inputName;
  bool printedOps;
  std::vector<std::string> errors;
  std::vector<Remark> remarks;
  llvm::StringSet<> seen;
  ScopedDiagnosticHandler handler;
};

} // namespace tfgopt

#endif // TFGOPT_DRIVER_DIAGNOSTICS_H
