#include "regionserver/cell_compressors.h"

#include "base/text.h"
#include "hfile/codec.h"

namespace kasatka {
namespace {

CellCompressor CompressorOf(Codec codec) {
  const auto compress = [codec](std::string_view cells, Buffer& out) {
    out.Clear();
    Compress(codec, cells, out);
  };
  const auto decompress = [codec](std::string_view bytes, size_t max_length, Buffer& out) -> Status {
    const Status status = DecompressUpTo(codec, bytes, max_length, out);
    if (status.ok()) return {};
    if (status.code() == Code::kRequestTooBig) {
      return Error(Code::kRequestTooBig, "the request's cells would take over {} once decompressed; split it",
                   FormatByteSize(max_length));
    }
    return Error(Code::kInvalidArgument, "the request's cell block is not compressed with {}",
                 NameIn(kCodecNames, codec));
  };
  return {compress, decompress};
}

}  // namespace

CellCompressors HadoopCellCompressors() {
  return {{"org.apache.hadoop.io.compress.GzipCodec", CompressorOf(Codec::kGzip)},
          {"org.apache.hadoop.io.compress.Lz4Codec", CompressorOf(Codec::kLz4)},
          {"org.apache.hadoop.io.compress.SnappyCodec", CompressorOf(Codec::kSnappy)}};
}

}  // namespace kasatka
