#include "hfile/block_format.h"

#include <array>

#include "base/byte_reader.h"
#include "base/checksum.h"

namespace kasatka {
namespace {

constexpr std::array<std::string_view, static_cast<size_t>(BlockType::kCount)> kMagics = {
    "DATABLK*", "IDXLEAF2", "IDXINTE2", "IDXROOT2", "BLMFBLK2", "BLMFMET2", "FILEINF2"};

enum class ChecksumType : uint8_t { kNone, kCrc32, kCrc32c };

constexpr uint32_t kBytesPerChecksum = 16 * 1024;

std::string_view MagicOf(BlockType type) { return kMagics.at(static_cast<size_t>(type)); }

uint64_t ChecksumsLength(uint64_t length, uint32_t bytes_per_checksum) {
  return 4 * ((length + bytes_per_checksum - 1) / bytes_per_checksum);
}

bool ChecksumsMatch(ChecksumType type, uint32_t bytes_per_checksum, std::string_view covered, const char* checksums) {
  if (type == ChecksumType::kNone) return true;
  for (size_t at = 0; at < covered.size(); at += bytes_per_checksum, checksums += 4) {
    const std::string_view chunk = covered.substr(at, bytes_per_checksum);
    const uint32_t actual = type == ChecksumType::kCrc32 ? Crc32(chunk) : Crc32c(chunk);
    if (actual != LoadBigEndian<uint32_t>(checksums)) return false;
  }
  return true;
}

}  // namespace

void SealBlock(BlockType type, int64_t previous_of_type_offset, size_t start, Buffer& out) {
  const size_t length = out.size() - start;
  const size_t body_length = length - kBlockHeaderLength;
  const size_t checksums_length = ChecksumsLength(length, kBytesPerChecksum);
  char* checksums = out.Extend(checksums_length);

  char* to = StoreBytes(out.data() + start, MagicOf(type));
  to = StoreBigEndian(to, static_cast<uint32_t>(body_length + checksums_length));
  to = StoreBigEndian(to, static_cast<uint32_t>(body_length));
  to = StoreBigEndian(to, previous_of_type_offset);
  to = StoreBigEndian(to, static_cast<uint8_t>(ChecksumType::kCrc32c));
  to = StoreBigEndian(to, kBytesPerChecksum);
  StoreBigEndian(to, static_cast<uint32_t>(length));

  const std::string_view covered(out.data() + start, length);
  for (size_t at = 0; at < length; at += kBytesPerChecksum) {
    checksums = StoreBigEndian(checksums, Crc32c(covered.substr(at, kBytesPerChecksum)));
  }
}

StatusOr<std::string_view> TakeBlock(BlockType type, std::string_view& bytes) {
  ByteReader in(bytes);
  const std::string_view magic = in.Bytes(8);
  const auto length_after_header = in.BigEndian<uint32_t>();
  const auto body_length = in.BigEndian<uint32_t>();
  in.BigEndian<int64_t>();  // The previous block of this type; we use the index to go back.
  const auto checksum_type = static_cast<ChecksumType>(in.BigEndian<uint8_t>());
  const auto bytes_per_checksum = in.BigEndian<uint32_t>();
  const auto covered_length = in.BigEndian<uint32_t>();
  in.Bytes(length_after_header);

  if (magic != MagicOf(type)) {
    return Error(Code::kCorruption, "expected a {} block, but found '{}'", MagicOf(type), Printable(magic));
  }
  if (!in.ok() || checksum_type > ChecksumType::kCrc32c || bytes_per_checksum == 0 ||
      covered_length != kBlockHeaderLength + body_length ||
      length_after_header != body_length + ChecksumsLength(covered_length, bytes_per_checksum)) {
    return Error(Code::kCorruption, "a block's header is damaged");
  }
  const std::string_view covered = bytes.substr(0, covered_length);
  if (!ChecksumsMatch(checksum_type, bytes_per_checksum, covered, covered.end())) {
    return Error(Code::kCorruption, "a block fails its checksum");
  }
  bytes = in.rest();
  return covered.substr(kBlockHeaderLength);
}

StatusOr<std::string_view> ReadBlock(const ReadableFile& file, BlockHandle handle, BlockType type, Blocking blocking,
                                     Buffer& storage) {
  if (handle.offset > file.size() || handle.size > file.size() - handle.offset) {
    return AtOffset(file, handle.offset, Error(Code::kCorruption, "a block overruns the file"));
  }
  RETURN_IF_ERROR(file.Read(handle.offset, {storage.Extend(handle.size), handle.size}, blocking));
  std::string_view bytes = storage.view();
  StatusOr<std::string_view> body = TakeBlock(type, bytes);
  if (!body.ok()) return AtOffset(file, handle.offset, body.status());
  return body;
}

Status AtOffset(const ReadableFile& file, uint64_t offset, const Status& damage) {
  return damage.ok() ? damage : damage.WithContext(fmt::format("{} at offset {}", file.name(), offset));
}

}  // namespace kasatka
