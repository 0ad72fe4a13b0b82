#include "Dialect/TF/IR/OpDefVerifier.h"

#include "Evaluation/Kernels/Evaluate.h"

using namespace tfgopt;
using namespace tfgopt::tf;

static bool isOpaque(Type type) {
  return isa<tf_type::OpaqueTensorType>(getElementTypeOrSelf(type));
}

bool tf::isTensorOf(Type type, uint64_t mask) {
  if (!isa<TensorType>(type))
    return false;
  DType dtype = tf_type::getDType(type);
  return dtype == DType::Invalid ? isOpaque(type)
                                 : !mask || mask >> int(dtype) & 1;
}

//===----------------------------------------------------------------------===//
// Derived attributes
//===----------------------------------------------------------------------===//

static StringRef getLengthAttr(const ArgInfo &arg) {
  return arg.isTypeList ? arg.typeAttr : arg.numberAttr;
}

static bool haveOneLength(ArrayRef<ArgInfo> args) {
  auto lists = llvm::make_filter_range(args, std::mem_fn(&ArgInfo::isList));
  return llvm::all_of(lists, [&](const ArgInfo &arg) {
    return getLengthAttr(arg) == getLengthAttr(*lists.begin());
  });
}

bool tf::needsLengthAttrs(const OpInfo &info) {
  return !(info.hasOperandSegments || haveOneLength(info.inputs)) ||
         !(info.hasResultSegments || haveOneLength(info.outputs));
}

namespace {

class AttrDeriver {
public:
  AttrDeriver(Operation *op, const OpInfo &info)
      : op(op), info(info), builder(op->getContext()) {}

  /// `kind` is "operand" or "result".
  LogicalResult derive(ArrayRef<ArgInfo> args, TypeRange types, StringRef kind,
                       StringRef segments);

  NamedAttrList derived;

private:
  FailureOr<int64_t> getLength(ArrayRef<ArgInfo> args, size_t i, size_t count,
                               DenseI32ArrayAttr segments);
  LogicalResult derive(const ArgInfo &arg, TypeRange types, StringRef kind);
  LogicalResult bind(StringRef name, Attribute value);

  Operation *op;
  const OpInfo &info;
  Builder builder;
};

} // namespace

FailureOr<int64_t> AttrDeriver::getLength(ArrayRef<ArgInfo> args, size_t i,
                                          size_t count,
                                          DenseI32ArrayAttr segments) {
  if (!args[i].isList())
    return 1;
  if (segments && size_t(segments.size()) == args.size())
    return segments[i];
  if (haveOneLength(args)) {
    int64_t lists = llvm::count_if(args, std::mem_fn(&ArgInfo::isList));
    return (int64_t(count) + lists - int64_t(args.size())) / lists;
  }
  FailureOr<unsigned> length = getArgLength(
      args[i], [&](StringRef name) { return info.getAttr(op, name); });
  if (failed(length))
    return op->emitOpError("requires attribute '")
           << getLengthAttr(args[i]) << "', for the length of '" << args[i].name
           << "'";
  return *length;
}

LogicalResult AttrDeriver::bind(StringRef name, Attribute value) {
  Attribute earlier = derived.set(name, value);
  if (earlier && earlier != value)
    return op->emitOpError("has both ")
           << earlier << " and " << value << " for '" << name << "'";
  return success();
}

LogicalResult AttrDeriver::derive(const ArgInfo &arg, TypeRange types,
                                  StringRef kind) {
  if (!arg.numberAttr.empty() &&
      failed(bind(arg.numberAttr, builder.getI64IntegerAttr(types.size()))))
    return failure();
  uint64_t allowed = arg.typeAttr.empty()
                         ? uint64_t(1) << int(arg.dtype)
                         : info.findAttr(arg.typeAttr)->allowedDTypes;
  SmallVector<Type> dtypes;
  for (Type type : types) {
    if (!isTensorOf(type, allowed))
      return op->emitOpError()
             << kind << " '" << arg.name << "' cannot be " << type;
    if (!isOpaque(type))
      dtypes.push_back(
          tf_type::getElementType(op->getContext(), tf_type::getDType(type)));
  }
  if (arg.isTypeList)
    return dtypes.size() == types.size()
               ? bind(arg.typeAttr, builder.getTypeArrayAttr(dtypes))
               : success();
  return success(arg.typeAttr.empty() || llvm::all_of(dtypes, [&](Type dtype) {
                   return succeeded(bind(arg.typeAttr, TypeAttr::get(dtype)));
                 }));
}

