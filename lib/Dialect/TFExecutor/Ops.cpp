#include "Dialect/TFExecutor/TFExecutor.h"

#include "OpRegistry/OpInfo.h"
#include "mlir/Interfaces/FoldInterfaces.h"

using namespace tfgopt;
using namespace tfgopt::tf_executor;
using tf_type::areCastCompatible;

#include "dialects/TFExecutorDialect.cpp.inc"

#define GET_TYPEDEF_CLASSES
#include "dialects/TFExecutorTypes.cpp.inc"

#define GET_OP_CLASSES
#include "dialects/TFExecutorOps.cpp.inc"

namespace {
/// A constant must stay in its island, whose inputs say in which loop it runs.
struct KeepConstantsInIslands : DialectFoldInterface {
  using DialectFoldInterface::DialectFoldInterface;
  bool shouldMaterializeInto(Region *region) const final {
    return isa<IslandOp>(region->getParentOp());
  }
};
} // namespace

void TFExecutorDialect::initialize() {
  addTypes<ControlType, TokenType>();
  addOperations<
#define GET_OP_LIST
#include "dialects/TFExecutorOps.cpp.inc"
      >();
  addInterfaces<KeepConstantsInIslands>();
}

static OperandRange getData(OperandRange operands) {
  auto isControl = [](Value value) {
    return isa<ControlType>(value.getType());
  };
  return {operands.begin(), llvm::find_if(operands, isControl)};
}

static LogicalResult verifyControlsComeLast(Operation *op) {
  OperandRange operands = op->getOperands();
  if (!llvm::all_of(operands.drop_front(getData(operands).size()).getTypes(),
                    llvm::IsaPred<ControlType>))
    return op->emitOpError("has a tensor after a control operand");
  return success();
}

//===----------------------------------------------------------------------===//
// graph and island
//===----------------------------------------------------------------------===//

LogicalResult GraphOp::verifyRegions() {
  for (Operation &op : *getBody())
    if (op.getDialect() != (*this)->getDialect() || isa<GraphOp>(op))
      return op.emitOpError("must be in an island");
  Operation *fetch = getBody()->getTerminator();
  if (!llvm::equal(getData(fetch->getOperands()).getTypes(), getResultTypes()))
    return fetch->emitOpError("must give the graph's result types");
  return verifyControlsComeLast(fetch);
}

ParseResult GraphOp::parse(OpAsmParser &parser, OperationState &state) {
  Region &region = *state.addRegion();
  if (parser.parseRegion(region))
    return failure();
  ensureTerminator(region, parser.getBuilder(), state.location);
  state.addTypes(getData(region.back().back().getOperands()).getTypes());
  return parser.parseOptionalAttrDict(state.attributes);
}

void GraphOp::print(OpAsmPrinter &printer) {
  printer << ' ';
  printer.printRegion(getNodes());
  printer.printOptionalAttrDict((*this)->getAttrs());
}

LogicalResult IslandOp::verifyRegions() {
  Operation *yield = getBody()->getTerminator();
  if (!llvm::equal(yield->getOperandTypes(), getOutputs().getTypes()))
    return yield->emitOpError("must give the island's output types");
  return success();
}

static ParseResult parseControls(OpAsmParser &parser, OperationState &state,
                                 AsmParser::Delimiter delimiter) {
  SmallVector<OpAsmParser::UnresolvedOperand> controls;
  return failure(parser.parseOperandList(controls, delimiter) ||
                 parser.resolveOperands(controls,
                                        ControlType::get(parser.getContext()),
                                        state.operands));
}

ParseResult IslandOp::parse(OpAsmParser &parser, OperationState &state) {
  Region &region = *state.addRegion();
  if (parseControls(parser, state, AsmParser::Delimiter::OptionalParen))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("wraps"))) {
    Block &block = region.emplaceBlock();
    Operation *op = parser.parseGenericOperation(&block, block.begin());
    if (!op)
      return failure();
    state.location = op->getLoc();
    OpBuilder builder(parser.getContext());
    block.push_back(YieldOp::create(builder, op->getLoc(), op->getResults()));
  } else if (parser.parseRegion(region)) {
    return failure();
  }
  ensureTerminator(region, parser.getBuilder(), state.location);
  state.addTypes(region.back().back().getOperandTypes());
  state.addTypes(ControlType::get(parser.getContext()));
  return parser.parseOptionalAttrDict(state.attributes);
}

