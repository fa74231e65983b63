#pragma once

#include <cstdint>
#include <string_view>

#include "base/byte_reader.h"
#include "model/cell_block.h"
#include "model/region_info.h"

namespace kasatka {

// One atomic change to a region, which is one record of the log. See docs/formats.md.
struct Edit {
  static constexpr size_t kHeaderLength = kEncodedRegionNameLength + 24;

  // Fills in the header for which `record` begins with room. The cells follow it.
  void EncodeHeader(char* record) const {
    KASATKA_CHECK(region.size() == kEncodedRegionNameLength);
    StoreBigEndian(StoreBigEndian(StoreBigEndian(StoreBytes(record, region), sequence_id), highest_stamp), nonce);
  }

  static StatusOr<Edit> Decode(std::string_view record) {
    ByteReader in(record);
    Edit edit{.region = in.Bytes(kEncodedRegionNameLength),
              .sequence_id = in.BigEndian<uint64_t>(),
              .highest_stamp = in.BigEndian<int64_t>(),
              .nonce = in.BigEndian<uint64_t>(),
              .cells = in.rest()};
    if (!in.ok()) return Error(Code::kCorruption, "a record of the log is too short");
    return edit;
  }

  std::string_view region;  // Its encoded name.
  uint64_t sequence_id = 0;
  int64_t highest_stamp = 0;
  uint64_t nonce = 0;
  std::string_view cells;  // A cell block, with tags.
};

}  // namespace kasatka
