#include "hfile/codec.h"

#include <bzlib.h>
#include <libdeflate.h>
#include <lz4.h>
#include <snappy.h>
#include <zstd.h>
#include <zstd_errors.h>

#include <bit>
#include <memory>

#include "base/byte_reader.h"
#include "hfile/claimed_length.h"

namespace kasatka {
namespace {

constexpr int kGzipLevel = 3;  // Files within a few percent of zlib's default, at several times its speed.
constexpr int kZstdLevel = 3;
constexpr int kBzip2BlockSize = 9;
constexpr size_t kMaxZstdRatio = ZSTD_BLOCKSIZE_MAX / 4;  // That of a run of one byte.
constexpr std::string_view kZstdMagic = "\x28\xB5\x2F\xFD";

// Hadoop's readers have a buffer of 256 KB for each chunk, before and after it is decompressed.
constexpr size_t kChunkBytes = size_t{128} * 1024;

template <auto kFree>
struct Freer {
  void operator()(auto* state) const { kFree(state); }
};

// Enough for any of the codecs.
size_t MaxCompressedLength(size_t length) { return length + (length / 5) + 1024; }

size_t CompressInto(Codec codec, std::string_view from, std::span<char> to) {
  switch (codec) {
    case Codec::kGzip: {
      thread_local const std::unique_ptr<libdeflate_compressor, Freer<libdeflate_free_compressor>> state(
          libdeflate_alloc_compressor(kGzipLevel));
      return libdeflate_gzip_compress(state.get(), from.data(), from.size(), to.data(), to.size());
    }
    case Codec::kSnappy: {
      size_t length = 0;
      snappy::RawCompress(from.data(), from.size(), to.data(), &length);
      return length;
    }
    case Codec::kLz4:
      return LZ4_compress_default(from.data(), to.data(), static_cast<int>(from.size()), static_cast<int>(to.size()));
    case Codec::kZstd: {
      thread_local const std::unique_ptr<ZSTD_CCtx, Freer<ZSTD_freeCCtx>> state(ZSTD_createCCtx());
      const size_t length = ZSTD_compressCCtx(state.get(), to.data(), to.size(), from.data(), from.size(), kZstdLevel);
      return ZSTD_isError(length) != 0 ? 0 : length;
    }
    default: {
      auto length = static_cast<unsigned>(to.size());
      char nothing = 0;  // It refuses a null pointer.
      const int result =
          BZ2_bzBuffToBuffCompress(to.data(), &length, from.empty() ? &nothing : const_cast<char*>(from.data()),
                                   from.size(), kBzip2BlockSize, 0, 0);
      return result == BZ_OK ? length : 0;
    }
  }
}

// Snappy and LZ4 are never out of room for a right length, since they cannot outdo PlausibleLength.
Filled DecompressInto(Codec codec, std::string_view from, std::span<char> to) {
  size_t length = 0;
  bool ok = false;
  switch (codec) {
    case Codec::kGzip: {
      thread_local const std::unique_ptr<libdeflate_decompressor, Freer<libdeflate_free_decompressor>> state(
          libdeflate_alloc_decompressor());
      const libdeflate_result result =
          libdeflate_gzip_decompress(state.get(), from.data(), from.size(), to.data(), to.size(), &length);
      if (result == LIBDEFLATE_INSUFFICIENT_SPACE) return kOutOfRoom;
      ok = result == LIBDEFLATE_SUCCESS;
      break;
    }
    case Codec::kSnappy:
      ok = snappy::GetUncompressedLength(from.data(), from.size(), &length) && length <= to.size() &&
           snappy::RawUncompress(from.data(), from.size(), to.data());
      break;
    case Codec::kLz4: {
      const int result =
          LZ4_decompress_safe(from.data(), to.data(), static_cast<int>(from.size()), static_cast<int>(to.size()));
      ok = result >= 0;
      length = result;
      break;
    }
    case Codec::kZstd: {
      thread_local const std::unique_ptr<ZSTD_DCtx, Freer<ZSTD_freeDCtx>> state(ZSTD_createDCtx());
      length = ZSTD_decompressDCtx(state.get(), to.data(), to.size(), from.data(), from.size());
      // It says so of some damaged frames too, whatever the room.
      const bool may_need_more = to.size() < kMaxZstdRatio * from.size();
      if (may_need_more && ZSTD_getErrorCode(length) == ZSTD_error_dstSize_tooSmall) return kOutOfRoom;
      ok = ZSTD_isError(length) == 0;
      break;
    }
    default: {
      auto filled = static_cast<unsigned>(to.size());
      const int result =
          BZ2_bzBuffToBuffDecompress(to.data(), &filled, const_cast<char*>(from.data()), from.size(), 0, 0);
      if (result == BZ_OUTBUFF_FULL) return kOutOfRoom;
      ok = result == BZ_OK;
      length = filled;
    }
  }
  return ok ? Filled(length) : std::nullopt;
}

bool AppendDecompressed(Codec codec, std::string_view bytes, size_t max_length, Buffer& out) {
  return AppendExpanded(max_length, bytes.size(), out,
                        [&](std::span<char> room) { return DecompressInto(codec, bytes, room); });
}

void AppendCompressed(Codec codec, std::string_view bytes, Buffer& out) {
  const size_t start = out.size();
  const size_t room = MaxCompressedLength(bytes.size());
  const size_t length = CompressInto(codec, bytes, {out.Extend(room), room});
  KASATKA_CHECK(length > 0);
  out.Truncate(start + length);
}

// A run is its plain length (4) and then chunks until that is reached, each its length (4) and its bytes.
bool AppendChunks(Codec codec, ByteReader& in, size_t run_end, Buffer& out) {
  while (in.ok() && out.size() < run_end) {
    const std::string_view chunk = in.Bytes(in.BigEndian<uint32_t>());
    if (!in.ok() || !AppendDecompressed(codec, chunk, run_end - out.size(), out)) return false;
  }
  return in.ok();
}

bool DecompressRuns(Codec codec, std::string_view bytes, size_t length, Buffer& out) {
  for (ByteReader in(bytes); out.size() < length;) {
    const size_t run_end = out.size() + in.BigEndian<uint32_t>();
    if (run_end == out.size() || run_end > length || !AppendChunks(codec, in, run_end, out)) return false;
  }
  return true;
}

}  // namespace

void Compress(Codec codec, std::string_view bytes, Buffer& out) {
  if (codec != Codec::kSnappy && codec != Codec::kLz4) return AppendCompressed(codec, bytes, out);
  out.AppendBigEndian(static_cast<uint32_t>(bytes.size()));
  for (size_t at = 0; at < bytes.size(); at += kChunkBytes) {
    const size_t length_at = out.size();
    out.Extend(4);
    AppendCompressed(codec, bytes.substr(at, kChunkBytes), out);
    StoreBigEndian(out.data() + length_at, static_cast<uint32_t>(out.size() - length_at - 4));
  }
}

Status Decompress(Codec codec, std::string_view bytes, size_t length, Buffer& out) {
  out.Clear();
  if (length == 0) return {};
  out.Reserve(PlausibleLength(length, bytes.size()));  // At once, or the cache would pay for a buffer that has doubled.
  // Hadoop's ZSTD codec writes a bare frame, and HBase's own writes runs.
  const bool in_runs =
      codec == Codec::kSnappy || codec == Codec::kLz4 || (codec == Codec::kZstd && !bytes.starts_with(kZstdMagic));
  const bool ok = in_runs ? DecompressRuns(codec, bytes, length, out) : AppendDecompressed(codec, bytes, length, out);
  if (ok && out.size() == length) return {};
  return Error(Code::kCorruption, "a block is not {} bytes compressed with {}", length, NameIn(kCodecNames, codec));
}

Status DecompressUpTo(Codec codec, std::string_view bytes, size_t max_length, Buffer& out) {
  const auto too_long = [&] { return Error(Code::kRequestTooBig, "a block holds over {} bytes", max_length); };
  if (codec == Codec::kGzip && bytes.size() >= 4) {
    const size_t length = std::byteswap(LoadBigEndian<uint32_t>(bytes.data() + bytes.size() - 4));
    return length > max_length ? too_long() : Decompress(codec, bytes, length, out);
  }
  out.Clear();
  for (ByteReader in(bytes); !in.empty();) {
    const size_t run_end = out.size() + in.BigEndian<uint32_t>();
    if (run_end > max_length) return too_long();
    if (!AppendChunks(codec, in, run_end, out)) {
      return Error(Code::kCorruption, "a block is not compressed with {}", NameIn(kCodecNames, codec));
    }
  }
  return {};
}

}  // namespace kasatka
