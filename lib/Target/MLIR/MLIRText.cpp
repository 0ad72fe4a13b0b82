#include "Target/MLIR/MLIRText.h"

#include "OpRegistry/OpInfo.h"
#include "Target/Protobuf/Source.h"

using namespace tfgopt;

size_t tfgopt::getTokenSize(StringRef text) {
  auto isWordPart = [](char c) {
    return llvm::isAlnum(c) || StringRef("_$.@%#!^-").contains(c);
  };
  if (text.starts_with("//"))
    return std::min(text.find_first_of("\n\r"), text.size());
  if (text.front() != '"')
    return std::max<size_t>(text.take_while(isWordPart).size(), 1);
  size_t end = 1;
  while (end < text.size() && text[end] != '"' && text[end] != '\n')
    end += text[end] == '\\' ? 2 : 1;
  return std::min(end + 1, text.size());
}

namespace {

constexpr size_t kMaxNesting = 1000;

/// How deep and how long some text is once its aliases are written out.
struct Extent {
  size_t depth = 0, size = 0;
};

class LimitChecker {
public:
  explicit LimitChecker(StringRef text)
      : text(text), maxAliasSize((size_t(16) << 20) + 16 * text.size()) {}

  llvm::Error run() {
    for (StringRef rest = text; !(rest = rest.ltrim()).empty();) {
      StringRef token = rest.take_front(getTokenSize(rest));
      rest = rest.drop_front(token.size());
      if (token.starts_with("//") ? visitComment(token) : visit(token, rest))
        continue;
      return makeTextError(text, token.begin(), error);
    }
    return llvm::Error::success();
  }

private:
  bool fail(const Twine &message) {
    error = message.str();
    return false;
  }

  /// MLIR finds the end of a dialect's text with no regard to comments.
  bool visitComment(StringRef comment) {
    if (dialectDepth && comment.find_first_of("<>()[]{}\"") != StringRef::npos)
      return fail("a comment inside a dialect's type or attribute cannot hold "
                  "brackets or quotes");
    return true;
  }

  bool visit(StringRef token, StringRef rest) {
    if (depth == 0)
      trackDefinition(token);
    Extent extent{0, token.size()};
    char first = token.front();
    if (StringRef("<([{").contains(first)) {
      ++depth;
      if (first == '<' && !dialectDepth && previous.end() == token.begin() &&
          previous.find_first_of("#!") != StringRef::npos)
        dialectDepth = depth;
    } else if (StringRef(">)]}").contains(first)) {
      bool isArrow = first == '>' && previous.ends_with("-") &&
                     previous.end() == token.begin();
      if (!isArrow && depth && depth-- == dialectDepth)
        dialectDepth = 0;
    } else if (first != '"' && !visitWord(token, rest, extent)) {
      return false;
    }
    beforePrevious = std::exchange(previous, token);

    if (depth + extent.depth > kMaxNesting)
      return fail("brackets nest more than " + Twine(kMaxNesting) + " deep");
    if (!definition)
      return true;
    definition->depth = std::max(definition->depth, depth + extent.depth);
    definition->size += extent.size;
    return definition->size <= maxAliasSize ||
           fail("the alias stands for more than " + Twine(maxAliasSize) +
                " bytes of text");
  }

  bool visitWord(StringRef word, StringRef rest, Extent &extent) {
    // Their expressions nest with no brackets.
    if ((word == "affine_map" || word == "affine_set") &&
        (rest.ltrim().starts_with("<") || rest.ltrim().starts_with("//")))
      return fail("a graph cannot hold an " + word);
    // A `_SwitchN` has a count in place of its results' types.
    if (uint32_t count; previous == "of" && !word.getAsInteger(0, count))
      return reserveResults(std::min<size_t>(count, kMaxListLength), word);
    size_t sigil = word.find_last_of("#!");
    if (sigil == StringRef::npos)
      return true;
    if (auto alias = aliases.find(word.substr(sigil)); alias != aliases.end())
      extent = alias->second;
    // For `%x#7`, the parser allocates eight results.
    uint32_t index;
    if (word.substr(sigil + 1).getAsInteger(10, index))
      return true;
    uint32_t &highest =
        highestResults[sigil ? word.take_front(sigil) : previous];
    uint32_t before = std::exchange(highest, std::max(index, highest));
    return reserveResults(highest - before, word);
  }

  bool reserveResults(size_t count, StringRef word) {
    return (results += count) <= kMaxListLength + text.size() ||
           fail("'" + word + "' asks for more results than the text can have");
  }

  /// At the top level, `#name =` starts the definition of an alias. It ends at
  /// a word that nothing joins to the one before.
  void trackDefinition(StringRef token) {
    size_t sigil = previous.find_last_of("#!");
    if (token == "=" && sigil != StringRef::npos) {
      definition = &(aliases[previous.substr(sigil)] = {});
      return;
    }
    bool isJoined = previous == "=" || previous == ":" || previous == "-" ||
                    (previous == ">" && beforePrevious.ends_with("-"));
    if (!isJoined && !StringRef("<([:->").contains(token.front()))
      definition = nullptr;
  }

  StringRef text, previous, beforePrevious;
  size_t maxAliasSize;
  size_t depth = 0;
  /// The depth just inside `#dialect.name<`, or 0 outside.
  size_t dialectDepth = 0;
  llvm::StringMap<Extent> aliases;
  Extent *definition = nullptr;
  llvm::StringMap<uint32_t> highestResults;
  size_t results = 0;
  std::string error;
};

} // namespace

llvm::Error tfgopt::checkTextLimits(StringRef text) {
  return LimitChecker(text).run();
}
