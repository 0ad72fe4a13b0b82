#include "Target/GraphDef/BodyImporter.h"

#include "Dialect/TFG/IR/Locations.h"
#include "Target/GraphDef/Encoding.h"
#include "llvm/ADT/MapVector.h"

#include <set>

using namespace tfgopt;
using namespace tfgopt::proto;

BodyImporter::BodyImporter(ImportState &state, Block &block)
    : state(state), block(block), builder(state.context),
      function(dyn_cast<tfg::FuncOp>(block.getParentOp())),
      nameKey(builder.getStringAttr(attr::kName)),
      controlType(builder.getType<tf_type::ControlType>()),
      opaqueType(builder.getType<tf_type::OpaqueTensorType>()) {
  placeholderBlock.addArgument(opaqueType, builder.getUnknownLoc());
  for (unsigned i = 0; function && i < function.getNumInputs(); ++i)
    if (auto name = function.getInputAttrs(i).getAs<StringAttr>(attr::kArgName))
      arguments[name] = i;
}

BodyImporter::~BodyImporter() { placeholderBlock.getArgument(0).dropAllUses(); }

//===----------------------------------------------------------------------===//
// Nodes
//===----------------------------------------------------------------------===//

LogicalResult BodyImporter::addNodes(ArrayRef<upb_StringView> encoded) {
  nodes.reserve(encoded.size());
  for (upb_StringView node : encoded)
    if (failed(addNode(str(node))))
      return failure();
  return success();
}

const ImportState::OpType &BodyImporter::getOpType(StringRef type) {
  if (auto found = state.opTypes.find(type); found != state.opTypes.end())
    return found->second;
  const OpInfo *info = lookupOpInfo(type);
  ImportState::OpType opType{getNodeOpName(state.context, type), info,
                             info ? nullptr : state.signatures.lookup(type)};
  return state.opTypes.try_emplace(type, opType).first->second;
}

LogicalResult BodyImporter::addNode(StringRef encoded) {
  Arena arena;
  const auto *node = decode(tfgopt_NodeView_parse_ex, encoded, arena);
  if (!node || !tfgopt_NodeView_name(node).size)
    return emitError(block.getParentOp()->getLoc())
           << "node #" << nodes.size()
           << (node ? " has no name" : " is corrupt");
  StringAttr name = builder.getStringAttr(str(tfgopt_NodeView_name(node)));
  Location loc = importLocation(node, name);
  StringRef typeName = str(tfgopt_NodeView_op(node));
  if (typeName.empty())
    return emitError(loc, "has an empty op name");
  if (typeName.ends_with("$") || typeName.contains('\0'))
    return emitError(loc, "has the invalid op name '") << typeName << "'";

  const ImportState::OpType &type = getOpType(typeName);
  SmallVector<Type, 4> types;
  attrs.assign({NamedAttribute(nameKey, name)});
  if (failed(importAttrs(node, loc)) || failed(inferOutputs(type, loc, types)))
    return failure();
  types.push_back(controlType);

  // If and While cannot hold an attribute of another kind, such as one that a
  // generic function leaves to its caller.
  OperationName opName = type.name;
  if (opName.isRegistered()) {
    NamedAttrList list(attrs);
    // An empty diagnostic would convert to success, so a real one is ignored.
    ScopedDiagnosticHandler ignore(state.context, [](Diagnostic &) {});
    if (failed(
            opName.verifyInherentAttrs(list, [&] { return emitError(loc); })))
      opName = getNodeOpName(state.context, typeName, /*plain=*/true);
  }

  auto inputs = llvm::map_to_vector<8>(items(tfgopt_NodeView_input, node), str);
  Operation *op = create(loc, opName, types, inputs,
                         DictionaryAttr::getWithSorted(state.context, attrs));
  if (!nodes.try_emplace(name.getValue(), op).second)
    return emitError(loc, "another node has the same name");
  if (function && function.getGeneric())
    return success();
  if (!type.info && !type.signature)
    unknownNodes.insert(op);
  for (auto [i, outputName] : llvm::enumerate(outputNames))
    namedOutputs[{op, outputName}] = op->getResult(i);
  return success();
}

