#include "Dialect/TFG/IR/FunctionalOps.h"

#include "Dialect/TFG/IR/Node.h"
#include "Dialect/TFG/IR/NodeSyntax.h"

using namespace tfgopt;
using namespace tfgopt::tfg;
using tf_type::areCastCompatible;
using tf_type::FuncAttr;

//===----------------------------------------------------------------------===//
// Syntax
//===----------------------------------------------------------------------===//

static constexpr StringLiteral kIterations = "parallel_iterations";
static constexpr StringLiteral kIterationsOmitted =
    "tfg.default_parallel_iterations";

static IntegerAttr getDefaultIterations(MLIRContext *context) {
  return cast<IntegerAttr>(
      lookupOpInfo("While")->findAttr(kIterations)->getDefault(context));
}

static ParseResult parseFunctionalOp(OpAsmParser &parser,
                                     OperationState &state) {
  SMLoc loc = parser.getCurrentLocation();
  NamedAttrList &attrs = state.attributes;
  if (parseNode(parser, state))
    return failure();
  if (attrs.erase(kIterationsOmitted) &&
      attrs.get(kIterations) == getDefaultIterations(parser.getContext()))
    attrs.erase(kIterations);
  // Creating the op would silently drop an attribute of the wrong kind.
  return state.name.verifyInherentAttrs(attrs, [&] {
    return parser.emitError(loc) << "'" << state.name.getStringRef() << "' op ";
  });
}

static void printFunctionalOp(Operation *op, OpAsmPrinter &printer) {
  NamedAttrList attrs(op->getAttrDictionary());
  if (isa<WhileOp, StatelessWhileOp, StatefulWhileOp>(op) &&
      !attrs.get(kIterations)) {
    attrs.set(kIterations, getDefaultIterations(op->getContext()));
    attrs.set(kIterationsOmitted, UnitAttr::get(op->getContext()));
  }
  printNode(op, attrs, printer);
}

//===----------------------------------------------------------------------===//
// Verification
//===----------------------------------------------------------------------===//

/// In a generic function one value may represent a list, so nothing is known.
static bool isInGenericFunction(Operation *op) {
  auto function = dyn_cast_or_null<FuncOp>(op->getParentOp());
  return function && function.getGeneric();
}

static TypeRange getInputTypes(Operation *op, unsigned skipped) {
  OperandRange inputs = getDataOperands(op);
  return inputs.drop_front(std::min<size_t>(skipped, inputs.size())).getTypes();
}

/// Checks `types` against a list attribute such as `Tin`.
static LogicalResult verifyDTypes(Operation *op, StringRef kind,
                                  TypeRange types, ArrayAttr dtypes) {
  if (!dtypes || isInGenericFunction(op))
    return success();
  if (types.size() != dtypes.size())
    return op->emitOpError("has ") << types.size() << " " << kind << "s but "
                                   << dtypes.size() << " " << kind << " types";
  for (auto [i, dtype] : llvm::enumerate(dtypes.getAsValueRange<TypeAttr>()))
    if (!areCastCompatible(types[i], tf_type::getUnrankedType(dtype)))
      return op->emitOpError()
             << kind << " #" << i << " is incompatible with dtype " << dtype
             << ", got: " << types[i];
  return success();
}

template <typename OpT>
static LogicalResult verifySignature(OpT op, unsigned skipped, ArrayAttr inputs,
                                     ArrayAttr outputs) {
  return failure(
      failed(
          verifyDTypes(op, "argument", getInputTypes(op, skipped), inputs)) ||
      failed(verifyDTypes(op, "result", op.getOuts().getTypes(), outputs)));
}

template <typename OpT>
static LogicalResult verifyIf(OpT op) {
  return verifySignature(op, 1, op.getTinAttr(), op.getToutAttr());
}

template <typename OpT>
static LogicalResult verifyCase(OpT op) {
  return verifyIf(op);
}

template <typename OpT>
static LogicalResult verifyWhile(OpT op) {
  return verifySignature(op, 0, op.getTAttr(), op.getTAttr());
}

