#include "Dialect/DTensor/IR/DTensor.h"

using namespace tfgopt;
using namespace tfgopt::dtensor;

#include "dialects/DTensorDialect.cpp.inc"

#define GET_ATTRDEF_CLASSES
#include "dialects/DTensorAttributes.cpp.inc"

void DTensorDialect::initialize() { addAttributes<MeshAttr, LayoutAttr>(); }

/// The text is not made of MLIR's tokens, so it is taken as it stands.
template <typename AttrT>
static Attribute parseRawText(AsmParser &parser) {
  StringRef text = static_cast<DialectAsmParser &>(parser).getFullSymbolSpec();
  if (!text.consume_front(AttrT::getMnemonic()) || !text.consume_front("<") ||
      !text.consume_back(">")) {
    parser.emitError(parser.getNameLoc(), "expected its text between < and >");
    return {};
  }
  return parser.getChecked<AttrT>(parser.getContext(), text);
}

/// Returns each dimension's size by name, or nullopt if `mesh` is malformed.
static std::optional<llvm::StringMap<int64_t>> parseMesh(StringRef mesh) {
  llvm::StringMap<int64_t> sizes;
  SmallVector<StringRef> parts, dimensions;
  mesh.split(parts, '|');
  if (parts.size() == 1)
    return mesh.empty() ? std::nullopt : std::optional(sizes);
  parts[1].split(dimensions, ',', /*MaxSplit=*/-1, /*KeepEmpty=*/false);
  for (StringRef dimension : dimensions) {
    auto [name, text] = dimension.split('=');
    int64_t size;
    if (text.getAsInteger(10, size) || size < 1 ||
        !sizes.try_emplace(name, size).second)
      return std::nullopt;
  }
  return sizes;
}

static bool hasShardingSpecs(StringRef layout) {
  return layout.starts_with("sharding_specs:") || layout.starts_with("parted:");
}

static FailureOr<SmallVector<int64_t>>
parseShardCounts(StringRef layout,
                 function_ref<InFlightDiagnostic()> emitError) {
  auto [specs, mesh] = layout.split(':').second.split(" mesh:");
  std::optional<llvm::StringMap<int64_t>> sizes = parseMesh(mesh);
  if (!sizes)
    return emitError() << "the layout has no valid mesh";
  SmallVector<int64_t> counts;
  for (StringRef spec : llvm::split(specs, ',')) {
    if (sizes->contains(spec))
      counts.push_back(sizes->lookup(spec));
    else if (spec == "unsharded" || spec == "any" || spec == "match")
      counts.push_back(1);
    else if (!spec.empty() && spec != "scalar")
      return emitError() << "the mesh has no dimension '" << spec << "'";
  }
  return counts;
}

Attribute MeshAttr::parse(AsmParser &parser, Type) {
  return parseRawText<MeshAttr>(parser);
}

void MeshAttr::print(AsmPrinter &printer) const {
  printer << '<' << getText() << '>';
}

LogicalResult MeshAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                               StringRef text) {
  if (!parseMesh(text))
    return emitError() << "expected a mesh, such as 'name|x=2|0,1|0,1|devices'";
  return success();
}

Attribute LayoutAttr::parse(AsmParser &parser, Type) {
  return parseRawText<LayoutAttr>(parser);
}

void LayoutAttr::print(AsmPrinter &printer) const {
  printer << '<' << getText() << '>';
}

LogicalResult LayoutAttr::verify(function_ref<InFlightDiagnostic()> emitError,
                                 StringRef text) {
  if (hasShardingSpecs(text))
    return parseShardCounts(text, emitError);
  if (text != "empty_layout" && !text.starts_with("maximal:"))
    return emitError() << "expected a layout, such as "
                          "'sharding_specs:x,unsharded, mesh:...'";
  return success();
}

std::optional<SmallVector<int64_t>> LayoutAttr::getShardCounts() const {
  if (!hasShardingSpecs(getText()))
    return std::nullopt;
  return *parseShardCounts(getText(), /*emitError=*/nullptr);
}
