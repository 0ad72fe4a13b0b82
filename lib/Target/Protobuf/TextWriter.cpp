// upb has a text writer, but it calls snprintf for each escaped byte and needs
// two runs to size its output. Weights are nearly all escaped bytes.

#include "Support/Memory.h"
#include "Target/Protobuf/Proto.h"
#include "Target/Protobuf/TextFormat.h"

#include "proto/container.upbdefs.h"
#include "upb/reflection/message.h"

#include <charconv>

using namespace tfgopt;
using namespace tfgopt::proto;

const upb_MessageDef *proto::getSchema(StringRef name) {
  static const upb_DefPool *const pool = [] {
    upb_DefPool *defs = upb_DefPool_New();
    tfgopt_SavedModel_getmsgdef(defs); // Loads the files that it imports too.
    return defs;
  }();
  return upb_DefPool_FindMessageByName(pool, ("tfgopt." + name).str().c_str());
}

bool proto::hasField(const upb_MessageDef *schema, StringRef field) {
  return upb_MessageDef_FindFieldByNameWithSize(schema, field.data(),
                                                field.size());
}

namespace {

/// How one byte is written inside quotes.
struct Escape {
  char text[4];
  uint8_t size;
};

constexpr std::array<Escape, 256> makeEscapes() {
  std::array<Escape, 256> table{};
  for (unsigned c = 0; c < 256; ++c) {
    if (c >= ' ' && c <= '~')
      table[c] = {{char(c)}, 1};
    else
      table[c] = {
          {'\\', char('0' + c / 64), char('0' + c / 8 % 8), char('0' + c % 8)},
          4};
  }
  for (char c : {'"', '\'', '\\'})
    table[c] = {{'\\', c}, 2};
  table['\n'] = {{'\\', 'n'}, 2};
  table['\r'] = {{'\\', 'r'}, 2};
  table['\t'] = {{'\\', 't'}, 2};
  return table;
}

class TextWriter {
public:
  explicit TextWriter(TextLayout layout) : layout(layout) {}

  void writeMessage(const upb_Message *message, const upb_MessageDef *schema) {
    const upb_FieldDef *field;
    upb_MessageValue value;
    size_t position = kUpb_Message_Begin;
    while (
        upb_Message_Next(message, schema, nullptr, &field, &value, &position)) {
      if (!upb_FieldDef_IsRepeated(field)) {
        writeField(field, value);
        continue;
      }
      for (size_t i = 0; i < upb_Array_Size(value.array_val); ++i)
        writeField(field, upb_Array_Get(value.array_val, i));
    }
  }

  std::string out;

private:
  void startLine() {
    if (layout == TextLayout::Indented)
      out.append(2 * depth, ' ');
    else if (!out.empty())
      out += ' ';
  }

  void endLine() {
    if (layout == TextLayout::Indented)
      out += '\n';
  }

  void writeField(const upb_FieldDef *field, upb_MessageValue value) {
    startLine();
    out += upb_FieldDef_Name(field);
    if (upb_FieldDef_IsSubMessage(field)) {
      out += " {";
      endLine();
      ++depth;
      writeMessage(value.msg_val, upb_FieldDef_MessageSubDef(field));
      --depth;
      startLine();
      out += '}';
    } else {
      out += ": ";
      writeScalar(field, value);
    }
    endLine();
  }

  void writeScalar(const upb_FieldDef *field, upb_MessageValue value) {
    switch (upb_FieldDef_CType(field)) {
    case kUpb_CType_Bool:
      out += value.bool_val ? "true" : "false";
      return;
    case kUpb_CType_Float:
      return writeNumber(value.float_val);
    case kUpb_CType_Double:
      return writeNumber(value.double_val);
    case kUpb_CType_Enum:
      if (const upb_EnumValueDef *named = upb_EnumDef_FindValueByNumber(
              upb_FieldDef_EnumSubDef(field), value.int32_val)) {
        out += upb_EnumValueDef_Name(named);
        return;
      }
      [[fallthrough]];
    case kUpb_CType_Int32:
      return writeNumber(value.int32_val);
    case kUpb_CType_UInt32:
      return writeNumber(value.uint32_val);
    case kUpb_CType_Int64:
      return writeNumber(value.int64_val);
    case kUpb_CType_UInt64:
      return writeNumber(value.uint64_val);
    default:
      return writeString(str(value.str_val));
    }
  }

  template <typename T>
  void writeNumber(T number) {
    char text[32];
    char *end = std::to_chars(text, std::end(text), number).ptr;
    // Readers parse a float as a double and then round it. For a few floats
    // the shortest text does not survive being rounded twice.
    if constexpr (std::is_same_v<T, float>) {
      double read = 0;
      std::from_chars(text, end, read);
      if (float(read) != number)
        end = std::to_chars(text, std::end(text), double(number)).ptr;
    }
    out.append(text, end);
  }

  void writeString(StringRef bytes) {
    static constexpr std::array<Escape, 256> escapes = makeEscapes();
    constexpr size_t kChunk = 1024;
    char text[sizeof(Escape::text) * kChunk];
    out += '"';
    for (; !bytes.empty(); bytes = bytes.substr(kChunk)) {
      char *end = text;
      for (uint8_t byte : bytes.take_front(kChunk).bytes()) {
        std::memcpy(end, escapes[byte].text, sizeof(Escape::text));
        end += escapes[byte].size;
      }
      out.append(text, end);
    }
    out += '"';
  }

  TextLayout layout;
  unsigned depth = 0;
};

} // namespace

llvm::Expected<std::string> proto::wireToText(StringRef wire,
                                              const upb_MessageDef *schema,
                                              TextLayout layout) {
  Arena arena;
  const upb_MiniTable *table = upb_MessageDef_MiniTable(schema);
  upb_Message *message = upb_Message_New(table, arena);
  upb_DecodeStatus status =
      upb_Decode(wire.data(), wire.size(), message, table, nullptr,
                 kUpb_DecodeOption_AliasString, arena);
  if (status != kUpb_DecodeStatus_Ok)
    return llvm::createStringError(upb_DecodeStatus_String(status));
  TextWriter writer(layout);
  writer.out = reserveString(4 * wire.size());
  writer.writeMessage(message, schema);
  return std::move(writer.out);
}