Location BodyImporter::importLocation(const tfgopt_NodeView *node,
                                      StringAttr name) {
  std::optional<NodeOrigin> origin;
  if (auto *info = tfgopt_NodeView_experimental_debug_info(node))
    origin = {state.attrs.importStrings(
                  items(tfgopt_NodeOrigin_original_node_names, info)),
              state.attrs.importStrings(
                  items(tfgopt_NodeOrigin_original_func_names, info))};
  return getNodeLoc(
      name, function ? LocationAttr(function.getLoc()) : LocationAttr(),
      state.stacks.lookup(name, function ? function.getName() : ""), origin);
}

LogicalResult BodyImporter::importAttrs(const tfgopt_NodeView *node,
                                        Location loc) {
  for (upb_StringView entry : items(tfgopt_NodeView_attr, node)) {
    std::optional<NamedAttribute> attr = state.attrs.importNodeAttr(str(entry));
    if (!attr)
      return emitError(loc, state.attrs.getError());
    attrs.push_back(*attr);
  }
  auto add = [&](StringRef key, Attribute value) {
    attrs.push_back(builder.getNamedAttr(key, value));
  };
  if (StringRef device = str(tfgopt_NodeView_device(node)); !device.empty())
    add(attr::kDevice, builder.getStringAttr(device));
  if (auto *proto = tfgopt_NodeView_experimental_type(node)) {
    tf_type::FullTypeAttr type = state.attrs.importFullType(proto);
    if (!type)
      return emitError(loc, state.attrs.getError());
    add(attr::kFullType, type);
  }
  if (std::string unknown = getUnknownFields(node); !unknown.empty())
    add(encoding::kUnknownFields, builder.getStringAttr(unknown));

  // As in any protobuf map, the last entry for a key wins.
  if (attrs.size() > 16)
    llvm::stable_sort(attrs);
  else // An insertion sort needs no buffer, and most files are sorted.
    for (size_t next = 1; next < attrs.size(); ++next)
      for (size_t i = next; i > 0 && attrs[i] < attrs[i - 1]; --i)
        std::swap(attrs[i], attrs[i - 1]);
  auto haveSameName = [](NamedAttribute a, NamedAttribute b) {
    return a.getName() == b.getName();
  };
  attrs.erase(attrs.begin(),
              std::unique(attrs.rbegin(), attrs.rend(), haveSameName).base());
  return success();
}

LogicalResult BodyImporter::reserveOutputs(int64_t count, Location loc) {
  if (count <= kMaxListLength && (state.outputBudget -= count) >= 0)
    return success();
  return emitError(loc, "has ")
         << count << " outputs; the limit is " << kMaxListLength
         << " for a node, and " << ImportState::kFreeOutputs
         << " plus one for each byte for the whole graph";
}

static StringAttr getOutputName(Builder &builder, StringRef name,
                                int64_t index) {
  return builder.getStringAttr(name + ":" + Twine(index));
}

LogicalResult BodyImporter::inferOutputs(const ImportState::OpType &type,
                                         Location loc,
                                         SmallVectorImpl<Type> &types) {
  outputNames.clear();
  if (function && function.getGeneric()) {
    if (type.signature && type.signature->isFunction)
      state.calledFromGeneric.insert(
          str(tfgopt_OpDef_name(type.signature->def)));
    types.push_back(opaqueType);
    return success();
  }
  if (!type.info && !type.signature)
    return success();

  StringRef lastRead;
  auto lookup = [&](StringRef name) -> Attribute {
    lastRead = name;
    for (NamedAttribute attr : attrs)
      if (attr.getName() == name)
        return attr.getValue();
    if (type.signature) {
      const tfgopt_AttrValue *value = type.signature->findDefault(name);
      return value ? state.attrs.importValue(value) : Attribute();
    }
    const AttrInfo *attr = type.info->findAttr(name);
    return attr ? attr->getDefault(state.context) : Attribute();
  };
  for (const ArgInfo &arg :
       type.info ? type.info->outputs : ArrayRef(type.signature->outputs)) {
    size_t first = types.size();
    if (failed(appendArgTypes(state.context, arg, lookup, types)))
      return emitError(loc, "attribute '")
             << lastRead << "', which output '" << arg.name << "' depends on, "
             << (lookup(lastRead) ? "is of the wrong kind or out of range"
                                  : "is missing");
    for (size_t i = first; function && !type.info && i < types.size(); ++i)
      outputNames.push_back(getOutputName(builder, arg.name, i - first));
  }
  // Export can only derive the names for a function that returns no list.
  if (!outputNames.empty() &&
      (!type.signature->isFunction ||
       llvm::any_of(type.signature->outputs, std::mem_fn(&ArgInfo::isList)))) {
    NamedAttribute names = builder.getNamedAttr(
        attr::kOutputNames, builder.getArrayAttr(outputNames));
    attrs.insert(llvm::upper_bound(attrs, names), names);
  }
  for (Type &output : types)
    output = tf_type::getUnrankedType(output);
  return reserveOutputs(types.size(), loc);
}