static LogicalResult verifyFor(ForOp op) {
  return verifySignature(op, 3, op.getTAttr(), op.getTAttr());
}

static bool hasListArguments(FuncOp function) {
  auto hasList = [](ArrayAttr all) {
    return all && llvm::any_of(all.getAsRange<DictionaryAttr>(), [](auto arg) {
             return arg.contains(attr::kNumberAttr) ||
                    arg.contains(attr::kTypeListAttr);
           });
  };
  return hasList(function.getArgAttrsAttr()) ||
         hasList(function.getResAttrsAttr());
}

/// Checks a call of `callee`, if the module defines it.
static LogicalResult verifyCall(Operation *op, SymbolTableCollection &symbols,
                                const Twine &role, FuncAttr callee,
                                TypeRange inputs, TypeRange outputs) {
  auto function =
      symbols.lookupNearestSymbolFrom<FuncOp>(op, callee.getCallee());
  if (!function || isInGenericFunction(op) ||
      (function.getGeneric() && hasListArguments(function)))
    return success();
  auto error = [&] {
    InFlightDiagnostic diagnostic = op->emitOpError(role + " function ");
    diagnostic.attachNote(function.getLoc()) << "see referenced function";
    return diagnostic;
  };

  if (function.getNumInputs() != inputs.size())
    return error() << "has " << function.getNumInputs()
                   << " arguments but was provided " << inputs.size();
  if (function.getNumOutputs() != outputs.size())
    return error() << "has " << function.getNumOutputs()
                   << " results but expected " << outputs.size();
  for (auto [i, type] : llvm::enumerate(inputs))
    if (Type expected = function.getInput(i).getType();
        !areCastCompatible(expected, type))
      return error() << "argument #" << i << " type " << expected
                     << " is not compatible with the operand's type " << type;
  for (auto [i, type] : llvm::enumerate(outputs))
    if (Type actual = function.getResultTypes()[i];
        !areCastCompatible(actual, type))
      return error() << "result #" << i << " type " << actual
                     << " is not compatible with the result's type " << type;
  return success();
}

template <typename OpT>
static LogicalResult verifyIfCallees(OpT op, SymbolTableCollection &symbols) {
  TypeRange inputs = getInputTypes(op, 1), outputs = op.getOuts().getTypes();
  return failure(failed(verifyCall(op, symbols, "then", op.getThenBranch(),
                                   inputs, outputs)) ||
                 failed(verifyCall(op, symbols, "else", op.getElseBranch(),
                                   inputs, outputs)));
}

template <typename OpT>
static LogicalResult verifyCaseCallees(OpT op, SymbolTableCollection &symbols) {
  for (auto [i, branch] : llvm::enumerate(op.getBranches()))
    if (failed(verifyCall(op, symbols, "branch #" + Twine(i),
                          cast<FuncAttr>(branch), getInputTypes(op, 1),
                          op.getOuts().getTypes())))
      return failure();
  return success();
}

template <typename OpT>
static LogicalResult verifyWhileCallees(OpT op,
                                        SymbolTableCollection &symbols) {
  TypeRange inputs = getInputTypes(op, 0);
  Type anyTensor = tf_type::OpaqueTensorType::get(op.getContext());
  return failure(failed(verifyCall(op, symbols, "cond", op.getCond(), inputs,
                                   ArrayRef(anyTensor))) ||
                 failed(verifyCall(op, symbols, "body", op.getBody(), inputs,
                                   op.getOuts().getTypes())));
}

static LogicalResult verifyForCallees(ForOp op,
                                      SymbolTableCollection &symbols) {
  // The third operand has the type of the index.
  return verifyCall(op, symbols, "body", op.getBody(), getInputTypes(op, 2),
                    op.getOuts().getTypes());
}

#define GET_OP_CLASSES
#include "dialects/TFGFunctionalOps.cpp.inc"

void TFGDialect::registerFunctionalOps() {
  addOperations<
#define GET_OP_LIST
#include "dialects/TFGFunctionalOps.cpp.inc"
      >();
}
