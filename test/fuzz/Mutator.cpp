#include "Mutator.h"

#include "OpRegistry/OpInfo.h"
#include "Target/MLIR/MLIRText.h"
#include "Target/Protobuf/Proto.h"
#include "Target/Protobuf/TextFormat.h"
#include "upb/message/copy.h"
#include "upb/reflection/def.h"
#include "upb/reflection/message.h"

#include <random>

using namespace tfgopt;
using namespace tfgopt::proto;

extern "C" size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t maxSize);

namespace {

/// A field of one message.
struct Site {
  upb_Message *message;
  const upb_FieldDef *field;
};

class Mutator {
public:
  Mutator(upb_Arena *arena, unsigned seed) : arena(arena), random(seed) {}

  void mutate(upb_Message *root, const upb_MessageDef *schema) {
    collect(root, schema);
    do
      change(!present.empty() && below(8) ? pick(present) : pick(all));
    while (below(2));
  }

private:
  size_t below(size_t bound) { return random() % bound; }

  template <typename Range>
  llvm::detail::ValueOfRange<const Range> pick(const Range &range) {
    return *std::next(std::begin(range), below(std::size(range)));
  }

  void collect(upb_Message *message, const upb_MessageDef *schema) {
    for (int i = 0; i < upb_MessageDef_FieldCount(schema); ++i)
      all.push_back({message, upb_MessageDef_Field(schema, i)});
    const upb_FieldDef *field;
    upb_MessageValue value;
    size_t position = kUpb_Message_Begin;
    while (
        upb_Message_Next(message, schema, nullptr, &field, &value, &position)) {
      present.push_back({message, field});
      bool isList = upb_FieldDef_IsRepeated(field);
      for (size_t i = 0; i < (isList ? upb_Array_Size(value.array_val) : 1);
           ++i) {
        upb_MessageValue item =
            isList ? upb_Array_Get(value.array_val, i) : value;
        seen[field].push_back(item);
        if (const upb_MessageDef *inner = upb_FieldDef_MessageSubDef(field))
          collect(const_cast<upb_Message *>(item.msg_val), inner);
      }
    }
  }

  void change(Site site) {
    auto [message, field] = site;
    if (!upb_FieldDef_IsRepeated(field)) {
      if (below(8))
        upb_Message_SetFieldByDef(
            message, field,
            draw(field, upb_Message_GetFieldByDef(message, field)), arena);
      else
        upb_Message_ClearFieldByDef(message, field);
      return;
    }
    upb_Array *list = upb_Message_Mutable(message, field, arena).array;
    size_t size = upb_Array_Size(list), index = size ? below(size) : 0;
    upb_MessageValue old = size ? upb_Array_Get(list, index) : zero();
    if (!size || !below(4))
      upb_Array_Append(list, draw(field, old), arena);
    else if (!below(3))
      upb_Array_Delete(list, index, 1);
    else
      upb_Array_Set(list, index, draw(field, old));
  }

  static upb_MessageValue zero() { return upb_MessageValue_Zero(); }

  upb_MessageValue draw(const upb_FieldDef *field, upb_MessageValue old) {
    ArrayRef<upb_MessageValue> others = seen[field];
    upb_MessageValue value = zero();
    if (const upb_MessageDef *schema = upb_FieldDef_MessageSubDef(field)) {
      const upb_MiniTable *table = upb_MessageDef_MiniTable(schema);
      value.msg_val =
          others.empty()
              ? upb_Message_New(table, arena)
              : upb_Message_DeepClone(pick(others).msg_val, table, arena);
      return value;
    }
    if (!others.empty() && !below(3))
      return pick(others);
    constexpr double kReals[] = {0,    -0.0,  1,        -1, 0.5,
                                 1e30, 1e-40, INFINITY, NAN};
    switch (upb_FieldDef_CType(field)) {
    case kUpb_CType_String:
    case kUpb_CType_Bytes:
      value.str_val =
          view(StringRef(drawString(field, str(old.str_val))).copy(strings));
      break;
    case kUpb_CType_Bool:
      value.bool_val = !old.bool_val;
      break;
    case kUpb_CType_Enum:
      value.int32_val = below(36);
      break;
    case kUpb_CType_Float:
      value.float_val = pick(kReals);
      break;
    case kUpb_CType_Double:
      value.double_val = pick(kReals);
      break;
    default:
      value.uint64_val = drawInteger();
    }
    return value;
  }