Operation *BodyImporter::create(Location loc, OperationName name,
                                TypeRange types, ArrayRef<StringRef> inputs,
                                DictionaryAttr dictionary) {
  SmallVector<Value, 8> operands;
  size_t firstPending = pending.size();
  for (bool control : {false, true}) {
    for (StringRef text : inputs) {
      if (text.starts_with("^") != control)
        continue;
      Value value = resolve(parseInput(text));
      if (!value)
        pending.push_back({nullptr, unsigned(operands.size()), text});
      operands.push_back(value ? value : placeholderBlock.getArgument(0));
    }
  }
  Operation *op = Operation::create(loc, name, types, operands, dictionary,
                                    /*properties=*/nullptr, /*successors=*/{},
                                    /*numRegions=*/0);
  block.push_back(op);
  for (size_t i = firstPending; i < pending.size(); ++i)
    pending[i].user = op;
  return op;
}

void BodyImporter::addReturn(ArrayRef<std::string> inputs,
                             ArrayAttr controlAttrs) {
  OperationName name(tfg::ReturnOp::getOperationName(), state.context);
  NamedAttribute attr(tfg::ReturnOp::getControlRetAttrsAttrName(name),
                      controlAttrs);
  create(function.getLoc(), name, {},
         SmallVector<StringRef>(inputs.begin(), inputs.end()),
         builder.getDictionaryAttr(attr));
}

//===----------------------------------------------------------------------===//
// Edges
//===----------------------------------------------------------------------===//

BodyImporter::Input BodyImporter::parseInput(StringRef text) const {
  Input input{text, text, {}};
  input.isControl = input.producer.consume_front("^");
  if (input.isControl)
    return input;
  if (!text.empty() && llvm::isDigit(text.back())) {
    auto [head, tail] = text.rsplit(':');
    if (uint32_t index; !tail.getAsInteger(10, index))
      input = {text, head, {}, index};
  }
  if (function)
    std::tie(input.producer, input.output) = input.producer.split(':');
  return input;
}

Value BodyImporter::resolve(const Input &input) {
  if (input.isControl) {
    if (Operation *op = nodes.lookup(input.producer))
      return op->getResults().back();
    // A node of that name may still come, but TensorFlow would reject it.
    auto argument = arguments.find(input.producer);
    return argument == arguments.end()
               ? Value()
               : function.getInputToken(argument->second);
  }
  if (function)
    return function.getGeneric() ? resolveInGenericFunction(input)
                                 : resolveInFunction(input);
  Operation *op = nodes.lookup(input.producer);
  int64_t index = std::max<int64_t>(input.index, 0);
  return op && index + 1 < op->getNumResults() ? op->getResult(index) : Value();
}

Value BodyImporter::resolveInFunction(const Input &input) {
  if (input.output.empty()) {
    auto argument = arguments.find(input.producer);
    return argument == arguments.end() ? Value()
                                       : function.getInput(argument->second);
  }
  Operation *op = nodes.lookup(input.producer);
  if (!op)
    return {};
  Node node(op);
  if (!node.getInfo())
    return namedOutputs.lookup(
        {op, getOutputName(builder, input.output, input.index)});
  unsigned first = 0;
  for (const ArgInfo &arg : node.getInfo()->outputs) {
    unsigned length =
        *getArgLength(arg, [&](StringRef name) { return node.getAttr(name); });
    if (arg.name == input.output)
      return input.index < length ? op->getResult(first + input.index)
                                  : Value();
    first += length;
  }
  return {};
}

