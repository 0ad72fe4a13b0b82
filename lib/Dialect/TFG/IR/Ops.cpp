// tfg.graph, tfg.func, tfg.return and tfg.get_result.

#include "Dialect/TFG/IR/Colocations.h"
#include "Dialect/TFG/IR/Node.h"
#include "Dialect/TFG/IR/NodeSyntax.h"
#include "mlir/Interfaces/FunctionImplementation.h"

using namespace tfgopt;
using namespace tfgopt::tfg;
using tf_type::isControl;

#define GET_OP_CLASSES
#include "dialects/TFGOps.cpp.inc"

void TFGDialect::registerStructuralOps() {
  addOperations<
#define GET_OP_LIST
#include "dialects/TFGOps.cpp.inc"
      >();
}

LogicalResult GraphOp::verify() { return verifyNodes(*getBody()); }

//===----------------------------------------------------------------------===//
// FuncOp
//===----------------------------------------------------------------------===//

void FuncOp::build(OpBuilder &builder, OperationState &state, StringRef name,
                   TypeRange inputs, TypeRange results) {
  Block &block = state.addRegion()->emplaceBlock();
  for (Type type : inputs) {
    block.addArgument(type, state.location);
    block.addArgument(builder.getType<tf_type::ControlType>(), state.location);
  }
  Properties &properties = state.getOrAddProperties<Properties>();
  properties.sym_name = builder.getStringAttr(name);
  properties.function_type =
      TypeAttr::get(builder.getFunctionType(block.getArgumentTypes(), results));
}

ReturnOp FuncOp::getReturn() { return cast<ReturnOp>(getBlock().back()); }

static DictionaryAttr orEmpty(DictionaryAttr attrs, MLIRContext *context) {
  return attrs ? attrs : DictionaryAttr::get(context);
}

DictionaryAttr FuncOp::getInputAttrs(unsigned i) {
  return orEmpty(getArgAttrDict(2 * i), getContext());
}

void FuncOp::setInputAttrs(ArrayRef<DictionaryAttr> attrs) {
  SmallVector<Attribute> interleaved;
  for (DictionaryAttr dictionary : attrs)
    interleaved.append({dictionary, DictionaryAttr::get(getContext())});
  setArgAttrsAttr(ArrayAttr::get(getContext(), interleaved));
}

unsigned FuncOp::getNumOutputs() {
  return getNumResults() - llvm::count_if(getResultTypes(), isControl);
}

DictionaryAttr FuncOp::getOutputAttrs(unsigned i) {
  return orEmpty(getResultAttrDict(i), getContext());
}

LogicalResult FuncOp::verifyBody() {
  if (getBody().empty() || getBlock().empty())
    return emitOpError("expects a non-empty block");
  Block &block = getBlock();
  if (!isa<ReturnOp>(block.back()))
    return emitOpError("expects body to be terminated with a tfg.return, but "
                       "got: ")
           << block.back().getName().getStringRef();
  if (!llvm::equal(block.getArgumentTypes(), getArgumentTypes()))
    return emitOpError("expects the block's arguments to match its type ")
           << getFunctionType();
  for (auto [i, type] : llvm::enumerate(getArgumentTypes()))
    if (isControl(type) != (i % 2 == 1) || getNumArguments() % 2)
      return emitOpError("expects each argument to be followed by one control "
                         "token");
  if (failed(verifyNodes(block)))
    return failure();

  OperandRange returned = getDataOperands(getReturn());
  if (returned.size() != getNumOutputs())
    return emitOpError("expects ")
           << getNumOutputs() << " returned values but tfg.return has "
           << returned.size();
  for (auto [i, actual] : llvm::enumerate(returned.getTypes()))
    if (!tf_type::areCastCompatible(getResultTypes()[i], actual))
      return emitOpError("type mismatch for returned value #")
             << i << ", expected " << getResultTypes()[i] << " but got "
             << actual;

  DenseIntElementsAttr keys = getResourceArgUniqueIdsKeysAttr();
  DenseIntElementsAttr values = getResourceArgUniqueIdsValuesAttr();
  if ((keys ? keys.size() : 0) != (values ? values.size() : 0))
    return emitOpError("expects as many resource_arg_unique_ids_keys as "
                       "values");
  return success();
}