void IslandOp::print(OpAsmPrinter &printer) {
  if (!getControlInputs().empty())
    printer << '(' << getControlInputs() << ')';
  Operation &op = getBody()->front(), &yield = getBody()->back();
  if (op.getNextNode() == &yield && op.getLoc() == getLoc() &&
      llvm::equal(op.getResults(), yield.getOperands()) &&
      (*this)->getAttrs().empty()) {
    printer << " wraps ";
    return printer.printGenericOp(&op);
  }
  printer << ' ';
  printer.printRegion(getOps());
  printer.printOptionalAttrDict((*this)->getAttrs());
}

//===----------------------------------------------------------------------===//
// TF1 control flow
//===----------------------------------------------------------------------===//

namespace {

/// The types of an op's data, where its text gives only one.
struct ImpliedTypes {
  SmallVector<Type, 2> inputs, outputs;
};
using ImplyTypes = function_ref<ImpliedTypes(Type)>;

} // namespace

static Type getScalarType(Type any, unsigned width) {
  return RankedTensorType::get({}, IntegerType::get(any.getContext(), width));
}

/// The type of an op that has these data, and control tokens for the rest.
static FunctionType addControls(ImpliedTypes types, size_t numOperands) {
  MLIRContext *context = types.outputs.front().getContext();
  Type control = ControlType::get(context);
  types.inputs.resize(std::max(numOperands, types.inputs.size()), control);
  types.outputs.push_back(control);
  return FunctionType::get(context, types.inputs, types.outputs);
}

/// Parses `: type {attributes}`, with one type or that of the whole op.
static ParseResult parseTail(OpAsmParser &parser, OperationState &state,
                             ArrayRef<OpAsmParser::UnresolvedOperand> operands,
                             ImplyTypes imply) {
  SMLoc loc = parser.getCurrentLocation();
  Type type;
  if (parser.parseColonType(type))
    return failure();
  auto whole = dyn_cast<FunctionType>(type);
  if (!whole)
    whole = addControls(imply(type), operands.size());
  state.addTypes(whole.getResults());
  return failure(parser.resolveOperands(operands, whole.getInputs(), loc,
                                        state.operands) ||
                 parser.parseOptionalAttrDict(state.attributes));
}

static void printTail(OpAsmPrinter &printer, Operation *op, ImplyTypes imply,
                      ArrayRef<StringRef> elided = {}) {
  Type first = op->getResultTypes().front();
  auto whole = FunctionType::get(op->getContext(), op->getOperandTypes(),
                                 op->getResultTypes());
  bool isImplied = addControls(imply(first), op->getNumOperands()) == whole;
  printer << " : " << (isImplied ? first : whole);
  printer.printOptionalAttrDict(op->getAttrs(), elided);
}

static ParseResult parseNode(OpAsmParser &parser, OperationState &state,
                             ImplyTypes imply) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  return failure(parser.parseOperandList(operands) ||
                 parseTail(parser, state, operands, imply));
}

static void printNode(OpAsmPrinter &printer, Operation *op, ImplyTypes imply) {
  printer << ' ' << op->getOperands();
  printTail(printer, op, imply);
}

static ImpliedTypes implyForward(Type type) { return {{type}, {type}}; }
static ImpliedTypes implySwitch(Type type) {
  return {{type, getScalarType(type, 1)}, {type, type}};
}
static ImpliedTypes implyMerge(Type type) {
  return {{type, type}, {type, getScalarType(type, 32)}};
}

ParseResult SwitchOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseNode(parser, state, implySwitch);
}
void SwitchOp::print(OpAsmPrinter &p) { printNode(p, *this, implySwitch); }

ParseResult MergeOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseNode(parser, state, implyMerge);
}
void MergeOp::print(OpAsmPrinter &p) { printNode(p, *this, implyMerge); }

ParseResult ExitOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseNode(parser, state, implyForward);
}
void ExitOp::print(OpAsmPrinter &p) { printNode(p, *this, implyForward); }

