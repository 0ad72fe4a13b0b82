// The functions behind `tfgopt.dialects` and `tfgopt.sparse`. extension.pyi
// describes them.

#include "Bindings.h"
#include "Conversion/TFGToTF/OpsFromNodes.h"
#include "Dialect/TF/IR/Dialect.h"
#include "Dialect/TFG/Analysis/ResultTypes.h"
#include "Dialect/TFType/Tensors.h"
#include "Driver/Model.h"
#include "Sparse/SparseValues.h"
#include "Target/MLIR/BytecodeUpgrade.h"

using namespace tfgopt;

//===----------------------------------------------------------------------===//
// Types and attributes
//===----------------------------------------------------------------------===//

using Bytes = nb::ndarray<nb::numpy, const uint8_t, nb::ndim<1>, nb::c_contig>;

/// Returns the parameters that TableGen lists for an attribute of `tf_type`, or
/// for the type in a TypeAttr.
static SmallVector<Attribute> getParameters(Attribute attr) {
  using namespace tf_type;
  using List = SmallVector<Attribute>;
  Builder b(attr.getContext());
  auto ofType = [&](TypeAttr type) {
    return TypeSwitch<Type, List>(type.getValue())
        .Case<ResourceType, VariantType>([&](auto handle) {
          return List{
              b.getTypeArrayAttr(SmallVector<Type>(handle.getSubtypes()))};
        })
        .Default(List());
  };
  return TypeSwitch<Attribute, List>(attr)
      .Case<TypeAttr>(ofType)
      .Case([&](VersionAttr a) {
        return List{b.getI32IntegerAttr(a.getProducer()),
                    b.getI32IntegerAttr(a.getMinConsumer()),
                    b.getI32ArrayAttr(a.getBadConsumers())};
      })
      .Case([&](FuncAttr a) {
        return List{a.getCallee().getRootReference(), a.getAttrs()};
      })
      .Case([&](ShapeAttr a) {
        return List{b.getI64ArrayAttr(a.getDims()),
                    b.getBoolAttr(a.getRanked())};
      })
      .Case([&](PlaceholderAttr a) { return List{a.getValue()}; })
      .Case([&](FullTypeAttr a) {
        return List{b.getStringAttr(stringifyEnum(a.getId())),
                    b.getArrayAttr(a.getArgs()),
                    a.getAttr() ? a.getAttr() : b.getUnitAttr()};
      })
      .Case([&](TensorProtoAttr a) {
        return List{TypeAttr::get(a.getType()), b.getStringAttr(a.getValue())};
      })
      .Case([&](GpuDeviceMetadataAttr a) {
        return List{b.getI32IntegerAttr(a.getCcMajor()),
                    b.getI32IntegerAttr(a.getCcMinor())};
      })
      .Default(List());
}

static nb::object readTensor(py::PyAttribute &handle, bool copy) {
  Attribute attr = unwrap(handle.get());
  std::optional<Tensor> tensor = Tensor::fromAttr(attr);
  if (!tensor)
    return nb::none();
  StringRef bytes = tensor->getBytes();
  auto strings = dyn_cast<DenseStringElementsAttr>(attr);
  nb::list pieces;
  for (StringRef piece : strings ? strings.getRawStringData() : ArrayRef(bytes))
    if (copy || piece.empty())
      pieces.append(toBytes(piece));
    else
      pieces.append(
          Bytes(piece.data(), {piece.size()}, handle.getContext().getObject()));
  return pieces;
}

static nb::object makeTensor(py::PyType &handle, const Bytes &array) {
  auto type = cast<ShapedType>(unwrap(handle.get()));
  StringRef bytes(reinterpret_cast<const char *>(array.data()), array.size());
  if (bytes.size() < tf_type::kMinBlobSize)
    return toPython(tf_type::getDenseTensor(type, bytes));
  return toPython(
      tf_type::getBlobTensor(type, bytes, std::make_shared<Bytes>(array)));
}

static void bindAttributes(nb::module_ &module) {
  module.def("get_element_type", [](py::PyMlirContext &handle, int dtype) {
    MLIRContext *context = unwrap(handle.get());
    context->loadDialect<tf_type::TFTypeDialect>();
    return toPython(tf_type::getElementType(context, DType(dtype)));
  });
  module.def("get_dtype", [](py::PyType &type) {
    return int(tf_type::getDType(unwrap(type.get())));
  });
  module.def("get_parameter", [](py::PyAttribute &attr, size_t index) {
    return toPython(getParameters(unwrap(attr.get()))[index]);
  });
  module.def("read_tensor", readTensor);
  module.def("make_tensor", makeTensor);
  module.def("make_string_tensor",
             [](py::PyType &type, const std::vector<nb::bytes> &strings) {
               return toPython(DenseStringElementsAttr::get(
                   cast<ShapedType>(unwrap(type.get())),
                   llvm::map_to_vector(strings, toRef)));
             });
}

//===----------------------------------------------------------------------===//
// Nodes
//===----------------------------------------------------------------------===//

