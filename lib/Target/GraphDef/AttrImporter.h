// Turns AttrValues, and the types, shapes and tensors in them, into attributes.

#ifndef TFGOPT_TARGET_GRAPHDEF_ATTRIMPORTER_H
#define TFGOPT_TARGET_GRAPHDEF_ATTRIMPORTER_H

#include "Dialect/TFType/Tensors.h"
#include "Support/HashedString.h"
#include "Target/Protobuf/Proto.h"
#include "Target/Protobuf/Source.h"

namespace tfgopt {

/// A method that fails returns null, and stores the cause in `getError()`.
class AttrImporter {
public:
  /// Large tensors point into `source`.
  AttrImporter(MLIRContext *context, Source source)
      : builder(context), source(std::move(source)) {}

  /// Imports an encoded entry of `NodeDef.attr`.
  std::optional<NamedAttribute> importNodeAttr(StringRef entry);

  /// Returns whether `entry` is cached, so that a repeat costs only a lookup.
  static bool isSmall(StringRef entry) {
    return entry.size() < tf_type::kMinBlobSize;
  }

  /// Imports a map, with `prefix` before each name.
  DictionaryAttr importMap(ArrayRef<const tfgopt_AttrEntry *> entries,
                           StringRef prefix = "");

  Attribute importValue(const tfgopt_AttrValue *value);
  Type importDType(int dtype);
  tf_type::ShapeAttr importShape(const tfgopt_Shape *shape);
  RankedTensorType importTensorType(int dtype, const tfgopt_Shape *shape);
  tf_type::FullTypeAttr importFullType(const tfgopt_FullTypeDef *type);
  ArrayAttr importStrings(ArrayRef<upb_StringView> strings);

  StringRef getError() const { return error; }

private:
  std::nullptr_t fail(const Twine &message);
  std::optional<NamedAttribute> decodeNodeAttr(StringRef entry);
  Attribute importEntryValue(StringRef key, const tfgopt_AttrValue *value);
  Attribute importList(const tfgopt_AttrList *list);
  Attribute importFunc(const tfgopt_NameAttrList *func);
  Attribute importFloat(float value);
  Attribute keepEncoded(const tfgopt_AttrValue *value);

  // In TensorImporter.cpp.
  Attribute importTensor(const tfgopt_Tensor *tensor);
  Attribute importPackedFloats(const tfgopt_FloatTensorView *tensor);
  Attribute importContent(RankedTensorType type, const tfgopt_Tensor *tensor);
  Attribute importStringValues(RankedTensorType type,
                               const tfgopt_Tensor *tensor);
  Attribute importTypedValues(RankedTensorType type,
                              const tfgopt_Tensor *tensor);
  Attribute keepAsProto(RankedTensorType type, const tfgopt_Tensor *tensor);

  Builder builder;
  Source source;
  std::string error;
  /// Nearly all entries repeat, as `T = f32` does.
  DenseMap<HashedString, std::optional<NamedAttribute>> entryCache;
};

} // namespace tfgopt

#endif // TFGOPT_TARGET_GRAPHDEF_ATTRIMPORTER_H
