#include "Dialect/TFG/IR/Locations.h"

using namespace tfgopt;

static constexpr StringLiteral kNodeNames = "original_node_names";
static constexpr StringLiteral kFunctionNames = "original_func_names";

Location tfgopt::getFunctionLoc(MLIRContext *context, StringRef name) {
  return NameLoc::get(StringAttr::get(context, "@" + name));
}

Location tfgopt::getNodeLoc(StringAttr name, LocationAttr function,
                            LocationAttr stack,
                            std::optional<NodeOrigin> origin) {
  if (!stack && !origin)
    return function ? NameLoc::get(name, function) : NameLoc::get(name);

  Builder b(name.getContext());
  SmallVector<Location> parts;
  for (LocationAttr part : {function, stack})
    if (part)
      parts.push_back(part);
  NamedAttrList metadata;
  if (origin) {
    metadata.append(kFunctionNames, origin->functionNames);
    metadata.append(kNodeNames, origin->nodeNames);
    for (auto [i, node] : llvm::enumerate(origin->nodeNames)) {
      auto text = cast<StringAttr>(node);
      if (i < origin->functionNames.size())
        text = b.getStringAttr(
            text.getValue() + "@" +
            cast<StringAttr>(origin->functionNames[i]).getValue());
      parts.push_back(NameLoc::get(text, b.getUnknownLoc()));
    }
  }
  return NameLoc::get(
      name, b.getFusedLoc(parts, metadata.getDictionary(b.getContext())));
}

static FusedLoc getDebugInfo(Location loc) {
  auto node = dyn_cast<NameLoc>(loc);
  return node ? dyn_cast<FusedLoc>(node.getChildLoc()) : FusedLoc();
}

bool tfgopt::hasDebugInfo(Location loc) { return getDebugInfo(loc) != nullptr; }

std::optional<NodeOrigin> tfgopt::getNodeOrigin(Location loc) {
  FusedLoc info = getDebugInfo(loc);
  auto metadata =
      info ? dyn_cast_or_null<DictionaryAttr>(info.getMetadata()) : nullptr;
  if (!metadata)
    return std::nullopt;
  NodeOrigin origin{metadata.getAs<ArrayAttr>(kNodeNames),
                    metadata.getAs<ArrayAttr>(kFunctionNames)};
  for (ArrayAttr names : {origin.nodeNames, origin.functionNames})
    if (!names || !llvm::all_of(names, llvm::IsaPred<StringAttr>))
      return std::nullopt;
  return origin;
}

static std::string describeName(NameLoc loc) {
  StringRef name = loc.getName();
  bool isFunction = name.consume_front("@");
  return ((isFunction ? "function '" : "node '") + name + "'").str();
}

std::string tfgopt::describeLocation(Location loc) {
  if (auto text = dyn_cast<FileLineColLoc>(loc); text && text.getLine())
    return ("line " + Twine(text.getLine()) + ", column " +
            Twine(text.getColumn()))
        .str();
  auto node = dyn_cast<NameLoc>(loc);
  if (!node)
    return "";
  Location scope = node.getChildLoc();
  if (FusedLoc info = getDebugInfo(loc); info && !info.getLocations().empty())
    scope = info.getLocations().front();
  auto function = dyn_cast<NameLoc>(scope);
  if (function && function.getName().getValue().starts_with("@"))
    return describeName(node) + " in " + describeName(function);
  return describeName(node);
}

static void appendFrames(Location loc, SmallVectorImpl<std::string> &frames) {
  if (auto call = dyn_cast<CallSiteLoc>(loc)) {
    appendFrames(call.getCallee(), frames);
    appendFrames(call.getCaller(), frames);
    return;
  }
  auto function = dyn_cast<NameLoc>(loc);
  auto source =
      dyn_cast<FileLineColLoc>(function ? function.getChildLoc() : loc);
  if (!source)
    return;
  frames.push_back(source.getFilename().str() + ":" +
                   std::to_string(source.getLine()));
  if (function)
    frames.back() += " in " + function.getName().str();
}

SmallVector<std::string> tfgopt::describeStack(Location loc) {
  SmallVector<std::string> frames;
  if (FusedLoc info = getDebugInfo(loc))
    for (Location part : info.getLocations())
      appendFrames(part, frames);
  return frames;
}
