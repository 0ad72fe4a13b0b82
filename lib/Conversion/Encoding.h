// Converts, in both directions, the parts of a node that the tf and tfg
// dialects encode differently.

#ifndef TFGOPT_CONVERSION_ENCODING_H
#define TFGOPT_CONVERSION_ENCODING_H

#include "Dialect/TF/IR/TF.h"
#include "Dialect/TFG/IR/Node.h"

namespace tfgopt {

/// All types of the tf dialect are tensors, and encode `isRef`.
TensorType toTFType(Type type, bool isRef = false);
Type toTFGType(Type type);

/// Returns the attributes of `node`, except its name and tfg-internal ones.
NamedAttrList toTFAttrs(Node node);
/// Returns the attributes, except the name and properties not in `info`.
NamedAttrList toTFGAttrs(Operation *op, const OpInfo *info);

/// Moves the dtype and shape of what a new handle holds into its type, for an
/// op such as VarHandleOp.
void moveAttrsToSubtypes(const OpInfo &info, NamedAttrList &attrs,
                         MutableArrayRef<Type> results);
/// Adds the dtypes and shapes that `attrs` lacks, derived from `results`.
void addAttrsFromTypes(const OpInfo &info, NamedAttrList &attrs,
                       TypeRange results);

/// Converts argument or result `attrs`. Handle data become subtypes of `type`.
DictionaryAttr toTFArgAttrs(DictionaryAttr attrs, Type &type);
NamedAttrList toTFGArgAttrs(DictionaryAttr attrs, Type type);

DictionaryAttr toTFVersions(tf_type::VersionAttr version);
/// `versions` may be null.
tf_type::VersionAttr toTFGVersion(MLIRContext *context,
                                  DictionaryAttr versions);

/// Returns the location of `node`, updated with its current name.
Location getNamedLoc(Node node);

/// Returns the name of the node that `op` came from, or an empty string.
std::string getNodeName(Operation *op);

} // namespace tfgopt

#endif // TFGOPT_CONVERSION_ENCODING_H
