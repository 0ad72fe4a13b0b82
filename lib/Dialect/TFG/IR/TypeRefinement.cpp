#include "Dialect/TFG/IR/TypeRefinement.h"

using namespace tfgopt;
using tf_type::ShapeAttr;

static Type refine(Type type, ShapeAttr shape) {
  auto tensor = dyn_cast<TensorType>(type);
  if (!tensor || !shape.getRanked())
    return type;
  TensorType refined = shape.toTensorType(tensor.getElementType());
  if (!tensor.hasRank())
    return refined;
  if (failed(verifyCompatibleShape(tensor, refined)))
    return type;
  SmallVector<int64_t> dims(tensor.getShape());
  for (auto [dim, other] : llvm::zip(dims, refined.getShape()))
    dim = std::max(dim, other);
  return tensor.clone(dims);
}

void tfgopt::refineShape(Value value, ShapeAttr shape) {
  value.setType(refine(value.getType(), shape));
}

ArrayRef<TensorType> tfgopt::getSubtypes(Type type) {
  return TypeSwitch<Type, ArrayRef<TensorType>>(getElementTypeOrSelf(type))
      .Case<tf_type::ResourceType, tf_type::VariantType>(
          [](auto handle) { return handle.getSubtypes(); })
      .Default([](Type) { return ArrayRef<TensorType>(); });
}

void tfgopt::refineSubtypes(Value value, ArrayRef<TensorType> subtypes) {
  auto tensor = dyn_cast<TensorType>(value.getType());
  if (!tensor || llvm::any_of(subtypes, [](TensorType subtype) {
        return tf_type::getDType(subtype) == DType::Invalid;
      }))
    return;
  TypeSwitch<Type>(tensor.getElementType())
      .Case<tf_type::ResourceType, tf_type::VariantType>([&](auto handle) {
        if (handle.getSubtypes().empty())
          value.setType(tensor.cloneWith(
              std::nullopt,
              decltype(handle)::get(value.getContext(), subtypes)));
      });
}

std::optional<SmallVector<ShapeAttr>> tfgopt::getShapeList(Attribute attr,
                                                           size_t count) {
  auto list = dyn_cast_or_null<ArrayAttr>(attr);
  if (!list || list.size() != count ||
      !llvm::all_of(list, llvm::IsaPred<ShapeAttr>))
    return std::nullopt;
  return llvm::to_vector(list.getAsRange<ShapeAttr>());
}

void tfgopt::updateFunctionType(tfg::FuncOp function) {
  SmallVector<Type> results(function.getResultTypes());
  for (auto [result, value] :
       llvm::zip(results, getDataOperands(function.getReturn()))) {
    if (tf_type::getDType(result) != tf_type::getDType(value.getType()))
      continue;
    // A ref decays when it is returned, so only handles pass on their type.
    if (isa<tf_type::ResourceType, tf_type::VariantType>(
            getElementTypeOrSelf(value)))
      result = cast<TensorType>(result).cloneWith(std::nullopt,
                                                  getElementTypeOrSelf(value));
    result = refine(result, ShapeAttr::of(value.getType()));
  }
  function.setType(FunctionType::get(
      function.getContext(), function.getBlock().getArgumentTypes(), results));
}

SmallVector<TensorType> tfgopt::getHandleData(DictionaryAttr attrs) {
  SmallVector<TensorType> subtypes;
  if (auto handles = attrs.getAs<ArrayAttr>(attr::kHandleData))
    for (Attribute handle : handles)
      if (auto type = dyn_cast<TypeAttr>(handle);
          type && isa<TensorType>(type.getValue()))
        subtypes.push_back(cast<TensorType>(type.getValue()));
  return subtypes;
}
