#include "fs/gradual_free.h"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>

#include "base/settings.h"

namespace kasatka {
namespace {

constexpr int64_t kPieceBytes = 32 * kMiB;
constexpr Milliseconds kBetweenPieces{40};
constexpr int64_t kPiecesInBacklog = 500;  // Past that they grow, so that a dropped table's space is soon back.

enum class Users : uint8_t { kNone, kOthers, kUnknown };

// The kernel grants a write lease only to a file's sole user.
Users UsersOf(const Descriptor& file) {
  if (fcntl(file.get(), F_SETLEASE, F_WRLCK) != 0) return errno == EAGAIN ? Users::kOthers : Users::kUnknown;
  fcntl(file.get(), F_SETLEASE, F_UNLCK);
  return Users::kNone;
}

}  // namespace

void GradualFree::Add(Descriptor file) {
  struct stat info{};
  if (fstat(file.get(), &info) != 0 || info.st_nlink > 0 || info.st_size <= kPieceBytes ||
      UsersOf(file) == Users::kUnknown)
    return;
  const MutexLock lock(mu_);
  if (files_.empty()) executor_.PostAfter(kBetweenPieces, [this] { FreeOnePiece(); });
  files_.push_back({std::move(file), info.st_size});
  bytes_ += info.st_size;
}

void GradualFree::FreeOnePiece() {
  const MutexLock lock(mu_);
  const auto file = std::ranges::find(files_, Users::kNone, [](const File& one) { return UsersOf(one.descriptor); });
  if (file != files_.end()) {
    const int64_t piece = std::min(file->bytes, std::max(kPieceBytes, bytes_ / kPiecesInBacklog));
    file->bytes -= piece;
    bytes_ -= piece;
    {
      const MutexUnlock unlock(mu_);
      // With no sync the pieces would add up until the journal's next commit. After a failure, closing frees it all.
      if (ftruncate(file->descriptor.get(), file->bytes) == 0) fsync(file->descriptor.get());
    }
    if (file->bytes == 0) files_.erase(file);
  }
  if (!files_.empty()) executor_.PostAfter(kBetweenPieces, [this] { FreeOnePiece(); });
}

}  // namespace kasatka
