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

// The kernel grants a write lease only to a file's sole user.
bool IsOpenElsewhere(const Descriptor& file) {
  return fcntl(file.get(), F_SETLEASE, F_WRLCK) != 0 || fcntl(file.get(), F_SETLEASE, F_UNLCK) != 0;
}

}  // namespace

void GradualFree::Add(Descriptor file) {
  struct stat info{};
  if (fstat(file.get(), &info) != 0 || info.st_nlink > 0 || info.st_size <= kPieceBytes || IsOpenElsewhere(file)) return;
  const MutexLock lock(mu_);
  if (files_.empty()) executor_.PostAfter(kBetweenPieces, [this] { FreeOnePiece(); });
  files_.push_back({std::move(file), info.st_size});
  bytes_ += info.st_size;
}

void GradualFree::FreeOnePiece() {
  const MutexLock lock(mu_);
  File& file = files_.front();
  const int64_t piece = std::min(file.bytes, std::max(kPieceBytes, bytes_ / kPiecesInBacklog));
  file.bytes -= piece;
  bytes_ -= piece;
  {
    const MutexUnlock unlock(mu_);
    // With no sync the pieces would add up until the journal's next commit. After a failure, closing frees it all.
    if (ftruncate(file.descriptor.get(), file.bytes) == 0) fsync(file.descriptor.get());
  }
  if (file.bytes == 0) files_.pop_front();
  if (!files_.empty()) executor_.PostAfter(kBetweenPieces, [this] { FreeOnePiece(); });
}

}  // namespace kasatka
