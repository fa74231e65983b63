#include "security/cluster_secret.h"

#include <absl/cleanup/cleanup.h>
#include <absl/strings/escaping.h>
#include <openssl/hmac.h>
#include <openssl/rand.h>
#include <openssl/sha.h>
#include <sys/stat.h>

#include "base/bytes.h"
#include "base/text.h"
#include "fs/files.h"

namespace kasatka {
namespace {

constexpr int64_t kFormatVersion = 1;
constexpr size_t kSecretBytes = 32;

std::string Encode(std::string_view secret) { return fmt::format("{}\n{}\n", kFormatVersion, Hex(secret)); }

StatusOr<std::string> Decode(const std::string& text) {
  const size_t end = text.find('\n');
  if (const int64_t version = ParseInteger(text.substr(0, end)).value_or(0); version > kFormatVersion) {
    return Error(Code::kUnsupported, "it is from a newer Kasatka; this one reads up to format {}", kFormatVersion);
  }
  std::string secret = absl::HexStringToBytes(text.substr(end + 1, 2 * kSecretBytes));
  if (secret.size() == kSecretBytes && Encode(secret) == text) return secret;
  return Error(Code::kCorruption, "it is damaged");
}

Status MakeSecret(FileSystem& fs, Random& random) {
  std::string secret(kSecretBytes, '\0');
  if (RAND_priv_bytes(reinterpret_cast<unsigned char*>(secret.data()), kSecretBytes) != 1) {
    return Error(Code::kIoError, "OpenSSL has no random bytes to give");
  }
  const std::string staged = fmt::format(".{}.{}", kSecretFile, random.HexId());
  const absl::Cleanup remove_if_left = [&] { std::ignore = fs.Remove(staged); };
  ASSIGN_OR_RETURN(const auto file, fs.Create(staged));
  RETURN_IF_ERROR(fs.SetMode(staged, kPrivateFile));  // Whatever HDFS's umask is.
  RETURN_IF_ERROR(file->Append(Encode(secret)));
  RETURN_IF_ERROR(file->Finish());
  RETURN_IF_ERROR(fs.RenameIfFree(staged, kSecretFile));
  return fs.Sync("");
}

}  // namespace

StatusOr<std::optional<std::string>> ReadSecret(FileSystem& fs, const std::string& name) {
  const StatusOr<unsigned> mode = fs.ModeOf(name);
  const StatusOr<std::string> text = mode.ok() ? ReadFile(fs, name) : mode.status();
  if (text.status().code() == Code::kFileNotFound) return std::nullopt;
  RETURN_IF_ERROR(text.status());
  // A group is the operator's choice: Kubernetes gives one every file of a volume.
  if ((*mode & S_IRWXO) != 0) {
    return Error(Code::kInvalidArgument,
                 "{} is open to all (its mode is {:o}); make that 600, and replace it if anyone may have read it", name,
                 *mode);
  }
  StatusOr<std::string> secret = Decode(*text);
  RETURN_IF_ERROR(secret.status().WithContext("cannot use " + name));
  return *std::move(secret);
}

StatusOr<std::string> ReadOrMakeSecret(FileSystem& fs, Random& random) {
  ASSIGN_OR_RETURN(std::optional<std::string> secret, ReadSecret(fs, kSecretFile));
  if (!secret) {
    RETURN_IF_ERROR(MakeSecret(fs, random));
    ASSIGN_OR_RETURN(secret, ReadSecret(fs, kSecretFile));
  }
  if (secret) return *std::move(secret);
  return Error(Code::kIoError, "{} can be neither read nor made", kSecretFile);
}

std::string Hmac(std::string_view key, std::string_view message) {
  std::string code(SHA256_DIGEST_LENGTH, '\0');
  const unsigned char* made = HMAC(EVP_sha256(), key.data(), static_cast<int>(key.size()), Unsigned(message),
                                   message.size(), reinterpret_cast<unsigned char*>(code.data()), nullptr);
  KASATKA_CHECK(made != nullptr);
  return code;
}

}  // namespace kasatka
