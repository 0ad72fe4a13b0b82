#include "Driver/Diagnostics.h"

#include "Dialect/TFG/IR/Locations.h"

using namespace tfgopt;

static std::string format(Diagnostic &diagnostic) {
  std::string text = describeLocation(diagnostic.getLocation());
  text += (text.empty() ? "" : ": ") + diagnostic.str();
  for (const std::string &frame : describeStack(diagnostic.getLocation()))
    text += "\n  at " + frame;
  if (diagnostic.getSeverity() != DiagnosticSeverity::Note)
    for (Diagnostic &note : diagnostic.getNotes())
      text += "\n  note: " + format(note);
  return text;
}

static Remark toRemark(Diagnostic &diagnostic, std::string text) {
  Location loc = diagnostic.getLocation();
  // A match failure has its rule as metadata, and is always about one node.
  ArrayRef<DiagnosticArgument> metadata = diagnostic.getMetadata();
  auto name = dyn_cast<NameLoc>(loc);
  if (metadata.empty() && (!name || name.getName().strref().starts_with("@")))
    return Remark::fromText(std::move(text));
  return {.node = describeLocation(loc),
          .rule = metadata.empty() ? "" : metadata.front().getAsString().str(),
          .reason = diagnostic.str(),
          .stack = describeStack(loc),
          .text = std::move(text)};
}

DiagnosticCollector::DiagnosticCollector(MLIRContext *context,
                                         StringRef inputName)
    : context(context), inputName(inputName),
      printedOps(context->shouldPrintOpOnDiagnostic()),
      handler(context, [this](Diagnostic &diagnostic) {
        bool isError = diagnostic.getSeverity() == DiagnosticSeverity::Error;
        std::string text = format(diagnostic);
        if (isError)
          errors.push_back(std::move(text));
        else if (seen.insert(text).second) // A pass may run again.
          remarks.push_back(toRemark(diagnostic, std::move(text)));
      }) {
  // Printing one op costs as much as printing its whole graph.
  context->printOpOnDiagnostic(false);
}

DiagnosticCollector::~DiagnosticCollector() {
  context->printOpOnDiagnostic(printedOps);
}

llvm::Error DiagnosticCollector::takeError() {
  if (errors.empty())
    errors.push_back("a pass failed without saying why");
  if (!inputName.empty())
    for (std::string &error : errors)
      error = inputName + ": " + error;
  return llvm::createStringError(llvm::join(std::exchange(errors, {}), "\n"));
}
