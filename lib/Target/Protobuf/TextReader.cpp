// Reads protobuf's text format, which upb cannot, and writes the wire format
// directly, so that one importer serves both.

#include "Support/Memory.h"
#include "Target/Protobuf/Proto.h"
#include "Target/Protobuf/Source.h"
#include "Target/Protobuf/TextFormat.h"

#include "upb/reflection/def.h"
#include "llvm/Support/ConvertUTF.h"
#include "llvm/Support/Endian.h"
#include "llvm/Support/LEB128.h"

#include <charconv>

using namespace tfgopt;
using namespace tfgopt::proto;

namespace {

/// Each parse method returns false after it has set `error`.
class TextReader {
public:
  explicit TextReader(StringRef text)
      : text(text), next(text.begin()), skipped(getSchema("Skipped")),
        out(reserveString(text.size() / 2)) {}

  llvm::Expected<std::string> read(const upb_MessageDef *schema) {
    if (parseFields(schema, /*closer=*/0))
      return std::move(out);
    return makeTextError(text, errorAt, error);
  }

private:
  //===--------------------------------------------------------------------===//
  // Tokens
  //===--------------------------------------------------------------------===//

  bool fail(const char *at, const Twine &message) {
    errorAt = at;
    error = message.str();
    if (at == text.end())
      error = "the text ends too early, so the file may be truncated: " + error;
    else if (!llvm::isASCII(*at))
      error += ", but found a character that is not ASCII, such as a no-break "
               "space or a curly quote";
    return false;
  }

  /// The next character that is not space or a comment; 0 at the end.
  char peek() {
    for (; next != text.end(); ++next) {
      if (*next == '#') {
        next = std::find_if(next, text.end(),
                            [](char c) { return c == '\n' || c == '\r'; });
        if (next == text.end())
          break;
      } else if (!llvm::isSpace(*next)) {
        return *next;
      }
    }
    return 0;
  }

  bool consume(char c) {
    if (peek() != c)
      return false;
    ++next;
    return true;
  }

  /// A name or an unsigned number.
  StringRef takeWord() {
    peek();
    const char *begin = next;
    bool isNumber =
        next != text.end() && (llvm::isDigit(*next) || *next == '.');
    for (; next != text.end(); ++next) {
      char c = *next;
      bool isExponentSign =
          isNumber && (c == '+' || c == '-') && llvm::toLower(next[-1]) == 'e';
      if (!llvm::isAlnum(c) && c != '_' && c != '.' && !isExponentSign)
        break;
    }
    return {begin, size_t(next - begin)};
  }

  //===--------------------------------------------------------------------===//
  // Wire format
  //===--------------------------------------------------------------------===//

  enum WireType { kVarint = 0, kFixed64 = 1, kDelimited = 2, kFixed32 = 5 };

  /// A length is known only after its contents, so it gets a fixed width.
  static constexpr unsigned kLengthWidth = 5;

  void writeVarint(uint64_t value) {
    uint8_t bytes[10];
    out.append(reinterpret_cast<char *>(bytes),
               llvm::encodeULEB128(value, bytes));
  }

  void writeTag(const upb_FieldDef *field, WireType type) {
    writeVarint(upb_FieldDef_Number(field) << 3 | type);
  }

  template <typename T>
  void writeFixed(const upb_FieldDef *field, T value) {
    writeTag(field, sizeof(T) == 4 ? kFixed32 : kFixed64);
    out.append(reinterpret_cast<char *>(&value), sizeof(T));
  }

  template <typename Fn>
  bool writeDelimited(const upb_FieldDef *field, Fn parseContents) {
    writeTag(field, kDelimited);
    out.append(kLengthWidth, 0);
    size_t begin = out.size();
    if (!parseContents())
      return false;
    if (out.size() > kMaxMessageSize)
      return fail(next, "the message is over protobuf's limit of 2 GB");
    llvm::encodeULEB128(out.size() - begin,
                        reinterpret_cast<uint8_t *>(&out[begin - kLengthWidth]),
                        kLengthWidth);
    return true;
  }

  //===--------------------------------------------------------------------===//
  // Messages
  //===--------------------------------------------------------------------===//

  bool parseFields(const upb_MessageDef *schema, char closer) {
    while (peek() != closer || (!closer && next != text.end())) {
      if (!parseField(schema))
        return false;
      consume(',') || consume(';');
    }
    return true;
  }

  /// An Any that is written as the message it holds: `[host/package.Type] {}`.
  bool parseExpandedAny(const upb_MessageDef *any) {
    StringRef url = StringRef(next, text.end() - next).take_until([](char c) {
      return c == ']';
    });
    next = url.end();
    if (!consume(']'))
      return fail(next, "expected ']'");
    consume(':');
    url = url.trim();
    const upb_MessageDef *held = getSchema(url.rsplit('.').second);
    if (!held)
      return parseMessage(skipped);
    return writeDelimited(upb_MessageDef_FindFieldByName(any, "type_url"),
                          [&] { return out += url, true; }) &&
           writeDelimited(upb_MessageDef_FindFieldByName(any, "value"),
                          [&] { return parseMessage(held); });
  }

