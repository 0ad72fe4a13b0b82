#include "Dialect/TFG/IR/NodeSyntax.h"

#include "Dialect/TFG/IR/Node.h"

using namespace tfgopt;
using tf_type::isControl;

namespace {
/// An attribute that is written `keyword("text")`.
struct KeywordAttr {
  StringLiteral keyword, name;
};
} // namespace

static constexpr KeywordAttr kKeywordAttrs[] = {
    {"device", attr::kDevice},
    {"assigned_device", attr::kAssignedDevice},
    {"name", attr::kName}};

static ParseResult parseKeywordAttrs(OpAsmParser &parser,
                                     NamedAttrList &attrs) {
  for (auto [keyword, name] : kKeywordAttrs) {
    if (failed(parser.parseOptionalKeyword(keyword)))
      continue;
    std::string text;
    if (parser.parseLParen() || parser.parseString(&text) ||
        parser.parseRParen())
      return failure();
    attrs.append(name, parser.getBuilder().getStringAttr(text));
  }
  return success();
}

/// Parses `: (inputs) -> (outputs)`, `: inputs` or nothing.
static ParseResult parseNodeTypes(OpAsmParser &parser,
                                  SmallVectorImpl<Type> &inputs,
                                  SmallVectorImpl<Type> &outputs) {
  if (parser.parseOptionalColonTypeList(inputs))
    return failure();
  if (inputs.size() == 1) {
    if (auto type = dyn_cast<FunctionType>(inputs.front())) {
      inputs.assign(type.getInputs().begin(), type.getInputs().end());
      llvm::append_range(outputs, type.getResults());
    }
  }
  return success();
}

ParseResult tfg::parseNode(OpAsmParser &parser, OperationState &state) {
  using Delimiter = OpAsmParser::Delimiter;
  SmallVector<OpAsmParser::UnresolvedOperand> inputs, controls;
  SmallVector<Type> inputTypes;
  if (parser.parseOperandList(inputs, Delimiter::OptionalParen) ||
      parser.parseOperandList(controls, Delimiter::OptionalSquare) ||
      parseKeywordAttrs(parser, state.attributes) ||
      parser.parseOptionalAttrDict(state.attributes))
    return failure();
  SMLoc loc = parser.getCurrentLocation();
  if (parseNodeTypes(parser, inputTypes, state.types))
    return failure();
  if (inputs.size() != inputTypes.size())
    return parser.emitError(loc)
           << "the node has " << inputs.size() << " data inputs, but "
           << inputTypes.size() << " input types";

  Type control = tf_type::ControlType::get(parser.getContext());
  state.types.push_back(control);
  return failure(
      parser.resolveOperands(inputs, inputTypes, loc, state.operands) ||
      parser.resolveOperands(controls, control, state.operands));
}

void tfg::printNode(Operation *op, ArrayRef<NamedAttribute> attrs,
                    OpAsmPrinter &printer) {
  OperandRange inputs = getDataOperands(op), controls = getControlOperands(op);
  if (!inputs.empty())
    printer << '(' << inputs << ')';
  if (!controls.empty())
    printer << " [" << controls << ']';

  SmallVector<StringRef, 3> printed;
  for (auto [keyword, name] : kKeywordAttrs) {
    auto text = dyn_cast_or_null<StringAttr>(op->getDiscardableAttr(name));
    if (!text)
      continue;
    printed.push_back(name);
    if (text.empty())
      continue;
    printer << ' ' << keyword << '(';
    printer.printString(text.getValue());
    printer << ')';
  }
  printer.printOptionalAttrDict(attrs, printed);

  ResultRange outputs = op->getResults().drop_back();
  if (!outputs.empty())
    printer << " : (" << inputs.getTypes() << ") -> (" << outputs.getTypes()
            << ')';
  else if (!inputs.empty())
    printer << " : " << inputs.getTypes();
}

/// The position of the first control token that data follows, and of that data.
static std::optional<std::pair<size_t, size_t>>
findDataAfterControl(TypeRange types) {
  auto control = llvm::find_if(types, isControl);
  auto data = std::find_if_not(control, types.end(), isControl);
  if (data == types.end())
    return std::nullopt;
  return std::pair(control - types.begin(), data - types.begin());
}

static bool endsInOneToken(Operation *op) {
  return llvm::count_if(op->getResultTypes(), isControl) == 1 &&
         isControl(op->getResults().back().getType());
}

bool tfg::hasNodeSyntax(Operation *op) {
  StringRef type = op->getName().stripDialect();
  auto isWordChar = [](char c) {
    return llvm::isAlnum(c) || c == '_' || c == '$' || c == '.';
  };
  return !type.empty() && (llvm::isAlpha(type[0]) || type[0] == '_') &&
         llvm::all_of(type, isWordChar) && op->getNumRegions() == 0 &&
         endsInOneToken(op) && !findDataAfterControl(op->getOperandTypes());
}

void tfg::setResultNames(Operation *op, StringRef name,
                         OpAsmSetValueNameFn setName) {
  if (op->getNumResults() > 1)
    setName(op->getResult(0), name);
  if (op->getNumResults() > 0)
    setName(op->getResults().back(), "ctl");
}

static LogicalResult verifyOrder(Operation &op, TypeRange types,
                                 StringRef kind) {
  auto positions = findDataAfterControl(types);
  if (!positions)
    return success();
  return op.emitOpError() << "found non-control " << kind << " in position #"
                          << positions->second << " after control " << kind
                          << " in position #" << positions->first;
}

LogicalResult tfg::verifyNodes(Block &block) {
  for (Operation &op : block) {
    if (failed(verifyOrder(op, op.getOperandTypes(), "input")) ||
        failed(verifyOrder(op, op.getResultTypes(), "result")))
      return failure();
    if (isa<GetResultOp>(op) || op.hasTrait<OpTrait::IsTerminator>())
      continue;
    if (!isa_and_nonnull<TFGDialect>(op.getDialect()))
      return op.emitOpError("is not a node of the tfg dialect");
    if (!endsInOneToken(&op))
      return op.emitOpError("must have one control token, as its last result");
  }
  return success();
}
