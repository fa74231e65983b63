#include "region/foreign_file.h"

#include "base/byte_reader.h"
#include "hfile/verify.h"
#include "model/cell_security.h"

namespace kasatka {
namespace {

constexpr char kMobReferenceTag = 5;

// A family that is no longer MOB keeps its references until a major compaction.
Status RefuseTags(std::string_view tags) {
  for (ByteReader in(tags); !in.empty();) {
    if (in.Bytes(in.BigEndian<uint16_t>()).starts_with(kMobReferenceTag)) {
      return Error(Code::kUnsupported, "Kasatka does not support cells whose values are in MOB files");
    }
  }
  return RefuseSecurityTags(tags);
}

}  // namespace

Status VetForeignFile(const HFileReader& reader, std::string_view family, Scrutiny scrutiny) {
  if (scrutiny == Scrutiny::kOfTags && reader.info().max_tags_length == 0) return {};
  const Status status = VerifyHFile(reader, family, RefuseTags);
  return status.code() == Code::kUnsupported ? status.WithContext(reader.name()) : status;
}

}  // namespace kasatka
