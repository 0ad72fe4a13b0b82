#include "Support/RopeCopy.h"

#include "Support/Memory.h"

#include <pthread.h>

using namespace tfgopt;

namespace {

/// Each thread takes the next chunk, so that a late or slow one delays little.
struct SharedCopy {
  static constexpr size_t kChunk = 2 << 20;

  const Rope &rope;
  char *buffer;
  std::atomic<size_t> nextChunk = 0;

  void run() {
    size_t position = 0, begin = kChunk * nextChunk++;
    rope.forEachPiece([&](StringRef piece) {
      size_t end = position + piece.size();
      while (begin < end) {
        size_t from = std::max(begin, position);
        size_t to = std::min(begin + kChunk, end);
        std::memcpy(buffer + from, piece.data() + (from - position), to - from);
        if (begin + kChunk > end)
          break;
        begin = kChunk * nextChunk++;
      }
      position = end;
    });
  }
};

} // namespace

void tfgopt::copyRope(const Rope &rope, char *buffer) {
  preferHugePages(buffer, rope.size());
  SharedCopy copy{rope, buffer};
  auto help = [](void *shared) -> void * {
    static_cast<SharedCopy *>(shared)->run();
    return nullptr;
  };
  // Not std::thread, which would abort if the system has no more threads.
  pthread_t helper;
  bool isHelped = rope.size() > 4 * SharedCopy::kChunk &&
                  pthread_create(&helper, nullptr, help, &copy) == 0;
  copy.run();
  if (isHelped)
    pthread_join(helper, nullptr);
}