  bool parseField(const upb_MessageDef *schema) {
    if (peek() == '[' && schema == getSchema("Any"))
      return ++next, parseExpandedAny(schema);
    StringRef name = takeWord();
    if (name.empty())
      return fail(next,
                  Twine("expected a field of ") + upb_MessageDef_Name(schema));
    const upb_FieldDef *field = upb_MessageDef_FindFieldByNameWithSize(
        schema, name.data(), name.size());
    if (!field)
      return fail(next == text.end() ? next : name.begin(),
                  Twine(upb_MessageDef_Name(schema)) + " has no field '" +
                      name + "'");
    if (!consume(':') && !upb_FieldDef_IsSubMessage(field))
      return fail(next, "expected ':' after '" + name + "'");
    if (!upb_FieldDef_IsRepeated(field) || !consume('['))
      return parseValue(field);

    if (consume(']'))
      return true;
    do {
      if (!parseValue(field))
        return false;
    } while (consume(','));
    return consume(']') || fail(next, "expected ',' or ']'");
  }

  bool parseValue(const upb_FieldDef *field) {
    switch (upb_FieldDef_CType(field)) {
    case kUpb_CType_Message:
      return writeDelimited(field, [&] {
        return parseMessage(upb_FieldDef_MessageSubDef(field));
      });
    case kUpb_CType_String:
    case kUpb_CType_Bytes:
      return writeDelimited(field, [&] { return parseStrings(); });
    case kUpb_CType_Float:
    case kUpb_CType_Double:
      return parseReal(field);
    default:
      return parseInteger(field);
    }
  }

  bool parseMessage(const upb_MessageDef *schema) {
    char closer = consume('{') ? '}' : consume('<') ? '>' : 0;
    if (!closer)
      return fail(next, "expected '{'");
    if (schema == skipped)
      return skipToCloser();
    if (++depth > kMaxDepth)
      return fail(next,
                  "messages nest more than " + Twine(kMaxDepth) + " deep");
    if (!parseFields(schema, closer))
      return false;
    --depth;
    ++next;
    return true;
  }

  bool skipToCloser() {
    size_t size = out.size();
    for (size_t open = 1; open;) {
      char c = peek();
      if (next == text.end())
        return fail(next, "expected '}'");
      if (c == '"' || c == '\'') {
        if (!parseStrings())
          return false;
        out.resize(size);
        continue;
      }
      open += (c == '{' || c == '<') - (c == '}' || c == '>');
      ++next;
    }
    return true;
  }

  //===--------------------------------------------------------------------===//
  // Numbers
  //===--------------------------------------------------------------------===//

  bool failOnValue(const upb_FieldDef *field, StringRef word) {
    return fail(next == text.end() ? next : word.begin(),
                "'" + word + "' is not a valid value of '" +
                    upb_FieldDef_Name(field) + "'");
  }

  bool parseReal(const upb_FieldDef *field) {
    bool negative = consume('-');
    StringRef word = takeWord(), digits = word;
    if (!word.empty() && !llvm::isAlpha(word[0]))
      digits.consume_back_insensitive("f");
    double value = 0;
    auto [end, status] = std::from_chars(digits.begin(), digits.end(), value);
    if (digits.empty() || end != digits.end())
      return failOnValue(field, word);
    if (status == std::errc::result_out_of_range)
      digits.getAsDouble(value); // Rounds to zero or infinity.
    value = negative ? -value : value;
    if (upb_FieldDef_CType(field) == kUpb_CType_Float)
      writeFixed(field, float(value));
    else
      writeFixed(field, value);
    return true;
  }

  /// The number behind an enum's or a bool's name.
  static std::optional<uint64_t> lookupName(const upb_FieldDef *field,
                                            StringRef word) {
    if (upb_FieldDef_CType(field) == kUpb_CType_Bool) {
      if (llvm::is_contained({"true", "True", "t"}, word))
        return 1;
      if (llvm::is_contained({"false", "False", "f"}, word))
        return 0;
    } else if (upb_FieldDef_CType(field) == kUpb_CType_Enum) {
      if (const upb_EnumValueDef *value = upb_EnumDef_FindValueByNameWithSize(
              upb_FieldDef_EnumSubDef(field), word.data(), word.size()))
        return upb_EnumValueDef_Number(value);
    }
    return std::nullopt;
  }

  static bool fits(upb_CType type, bool negative, uint64_t magnitude) {
    switch (type) {
    case kUpb_CType_Bool:
      return !negative && magnitude <= 1;
    case kUpb_CType_UInt32:
      return !negative && magnitude <= UINT32_MAX;
    case kUpb_CType_UInt64:
      return !negative;
    case kUpb_CType_Int64:
      return magnitude <= uint64_t(INT64_MAX) + negative;
    default:
      return magnitude <= uint64_t(INT32_MAX) + negative;
    }
  }

