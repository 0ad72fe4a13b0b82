#include "Conversion/Encoding.h"

#include "Dialect/TFG/IR/TypeRefinement.h"

using namespace tfgopt;
using tf_type::FuncAttr;
using tf_type::ShapeAttr;

//===----------------------------------------------------------------------===//
// Types
//===----------------------------------------------------------------------===//

TensorType tfgopt::toTFType(Type type, bool isRef) {
  auto tensor = dyn_cast<TensorType>(type);
  if (!tensor)
    return UnrankedTensorType::get(type);
  if (!isRef)
    return tensor;
  return tensor.cloneWith(
      std::nullopt,
      tf_type::RefType::get(type.getContext(), tf_type::getDType(type)));
}

Type tfgopt::toTFGType(Type type) {
  Type element = getElementTypeOrSelf(type);
  if (isa<tf_type::OpaqueTensorType>(element))
    return element;
  auto ref = dyn_cast<tf_type::RefType>(element);
  if (!ref || !isa<TensorType>(type))
    return type;
  return cast<TensorType>(type).cloneWith(
      std::nullopt, tf_type::getElementType(type.getContext(), ref.getDtype()));
}

//===----------------------------------------------------------------------===//
// The attributes of a node
//===----------------------------------------------------------------------===//

/// For a NodeDef that has an attribute of the name that means its device.
static constexpr StringLiteral kEscapedDevice = "tfg.attr.device";

static constexpr StringLiteral kOldName = "name";

/// Older text has the node's name as an attribute, and repeats in strings what
/// the types say.
static bool isOldSyntax(NamedAttribute attr, const OpInfo *info) {
  Attribute value = attr.getValue();
  if (auto list = dyn_cast<ArrayAttr>(value); list && !list.empty())
    value = list[0];
  auto text = dyn_cast<StringAttr>(value);
  if (!info || !text)
    return false;
  const AttrInfo *own = info->findAttr(attr.getName());
  if (own && own->kind.contains("string"))
    return false;
  return attr.getName() == kOldName ||
         text.getValue().starts_with("tfshape$") ||
         text.getValue().starts_with("tfdtype$");
}

static Attribute toSymbol(Attribute attr) {
  auto func = dyn_cast<FuncAttr>(attr);
  return func && !func.getCallee().getRootReference().empty() ? func.getCallee()
                                                              : attr;
}

NamedAttrList tfgopt::toTFAttrs(Node node) {
  NamedAttrList attrs;
  for (NamedAttribute attr : node->getAttrDictionary()) {
    StringRef name = attr.getName();
    Attribute value = attr.getValue();
    if (name == attr::kName || name == attr::kFed || name == attr::kLegacyCall)
      continue;
    if (name == attr::kDevice || name == tf::attr::kDevice) {
      attrs.append(name == attr::kDevice ? tf::attr::kDevice : kEscapedDevice,
                   value);
    } else if (Attribute symbol = toSymbol(value); symbol != value) {
      attrs.append(name, symbol);
      for (NamedAttribute bound : cast<FuncAttr>(value).getAttrs())
        attrs.append((name + "." + bound.getName().getValue()).str(),
                     bound.getValue());
    } else if (auto list = dyn_cast<ArrayAttr>(value);
               list && !list.empty() && llvm::all_of(list, [](Attribute item) {
                 auto func = dyn_cast<FuncAttr>(item);
                 return func && func.getAttrs().empty();
               })) {
      attrs.append(name, ArrayAttr::get(node.getContext(),
                                        llvm::map_to_vector(list, toSymbol)));
    } else {
      attrs.push_back(attr);
    }
  }
  return attrs;
}

