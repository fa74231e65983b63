#include "wal/replay.h"

#include <algorithm>
#include <cstring>
#include <vector>

#include "base/buffer.h"
#include "base/byte_reader.h"
#include "base/logging.h"
#include "base/settings.h"
#include "fs/files.h"
#include "wal/segment.h"

namespace kasatka {
namespace {

constexpr uint64_t kReadBytes = 512 * kKiB;

// The part of a file that has been read but not yet used. It stays small enough for the processor's cache, and on HDFS
// the next part is on its way meanwhile.
class Window {
 public:
  Window(const ReadableFile& file, Buffer& storage) : file_(file), storage_(storage) {}

  std::string_view bytes() const { return bytes_; }
  bool reaches_end() const { return end_ == file_.size(); }
  void Drop(size_t count) { bytes_.remove_prefix(count); }

  // At least doubles, so that a large frame takes few tries.
  Status Widen() {
    if (!bytes_.empty()) std::memmove(storage_.data(), bytes_.data(), bytes_.size());
    storage_.Truncate(bytes_.size());
    const size_t count = std::min(std::max(kReadBytes, bytes_.size()), file_.size() - end_);
    RETURN_IF_ERROR(file_.Read(end_, {storage_.Extend(count), count}, Blocking::kAllowed));
    end_ += count;
    bytes_ = storage_.view();
    return {};
  }

 private:
  const ReadableFile& file_;
  Buffer& storage_;
  std::string_view bytes_;
  uint64_t end_ = 0;
};

// How far one segment could be read.
struct Progress {
  std::string file;
  uint64_t number = 0;
  uint64_t end = 0;
};

Status CheckReached(const Progress& progress, uint64_t synced_length) {
  if (progress.end >= synced_length) return {};
  return Error(Code::kCorruption, "the log {} is damaged at offset {}, though it was durable up to {}", progress.file,
               progress.end, synced_length);
}

Status CheckTail(const SegmentHeader& header, std::string_view tail, const Progress& progress) {
  const uint64_t synced_length = SyncedLengthAfter(header, tail, progress.end);
  RETURN_IF_ERROR(CheckReached(progress, synced_length));
  if (synced_length > 0 || BeginsFrame(header, tail)) {
    LogWarning("the log {} is torn at offset {}, in a write not known to have been synced, and is read up to there",
               progress.file, progress.end);
  }
  return {};
}

Status ApplyFrame(const Frame& frame, const std::function<Status(std::string_view)>& apply) {
  for (ByteReader in(frame.records); !in.empty();) {
    const std::string_view record = in.Bytes(in.BigEndian<uint32_t>());
    if (!in.ok()) return Error(Code::kCorruption, "a record overruns its frame");
    RETURN_IF_ERROR(apply(record));
  }
  return {};
}

Status ApplyFrames(const SegmentHeader& header, Window& window, const std::function<Status(std::string_view)>& apply,
                   Progress& progress) {
  while (true) {
    if (const std::optional<Frame> frame = DecodeFrame(header, window.bytes(), progress.end)) {
      if (const Status status = ApplyFrame(*frame, apply); !status.ok()) {
        return status.WithContext(fmt::format("the log {} at offset {}", progress.file, progress.end));
      }
      window.Drop(frame->length);
      progress.end += frame->length;
    } else if (window.reaches_end()) {
      return CheckTail(header, window.bytes(), progress);
    } else {
      RETURN_IF_ERROR(window.Widen());
    }
  }
}

}  // namespace

// The writer adds only to the newest segment, but on HDFS one that it left after a failure may still be open.
Status SealLog(FileSystem& fs, Staging& staging, const std::string& directory) {
  ASSIGN_OR_RETURN(std::vector<std::string> names, ListIfExists(fs, directory));
  std::ranges::reverse(names);
  std::vector<std::string> open;
  for (const std::string& name : names) {
    if (!SegmentNumber(name)) continue;
    std::string path = JoinPath(directory, name);
    ASSIGN_OR_RETURN(const bool is_open, fs.StartRevokingWriter(path));
    if (is_open || open.empty()) open.push_back(std::move(path));
  }
  for (const std::string& path : open) RETURN_IF_ERROR(fs.RevokeWriter(path, staging.NewPath()));
  return {};
}

Status ReplayLog(FileSystem& fs, const std::string& directory, const std::function<Status(std::string_view)>& apply) {
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ListIfExists(fs, directory));
  if (!names.empty()) RETURN_IF_ERROR(fs.Sync(directory));
  Buffer storage;
  Progress progress;
  for (const std::string& name : names) {
    const std::optional<uint64_t> number = SegmentNumber(name);
    if (!number) continue;
    const std::string path = JoinPath(directory, name);
    RETURN_IF_ERROR(fs.Sync(path));
    ASSIGN_OR_RETURN(const auto file, fs.Open(path));
    Window window(*file, storage);
    RETURN_IF_ERROR(window.Widen());

    const StatusOr<SegmentHeader> header = DecodeSegmentHeader(window.bytes());
    RETURN_IF_ERROR(header.status().WithContext("the log " + file->name()));
    if (header->number != *number) {
      return Error(Code::kCorruption, "the log {} holds segment {}", file->name(), header->number);
    }
    if (progress.number != 0) {
      if (*number != progress.number + 1) return Error(Code::kCorruption, "the log after {} is missing", progress.file);
      RETURN_IF_ERROR(CheckReached(progress, header->previous_synced_length));
    }

    progress = {file->name(), *number, header->FirstOffset()};
    window.Drop(progress.end);
    RETURN_IF_ERROR(ApplyFrames(*header, window, apply, progress));
  }
  return {};
}

}  // namespace kasatka