/// Erases unused pure nodes. MLIR would not: an unregistered op might be a
/// terminator.
LogicalResult FuncOp::canonicalize(FuncOp function, PatternRewriter &rewriter) {
  SetVector<Operation *> worklist;
  for (Operation &op : function.getBlock())
    worklist.insert(&op);
  bool changed = false;
  while (!worklist.empty()) {
    Node node = Node::getIfNode(worklist.pop_back_val());
    if (!node || !node->use_empty() || !node.isPure())
      continue;
    for (Value operand : node->getOperands())
      worklist.insert(operand.getDefiningOp());
    rewriter.eraseOp(node.getOperation());
    changed = true;
  }
  if (changed)
    dropStaleColocations(function.getBlock());
  return success(changed);
}

/// `name` with the characters that an SSA name cannot hold written in hex.
static std::string toSSAName(StringRef name) {
  std::string result = name.empty() || llvm::isDigit(name[0]) ? "_" : "";
  for (char c : name) {
    if (llvm::isAlnum(c) || StringRef("$._-").contains(c))
      result += c;
    else
      result += llvm::utohexstr(static_cast<unsigned char>(c));
  }
  return result;
}

void FuncOp::getAsmBlockArgumentNames(Region &, OpAsmSetValueNameFn setName) {
  // `%x.ctl` only parses if its value prints as `%x`. MLIR would resolve a
  // clash in the two names separately, so they are made unique here.
  llvm::StringSet<> taken;
  for (unsigned i = 0; i < getNumInputs(); ++i) {
    auto argName = getInputAttrs(i).getAs<StringAttr>(attr::kArgName);
    if (!argName && getInputToken(i).use_empty())
      continue;
    std::string name =
        argName ? toSSAName(argName) : "arg" + std::to_string(2 * i);
    while (taken.contains(name) || taken.contains(name + ".ctl"))
      name += "_" + std::to_string(i);
    setName(getInput(i), taken.insert(name).first->getKey());
    setName(getInputToken(i), taken.insert(name + ".ctl").first->getKey());
  }
}

ParseResult FuncOp::parse(OpAsmParser &parser, OperationState &state) {
  Builder &builder = parser.getBuilder();
  (void)impl::parseOptionalVisibilityKeyword(parser, state.attributes);
  if (succeeded(parser.parseOptionalKeyword("generic")))
    state.addAttribute(getGenericAttrName(state.name), builder.getUnitAttr());

  StringAttr name;
  SmallVector<OpAsmParser::Argument> written;
  SmallVector<Type> resultTypes;
  SmallVector<DictionaryAttr> resultAttrs;
  bool isVariadic;
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseSymbolName(name, getSymNameAttrName(state.name),
                             state.attributes) ||
      function_interface_impl::parseFunctionSignatureWithArguments(
          parser, /*allowVariadic=*/false, written, isVariadic, resultTypes,
          resultAttrs) ||
      parser.parseOptionalAttrDictWithKeyword(state.attributes))
    return failure();

  SmallVector<OpAsmParser::Argument> arguments;
  SmallVector<Type> argumentTypes;
  for (OpAsmParser::Argument argument : written) {
    if (argument.ssaName.name.empty())
      return parser.emitError(loc, "expected a name for each argument");
    OpAsmParser::Argument token = argument;
    // The parser keeps the name by reference, so the context must own it.
    token.ssaName.name = builder.getStringAttr(argument.ssaName.name + ".ctl");
    token.type = builder.getType<tf_type::ControlType>();
    token.attrs = {};
    arguments.append({argument, token});
    argumentTypes.append({argument.type, token.type});
  }
  state.addAttribute(
      getFunctionTypeAttrName(state.name),
      TypeAttr::get(builder.getFunctionType(argumentTypes, resultTypes)));
  call_interface_impl::addArgAndResultAttrs(
      builder, state, arguments, resultAttrs, getArgAttrsAttrName(state.name),
      getResAttrsAttrName(state.name));
  return parser.parseRegion(*state.addRegion(), arguments);
}

