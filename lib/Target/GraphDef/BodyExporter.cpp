#include "Target/GraphDef/BodyExporter.h"

#include "Dialect/TFG/IR/Locations.h"
#include "Dialect/TFG/IR/NameTable.h"
#include "Dialect/TFType/Tensors.h"
#include "Target/GraphDef/Encoding.h"

using namespace tfgopt;
using namespace tfgopt::proto;
using namespace tfgopt::encoding;

BodyExporter::BodyExporter(ExportState &state, Block &block)
    : state(state), block(block),
      function(dyn_cast<tfg::FuncOp>(block.getParentOp())),
      nameKey(StringAttr::get(block.getParent()->getContext(), attr::kName)) {}

LogicalResult BodyExporter::checkNames() {
  NameTable names(block);
  if (Operation *op = names.getDuplicate())
    return emitError(op->getLoc(), "another node has the same name, ")
           << Node(op).getNameAttr();
  for (Operation *op : names.getUnnamed())
    generatedNames[op] = names.makeUnique(Node(op).getType());
  return success();
}

StringRef BodyExporter::getName(Operation *op) {
  auto name = dyn_cast_or_null<StringAttr>(op->getDiscardableAttr(nameKey));
  return name && !name.empty() ? name : generatedNames.lookup(op);
}

/// In a function an output is written `node:name:index`.
LogicalResult BodyExporter::formatOutputName(OpResult result, raw_ostream &os) {
  Node node(result.getOwner());
  unsigned number = result.getResultNumber();
  if (auto [arg, index] = node.findOutputArg(number); arg) {
    os << arg->name << ':' << index;
    return success();
  }
  if (auto names = node.getAttr<ArrayAttr>(attr::kOutputNames);
      names && number < names.size() && isa<StringAttr>(names[number])) {
    os << cast<StringAttr>(names[number]).getValue();
    return success();
  }
  auto callee = state.symbols.lookup<tfg::FuncOp>(node.getType());
  if (callee && number < callee.getNumOutputs()) {
    if (auto name =
            callee.getOutputAttrs(number).getAs<StringAttr>(attr::kArgName)) {
      os << name.getValue() << ":0";
      return success();
    }
  }
  InFlightDiagnostic error = emitError(node->getLoc(), "output #");
  error << number << " has no name: ";
  if (node.getInfo() || callee)
    return error << "the signature of " << node.getType() << " has none for it";
  return error << "op '" << node.getType()
               << "' is neither registered nor a function, and the node has no "
               << attr::kOutputNames;
}

LogicalResult BodyExporter::formatInput(Value value,
                                        SmallVectorImpl<char> &text) {
  if (auto argument = dyn_cast<BlockArgument>(value)) {
    auto name = function.getInputAttrs(argument.getArgNumber() / 2)
                    .getAs<StringAttr>(attr::kArgName);
    llvm::append_range(text, name.getValue());
    return success();
  }

  auto result = cast<OpResult>(value);
  llvm::raw_svector_ostream os(text);
  if (auto selection = dyn_cast<tfg::GetResultOp>(result.getOwner())) {
    Value whole = selection.getValue();
    if (whole.getDefiningOp<tfg::GetResultOp>())
      return selection.emitError("selects from another get_result");
    if (Operation *producer = whole.getDefiningOp())
      os << getName(producer);
    else if (failed(formatInput(whole, text)))
      return failure();
    if (!selection.getName().empty())
      os << ':' << selection.getName();
    if (int32_t index = selection.getNumber(); index >= 0)
      os << ':' << index;
    return success();
  }

  os << getName(result.getOwner());
  if (tf_type::isControl(value.getType()))
    return success();
  if (function)
    return formatOutputName(result, os << ':');
  if (result.getResultNumber())
    os << ':' << result.getResultNumber();
  return success();
}

