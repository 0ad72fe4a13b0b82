// The module `tfgopt._core`: models, with no dependency on `tfgopt.ir`.
// _core.pyi describes it.

#include "Dialect/TFG/Transforms/Interface/Interface.h"
#include "Driver/Output.h"
#include "Driver/Trace.h"
#include "Inspection/Inspection.h"
#include "Inspection/State.h"
#include "Inspection/Summary.h"
#include "Passes.h"
#include "Pipelines/CustomPipeline.h"
#include "Records.h"
#include "Support/RopeCopy.h"

using namespace tfgopt;

namespace {

struct Failure {
  std::string message;
};

void throwIfError(llvm::Error error) {
  if (!error)
    return;
  Failure failure{llvm::toString(std::move(error))};
  rethrowPassException();
  throw failure;
}

template <typename T>
T getOrThrow(llvm::Expected<T> value) {
  throwIfError(value.takeError());
  return std::move(*value);
}

template <typename Fn>
auto callWithoutGIL(Fn fn) {
  nb::gil_scoped_release release;
  return fn();
}

//===----------------------------------------------------------------------===//
// Options
//===----------------------------------------------------------------------===//

/// Takes bytes, or a str that may hold undecodable bytes of a command line.
std::string toString(nb::handle text) {
  nb::object bytes = nb::isinstance<nb::bytes>(text)
                         ? nb::borrow(text)
                         : nb::steal(PyUnicode_EncodeFSDefault(text.ptr()));
  if (!bytes)
    throw nb::python_error();
  return toRef(nb::borrow<nb::bytes>(bytes)).str();
}

/// Like `toString`, but refuses a null byte, where the system would end `path`.
std::string toPath(nb::handle path) {
  std::string text = toString(path);
  if (StringRef(text).contains('\0'))
    throw nb::value_error("embedded null byte in a path");
  return text;
}

void fromPython(nb::handle object, bool &value) {
  value = static_cast<bool>(nb::bool_(object));
}

void fromPython(nb::handle pair, ConstantInput &value) {
  value = {toString(pair[0]), toString(pair[1])};
}

void fromPython(nb::handle pair, InputShape &value) {
  value.name = toString(pair[0]);
  for (nb::handle size : pair[1])
    value.sizes.push_back(size.is_none() ? -1 : nb::cast<int64_t>(size));
}

/// Any other option is a name. None leaves the default.
void fromPython(nb::handle name, auto &value) {
  if (!name.is_none())
    throwIfError(parseOption(toString(name), value));
}

template <typename T>
void fromPython(nb::handle items, SmallVector<T> &list) {
  for (nb::handle item : items)
    fromPython(item, list.emplace_back());
}

SmallVector<std::string> toStrings(nb::handle items) {
  SmallVector<std::string> strings;
  fromPython(items, strings);
  return strings;
}

/// Reads each option from the attribute of `object` that has its name.
OptimizeOptions toOptions(nb::handle object) {
  OptimizeOptions options;
#define READ_OPTION(Type, member, flag, help)                                  \
  fromPython(object.attr(llvm::convertToSnakeFromCamelCase(#member).c_str()),  \
             options.member);
  TFGOPT_REWRITE_OPTIONS(READ_OPTION)
  TFGOPT_PIPELINE_OPTIONS(READ_OPTION)
  return options;
}

//===----------------------------------------------------------------------===//
// Models
//===----------------------------------------------------------------------===//

/// Returns the bytes of `buffer`, which stays alive as long as the result.
Source toSource(nb::handle buffer) {
  // A view of our own, which nobody else can release.
  PyObject *view = PyMemoryView_FromObject(buffer.ptr());
  if (!view)
    throw nb::python_error();
  const Py_buffer *bytes = PyMemoryView_GET_BUFFER(view);
  auto release = [](PyObject *view) {
    nb::gil_scoped_acquire acquire;
    Py_DECREF(view);
  };
  return {{static_cast<const char *>(bytes->buf), size_t(bytes->len)},
          std::shared_ptr<PyObject>(view, release)};
}

void writeWithoutGIL(StringRef path, const Rope &bytes) {
  throwIfError(callWithoutGIL(
      [&] { return writeFile(path, bytes, /*removesOnSignal=*/false); }));
}

class PyModel {
public:
  static PyModel load(nb::handle path, const nb::bytes &data,
                      const nb::bytes &opDefs, const nb::bytes &debugInfo,
                      const std::string &preferredTag, nb::handle context) {
    std::unique_ptr<SharedContext> owned;
    if (context.is_none())
      owned = std::make_unique<SharedContext>();
    MLIRContext *target =
        owned ? owned->get()
              : unwrap(nb::cast<py::PyMlirContext &>(context).get());
    Source source = toSource(data);
    std::string name = toPath(path);
    ImportOptions options{.opDefs = {toRef(opDefs), nullptr},
                          .debugInfo = {toRef(debugInfo), nullptr},
                          .preferredTag = preferredTag};
    Model model = callWithoutGIL([&] {
      Model model =
          getOrThrow(!name.empty() && source.bytes.empty()
                         ? Model::loadFile(name, options, target)
                         : Model::load(source, name, options, target));
      throwIfError(model.convertToTFG());
      return model;
    });
    return {std::move(owned), std::move(model)};
  }

  static PyModel borrow(py::PyModule &module) {
    return {nullptr, getOrThrow(callWithoutGIL(
                         [&] { return Model::borrow(unwrap(module.get())); }))};
  }

  nb::object release() {
    return py::PyModule::forModule(wrap(model.release())).releaseObject();
  }

  nb::object transform(const std::string &pipeline) {
    throwIfError(callWithoutGIL([&] { return model.transform(pipeline); }));
    return toRecord(model.takeRemarks());
  }

  nb::tuple optimize(nb::handle object) {
    OptimizeOptions options = toOptions(object);
    auto pipeline = nb::cast<std::optional<std::string>>(object.attr("passes"));
    SmallVector<std::string> outputs = getOrThrow(callWithoutGIL(
        [&] { return model.optimize(std::move(options), pipeline); }));
    return nb::make_tuple(toRecord(outputs), toRecord(model.takeRemarks()));
  }

  void setInputShapes(nb::handle items) {
    SmallVector<InputShape> shapes;
    fromPython(items, shapes);
    throwIfError(model.transform([&](PassManager &pm) {
      pm.addPass(createSetInputShapesWithSizes(shapes));
      return success();
    }));
  }

  nb::object summarize(bool hasCheckpoint) const {
    return toRecord(callWithoutGIL(
        [&] { return tfgopt::summarize(model.getModule(), hasCheckpoint); }));
  }

  nb::object inspect(nb::handle outputs, bool listsAllTensors) const {
    SmallVector<std::string> names = toStrings(outputs);
    return toRecord(getOrThrow(callWithoutGIL([&] {
      return tfgopt::inspect(model.getModule(), names, listsAllTensors);
    })));
  }

  void startTrace(size_t limit) {
    trace.reset();
    trace = std::make_unique<Trace>(model.getModule(), limit);
  }

  nb::object endTrace() {
    return toRecord(std::exchange(trace, nullptr)->getResult());
  }

  size_t getSourceSize() const { return model.getSourceSize(); }

  nb::tuple getHeader() const {
    const MetaGraphHeader &header = model.getHeader();
    const char *kind = header.kind == FileKind::SavedModel  ? "SavedModel"
                       : header.kind == FileKind::MetaGraph ? "MetaGraphDef"
                                                            : "GraphDef";
    return nb::make_tuple(kind, toBytes(header.bytes), header.index);
  }

  nb::object describeState(nb::handle restoreOp, nb::handle fetches,
                           nb::handle feeds) const {
    StateQuery query{toString(restoreOp), toStrings(fetches), toStrings(feeds)};
    return toRecord(callWithoutGIL(
        [&] { return tfgopt::describeState(model.getModule(), query); }));
  }

  nb::object describeNodes(nb::handle names, bool inferShapes) const {
    SmallVector<std::string> nodes = toStrings(names);
    return toRecord(callWithoutGIL([&] {
      return tfgopt::describeNodes(model.getModule(), nodes, inferShapes);
    }));
  }

  void
  attachValues(const std::vector<std::tuple<std::string, nb::bytes, nb::object>>
                   &items) {
    std::vector<VariableValue> values;
    for (const auto &[id, proto, content] : items)
      values.push_back({id, toRef(proto), toSource(content)});
    throwIfError(callWithoutGIL([&] { return model.attachValues(values); }));
  }

  /// Returns the copy, and for each new variable its node, dtype, shape and
  /// bytes. Both borrow from this model.
  nb::tuple copyWithVariables() const {
    std::vector<StoredVariable> values;
    Model copy = getOrThrow(
        callWithoutGIL([&] { return model.copyWithVariables(values); }));
    nb::list items;
    for (const auto &[node, value] : values) {
      StringRef bytes = value.getBytes();
      auto view = nb::steal(PyMemoryView_FromMemory(
          const_cast<char *>(bytes.data()), bytes.size(), PyBUF_READ));
      if (!view)
        throw nb::python_error();
      items.append(nb::make_tuple(toRecord(node), int(value.getDType()),
                                  value.getShape().vec(), view));
    }
    return nb::make_tuple(PyModel(nullptr, std::move(copy)), items);
  }

  void keepInterface(nb::handle functions) {
    model.keepInterface(toStrings(functions));
  }

  nb::bytes serialize(nb::handle fileName, nb::handle parts) const {
    Rope output = save(toString(fileName), parts);
    auto bytes =
        nb::steal<nb::bytes>(PyBytes_FromStringAndSize(nullptr, output.size()));
    if (!bytes.is_valid())
      throw nb::python_error();
    char *buffer = PyBytes_AS_STRING(bytes.ptr());
    callWithoutGIL([&] { copyRope(output, buffer); });
    return bytes;
  }

  size_t write(nb::handle path, nb::handle parts) const {
    std::string name = toPath(path);
    Rope output = save(name, parts);
    writeWithoutGIL(name, output);
    return output.size();
  }

private:
  PyModel(std::unique_ptr<SharedContext> context, Model model)
      : context(std::move(context)), model(std::move(model)) {}

  /// `parts` is None, or a tuple with the fields of `MetaGraphParts`.
  Rope save(StringRef fileName, nb::handle parts) const {
    const Format *format = findFormat(fileName);
    Rope graph = getOrThrow(callWithoutGIL(
        [&] { return model.save(format ? *format : kGraphDefFormat); }));
    if (parts.is_none())
      return graph;
    auto [isSavedModel, extraNodes, prefix, suffix] =
        nb::cast<std::tuple<bool, nb::bytes, nb::bytes, nb::bytes>>(parts);
    return getOrThrow(
        wrapGraph(std::move(graph),
                  {isSavedModel ? FileKind::SavedModel : FileKind::MetaGraph,
                   toRef(extraNodes), toRef(prefix), toRef(suffix)}));
  }

  /// Null if the caller owns the context.
  std::unique_ptr<SharedContext> context;
  Model model;
  std::unique_ptr<Trace> trace;
};

} // namespace

NB_MODULE(_core, m) {
  // By default LLVM aborts. This becomes a MemoryError.
  llvm::install_bad_alloc_error_handler(
      [](void *, const char *, bool) { throw std::bad_alloc(); });
  nb::object failureType =
      nb::steal(PyErr_NewException("tfgopt.Failure", nullptr, nullptr));
  m.attr("Failure") = failureType;
  nb::register_exception_translator(
      [](const std::exception_ptr &thrown, void *type) {
        try {
          std::rethrow_exception(thrown);
        } catch (const Failure &failure) {
          // Names in a model need not be UTF-8.
          nb::object text = nb::steal(
              PyUnicode_DecodeUTF8(failure.message.data(),
                                   failure.message.size(), "backslashreplace"));
          PyErr_SetObject(static_cast<PyObject *>(type), text.ptr());
        }
      },
      failureType.ptr());

  m.def("get_schemas", [] {
    nb::list files;
    for (StringRef file : getSchemaFiles())
      files.append(toBytes(file));
    return files;
  });
  m.def("check_output_path", [](nb::handle path, nb::handle input) {
    throwIfError(checkOutputPath(toPath(path), toString(input)));
  });
  m.def("has_own_interface", [](nb::handle pipeline) {
    return hasOwnInterface(toString(pipeline));
  });
  m.def("write_file", [](nb::handle path, const nb::bytes &data) {
    writeWithoutGIL(toPath(path), Rope(toRef(data).str()));
  });
  m.def("find_format", [](nb::handle path) -> nb::object {
    const Format *format = findFormat(toPath(path));
    return format ? toRecord(*format) : nb::none();
  });
  m.def("parse_input_shape", [](nb::handle text) {
    InputShape shape;
    throwIfError(parseOption(toString(text), shape));
    return nb::make_tuple(toRecord(shape.name), toRecord(shape.sizes));
  });
  m.def("get_steps", [] { return toRecord(getStepTable()); });
  m.def("get_targets", [] {
    return toRecord(llvm::map_range(getTargets(), std::mem_fn(&Target::name)));
  });
  m.def("describe_dtype", [](int number) -> nb::object {
    std::optional<DType> dtype = tf_type::symbolizeDType(number);
    if (!dtype)
      return nb::none();
    return nb::make_tuple(tf_type::getDTypeName(*dtype).str(),
                          tf_type::getByteSize(*dtype));
  });

  nb::class_<PyModel>(m, "Model")
      .def_static("load", &PyModel::load, nb::arg("path"), nb::arg("data"),
                  nb::arg("op_defs"), nb::arg("debug_info"),
                  nb::arg("preferred_tag"), nb::arg("context").none(),
                  nb::keep_alive<0, 6>())
      .def_static("borrow", &PyModel::borrow, nb::keep_alive<0, 1>())
      .def("release", &PyModel::release)
      .def("transform", &PyModel::transform)
      .def("optimize", &PyModel::optimize)
      .def("summarize", &PyModel::summarize)
      .def("inspect", &PyModel::inspect)
      .def("start_trace", &PyModel::startTrace)
      .def("end_trace", &PyModel::endTrace)
      .def("get_header", &PyModel::getHeader)
      .def("describe_state", &PyModel::describeState)
      .def("describe_nodes", &PyModel::describeNodes)
      .def("get_source_size", &PyModel::getSourceSize)
      .def("set_input_shapes", &PyModel::setInputShapes)
      .def("attach_values", &PyModel::attachValues)
      .def("copy_with_variables", &PyModel::copyWithVariables)
      .def("keep_interface", &PyModel::keepInterface)
      .def("to_bytes", &PyModel::serialize, nb::arg("file_name"),
           nb::arg("parts").none())
      .def("write", &PyModel::write, nb::arg("path"), nb::arg("parts").none());
}
