#include "wal/segment_writer.h"

#include "base/logging.h"
#include "fs/files.h"

namespace kasatka {
namespace {

constexpr size_t kMaxSpares = 4;

}  // namespace

Status SegmentWriter::Write(std::span<char> frame, bool sync) {
  if (!HasRoom()) RETURN_IF_ERROR(StartSegment());
  SealFrame(header_, length_, synced_length_, frame);
  std::string_view bytes(frame.data(), frame.size());
  std::string padded;
  if (header_.is_padded) {
    padded.resize(header_.Padded(frame.size()));
    bytes.copy(padded.data(), bytes.size());
    bytes = padded;
  }
  if (Status written = sync ? file_->AppendAndSync(bytes) : file_->Append(bytes); !written.ok()) {
    LeaveSegment();
    return written;
  }
  vouched_length_ = synced_length_;
  length_ += bytes.size();
  if (frame.size() > kFrameHeaderLength) records_end_ = length_;
  if (sync) synced_length_ = length_;
  return {};
}

Status SegmentWriter::Sync() {
  if (ended_) return StartSegment();
  if (file_ != nullptr) return SyncOrLeave();
  return next_file_ != nullptr || synced_length_ < length_ ? StartSegment() : Status();
}

Status SegmentWriter::SyncOrLeave() {
  if (synced_length_ == length_) return {};
  Status status = file_->Sync();
  if (status.ok()) {
    synced_length_ = length_;
  } else {
    LeaveSegment();
  }
  return status;
}

// If finishing works, there is nothing to copy to a disk that may be full.
void SegmentWriter::LeaveSegment() {
  if (file_ != nullptr && file_->Finish().ok()) synced_length_ = length_;
  file_.reset();
}

// No other segment is made until this one's name is durable, or a power cut could leave a gap.
Status SegmentWriter::StartSegment() {
  if (file_ != nullptr) RETURN_IF_ERROR(SyncOrLeave());
  LeaveSegment();
  if (next_file_ == nullptr) RETURN_IF_ERROR(MakeNextFile());
  RETURN_IF_ERROR(fs_.Sync(directory_));
  file_ = std::move(next_file_);
  ended_ = false;
  newest_.store(header_.number, std::memory_order_relaxed);
  return {};
}

// A file gets a segment's name only once its header is durable, so a bad header is always damage.
Status SegmentWriter::MakeNextFile() {
  const SegmentHeader header{header_.number + 1, random_.Next(), synced_length_, fs_.TearsLastChunk()};
  const uint64_t first = header.FirstOffset();
  std::string bytes = EncodeSegmentHeader(header);
  ASSIGN_OR_RETURN(const std::string stranded, ReadStrandedRecords());
  if (!stranded.empty()) {
    bytes.append(kFrameHeaderLength, '\0').append(stranded);
    SealFrame(header, first, first, std::span(bytes).subspan(first));
    bytes.resize(header.Padded(bytes.size()));
  }

  const std::string spare = TakeSpare();
  ASSIGN_OR_RETURN(std::unique_ptr<LogFile> file, fs_.CreateLog(spare));
  RETURN_IF_ERROR(file->AppendAndSync(bytes));
  RETURN_IF_ERROR(fs_.Rename(spare, PathOf(header.number)));
  header_ = header;
  length_ = synced_length_ = records_end_ = bytes.size();
  vouched_length_ = first;
  next_file_ = std::move(file);
  return {};
}

// The records that an abandoned segment took but never synced. A later sync vouches for them, so they are written
// again. They are read back, since a copy of our own would slow each write.
StatusOr<std::string> SegmentWriter::ReadStrandedRecords() const {
  std::string records;
  if (synced_length_ == length_) return records;
  const std::string path = PathOf(header_.number);
  ASSIGN_OR_RETURN(const std::string bytes, ReadFile(fs_, path));
  uint64_t offset = synced_length_;
  while (offset < std::min<uint64_t>(length_, bytes.size())) {
    const std::optional<Frame> frame = DecodeFrame(header_, std::string_view(bytes).substr(offset), offset);
    if (!frame) break;
    records += frame->records;
    offset += frame->length;
  }
  if (offset < length_) LogError("the log {} has lost its unsynced records from offset {}", path, offset);
  return records;
}

std::string SegmentWriter::TakeSpare() {
  const MutexLock lock(spares_mu_);
  if (spares_.empty()) return JoinPath(directory_, fmt::format("{}.new", header_.number + 1));
  std::string spare = std::move(spares_.back());
  spares_.pop_back();
  return spare;
}

void SegmentWriter::RemoveSpares() {
  std::vector<std::string> spares;
  {
    const MutexLock lock(spares_mu_);
    spares.swap(spares_);
  }
  for (const std::string& spare : spares) std::ignore = fs_.Remove(spare);  // Else it goes with the directory.
}

// One at a time and each durably, so that the segments which a power cut leaves have no gap.
Status SegmentWriter::RetireBefore(uint64_t number) {
  const MutexLock retiring(retire_mu_);
  for (; oldest_ < std::min(number, newest()); ++oldest_) RETURN_IF_ERROR(RetireOldest());
  return {};
}

Status SegmentWriter::RetireOldest() {
  if (!fs_.ReusesLogs()) {
    RETURN_IF_ERROR(fs_.Remove(PathOf(oldest_)));
    return fs_.Sync(directory_);
  }
  const std::string spare = JoinPath(directory_, fmt::format("{}.spare", oldest_));
  if (half_retired_ != spare) RETURN_IF_ERROR(fs_.Rename(PathOf(oldest_), spare));
  half_retired_ = spare;
  RETURN_IF_ERROR(fs_.Sync(directory_));
  {
    const MutexLock lock(spares_mu_);
    if (spares_.size() < kMaxSpares) {
      spares_.push_back(spare);
      return {};
    }
  }
  return fs_.Remove(spare);
}

}  // namespace kasatka
