#include "hfile/block_format.h"

#include <array>

#include "base/byte_reader.h"
#include "base/checksum.h"
#include "base/settings.h"
#include "hfile/codec.h"

namespace kasatka {
namespace {

constexpr std::array<std::string_view, static_cast<size_t>(BlockType::kCount)> kMagics = {
    "DATABLK*", "DATABLKE", "IDXLEAF2", "IDXINTE2", "IDXROOT2", "BLMFBLK2", "BLMFMET2", "FILEINF2"};

constexpr size_t kMaxKeptScratchBytes = kMiB;

std::string_view MagicOf(BlockType type) { return kMagics.at(static_cast<size_t>(type)); }

uint64_t ChecksumsLength(uint64_t length, uint32_t bytes_per_checksum) {
  return 4 * ((length + bytes_per_checksum - 1) / bytes_per_checksum);
}

uint32_t ChecksumOf(ChecksumType type, std::string_view bytes) {
  return type == ChecksumType::kCrc32 ? Crc32(bytes) : Crc32c(bytes);
}

bool ChecksumsMatch(ChecksumType type, uint32_t bytes_per_checksum, std::string_view covered, const char* checksums) {
  if (type == ChecksumType::kNone) return true;
  for (size_t at = 0; at < covered.size(); at += bytes_per_checksum, checksums += 4) {
    if (ChecksumOf(type, covered.substr(at, bytes_per_checksum)) != LoadBigEndian<uint32_t>(checksums)) return false;
  }
  return true;
}

}  // namespace

void SealBlock(BlockType type, BlockFormat format, int64_t previous_of_type_offset, size_t start, Buffer& out) {
  const size_t body_start = start + kBlockHeaderLength;
  const size_t plain_length = out.size() - body_start;
  if (format.codec != Codec::kNone) {
    thread_local Buffer compressed;
    Compress(format.codec, out.view().substr(body_start), compressed);
    out.Truncate(body_start);
    out.Append(compressed.view());
    compressed.ClearAndLimit(kMaxKeptScratchBytes);
  }
  const size_t length = out.size() - start;
  const size_t body_length = length - kBlockHeaderLength;
  const size_t checksums_length = ChecksumsLength(length, format.bytes_per_checksum);
  char* checksums = out.Extend(checksums_length);

  char* to = StoreBytes(out.data() + start, MagicOf(type));
  to = StoreBigEndian(to, static_cast<uint32_t>(body_length + checksums_length));
  to = StoreBigEndian(to, static_cast<uint32_t>(plain_length));
  to = StoreBigEndian(to, previous_of_type_offset);
  to = StoreBigEndian(to, static_cast<uint8_t>(format.checksum));
  to = StoreBigEndian(to, format.bytes_per_checksum);
  StoreBigEndian(to, static_cast<uint32_t>(length));

  const std::string_view covered(out.data() + start, length);
  for (size_t at = 0; at < length; at += format.bytes_per_checksum) {
    checksums = StoreBigEndian(checksums, ChecksumOf(format.checksum, covered.substr(at, format.bytes_per_checksum)));
  }
}

StatusOr<std::string_view> TakeBlock(BlockType type, Codec codec, std::string_view& bytes, Buffer& storage) {
  ByteReader in(bytes);
  const std::string_view magic = in.Bytes(8);
  const auto length_after_header = in.BigEndian<uint32_t>();
  const auto plain_length = in.BigEndian<uint32_t>();
  in.BigEndian<int64_t>();  // The previous block of this type; we use the index to go back.
  const auto checksum_type = static_cast<ChecksumType>(in.BigEndian<uint8_t>());
  const auto bytes_per_checksum = in.BigEndian<uint32_t>();
  const auto covered_length = in.BigEndian<uint32_t>();
  in.Bytes(length_after_header);

  if (magic != MagicOf(type)) {
    return Error(Code::kCorruption, "expected a {} block, but found '{}'", MagicOf(type), Printable(magic));
  }
  if (!in.ok() || checksum_type > ChecksumType::kCrc32c || bytes_per_checksum == 0 ||
      covered_length < kBlockHeaderLength || plain_length > INT32_MAX ||
      (codec == Codec::kNone && covered_length != kBlockHeaderLength + plain_length) ||
      kBlockHeaderLength + length_after_header !=
          covered_length + ChecksumsLength(covered_length, bytes_per_checksum)) {
    return Error(Code::kCorruption, "a block's header is damaged");
  }
  const std::string_view covered = bytes.substr(0, covered_length);
  if (!ChecksumsMatch(checksum_type, bytes_per_checksum, covered, covered.end())) {
    return Error(Code::kCorruption, "a block fails its checksum");
  }
  bytes = in.rest();
  const std::string_view body = covered.substr(kBlockHeaderLength);
  if (codec == Codec::kNone) return body;
  RETURN_IF_ERROR(Decompress(codec, body, plain_length, storage));
  return storage.view();
}

StatusOr<std::string_view> ReadBlock(const ReadableFile& file, BlockHandle handle, BlockType type, Codec codec,
                                     Blocking blocking, Buffer& storage) {
  if (handle.offset > file.size() || handle.size > file.size() - handle.offset) {
    return AtOffset(file, handle.offset, Error(Code::kCorruption, "a block overruns the file"));
  }
  Buffer compressed;
  Buffer& stored = codec == Codec::kNone ? storage : compressed;
  RETURN_IF_ERROR(file.Read(handle.offset, {stored.Extend(handle.size), handle.size}, blocking));
  std::string_view bytes = stored.view();
  StatusOr<std::string_view> body = TakeBlock(type, codec, bytes, storage);
  if (!body.ok()) return AtOffset(file, handle.offset, body.status());
  return body;
}

Status AtOffset(const ReadableFile& file, uint64_t offset, const Status& damage) {
  return damage.ok() ? damage : damage.WithContext(fmt::format("{} at offset {}", file.name(), offset));
}

}  // namespace kasatka