LogicalResult BodyExporter::encodeRareFields(Node node, Rope &out) {
  std::optional<NodeOrigin> origin = getNodeOrigin(node->getLoc());
  auto fullType = node->getAttrOfType<tf_type::FullTypeAttr>(attr::kFullType);
  if (origin || fullType) {
    Arena arena;
    tfgopt_NodeDef *rest = tfgopt_NodeDef_new(arena);
    if (origin) {
      auto *info = tfgopt_NodeDef_mutable_experimental_debug_info(rest, arena);
      for (StringRef name : origin->nodeNames.getAsValueRange<StringAttr>())
        tfgopt_NodeOrigin_add_original_node_names(info, view(name), arena);
      for (StringRef name : origin->functionNames.getAsValueRange<StringAttr>())
        tfgopt_NodeOrigin_add_original_func_names(info, view(name), arena);
    }
    if (fullType)
      AttrExporter::exportFullType(
          fullType, tfgopt_NodeDef_mutable_experimental_type(rest, arena),
          arena);
    FailureOr<StringRef> bytes = encode(tfgopt_NodeDef_serialize, rest, arena);
    if (failed(bytes))
      return emitError(node->getLoc(), "its full type nests too deeply");
    out.append(*bytes);
  }
  if (auto unknown = node->getAttrOfType<StringAttr>(kUnknownFields))
    out.append(unknown.getValue());
  return success();
}

/// Converters read a layer's bias or statistics without the rule that the last
/// value repeats. Beside the layer's weights, such a vector is small.
static bool mustBeWrittenInFull(Node node, Attribute value) {
  constexpr int64_t kMaxChannels = 1 << 13;
  auto tensor = dyn_cast<DenseFPElementsAttr>(value);
  return tensor && tensor.isSplat() && tensor.getType().getRank() == 1 &&
         tensor.size() > 1 && tensor.size() <= kMaxChannels &&
         node.has(trait::Constant) &&
         llvm::any_of(node->getResult(0).getUsers(), [](Operation *op) {
           Node user = Node::getIfNode(op);
           return user.has(trait::AddsBias) || user.has(trait::NormalizesBatch);
         });
}

/// A blob is never exported as a repeated value.
static Attribute expandSplat(DenseIntOrFPElementsAttr splat) {
  auto bytes = std::make_shared<std::string>();
  for (int64_t i = 0; i < splat.size(); ++i)
    bytes->append(splat.getRawData().data(), splat.getRawData().size());
  return tf_type::getBlobTensor(splat.getType(), *bytes, bytes);
}

LogicalResult BodyExporter::encodeNode(Node node, Rope &out) {
  if (node->getNumRegions())
    return emitError(node->getLoc(), node.getType())
           << " has regions, which a GraphDef cannot hold";
  out.appendField(field::kNodeName, getName(node.getOperation()));
  out.appendField(field::kNodeOp, node.getType());
  SmallString<128> input;
  for (Value operand : node->getOperands()) {
    input.assign(tf_type::isControl(operand.getType()) ? "^" : "");
    if (failed(formatInput(operand, input)))
      return failure();
    out.appendField(field::kNodeInput, input.str());
  }
  if (StringRef device = node.getDevice(); !device.empty())
    out.appendField(field::kNodeDevice, device);

  for (NamedAttribute attr : node->getAttrDictionary()) {
    StringRef key = attr.getName();
    if (isReservedName(key) && !key.starts_with(kEscapePrefix))
      continue;
    if (mustBeWrittenInFull(node, attr.getValue()))
      attr.setValue(
          expandSplat(cast<DenseIntOrFPElementsAttr>(attr.getValue())));
    if (failed(state.attrs.appendNodeAttr(attr, out)))
      return emitError(node->getLoc(), state.attrs.getError());
  }
  return encodeRareFields(node, out);
}

LogicalResult BodyExporter::appendNodes(unsigned number, Rope &out) {
  if (failed(checkNames()))
    return failure();
  Rope encoded;
  for (Node node : getNodes(block)) {
    encoded.clear();
    if (failed(encodeNode(node, encoded)))
      return failure();
    out.appendField(number, encoded);
  }
  return success();
}