Value BodyImporter::resolveInGenericFunction(const Input &input) {
  Value whole;
  if (!input.output.empty()) {
    if (Operation *op = nodes.lookup(input.producer))
      whole = op->getResult(0);
  } else if (auto it = arguments.find(input.producer); it != arguments.end()) {
    whole = function.getInput(it->second);
  }
  if (!whole || (input.output.empty() && input.index < 0))
    return whole;
  if (input.index > kMaxListLength)
    return {};
  OpBuilder inserter(state.context);
  inserter.setInsertionPointAfterValue(whole);
  return tfg::GetResultOp::create(inserter, whole.getLoc(), opaqueType, whole,
                                  input.output, input.index);
}

LogicalResult BodyImporter::addUnknownOutputs() {
  llvm::MapVector<Operation *, std::set<std::pair<StringRef, int64_t>>> used;
  for (const PendingInput &use : pending) {
    Input input = parseInput(use.text);
    Operation *op = nodes.lookup(input.producer);
    if (!input.isControl && unknownNodes.contains(op) &&
        !(function && input.output.empty()))
      used[op].emplace(input.output, std::max<int64_t>(input.index, 0));
  }

  DenseMap<Operation *, Operation *> replacements;
  for (auto &[op, outputs] : used) {
    int64_t count = function ? outputs.size() : outputs.rbegin()->second + 1;
    if (failed(reserveOutputs(count, op->getLoc())))
      return failure();
    SmallVector<Type> types(count, opaqueType);
    types.push_back(controlType);
    Operation *grown = Operation::create(
        op->getLoc(), op->getName(), types, op->getOperands(),
        op->getAttrDictionary(), /*properties=*/nullptr, {}, /*numRegions=*/0);
    block.getOperations().insert(op->getIterator(), grown);
    op->getResult(0).replaceAllUsesWith(grown->getResults().back());
    nodes[Node(grown).getName()] = replacements[op] = grown;
    if (!function)
      continue;
    SmallVector<Attribute> names;
    for (auto [name, index] : outputs) {
      names.push_back(getOutputName(builder, name, index));
      namedOutputs[{grown, names.back()}] = grown->getResult(names.size() - 1);
    }
    grown->setAttr(attr::kOutputNames, builder.getArrayAttr(names));
  }
  for (PendingInput &use : pending)
    if (Operation *grown = replacements.lookup(use.user))
      use.user = grown;
  for (auto &[op, outputs] : used)
    op->erase();
  return success();
}

/// The signature of a user determines the dtype of an unknown op's output.
void BodyImporter::inferUnknownOutputTypes(ArrayRef<PendingInput> uses) {
  Operation *user = nullptr;
  SmallVector<Type> expected;
  for (const PendingInput &use : uses) {
    Value value = use.user->getOperand(use.operand);
    if (value.getType() != opaqueType)
      continue;
    if (user != use.user) {
      user = use.user;
      expected = isa<tfg::ReturnOp>(user)
                     ? SmallVector<Type>(function.getResultTypes())
                     : Node(user).getExpectedInputTypes();
    }
    if (use.operand < expected.size() && isa<OpResult>(value))
      value.setType(tf_type::getUnrankedType(
          getElementTypeOrSelf(expected[use.operand])));
  }
}

LogicalResult BodyImporter::reportUnresolved(const PendingInput &use) {
  Input input = parseInput(use.text);
  InFlightDiagnostic error = emitError(use.user->getLoc());
  error << (isa<tfg::ReturnOp>(use.user) ? "result '" : "input '") << use.text
        << "' does not exist: ";
  Operation *op = nodes.lookup(input.producer);
  if (function && !input.isControl && input.output.empty())
    error << "the function has no such argument, and a node's output is "
             "written 'node:output:index'";
  else if (!op)
    error << "there is no node '" << input.producer << "'";
  else if (function)
    error << Node(op).getType() << " has no such output";
  else
    error << "'" << input.producer << "' has " << op->getNumResults() - 1
          << " outputs";
  return error;
}

LogicalResult BodyImporter::finish() {
  if (!unknownNodes.empty() && failed(addUnknownOutputs()))
    return failure();
  for (const PendingInput &use : pending) {
    Value value = resolve(parseInput(use.text));
    if (!value)
      return reportUnresolved(use);
    use.user->setOperand(use.operand, value);
  }
  if (!unknownNodes.empty())
    inferUnknownOutputTypes(pending);
  return success();
}
