#include "Target/GraphDef/OpDefTable.h"

#include "Target/GraphDef/Encoding.h"

using namespace tfgopt;
using namespace tfgopt::proto;

const tfgopt_AttrValue *OpDefEntry::findDefault(StringRef name) const {
  for (const tfgopt_AttrDef *attr : items(tfgopt_OpDef_attr, def))
    if (str(tfgopt_AttrDef_name(attr)) == name)
      return tfgopt_AttrDef_default_value(attr);
  return nullptr;
}

static ArgInfo toArgInfo(const tfgopt_ArgDef *def) {
  ArgInfo arg{str(tfgopt_ArgDef_name(def))};
  arg.isTypeList = tfgopt_ArgDef_type_list_attr(def).size;
  arg.typeAttr = str(arg.isTypeList ? tfgopt_ArgDef_type_list_attr(def)
                                    : tfgopt_ArgDef_type_attr(def));
  arg.numberAttr = str(tfgopt_ArgDef_number_attr(def));
  arg.dtype =
      tf_type::symbolizeDType(tfgopt_ArgDef_type(def) % encoding::kRefOffset)
          .value_or(DType::Invalid);
  return arg;
}

void OpDefTable::add(const tfgopt_OpDef *def, bool isFunction) {
  OpDefEntry &signature = signatures[str(tfgopt_OpDef_name(def))];
  signature = {def, {}, isFunction};
  for (const tfgopt_ArgDef *output : items(tfgopt_OpDef_output_arg, def))
    signature.outputs.push_back(toArgInfo(output));
}

LogicalResult OpDefTable::addOpList(StringRef bytes) {
  auto *list = decode(tfgopt_OpListView_parse_ex, bytes, arena);
  if (!list)
    return failure();
  for (upb_StringView op : items(tfgopt_OpListView_op, list)) {
    auto *name = decode(tfgopt_OpNameView_parse_ex, str(op), arena);
    if (name && lookupOpInfo(str(tfgopt_OpNameView_name(name))))
      continue;
    auto *def = decode(tfgopt_OpDef_parse_ex, str(op), arena);
    if (!def || !tfgopt_OpDef_name(def).size)
      return failure();
    add(def, /*isFunction=*/false);
  }
  return success();
}

const OpDefEntry *OpDefTable::lookup(StringRef type) const {
  auto found = signatures.find(type);
  return found == signatures.end() ? nullptr : &found->second;
}
