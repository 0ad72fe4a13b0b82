#include "Driver/Output.h"

#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Signals.h"
#include "llvm/Support/WithColor.h"

#include <random>
#include <unistd.h>

using namespace tfgopt;
namespace fs = llvm::sys::fs;

/// Returns the file that writing to `path` changes. Links are followed, even to
/// a file that does not exist yet.
static SmallString<256> resolve(StringRef path) {
  constexpr int kMaxLinks = 40;
  SmallString<256> current(path), real;
  for (int links = 0; links < kMaxLinks; ++links) {
    if (!fs::real_path(current, real))
      return real;
    fs::make_absolute(current);
    char target[PATH_MAX];
    ssize_t size = readlink(current.c_str(), target, sizeof(target));
    if (size <= 0)
      break;
    if (target[0] == '/')
      current.clear();
    else
      llvm::sys::path::remove_filename(current);
    llvm::sys::path::append(current, StringRef(target, size));
  }
  StringRef parent = llvm::sys::path::parent_path(current);
  if (parent.empty() || parent == current)
    return current;
  real = resolve(parent);
  llvm::sys::path::append(real, llvm::sys::path::filename(current));
  llvm::sys::path::remove_dots(real, /*remove_dot_dot=*/true);
  return real;
}

llvm::Error tfgopt::checkOutputPath(StringRef path, StringRef inputPath) {
  if (path == "-" || inputPath == "-")
    return llvm::Error::success();
  SmallString<256> target = resolve(path);
  for (StringRef part = target; !part.empty();
       part = llvm::sys::path::parent_path(part))
    if (fs::equivalent(part, inputPath))
      return llvm::createStringError(path +
                                     ": the output would change the input " +
                                     inputPath + "; choose another path");
  return llvm::Error::success();
}

static std::error_code writeTo(StringRef path, const Rope &bytes,
                               fs::CreationDisposition disposition) {
  std::error_code error;
  llvm::raw_fd_ostream os(path, error, disposition);
  if (error)
    return error;
  bytes.forEachPiece([&](StringRef piece) { os << piece; });
  path == "-" ? os.flush() : os.close();
  error = os.error();
  os.clear_error(); // Or else the stream would abort.
  return error;
}

static std::error_code writeAtomically(StringRef path, const Rope &bytes,
                                       bool removesOnSignal) {
  SmallString<256> target = resolve(path), partial = target;
  llvm::sys::path::remove_filename(partial);
  llvm::sys::path::append(partial, ".tfgopt-" +
                                       llvm::utohexstr(std::random_device()()) +
                                       ".partial");
  if (removesOnSignal)
    llvm::sys::RemoveFileOnSignal(partial);
  std::error_code error = writeTo(partial, bytes, fs::CD_CreateNew);
  if (!error)
    error = fs::rename(partial, target);
  if (error)
    (void)fs::remove(partial);
  return error;
}

llvm::Error tfgopt::writeFile(StringRef path, const Rope &bytes,
                              bool removesOnSignal) {
  // Renaming over a pipe or a device would replace it.
  bool isStream =
      path == "-" || (fs::exists(path) && !fs::is_regular_file(path));
  if (std::error_code error =
          isStream ? writeTo(path, bytes, fs::CD_CreateAlways)
                   : writeAtomically(path, bytes, removesOnSignal))
    return llvm::createStringError(path + ": " + error.message());
  return llvm::Error::success();
}

llvm::Error tfgopt::writeModel(const Model &model, const Format &format,
                               StringRef path, StringRef inputPath) {
  if (llvm::Error error = checkOutputPath(path, inputPath))
    return error;
  llvm::Expected<Rope> bytes = model.save(format);
  return bytes ? writeFile(path, *bytes) : bytes.takeError();
}

int tfgopt::reportToolError(llvm::Error error) {
  if (!error)
    return EXIT_SUCCESS;
  llvm::WithColor::error() << llvm::toString(std::move(error)) << '\n';
  return EXIT_FAILURE;
}