static nb::object getOpSignature(const std::string &opType) {
  const OpInfo *info = lookupOpInfo(opType);
  if (!info)
    return nb::none();
  auto toList = [](ArrayRef<ArgInfo> args) {
    nb::list list;
    for (const ArgInfo &arg : args)
      list.append(nb::make_tuple(arg.name.str(), arg.typeAttr.str(),
                                 arg.numberAttr.str(), int(arg.dtype),
                                 arg.isTypeList));
    return list;
  };
  nb::list attrs;
  for (const AttrInfo &attr : info->attrs)
    attrs.append(nb::make_tuple(attr.name.str(), attr.kind.str(),
                                attr.defaultText.str(), attr.allowedDTypes));
  return nb::make_tuple(toList(info->inputs), toList(info->outputs), attrs);
}

static nb::object inferTypes(const std::string &opType,
                             const std::vector<py::PyValue> &inputs,
                             py::PyAttribute &attrs) {
  FailureOr<SmallVector<Type>> types =
      inferOutputTypes(*lookupOpInfo(opType), toValues(inputs),
                       cast<DictionaryAttr>(unwrap(attrs.get())));
  if (failed(types))
    return nb::none();
  nb::list list;
  for (Type type : *types)
    list.append(toPython(type));
  return list;
}

/// Returns whether `op` is of the tf or tfg dialect, or is a module or function
/// that starts with such an operation.
static bool isTensorFlowOp(Operation *op) {
  if (isa<ModuleOp, func::FuncOp>(op) && op->getNumRegions()) {
    auto ops = op->getRegion(0).getOps();
    return !ops.empty() && isTensorFlowOp(&*ops.begin());
  }
  return llvm::is_contained({"tf", "tfg"}, op->getName().getDialectNamespace());
}

static nb::list collectNodes(py::PyOperationBase &root,
                             const std::vector<std::string> &opTypes) {
  SmallVector<Operation *> nodes;
  toOperation(root)->walk<WalkOrder::PreOrder>([&](Operation *op) {
    if (isNode(op) &&
        (opTypes.empty() || llvm::is_contained(opTypes, Node(op).getType())))
      nodes.push_back(op);
  });
  nb::list handles;
  for (Operation *op : nodes)
    handles.append(toPython(op));
  return handles;
}

static void bindNodes(nb::module_ &module) {
  module.def("get_op_signature", getOpSignature);
  module.def("infer_output_types", inferTypes);
  module.def("collect_nodes", collectNodes);
  module.def("is_node",
             [](py::PyOperationBase &op) { return isNode(toOperation(op)); });
  module.def("is_tensorflow_value", [](py::PyValue &value) {
    return isTensorFlowOp(getOwner(unwrap(value.get())));
  });
  module.def("get_owner", [](py::PyValue &value) {
    return value.getParentOperation().getObject();
  });
  module.def("create_tf_op", [](py::PyOperationBase &handle) {
    Node node(toOperation(handle));
    OpBuilder builder(node.getOperation());
    builder.getContext()->loadDialect<tf::TFDialect>();
    return toPython(
        createTFOp(builder, node, node.getInputs()).value_or(nullptr));
  });
  module.def("set_operands", [](py::PyOperationBase &op,
                                const std::vector<py::PyValue> &operands) {
    for (const py::PyValue &operand : operands)
      checkEdge(op.getOperation(), operand);
    toOperation(op)->setOperands(toValues(operands));
  });
}

//===----------------------------------------------------------------------===//
// Sparse values
//===----------------------------------------------------------------------===//

static void bindSparseValues(nb::module_ &module) {
  module.def("find_sparse", [](py::PyValue &handle) {
    Value value = unwrap(handle.get());
    Operation *op = findSparseToDense(value);
    nb::object components = nb::none();
    if (std::optional<SparseValue> sparse = SparseValue::find(value))
      components = nb::make_tuple(toPython(sparse->getIndices()),
                                  toPython(sparse->getValues()),
                                  toPython(sparse->getDenseShape()));
    return nb::make_tuple(
        toPython(op), op ? findSparseFailureReason(op).str() : "", components);
  });
  module.def("has_any_sparse_input", [](py::PyOperationBase &op) {
    return hasAnySparseInput(toOperation(op));
  });
  module.def("has_only_sparse_inputs", [](py::PyOperationBase &op) {
    return hasOnlySparseInputs(toOperation(op));
  });
}

void tfgopt::populateExtension(nb::module_ module) {
  module.def("register_dialects", [](py::PyDialectRegistry &registry) {
    registerEverything(*unwrap(registry.get()));
  });
  module.def("upgrade_bytecode", [](const nb::bytes &bytes) {
    DialectRegistry registry;
    registerEverything(registry);
    std::optional<std::string> upgraded =
        upgradeBytecode(toRef(bytes), registry);
    return upgraded ? toBytes(*upgraded) : bytes;
  });
  bindAttributes(module);
  bindNodes(module);
  bindSparseValues(module);
  bindEditChecks(module);
  bindPasses(module);
  bindRules(module);
}