NamedAttrList tfgopt::toTFGAttrs(Operation *op, const OpInfo *info) {
  Builder builder(op->getContext());
  NamedAttrList originalAttrs(op->getRawDictionaryAttrs());
  if (auto properties =
          dyn_cast_or_null<DictionaryAttr>(op->getPropertiesAsAttribute()))
    for (NamedAttribute property : properties)
      if (!info || info->findAttr(property.getName()))
        originalAttrs.set(property.getName(), property.getValue());

  auto toFunc = [&](Attribute symbol, const NamedAttrList &bound = {}) {
    return builder.getAttr<FuncAttr>(cast<SymbolRefAttr>(symbol),
                                     builder.getDictionaryAttr(bound));
  };
  llvm::SmallDenseMap<StringRef, NamedAttrList, 2> boundAttrs;
  SmallVector<NamedAttribute> rest;
  for (NamedAttribute attr : originalAttrs) {
    auto [head, tail] = attr.getName().getValue().split('.');
    if (!tail.empty() &&
        isa_and_nonnull<SymbolRefAttr>(originalAttrs.get(head)))
      boundAttrs[head].append(tail, attr.getValue());
    else if (!isOldSyntax(attr, info))
      rest.push_back(attr);
  }

  NamedAttrList attrs;
  for (NamedAttribute attr : rest) {
    StringRef name = attr.getName();
    Attribute value = attr.getValue();
    auto list = dyn_cast<ArrayAttr>(value);
    if (name == tf::attr::kDevice) {
      if (auto device = dyn_cast<StringAttr>(value); device && !device.empty())
        attrs.append(attr::kDevice, value);
    } else if (isa<SymbolRefAttr>(value)) {
      attrs.append(name, toFunc(value, boundAttrs.lookup(name)));
    } else if (list && !list.empty() &&
               llvm::all_of(list, llvm::IsaPred<SymbolRefAttr>)) {
      attrs.append(name, builder.getArrayAttr(llvm::map_to_vector(
                             list, [&](Attribute symbol) -> Attribute {
                               return toFunc(symbol);
                             })));
    } else {
      attrs.append(name == kEscapedDevice ? StringRef(tf::attr::kDevice) : name,
                   value);
    }
  }
  return attrs;
}

//===----------------------------------------------------------------------===//
// Attributes that are in the result types
//===----------------------------------------------------------------------===//

/// The attribute that gives the dtype behind the op's one handle, or null.
static const AttrInfo *findSubtypeAttr(const OpInfo &info) {
  if (!info.isTyped || info.outputs.size() != 1 ||
      (info.outputs[0].dtype != DType::Resource &&
       info.outputs[0].dtype != DType::Variant))
    return nullptr;
  auto *found = llvm::find_if(info.attrs, [&](const AttrInfo &attr) {
    return attr.kind == "type" && !attr.isProperty &&
           llvm::none_of(info.inputs, [&](const ArgInfo &input) {
             return input.typeAttr == attr.name;
           });
  });
  return found == info.attrs.end() ? nullptr : found;
}

static TensorType withSubtypes(Type handle, ArrayRef<TensorType> subtypes) {
  MLIRContext *context = handle.getContext();
  return cast<TensorType>(handle).cloneWith(
      std::nullopt, tf_type::getDType(handle) == DType::Resource
                        ? Type(tf_type::ResourceType::get(context, subtypes))
                        : tf_type::VariantType::get(context, subtypes));
}

void tfgopt::moveAttrsToSubtypes(const OpInfo &info, NamedAttrList &attrs,
                                 MutableArrayRef<Type> results) {
  const AttrInfo *attr = findSubtypeAttr(info);
  auto dtype =
      attr ? dyn_cast_or_null<TypeAttr>(attrs.get(attr->name)) : nullptr;
  if (!dtype || results.size() != 1 ||
      tf_type::getDType(dtype.getValue()) == DType::Invalid)
    return;
  attrs.erase(attr->name);
  TensorType held = UnrankedTensorType::get(dtype.getValue());
  if (auto shape = dyn_cast_or_null<ShapeAttr>(attrs.get("shape"))) {
    held = shape.toTensorType(dtype.getValue());
    attrs.erase("shape");
  }
  results[0] = withSubtypes(results[0], held).clone(ArrayRef<int64_t>());
}

void tfgopt::addAttrsFromTypes(const OpInfo &info, NamedAttrList &attrs,
                               TypeRange results) {
  if (!info.isTyped || results.empty())
    return;
  ArrayRef<TensorType> subtypes = getSubtypes(results[0]);
  const AttrInfo *subtypeAttr = findSubtypeAttr(info);
  if (subtypeAttr && subtypes.size() == 1)
    attrs.set(subtypeAttr->name, TypeAttr::get(subtypes[0].getElementType()));
  for (const AttrInfo &attr : info.attrs) {
    if (attr.isProperty || attrs.get(attr.name))
      continue;
    if (attr.kind == "shape" && (!subtypeAttr || subtypes.size() == 1))
      attrs.set(attr.name,
                ShapeAttr::of(subtypeAttr ? Type(subtypes[0]) : results[0]));
    // By default a While is taken to keep the shapes of its inputs.
    else if (attr.kind == "list(shape)" &&
             (attr.defaultText.empty() || info.has(trait::WhileLike)))
      attrs.set(attr.name,
                ArrayAttr::get(results[0].getContext(),
                               llvm::map_to_vector(results, [](Type type) {
                                 return Attribute(ShapeAttr::of(type));
                               })));
  }
}