  bool parseInteger(const upb_FieldDef *field) {
    bool negative = consume('-');
    StringRef word = takeWord();
    uint64_t magnitude;
    if (std::optional<uint64_t> named = lookupName(field, word);
        named && !negative)
      magnitude = *named;
    else if (word.getAsInteger(/*Radix=*/0, magnitude) ||
             !fits(upb_FieldDef_CType(field), negative, magnitude))
      return failOnValue(field, word);

    if (upb_FieldDef_Type(field) == kUpb_FieldType_Fixed64) {
      writeFixed(field, magnitude);
    } else if (upb_FieldDef_Type(field) == kUpb_FieldType_SInt64) {
      writeTag(field, kVarint);
      writeVarint(2 * magnitude - (negative && magnitude));
    } else {
      writeTag(field, kVarint);
      writeVarint(negative ? -magnitude : magnitude);
    }
    return true;
  }

  //===--------------------------------------------------------------------===//
  // Strings
  //===--------------------------------------------------------------------===//

  /// Adjacent strings are one value.
  bool parseStrings() {
    auto atString = [&] { return peek() == '"' || peek() == '\''; };
    if (!atString())
      return fail(next, "expected a quoted string");
    while (atString())
      if (!parseString())
        return false;
    return true;
  }

  /// Takes plain characters and three-digit octal escapes, up to anything else.
  /// Weights mix the two at random, so no branch distinguishes them.
  void takeCommonBytes(char quote) {
    constexpr uint32_t kOctalMask = 0xF8F8FCFF, kOctal = 0x30303000 | '\\';
    char bytes[256], *end = bytes;
    const char *at = next;
    while (end != std::end(bytes) && text.end() - at >= 4) {
      uint32_t word = llvm::support::endian::read32le(at);
      uint32_t isOctal = (word & kOctalMask) == kOctal;
      char c = word;
      if (((c == '\\') & ~isOctal) | (c == quote) | (c == '\n'))
        break;
      char escaped = (word >> 2 & 0300) | (word >> 13 & 070) | (word >> 24 & 7);
      *end++ = c ^ ((c ^ escaped) & -isOctal);
      at += 1 + 3 * isOctal;
    }
    out.append(bytes, end - bytes);
    next = at;
  }

  bool parseString() {
    const char *begin = next, *end = text.end();
    char quote = *next++;
    while (takeCommonBytes(quote), next != end && *next != '\n') {
      char c = *next++;
      if (c == quote)
        return true;
      if (c != '\\')
        out += c;
      else if (next != end && !parseEscape())
        return false;
    }
    return fail(next == end ? end : begin, "the string has no closing quote");
  }

  /// Reads up to `maxDigits` digits; null if there are under `minDigits`.
  std::optional<uint32_t> takeDigits(unsigned base, int minDigits,
                                     int maxDigits) {
    const char *begin = next;
    uint32_t value = 0;
    while (next != text.end() && next - begin < maxDigits &&
           llvm::hexDigitValue(*next) < base)
      value = value * base + llvm::hexDigitValue(*next++);
    if (next - begin < minDigits)
      return std::nullopt;
    return value;
  }

  bool parseEscape() {
    const char *backslash = next - 1;
    std::optional<uint32_t> byte = takeDigits(8, 1, 3);
    if (!byte) {
      char c = *next++;
      if (size_t i = StringRef("abfnrtv?\\'\"").find(c); i != StringRef::npos)
        byte = "\a\b\f\n\r\t\v?\\'\""[i];
      else if (c == 'x' || c == 'X')
        byte = takeDigits(16, 1, 2);
      else if ((c == 'u' || c == 'U') && parseCodePoint(c == 'u' ? 4 : 8))
        return true;
    }
    if (!byte || *byte > 0xFF)
      return fail(next == text.end() ? next : backslash, "invalid escape");
    out += char(*byte);
    return true;
  }

  bool parseCodePoint(int digits) {
    std::optional<uint32_t> point = takeDigits(16, digits, digits);
    if (point && *point >> 10 == 0xD800 >> 10 &&
        StringRef(next, text.end() - next).starts_with("\\u")) {
      next += 2;
      std::optional<uint32_t> low = takeDigits(16, 4, 4);
      if (!low || *low >> 10 != 0xDC00 >> 10)
        return false;
      point = 0x10000 + ((*point & 0x3FF) << 10) + (*low & 0x3FF);
    }
    char bytes[UNI_MAX_UTF8_BYTES_PER_CODE_POINT], *end = bytes;
    if (!point || !llvm::ConvertCodePointToUTF8(*point, end))
      return false;
    out.append(bytes, end);
    return true;
  }

  StringRef text;
  const char *next;
  const upb_MessageDef *skipped;
  unsigned depth = 0;
  std::string out;
  const char *errorAt = nullptr;
  std::string error;
};

} // namespace

llvm::Expected<std::string> proto::textToWire(StringRef text,
                                              const upb_MessageDef *schema) {
  return TextReader(text).read(schema);
}
