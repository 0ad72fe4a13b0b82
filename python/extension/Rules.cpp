// Applies a rule whose pattern and rewrite are written in Python.

#include "Dialect/TFG/Rewrite/Pattern.h"
#include "EditChecks.h"
#include "Handles.h"

using namespace tfgopt;

namespace {

/// The Python view of a PatternMatch, which may outlive it.
struct Match {
  PatternMatch &get() const {
    if (!match)
      throw std::runtime_error("the match has been invalidated");
    return *match;
  }
  /// Returns `handle` as a value that the rule's root may use.
  Value getVisibleValue(py::PyValue &handle) const {
    Value value = unwrap(handle.get());
    if (!get().isInBody(value))
      throw nb::value_error("the value belongs to another graph or function "
                            "than the node that is being replaced");
    return value;
  }
  PatternMatch *match;
};

} // namespace

static nb::tuple applyPythonPattern(py::PyOperationBase &handle,
                                    py::PyAttribute &pattern,
                                    const nb::callable &onMatch) {
  Operation *root = toOperation(handle);
  Traversal traversal(root, Traversal::Kind::Rule);
  handle.verify();
  unlinkExternalUses(root);

  // An exception cannot unwind through the driver.
  std::exception_ptr exception;
  auto matchCallback = [&](PatternMatch &match) {
    nb::object view = nb::cast(Match{&match});
    try {
      onMatch(view);
    } catch (...) {
      exception = std::current_exception();
    }
    nb::cast<Match &>(view).match = nullptr;
    return failure(bool(exception));
  };
  auto eraseCallback = [](ArrayRef<Operation *> ops) {
    for (Operation *op : ops)
      op->walk(invalidateHandle);
  };
  PatternResult result = applyPattern(
      root, NodePattern::fromAttr(cast<DictionaryAttr>(unwrap(pattern.get()))),
      {matchCallback, eraseCallback});
  if (exception)
    std::rethrow_exception(exception);
  return nb::make_tuple(result.count, toBytes(result.nearestMiss));
}

void tfgopt::bindRules(nb::module_ &module) {
  module.def("apply_pattern", applyPythonPattern);
  nb::class_<Match>(module, "Match")
      .def("get_value",
           [](Match &self, unsigned term) {
             return toPython(self.get().getValue(term));
           })
      .def("contains",
           [](Match &self, py::PyValue &value) {
             return self.get().isInBody(unwrap(value.get()));
           })
      .def("check_value",
           [](Match &self, py::PyValue &value) { self.getVisibleValue(value); })
      .def("infer_type",
           [](Match &self, py::PyValue &handle) {
             Value value = self.getVisibleValue(handle);
             return toPython(Type(self.get().getKnowledge(value).shape.toType(
                 getElementTypeOrSelf(value))));
           })
      .def(
          "get_constant",
          [](Match &self, py::PyValue &value) {
            return toPython(Attribute(
                self.get().getKnowledge(self.getVisibleValue(value)).constant));
          })
      .def("notify_node_inserted",
           [](Match &self, py::PyOperationBase &node) {
             self.get().notifyOpInserted(Node(toOperation(node)));
           })
      .def("accept",
           [](Match &self, std::vector<py::PyValue> replacements) {
             self.get().accept(
                 llvm::map_to_vector(replacements, [&](py::PyValue &value) {
                   return self.getVisibleValue(value);
                 }));
           })
      .def("reject", [](Match &self, const nb::bytes &reason) {
        self.get().notifyMatchFailure(toRef(reason));
      });
}