//===----------------------------------------------------------------------===//
// Functions and versions
//===----------------------------------------------------------------------===//

static bool isHandle(Type type) {
  DType dtype = tf_type::getDType(type);
  return dtype == DType::Resource || dtype == DType::Variant;
}

DictionaryAttr tfgopt::toTFArgAttrs(DictionaryAttr originalAttrs, Type &type) {
  NamedAttrList attrs(originalAttrs);
  if (Attribute name = attrs.erase(attr::kArgName))
    attrs.set(tf::attr::kArgName, name);
  SmallVector<TensorType> subtypes = getHandleData(originalAttrs);
  if (isHandle(type) && !subtypes.empty() &&
      llvm::none_of(subtypes, [](Type subtype) {
        return tf_type::getDType(subtype) == DType::Invalid;
      })) {
    type = withSubtypes(type, subtypes);
    attrs.erase(attr::kHandleData);
  }
  return attrs.getDictionary(type.getContext());
}

NamedAttrList tfgopt::toTFGArgAttrs(DictionaryAttr originalAttrs, Type type) {
  Builder builder(type.getContext());
  NamedAttrList attrs(originalAttrs);
  if (Attribute name = attrs.erase(tf::attr::kArgName))
    attrs.set(attr::kArgName, name);
  if (ArrayRef<TensorType> subtypes = getSubtypes(type); !subtypes.empty())
    attrs.set(attr::kHandleData,
              builder.getTypeArrayAttr(SmallVector<Type>(subtypes)));
  return attrs;
}

DictionaryAttr tfgopt::toTFVersions(tf_type::VersionAttr version) {
  Builder b(version.getContext());
  return b.getDictionaryAttr(
      {b.getNamedAttr("bad_consumers",
                      b.getI32ArrayAttr(version.getBadConsumers())),
       b.getNamedAttr("min_consumer",
                      b.getI32IntegerAttr(version.getMinConsumer())),
       b.getNamedAttr("producer", b.getI32IntegerAttr(version.getProducer()))});
}

tf_type::VersionAttr tfgopt::toTFGVersion(MLIRContext *context,
                                          DictionaryAttr versions) {
  auto toInt = [](Attribute attr) -> int32_t {
    auto number = dyn_cast_or_null<IntegerAttr>(attr);
    return number ? number.getValue().sextOrTrunc(32).getSExtValue() : 0;
  };
  NamedAttrList fields(versions);
  auto bad = dyn_cast_or_null<ArrayAttr>(fields.get("bad_consumers"));
  return tf_type::VersionAttr::get(
      context, toInt(fields.get("producer")), toInt(fields.get("min_consumer")),
      llvm::map_to_vector(bad ? bad.getValue() : ArrayRef<Attribute>(), toInt));
}

//===----------------------------------------------------------------------===//
// Names
//===----------------------------------------------------------------------===//

Location tfgopt::getNamedLoc(Node node) {
  if (node.getName().empty())
    return node->getLoc();
  auto named = dyn_cast<NameLoc>(node->getLoc());
  return NameLoc::get(node.getNameAttr(),
                      named ? named.getChildLoc() : node->getLoc());
}

/// TensorFlow rejects a graph in which a name has other characters.
static std::string legalizeName(StringRef originalName) {
  std::string name = originalName.str();
  for (auto [i, c] : llvm::enumerate(name))
    if (!llvm::isAlnum(c) && !StringRef(i ? "_-/>" : "_").contains(c))
      c = '.';
  return name;
}

static std::string getNodeName(Location loc) {
  // TensorFlow writes fused["Type:", "node@function"].
  if (auto named = dyn_cast<NameLoc>(loc)) {
    StringRef name = named.getName();
    return name.ends_with(":") ? "" : legalizeName(name.split('@').first);
  }
  if (auto fused = dyn_cast<FusedLoc>(loc))
    for (Location part : fused.getLocations())
      if (std::string name = getNodeName(part); !name.empty())
        return name;
  if (auto inlined = dyn_cast<CallSiteLoc>(loc)) {
    std::string name = getNodeName(inlined.getCallee());
    std::string scope = name.empty() ? "" : getNodeName(inlined.getCaller());
    return scope.empty() ? name : scope + "/" + name;
  }
  return "";
}

std::string tfgopt::getNodeName(Operation *op) {
  auto old = op->getAttrOfType<StringAttr>(kOldName);
  return old && isOldSyntax({StringAttr::get(op->getContext(), kOldName), old},
                            lookupOpInfo(op))
             ? legalizeName(old)
             : ::getNodeName(op->getLoc());
}
