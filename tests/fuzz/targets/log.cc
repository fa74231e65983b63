// The files of a dead server's log, replayed record by record and into a region.

#include <absl/strings/str_split.h>

#include "base/byte_reader.h"
#include "base/checksum.h"
#include "fs/files.h"
#include "fuzz/support/server.h"
#include "wal/replay.h"
#include "wal/segment.h"

namespace kasatka::fuzz {
namespace {

// An input is segments with this between them.
constexpr const char* kNextSegment = "<next segment>";

// Corrects the checksums of the header and of all that looks like a frame, but leaves any that is zero.
void Reseal(std::string& segment) {
  constexpr size_t kChecksumAt = kSegmentHeaderLength - 4;
  if (segment.size() < kSegmentHeaderLength || LoadBigEndian<uint32_t>(&segment[kChecksumAt]) == 0) return;
  ByteReader fields(std::string_view(segment).substr(kChecksumAt - 24));
  const SegmentHeader header{fields.BigEndian<uint64_t>(), fields.BigEndian<uint64_t>(), fields.BigEndian<uint64_t>()};
  StoreBigEndian(&segment[kChecksumAt], Crc32c({segment.data(), kChecksumAt}));

  std::string empty_frame(kFrameHeaderLength, '\0');
  SealFrame(header, 0, 0, empty_frame);
  const std::string marker = empty_frame.substr(0, 4);
  // Backwards, since one frame may hold another.
  for (size_t at = segment.size();
       (at = segment.rfind(marker, at - 1)) != std::string::npos && at >= kSegmentHeaderLength;) {
    ByteReader in(std::string_view(segment).substr(at + marker.size()));
    const auto checksum = in.BigEndian<uint32_t>();
    const auto length = in.BigEndian<uint64_t>();
    const auto synced_length = in.BigEndian<uint64_t>();
    in.Bytes(length);
    if (in.ok() && checksum != 0) SealFrame(header, at, synced_length, {&segment[at], kFrameHeaderLength + length});
  }
}

MemFileSystem DiskWith(const Inputs& segments) {
  MemFileSystem disk;
  Must(MakeDirectories(disk, Server::DeadLogPath()));
  for (uint64_t number = 0; const std::string& segment : segments) {
    Must(WriteFile(disk, JoinPath(Server::DeadLogPath(), SegmentName(++number)), segment));
  }
  return disk;
}

Status Replay(const Inputs& segments, Inputs& records) {
  MemFileSystem disk = DiskWith(segments);
  Status status = ReplayLog(disk, Server::DeadLogPath(), [&](std::string_view record) {
    records.emplace_back(record);
    return Status();
  });
  Require(status.ok() || status.message().contains(Server::DeadLogPath()), "an error names the file");
  return status;
}

void Run(std::string_view input) {
  const size_t torn_bytes = Choose(input, 256);
  Inputs segments = absl::StrSplit(std::string(input), kNextSegment);
  std::ranges::for_each(segments, Reseal);
  Inputs records;
  const Status whole = Replay(segments, records);

  Inputs torn = segments;
  torn.back().resize(torn.back().size() - std::min(torn_bytes, torn.back().size()));
  Inputs fewer;
  std::ignore = Replay(torn, fewer);
  Require(std::ranges::mismatch(fewer, records).in1 == fewer.end(), "a torn tail leaves the first of the records");
  if (records.empty()) return;

  Server server(DiskWith(segments));
  if (!server.Open(Server::Log::kReplay).ok()) return;
  Require(whole.ok(), "no region opens from a damaged log");
  server.FlushAndCompare();
}

// The same records as HDFS would have them.
std::string Padded(const std::string& log) {
  Inputs records;
  Must(Replay(absl::StrSplit(log, kNextSegment), records));
  const SegmentHeader header{.number = 1, .salt = 1, .is_padded = true};
  std::string segment = EncodeSegmentHeader(header);
  for (const std::string& record : records) {
    std::string frame =
        std::string(kFrameHeaderLength, '\0') + ToBigEndian(static_cast<uint32_t>(record.size())) + record;
    SealFrame(header, segment.size(), segment.size(), frame);
    segment += frame;
    segment.resize(header.Padded(segment.size()));
  }
  return segment;
}

Inputs Seeds() {
  Inputs seeds;
  for (const int segments : {1, 2, 3}) {
    Server server;
    Must(server.Open());
    if (segments == 1) server.WriteSampleCells();
    for (int i = 1; i < segments; ++i) {
      Must(server.Write({.type = MutationType::kDelete, .row = "a"}));
      Must(server.Write({.type = MutationType::kDelete, .row = "b"}));
      Must(server.region_server().RollLog());
    }
    MemFileSystem disk = server.Crash();
    std::string log;
    for (const std::string& name : Must(disk.List(Server::DeadLogPath()))) {
      if (!SegmentNumber(name)) continue;
      log += (log.empty() ? "" : kNextSegment) + Must(ReadFile(disk, JoinPath(Server::DeadLogPath(), name)));
    }
    seeds.push_back(Choices(30) + log);
    if (segments == 2) seeds.push_back(Choices(30) + Padded(log));
  }
  return seeds;
}

}  // namespace

const Target kLog{"log", Run, Seeds};

}  // namespace kasatka::fuzz