LogicalResult AttrDeriver::derive(ArrayRef<ArgInfo> args, TypeRange types,
                                  StringRef kind, StringRef segmentsName) {
  auto segments = op->getAttrOfType<DenseI32ArrayAttr>(segmentsName);
  TypeRange rest = types;
  bool fits = true;
  for (size_t i = 0; fits && i < args.size(); ++i) {
    FailureOr<int64_t> length = getLength(args, i, types.size(), segments);
    if (failed(length))
      return failure();
    if (!(fits = *length >= 0 && size_t(*length) <= rest.size()))
      break;
    if (failed(derive(args[i], rest.take_front(*length), kind)))
      return failure();
    rest = rest.drop_front(*length);
  }
  if (fits && rest.empty())
    return success();
  InFlightDiagnostic error = op->emitOpError("has ");
  error << types.size() << " " << kind << "s, but its signature is (";
  llvm::interleaveComma(args, error, [&](const ArgInfo &arg) {
    error << arg.name << (arg.isList() ? "..." : "");
  });
  return error << ")";
}

FailureOr<NamedAttrList> tf::deriveAttrs(Operation *op, const OpInfo &info) {
  AttrDeriver deriver(op, info);
  if (failed(deriver.derive(info.inputs, op->getOperandTypes(), "operand",
                            kOperandSegments)) ||
      failed(deriver.derive(info.outputs, op->getResultTypes(), "result",
                            kResultSegments)))
    return failure();
  return std::move(deriver.derived);
}

//===----------------------------------------------------------------------===//
// Shapes
//===----------------------------------------------------------------------===//

FailureOr<SmallVector<ValueKnowledge, 1>>
tf::inferResults(Operation *op, ArrayRef<Attribute> constants) {
  SmallVector<ValueKnowledge, 1> results(op->getNumResults());
  ShapeFunction function = getShapeFunction(*lookupOpInfo(op));
  if (!function)
    return results;
  SmallVector<ValueKnowledge, 4> operands;
  for (auto [i, type] : llvm::enumerate(op->getOperandTypes())) {
    auto value = i < constants.size()
                     ? dyn_cast_or_null<ElementsAttr>(constants[i])
                     : nullptr;
    operands.push_back({Shape::of(value ? value.getType() : type), value});
  }
  auto pointers = llvm::to_vector_of<const ValueKnowledge *>(
      llvm::make_pointer_range(operands));
  ShapeContext context(viewOf(op), pointers, results);
  if (failed(function(context)))
    return failure();
  for (ValueKnowledge &knowledge : results)
    knowledge.shapeOf = nullptr;
  return results;
}

//===----------------------------------------------------------------------===//
// Verifying
//===----------------------------------------------------------------------===//

static bool isOfKind(Attribute value, StringRef kind) {
  if (kind.consume_front("list(")) {
    auto list = dyn_cast<ArrayAttr>(value);
    return list && llvm::all_of(list, [&](Attribute element) {
             return isOfKind(element, kind.drop_back());
           });
  }
  return llvm::StringSwitch<bool>(kind)
      .Case("bool", isa<BoolAttr>(value))
      .Case("int", isa<IntegerAttr>(value) && !isa<BoolAttr>(value))
      .Case("float", isa<FloatAttr>(value))
      .Case("string", isa<StringAttr>(value))
      .Case("type", isa<TypeAttr>(value))
      .Case("shape", isa<tf_type::ShapeAttr>(value))
      .Case("tensor", isa<ElementsAttr>(value))
      .Default(isa<SymbolRefAttr, tf_type::FuncAttr>(value));
}

static LogicalResult verifyAttrs(Operation *op, const OpInfo &info,
                                 const NamedAttrList &derived) {
  for (const AttrInfo &attr : info.attrs) {
    // A typed op takes the others from its types, down to their subtypes.
    if ((info.isTyped && !attr.isProperty) || derived.get(attr.name))
      continue;
    Attribute value = op->getAttr(attr.name);
    if (!value && attr.defaultText.empty())
      return op->emitOpError("requires attribute '") << attr.name << "'";
    // A tfg.attr_value dictionary may represent a value of any kind.
    if (value && !isOfKind(value, attr.kind) && !isa<DictionaryAttr>(value))
      return op->emitOpError("attribute '") << attr.name << "' must be of kind "
                                            << attr.kind << ", not " << value;
  }
  return success();
}

LogicalResult tf::verifySignature(Operation *op) {
  const OpInfo &info = *lookupOpInfo(op);
  FailureOr<NamedAttrList> derived = deriveAttrs(op, info);
  if (failed(derived) || failed(verifyAttrs(op, info, *derived)))
    return failure();

  FailureOr<SmallVector<ValueKnowledge, 1>> inferred = inferResults(op);
  if (failed(inferred))
    return op->emitOpError("cannot run with these attributes on operands of "
                           "types (")
           << op->getOperandTypes() << ")";
  for (auto [result, knowledge] : llvm::zip(op->getResults(), *inferred))
    if (!knowledge.shape.unify(Shape::of(result.getType())))
      return op->emitOpError("result #")
             << result.getResultNumber() << " is "
             << knowledge.shape.toType(getElementTypeOrSelf(result)) << ", not "
             << result.getType();
  return success();
}
