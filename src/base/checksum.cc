#include "base/checksum.h"

#include <isa-l/crc.h>

// The one-call digest does not load OpenSSL's providers, which would add milliseconds and megabytes to every start.
#define OPENSSL_API_COMPAT 10101
#include <openssl/md5.h>

#include <array>

#include "base/bytes.h"

namespace kasatka {
namespace {}  // namespace

uint32_t Crc32c(std::string_view bytes, uint32_t so_far) {
  return ~crc32_iscsi(const_cast<unsigned char*>(Unsigned(bytes)), static_cast<int>(bytes.size()), ~so_far);
}

uint32_t Crc32(std::string_view bytes) { return crc32_gzip_refl(0, Unsigned(bytes), bytes.size()); }

std::string Md5Hex(std::string_view bytes) {
  std::array<char, MD5_DIGEST_LENGTH> digest{};
  MD5(Unsigned(bytes), bytes.size(), reinterpret_cast<unsigned char*>(digest.data()));
  return Hex({digest.data(), digest.size()});
}

}  // namespace kasatka