ParseResult LoopCondOp::parse(OpAsmParser &parser, OperationState &state) {
  return parseNode(parser, state, implyForward);
}
void LoopCondOp::print(OpAsmPrinter &p) { printNode(p, *this, implyForward); }

static auto implySwitchN(size_t count) {
  return [count](Type type) {
    return ImpliedTypes{{type, getScalarType(type, 32)},
                        SmallVector<Type, 2>(count, type)};
  };
}

ParseResult SwitchNOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  int64_t count;
  if (parser.parseOperandList(operands, 2) || parser.parseKeyword("of") ||
      parser.parseInteger(count) ||
      parser.parseOperandList(operands, AsmParser::Delimiter::OptionalParen))
    return failure();
  if (count < 1 || count > kMaxListLength)
    return parser.emitError(parser.getNameLoc(), "cannot have ")
           << count << " outputs";
  state.addAttribute("num_outs", parser.getBuilder().getI64IntegerAttr(count));
  return parseTail(parser, state, operands, implySwitchN(count));
}

void SwitchNOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getData() << ", " << getIndex() << " of " << getNumOuts();
  if (!getControlInputs().empty())
    printer << " (" << getControlInputs() << ')';
  printTail(printer, *this, implySwitchN(getOutputs().size()), {"num_outs"});
}

LogicalResult SwitchNOp::verify() {
  if (getOutputs().empty() || getOutputs().size() != getNumOuts())
    return emitOpError("must have 'num_outs' outputs, and at least one");
  return success();
}

ParseResult EnterOp::parse(OpAsmParser &parser, OperationState &state) {
  SmallVector<OpAsmParser::UnresolvedOperand> operands;
  StringAttr frame;
  IntegerAttr iterations;
  Builder &builder = parser.getBuilder();
  if (parser.parseOperandList(operands) || parser.parseKeyword("frame") ||
      parser.parseAttribute(frame, builder.getNoneType(), "frame_name",
                            state.attributes))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("parallel_iterations")) &&
      parser.parseAttribute(iterations, builder.getI64Type(),
                            "parallel_iterations", state.attributes))
    return failure();
  if (succeeded(parser.parseOptionalKeyword("constant")))
    state.addAttribute("is_constant", builder.getBoolAttr(true));
  return parseTail(parser, state, operands, implyForward);
}

void EnterOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getOperands() << " frame ";
  printer.printString(getFrameName());
  if (getParallelIterations() != 10)
    printer << " parallel_iterations " << getParallelIterations();
  if (getIsConstant())
    printer << " constant";
  printTail(printer, *this, implyForward,
            {"frame_name", "parallel_iterations", "is_constant"});
}

ParseResult ControlTriggerOp::parse(OpAsmParser &parser,
                                    OperationState &state) {
  state.addTypes(ControlType::get(parser.getContext()));
  return failure(parseControls(parser, state, AsmParser::Delimiter::None) ||
                 parser.parseOptionalAttrDict(state.attributes));
}

void ControlTriggerOp::print(OpAsmPrinter &printer) {
  printer << ' ' << getControlInputs();
  printer.printOptionalAttrDict((*this)->getAttrs());
  // Or else the next op's results would be read as operands.
  if (getControlInputs().empty() && (*this)->getAttrs().empty())
    printer << "{}";
}

LogicalResult MergeOp::verify() {
  OperandRange inputs = ::getData(getOperands());
  if (inputs.empty())
    return emitOpError("needs at least one tensor");
  for (Type type : inputs.getTypes())
    if (!areCastCompatible(type, getOutput().getType()))
      return emitOpError("cannot merge ")
             << type << " into " << getOutput().getType();
  return verifyControlsComeLast(*this);
}

LogicalResult NextIterationSourceOp::verify() {
  if (!getToken().hasOneUse() ||
      !isa<NextIterationSinkOp>(*getToken().user_begin()))
    return emitOpError("must pass its token to exactly one Sink");
  return success();
}

LogicalResult NextIterationSinkOp::verify() {
  auto source = getToken().getDefiningOp<NextIterationSourceOp>();
  if (!source)
    return emitOpError("must take the token of a Source");
  if (!areCastCompatible(getInput().getType(), source.getOutput().getType()))
    return emitOpError("passes ") << getInput().getType() << " to a Source of "
                                  << source.getOutput().getType();
  return success();
}
