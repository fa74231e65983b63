#include "region/manifest.h"

#include "base/byte_reader.h"
#include "base/checksum.h"
#include "proto/convert.h"
#include "proto/storage.pb.h"

namespace kasatka {
namespace {

constexpr std::string_view kMagic = "KSTKMNFT";
constexpr uint32_t kFormatVersion = 1;

}  // namespace

std::string Manifest::Encode() const {
  pb::RegionManifest proto;
  proto.set_sequence_id(sequence_id);
  proto.set_highest_stamp(highest_stamp);
  proto.set_history_floor(history_floor);
  for (const auto& [family, store] : stores) {
    pb::ManifestStore* out = proto.add_stores();
    out->set_family(family);
    out->set_flushed_sequence_id(store.flushed_sequence_id);
    for (const File& file : store.files) {
      pb::ManifestFile* entry = out->add_files();
      entry->set_name(file.name);
      entry->set_size(file.size);
      if (!file.half) continue;
      entry->set_split_row(file.half->row);
      entry->set_top_half(file.half->top);
    }
  }
  const std::string body = proto.SerializeAsString();
  return std::string(kMagic) + ToBigEndian(kFormatVersion) + ToBigEndian(Crc32c(body)) + body;
}

StatusOr<Manifest> Manifest::Decode(std::string_view bytes) {
  ByteReader in(bytes);
  if (in.Bytes(kMagic.size()) != kMagic) return Error(Code::kCorruption, "it is not a region's manifest");
  if (const auto version = in.BigEndian<uint32_t>(); version > kFormatVersion) {
    return Error(Code::kUnsupported, "its format is {}, and this Kasatka reads up to {}", version, kFormatVersion);
  }
  const auto checksum = in.BigEndian<uint32_t>();
  pb::RegionManifest proto;
  if (!in.ok() || checksum != Crc32c(in.rest()) || !Parse(in.rest(), proto)) {
    return Error(Code::kCorruption, "it does not match its checksum");
  }

  Manifest manifest{.sequence_id = proto.sequence_id(),
                    .highest_stamp = proto.highest_stamp(),
                    .history_floor = proto.history_floor()};
  for (const pb::ManifestStore& entry : proto.stores()) {
    Store& store = manifest.stores[entry.family()];
    store.flushed_sequence_id = entry.flushed_sequence_id();
    for (const pb::ManifestFile& file : entry.files()) {
      store.files.push_back({.name = file.name(), .size = file.size()});
      if (file.has_split_row()) store.files.back().half = {.row = file.split_row(), .top = file.top_half()};
    }
  }
  return manifest;
}

}  // namespace kasatka
