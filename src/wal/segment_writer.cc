#include "wal/segment_writer.h"

namespace kasatka {
namespace {

constexpr size_t kMaxSpares = 4;

}  // namespace

Status SegmentWriter::Write(std::span<char> frame, bool sync) {
  if (!HasRoom()) RETURN_IF_ERROR(StartSegment());
  SealFrame(header_, length_, synced_length_, frame);
  RETURN_IF_ERROR(AbandonOnFailure(file_->Append({frame.data(), frame.size()})));
  length_ += frame.size();
  return sync ? Sync() : Status();
}

Status SegmentWriter::Sync() {
  if (file_ == nullptr || synced_length_ == length_) return {};
  RETURN_IF_ERROR(AbandonOnFailure(file_->Sync()));
  synced_length_ = length_;
  return {};
}

Status SegmentWriter::AbandonOnFailure(Status status) {
  if (!status.ok()) file_.reset();
  return status;
}

// A file gets a segment's name only once its header is durable, so a bad header is always damage.
Status SegmentWriter::StartSegment() {
  RETURN_IF_ERROR(Sync());
  file_.reset();

  const SegmentHeader header{header_.number + 1, random_.Next(), synced_length_};
  const std::string spare = TakeSpare();
  ASSIGN_OR_RETURN(std::unique_ptr<WritableFile> file, fs_.CreateLog(spare));
  RETURN_IF_ERROR(file->Append(EncodeSegmentHeader(header)));
  RETURN_IF_ERROR(file->Sync());
  RETURN_IF_ERROR(fs_.Rename(spare, JoinPath(directory_, SegmentName(header.number))));
  header_ = header;
  length_ = synced_length_ = kSegmentHeaderLength;
  RETURN_IF_ERROR(fs_.Sync(directory_));
  file_ = std::move(file);
  newest_.store(header.number, std::memory_order_relaxed);
  return {};
}

std::string SegmentWriter::TakeSpare() {
  const MutexLock lock(spares_mu_);
  if (spares_.empty()) return JoinPath(directory_, fmt::format("{}.new", header_.number + 1));
  std::string spare = std::move(spares_.back());
  spares_.pop_back();
  return spare;
}

// One at a time and each durably, so that the segments which a power cut leaves have no gap.
Status SegmentWriter::RetireBefore(uint64_t number) {
  const MutexLock retiring(retire_mu_);
  for (; oldest_ < std::min(number, newest()); ++oldest_) {
    const std::string spare = JoinPath(directory_, fmt::format("{}.spare", oldest_));
    if (half_retired_ != spare) RETURN_IF_ERROR(fs_.Rename(JoinPath(directory_, SegmentName(oldest_)), spare));
    half_retired_ = spare;
    RETURN_IF_ERROR(fs_.Sync(directory_));
    {
      const MutexLock lock(spares_mu_);
      if (spares_.size() < kMaxSpares) {
        spares_.push_back(spare);
        continue;
      }
    }
    RETURN_IF_ERROR(fs_.Remove(spare));
  }
  return {};
}

}  // namespace kasatka