  /// Small, or next to a power of two at which sizes overflow.
  uint64_t drawInteger() {
    constexpr int kPowers[] = {8, 16, 20, 30, 31, 32, 40, 57, 62, 63};
    if (below(3))
      return below(8) - 2;
    uint64_t power = uint64_t(1) << pick(kPowers);
    return (below(4) ? power : -power) - below(2);
  }

  std::string drawString(const upb_FieldDef *field, StringRef old) {
    StringRef name = upb_FieldDef_Name(field);
    if (name == "op") {
      const OpInfo *current = lookupOpInfo(old);
      // With as many inputs, the node is more likely to be rewritten.
      for (int tries = 0;; ++tries)
        if (const OpInfo *info = pick(getKnownOps());
            !current || tries > 8 ||
            info->inputs.size() == current->inputs.size())
          return info->name.str();
    }
    if (name == "input") {
      ArrayRef<upb_MessageValue> nodes = seen[upb_MessageDef_FindFieldByName(
          upb_FieldDef_ContainingType(field), "name")];
      constexpr const char *kSuffixes[] = {"", "", "", ":1", ":output:0"};
      std::string node = nodes.empty() ? "" : str(pick(nodes).str_val).str();
      return below(4) ? node + pick(kSuffixes) : "^" + node;
    }
    std::string bytes = old.str();
    if (name == "tensor_content" && bytes.size() >= 4) {
      size_t width = bytes.size() >= 8 && below(2) ? 8 : 4;
      uint64_t number = drawInteger();
      std::memcpy(&bytes[below(bytes.size() / width) * width], &number, width);
      return bytes;
    }
    bytes.resize(old.size() + 8);
    bytes.resize(LLVMFuzzerMutate(reinterpret_cast<uint8_t *>(bytes.data()),
                                  old.size(), bytes.size()));
    return bytes;
  }

  /// The ops that some pass has a rule, kernel or shape function for.
  static ArrayRef<const OpInfo *> getKnownOps() {
    static const auto ops = [] {
      std::vector<const OpInfo *> known;
      for (const auto &entry : getAllOpInfos())
        if (entry.second.id != OpInfo().id)
          known.push_back(&entry.second);
      return known;
    }();
    return ops;
  }

  upb_Arena *arena;
  std::minstd_rand random;
  llvm::BumpPtrAllocator strings;
  std::vector<Site> all, present;
  DenseMap<const upb_FieldDef *, std::vector<upb_MessageValue>> seen;
};

} // namespace

std::optional<std::string>
tfgopt::mutateMessage(StringRef wire, StringRef schemaName, unsigned seed) {
  Arena arena;
  const upb_MessageDef *schema = getSchema(schemaName);
  const upb_MiniTable *table = upb_MessageDef_MiniTable(schema);
  upb_Message *message = upb_Message_New(table, arena);
  if (upb_Decode(wire.data(), wire.size(), message, table, nullptr, 0, arena) !=
      kUpb_DecodeStatus_Ok)
    return std::nullopt;
  Mutator mutator(arena, seed);
  mutator.mutate(message, schema);
  char *data;
  size_t size;
  if (upb_Encode(message, table, 0, arena, &data, &size) !=
      kUpb_EncodeStatus_Ok)
    return std::nullopt;
  return std::string(data, size);
}

std::string tfgopt::mutateText(StringRef text, unsigned seed) {
  std::minstd_rand random(seed);
  bool byLine = random() % 4 == 0;
  std::vector<StringRef> parts;
  for (StringRef rest = text; !(rest = rest.ltrim()).empty();) {
    parts.push_back(
        rest.take_front(byLine ? rest.find('\n') : getTokenSize(rest)));
    rest = rest.drop_front(parts.back().size());
  }
  if (parts.empty())
    return "";
  auto kindOf = [](StringRef part) {
    return llvm::isDigit(part[0])   ? '0'
           : llvm::isLower(part[0]) ? 'a'
           : llvm::isUpper(part[0]) ? 'A'
                                    : part[0];
  };
  StringRef old = parts[random() % parts.size()];
  llvm::erase_if(parts,
                 [&](StringRef part) { return kindOf(part) != kindOf(old); });
  if (kindOf(old) == '0')
    parts.insert(parts.end(), {"0", "-1", "2147483648", "9223372036854775807"});
  StringRef other = parts[random() % parts.size()];
  std::string forms[] = {"", other.str(), other.str(),
                         (old + (byLine ? "\n" : ", ") + other).str()};
  std::string result = text.str();
  return result.replace(old.begin() - text.begin(), old.size(),
                        forms[random() % std::size(forms)]);
}
