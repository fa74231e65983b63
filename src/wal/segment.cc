#include "wal/segment.h"

#include "base/buffer.h"
#include "base/byte_reader.h"
#include "base/checksum.h"
#include "base/text.h"

namespace kasatka {
namespace {

constexpr std::string_view kMagic = "KasatkaL";
constexpr std::string_view kSuffix = ".log";
constexpr uint32_t kUnpaddedVersion = 1;
constexpr uint64_t kChunkBytes = 512;

// Begins each frame, so that frames past a damaged one can be found.
uint32_t Marker(const SegmentHeader& header) { return static_cast<uint32_t>(header.salt) | 0x80000000U; }

uint32_t FrameChecksum(const SegmentHeader& header, uint64_t offset, std::string_view frame) {
  return Crc32c(frame.substr(8), static_cast<uint32_t>((header.salt >> 32) + offset));
}

}  // namespace

uint64_t SegmentHeader::Padded(uint64_t length) const {
  return is_padded ? (length + kChunkBytes - 1) / kChunkBytes * kChunkBytes : length;
}

std::string SegmentName(uint64_t number) { return fmt::format("{:012}{}", number, kSuffix); }

std::optional<uint64_t> SegmentNumber(std::string_view name) {
  if (!name.ends_with(kSuffix)) return std::nullopt;
  return ParseInteger(name.substr(0, name.size() - kSuffix.size()));
}

std::string EncodeSegmentHeader(const SegmentHeader& header) {
  Buffer out;
  out.Append(kMagic);
  out.AppendBigEndian(header.is_padded ? kLogFormatVersion : kUnpaddedVersion);
  out.AppendBigEndian(header.number);
  out.AppendBigEndian(header.salt);
  out.AppendBigEndian(header.previous_synced_length);
  out.AppendBigEndian(Crc32c(out.view()));
  return std::string(out.view()).append(header.FirstOffset() - out.size(), '\0');
}

StatusOr<SegmentHeader> DecodeSegmentHeader(std::string_view segment) {
  ByteReader in(segment);
  const bool has_magic = in.Bytes(kMagic.size()) == kMagic;
  const auto version = in.BigEndian<uint32_t>();
  if (has_magic && version > kLogFormatVersion) {
    return Error(Code::kUnsupported, "it has log format {}, which is newer than this Kasatka's {}", version,
                 kLogFormatVersion);
  }
  const SegmentHeader header{in.BigEndian<uint64_t>(), in.BigEndian<uint64_t>(), in.BigEndian<uint64_t>(),
                             version > kUnpaddedVersion};
  const auto checksum = in.BigEndian<uint32_t>();
  if (!has_magic || segment.size() < header.FirstOffset() ||
      checksum != Crc32c(segment.substr(0, kSegmentHeaderLength - 4))) {
    return Error(Code::kCorruption, "its header is damaged, at offset 0");
  }
  return header;
}

void SealFrame(const SegmentHeader& segment, uint64_t offset, uint64_t synced_length, std::span<char> frame) {
  char* checksum = StoreBigEndian(frame.data(), Marker(segment));
  StoreBigEndian(StoreBigEndian(checksum + 4, uint64_t{frame.size() - kFrameHeaderLength}), synced_length);
  StoreBigEndian(checksum, FrameChecksum(segment, offset, {frame.data(), frame.size()}));
}

std::optional<Frame> DecodeFrame(const SegmentHeader& header, std::string_view rest, uint64_t offset) {
  ByteReader in(rest);
  if (in.BigEndian<uint32_t>() != Marker(header)) return std::nullopt;
  const auto checksum = in.BigEndian<uint32_t>();
  const auto length = in.BigEndian<uint64_t>();
  const Frame frame{in.BigEndian<uint64_t>(), in.Bytes(length), header.Padded(kFrameHeaderLength + length)};
  if (!in.ok() || frame.length > rest.size() ||
      checksum != FrameChecksum(header, offset, rest.substr(0, kFrameHeaderLength + length))) {
    return std::nullopt;
  }
  return frame;
}

bool BeginsFrame(const SegmentHeader& header, std::string_view rest) {
  return rest.starts_with(ToBigEndian(Marker(header)));
}

uint64_t SyncedLengthAfter(const SegmentHeader& header, std::string_view rest, uint64_t offset) {
  const std::string marker = ToBigEndian(Marker(header));
  uint64_t synced_length = 0;
  for (size_t at = 0; (at = rest.find(marker, at + 1)) != std::string_view::npos;) {
    if (const auto frame = DecodeFrame(header, rest.substr(at), offset + at)) synced_length = frame->synced_length;
  }
  return synced_length;
}

}  // namespace kasatka
