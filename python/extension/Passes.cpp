#include "Passes.h"

#include "Driver/ExternalPass.h"
#include "Driver/Model.h"
#include "EditChecks.h"
#include "Handles.h"
#include "llvm/ADT/ScopeExit.h"

using namespace tfgopt;

//===----------------------------------------------------------------------===//
// SharedContext
//===----------------------------------------------------------------------===//

static DenseMap<MLIRContext *, SharedContext *> &getUnsharedContexts() {
  static auto *contexts = new DenseMap<MLIRContext *, SharedContext *>;
  return *contexts;
}

SharedContext::SharedContext() : context(createContext().release()) {
  getUnsharedContexts()[context] = this;
}

SharedContext::~SharedContext() {
  if (getUnsharedContexts().erase(context))
    delete context;
}

void SharedContext::transferToPython(MLIRContext *context) {
  SharedContext *shared = getUnsharedContexts().lookup(context);
  if (!shared)
    return;
  // An instance of the Python subclass, as a user's contexts are.
  nb::object owner =
      nb::inst_alloc(nb::module_::import_("tfgopt.ir").attr("Context"));
  new (nb::inst_ptr<py::PyMlirContext>(owner)) py::PyMlirContext(wrap(context));
  nb::inst_mark_ready(owner);
  shared->pythonOwner = std::move(owner);
  getUnsharedContexts().erase(context);
}

//===----------------------------------------------------------------------===//
// Passes
//===----------------------------------------------------------------------===//

static thread_local std::exception_ptr passException;
static bool hasPythonPasses = false;

void tfgopt::rethrowPassException() {
  if (passException)
    std::rethrow_exception(std::exchange(passException, nullptr));
}

/// Calls `body` with the handle of `op`, as one pass of a pipeline.
static LogicalResult runPass(Operation *op,
                             function_ref<void(nb::object)> body) {
  // Without `PassManager.run`, the module belongs to a Model.
  Operation *pipelineRoot = Traversal::findPipelineRoot(op);
  try {
    SharedContext::transferToPython(op->getContext());
    Traversal traversal(op, Traversal::Kind::Pass);
    body(toPython(op));
  } catch (...) {
    passException = std::current_exception();
  }
  // The next pass may erase any operation that Python still refers to.
  unlinkExternalUses(op);
  Operation *root = pipelineRoot ? pipelineRoot : getTopLevelOp(op);
  scanAndInvalidateNestedHandles(root);
  if (!pipelineRoot)
    invalidateHandle(root);
  return failure(bool(passException));
}

static bool registerPythonPass(const std::string &name,
                               const std::string &summary, nb::callable body) {
  // A pass stays registered until the process ends.
  auto run = [body = body.release()](Operation *op, StringRef options) {
    nb::gil_scoped_acquire acquire;
    return runPass(op, [&](nb::object root) { body(root, toBytes(options)); });
  };
  hasPythonPasses = true;
  return succeeded(registerExternalPass(name, summary, run));
}

/// Calls `run`, which runs a PassManager on `handle`.
static void runPipeline(py::PyOperationBase &handle, const nb::callable &run) {
  Operation *root = toOperation(handle);
  Traversal traversal(root, Traversal::Kind::Pipeline);
  // Passes rely on valid IR, and the pass manager verifies only their results.
  handle.verify();
  unlinkExternalUses(root);
  invalidateNestedHandles(root);

  // The bindings hold the GIL, so a Python pass on another thread would block.
  MLIRContext *context = root->getContext();
  bool pausesThreads = hasPythonPasses && context->isMultithreadingEnabled();
  if (pausesThreads)
    context->disableMultithreading();
  llvm::scope_exit resumeThreads([&] {
    if (pausesThreads)
      context->enableMultithreading();
  });
  try {
    run();
  } catch (const nb::python_error &) {
    rethrowPassException();
    throw;
  }
}

void tfgopt::bindPasses(nb::module_ &module) {
  module.def("register_pass", registerPythonPass);
  module.def("run_pipeline", runPipeline);
  module.def("run_pass", [](py::PyOperationBase &op, const nb::callable &body) {
    return succeeded(
        runPass(toOperation(op), [&](nb::object root) { body(root); }));
  });
  module.def("emit_remark", [](py::PyMlirContext &context, nb::bytes text) {
    emitRemark(UnknownLoc::get(unwrap(context.get())), toRef(text));
  });
}
