#include "security/digest_records.h"

#include <absl/strings/escaping.h>
#include <openssl/core_names.h>
#include <openssl/evp.h>

#include <array>

#include "base/bytes.h"
#include "base/checksum.h"
#include "security/secrets.h"

namespace kasatka {
namespace {

constexpr size_t kMacBytes = 10;
constexpr size_t kBlockBytes = 8;
constexpr uint16_t kMessageType = 1;
constexpr size_t kTrailerBytes = sizeof kMessageType + sizeof(uint32_t);

// Two keys of DES from 14 bytes. It ignores the last bit of each byte.
std::string SpreadKey(std::string_view bits) {
  std::string key;
  for (const size_t start : {0, 7}) {
    const uint64_t half = LoadBigEndian<uint64_t>(bits.data() + start) >> 8;
    for (int shift = 49; shift >= 0; shift -= 7) key += static_cast<char>((half >> shift) << 1);
  }
  return key;
}

// The records that go one way.
class Direction {
 public:
  enum class Use : bool { kOpen, kSeal };

  Status Begin(std::string_view secret, SaslSide from, Use use) {
    const std::string_view way = from == SaslSide::kClient ? "client-to-server" : "server-to-client";
    const std::string signing = Md5(fmt::format("{}Digest session key to {} signing key magic constant", secret, way));
    const std::string sealing = Md5(fmt::format("{}Digest H(A1) to {} sealing key magic constant", secret, way));

    const std::unique_ptr<EVP_MAC, decltype(&EVP_MAC_free)> hmac(EVP_MAC_fetch(nullptr, "HMAC", nullptr), EVP_MAC_free);
    if (hmac != nullptr) mac_.reset(EVP_MAC_CTX_new(hmac.get()));
    const std::array digest{OSSL_PARAM_construct_utf8_string(OSSL_MAC_PARAM_DIGEST, const_cast<char*>("MD5"), 0),
                            OSSL_PARAM_construct_end()};
    if (mac_ == nullptr || EVP_MAC_init(mac_.get(), Unsigned(signing), signing.size(), digest.data()) != 1 ||
        EVP_CipherInit(cipher_.get(), EVP_des_ede_cbc(), Unsigned(SpreadKey(sealing)), Unsigned(sealing) + kBlockBytes,
                       use == Use::kSeal ? 1 : 0) != 1) {
      return Error(Code::kUnauthenticated, "OpenSSL does not allow HMAC-MD5 and 3DES, which protect a token's calls");
    }
    EVP_CIPHER_CTX_set_padding(cipher_.get(), 0);
    return {};
  }

  // Of the current record.
  std::string Trailer() const { return ToBigEndian(kMessageType) + ToBigEndian(sequence_); }
  std::string Mac(std::string_view message) const {
    std::array<unsigned char, EVP_MAX_MD_SIZE> mac{};
    KASATKA_CHECK(EVP_MAC_init(mac_.get(), nullptr, 0, nullptr) == 1 &&
                  EVP_MAC_update(mac_.get(), Unsigned(ToBigEndian(sequence_)), sizeof sequence_) == 1 &&
                  EVP_MAC_update(mac_.get(), Unsigned(message), message.size()) == 1 &&
                  EVP_MAC_final(mac_.get(), mac.data(), nullptr, mac.size()) == 1);
    return {mac.begin(), mac.begin() + kMacBytes};
  }
  void Advance() { ++sequence_; }

  // Whole blocks, in place. The chain goes on from record to record.
  void Cipher(Buffer& bytes, size_t start) const {
    auto* first = reinterpret_cast<unsigned char*>(bytes.data() + start);
    int length = static_cast<int>(bytes.size() - start);
    KASATKA_CHECK(EVP_CipherUpdate(cipher_.get(), first, &length, first, length) == 1);
  }

 private:
  std::unique_ptr<EVP_MAC_CTX, decltype(&EVP_MAC_CTX_free)> mac_{nullptr, EVP_MAC_CTX_free};
  std::unique_ptr<EVP_CIPHER_CTX, decltype(&EVP_CIPHER_CTX_free)> cipher_{EVP_CIPHER_CTX_new(), EVP_CIPHER_CTX_free};
  uint32_t sequence_ = 0;
};

// A record is the message, padding if it is encrypted, the MAC, and in the clear a trailer.
class DigestRecords final : public SaslRecords {
 public:
  DigestRecords(bool encrypted, size_t their_record_bytes, size_t max_record_bytes)
      : SaslRecords(their_record_bytes, max_record_bytes), encrypted_(encrypted) {}

  Status Begin(std::string_view secret, SaslSide side) {
    RETURN_IF_ERROR(out_.Begin(secret, side, Direction::Use::kSeal));
    return in_.Begin(secret, side == SaslSide::kClient ? SaslSide::kServer : SaslSide::kClient, Direction::Use::kOpen);
  }

 private:
  Status Seal(std::string_view plain, Buffer& wire) override {
    const size_t start = wire.size();
    const size_t padding = encrypted_ ? kBlockBytes - ((plain.size() + kMacBytes) % kBlockBytes) : 0;
    wire.Append(plain);
    wire.Append(std::string(padding, static_cast<char>(padding)));
    wire.Append(out_.Mac(plain));
    if (encrypted_) out_.Cipher(wire, start);
    wire.Append(out_.Trailer());
    out_.Advance();
    return {};
  }

  Status Open(std::string_view record, Buffer& plain) override {
    const size_t start = plain.size();
    const std::optional<size_t> length = AppendIfGenuine(record, plain);
    plain.Truncate(start + length.value_or(0));
    in_.Advance();
    return length ? Status() : Error(Code::kUnauthenticated, "a SASL record has been changed, repeated or left out");
  }

  // Gives the length of the message, which is the first of what it appends.
  std::optional<size_t> AppendIfGenuine(std::string_view record, Buffer& plain) const {
    if (record.size() <= kMacBytes + kTrailerBytes || !record.ends_with(in_.Trailer())) return std::nullopt;
    record.remove_suffix(kTrailerBytes);
    if (encrypted_ && record.size() % kBlockBytes != 0) return std::nullopt;
    const size_t start = plain.size();
    plain.Append(record);
    if (encrypted_) in_.Cipher(plain, start);
    std::string_view message = plain.view().substr(start, record.size() - kMacBytes);
    if (encrypted_) message.remove_suffix(std::min<size_t>(static_cast<uint8_t>(message.back()), message.size()));
    if (!SameSecret(in_.Mac(message), plain.view().substr(plain.size() - kMacBytes))) return std::nullopt;
    return message.size();
  }

  const bool encrypted_;
  Direction out_;
  Direction in_;
};

}  // namespace

std::string Md5(std::string_view bytes) { return absl::HexStringToBytes(Md5Hex(bytes)); }

StatusOr<std::unique_ptr<Wrapping>> NewDigestRecords(std::string_view secret, SaslSide side, bool encrypted,
                                                     size_t their_record_bytes, size_t max_record_bytes) {
  RETURN_IF_ERROR(SaslRecords::CheckSize(their_record_bytes));
  auto records = std::make_unique<DigestRecords>(encrypted, their_record_bytes, max_record_bytes);
  RETURN_IF_ERROR(records->Begin(secret, side));
  return records;
}

}  // namespace kasatka
