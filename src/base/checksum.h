#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace kasatka {

// `so_far` is the checksum of the bytes that come before.
uint32_t Crc32c(std::string_view bytes, uint32_t so_far = 0);
uint32_t Crc32(std::string_view bytes);

std::string Md5Hex(std::string_view bytes);

}  // namespace kasatka
