#include "proto/seal.h"

#include "base/checksum.h"
#include "proto/storage.pb.h"

namespace kasatka {

std::string Sealed(std::string_view message) {
  pb::Seal seal;
  seal.set_checksum(Crc32c(message));
  return seal.SerializeAsString().append(message);
}

bool ParseSealed(std::string_view bytes, Message& message) {
  constexpr size_t kSealLength = 7;
  pb::Seal seal;
  const bool is_sealed =
      bytes.size() >= kSealLength && Parse(bytes.substr(0, kSealLength), seal) && seal.has_checksum();
  return (!is_sealed || seal.checksum() == Crc32c(bytes.substr(kSealLength))) && Parse(bytes, message);
}

}  // namespace kasatka