void FuncOp::print(OpAsmPrinter &printer) {
  StringRef visibilityName = SymbolTable::getVisibilityAttrName();
  std::string prefix = " ";
  if (auto visibility = (*this)->getAttrOfType<StringAttr>(visibilityName))
    prefix += visibility.str() + " ";
  if (getGeneric())
    prefix += "generic ";
  printer << prefix;
  printer.printSymbolName(getSymName());

  auto breakLine = [&](size_t indent) {
    printer.printNewline();
    printer.getStream().indent(indent);
  };
  // Arguments line up, unless a long name would make every line long.
  size_t indent = std::min<size_t>(
      getOperationName().size() + prefix.size() + getSymName().size() + 2, 80);
  printer << '(';
  llvm::interleave(
      llvm::seq(getNumInputs()),
      [&](unsigned i) {
        printer.printRegionArgument(getInput(i), getInputAttrs(i).getValue());
      },
      [&] { printer << ", ", breakLine(indent); });
  printer << ')';

  if (getNumResults()) {
    breakLine(5);
    printer << "-> (";
    llvm::interleave(
        llvm::seq(getNumResults()),
        [&](unsigned i) {
          printer << getResultTypes()[i];
          printer.printOptionalAttrDict(getOutputAttrs(i).getValue());
        },
        [&] { printer << ", ", breakLine(9); });
    printer << ')';
  }

  breakLine(0);
  function_interface_impl::printFunctionAttributes(
      printer, *this,
      {visibilityName, getGenericAttrName(), getFunctionTypeAttrName(),
       getArgAttrsAttrName(), getResAttrsAttrName()});
  printer << ' ';
  printer.printRegion(getBody(), /*printEntryBlockArgs=*/false);
}

//===----------------------------------------------------------------------===//
// ReturnOp
//===----------------------------------------------------------------------===//

LogicalResult ReturnOp::verify() {
  if (getControlRetAttrs().size() != getControlOperands(*this).size())
    return emitOpError("expected as many control result attributes as there "
                       "are control operands");
  return success();
}

ParseResult ReturnOp::parse(OpAsmParser &parser, OperationState &state) {
  using Delimiter = OpAsmParser::Delimiter;
  Builder &builder = parser.getBuilder();
  SmallVector<OpAsmParser::UnresolvedOperand> values, controls;
  SmallVector<Attribute> controlAttrs;
  SmallVector<Type> types;
  auto parseControl = [&] {
    NamedAttrList attrs;
    if (parser.parseOperand(controls.emplace_back()) ||
        parser.parseOptionalAttrDict(attrs))
      return failure();
    controlAttrs.push_back(attrs.getDictionary(builder.getContext()));
    return success();
  };
  SMLoc loc = parser.getCurrentLocation();
  if (parser.parseOperandList(values, Delimiter::OptionalParen) ||
      parser.parseCommaSeparatedList(Delimiter::OptionalSquare, parseControl) ||
      parser.parseOptionalAttrDict(state.attributes) ||
      parser.parseOptionalColonTypeList(types))
    return failure();
  // `return : () -> ()` is also written for no values.
  if (types.size() == 1 && types.front() == builder.getFunctionType({}, {}))
    types.clear();
  state.addAttribute(getControlRetAttrsAttrName(state.name),
                     builder.getArrayAttr(controlAttrs));
  return failure(parser.resolveOperands(values, types, loc, state.operands) ||
                 parser.resolveOperands(controls,
                                        builder.getType<tf_type::ControlType>(),
                                        state.operands));
}

void ReturnOp::print(OpAsmPrinter &printer) {
  OperandRange values = getDataOperands(*this);
  if (!values.empty())
    printer << '(' << values << ')';
  if (!getControlRetAttrs().empty()) {
    printer << " [";
    llvm::interleaveComma(
        llvm::zip(getControlOperands(*this), getControlRetAttrs()), printer,
        [&](auto control) {
          auto [token, attrs] = control;
          printer << token;
          printer.printOptionalAttrDict(cast<DictionaryAttr>(attrs).getValue());
        });
    printer << ']';
  }
  printer.printOptionalAttrDict((*this)->getAttrs(),
                                {getControlRetAttrsAttrName()});
  if (!values.empty())
    printer << " : " << values.getTypes();
}
