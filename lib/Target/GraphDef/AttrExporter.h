// Turns attributes into AttrValues.

#ifndef TFGOPT_TARGET_GRAPHDEF_ATTREXPORTER_H
#define TFGOPT_TARGET_GRAPHDEF_ATTREXPORTER_H

#include "Dialect/TFType/TFType.h"
#include "Support/Rope.h"
#include "Target/Protobuf/Proto.h"

namespace tfgopt {

/// A method that fails stores the cause in `getError()`. The messages that it
/// fills point into the attributes and into `arena`.
class AttrExporter {
public:
  /// Appends `attr` to `node` as a `NodeDef.attr` entry. Borrows large tensors.
  LogicalResult appendNodeAttr(NamedAttribute attr, Rope &node);

  LogicalResult exportEntry(StringRef key, Attribute value,
                            tfgopt_AttrEntry *entry, upb_Arena *arena);
  LogicalResult exportValue(Attribute attr, tfgopt_AttrValue *value,
                            upb_Arena *arena);
  FailureOr<int> exportDType(Type type);
  static void exportShape(tf_type::ShapeAttr attr, tfgopt_Shape *shape,
                          upb_Arena *arena);
  static void exportFullType(tf_type::FullTypeAttr attr,
                             tfgopt_FullTypeDef *type, upb_Arena *arena);

  StringRef getError() const { return error; }

private:
  /// An encoded entry: `head`, and then the bytes of a large tensor.
  struct EncodedEntry {
    StringRef head, content;
  };

  LogicalResult fail(const Twine &message);
  LogicalResult failOn(Attribute attr);
  FailureOr<EncodedEntry> encodeEntry(NamedAttribute attr);
  LogicalResult exportElement(Attribute attr, tfgopt_AttrList *list,
                              upb_Arena *arena);
  LogicalResult exportFunc(tf_type::FuncAttr attr, tfgopt_NameAttrList *func,
                           upb_Arena *arena);
  LogicalResult exportTensor(ElementsAttr attr, tfgopt_Tensor *tensor,
                             upb_Arena *arena);
  LogicalResult exportTensorProto(tf_type::TensorProtoAttr attr,
                                  tfgopt_Tensor *tensor, upb_Arena *arena);

  std::string error;
  llvm::BumpPtrAllocator allocator;
  DenseMap<NamedAttribute, EncodedEntry> entryCache;
};

} // namespace tfgopt

#endif // TFGOPT_TARGET_GRAPHDEF_ATTREXPORTER_H
