#include "fs/hdfs/exceptions.h"

#include <array>
#include <string_view>

namespace kasatka::hdfs {
namespace {

using Retry = Verdict::Retry;

constexpr std::string_view kNoEncryption = "HDFS's encryption zones are not supported";

struct Meaning {
  std::string_view exception;  // The end of the class's name.
  std::string_view text;       // A part of the message.
  Code code;
  Retry retry = Retry::kNowhere;
  std::string_view cause;
};

// The first that fits. Safe mode outlasts any wait that a call may make.
constexpr auto kMeanings = std::to_array<Meaning>({
    {".FileNotFoundException", "", Code::kFileNotFound},
    {".PathIsNotEmptyDirectoryException", "", Code::kConstraint},
    {".StandbyException", "", Code::kUnavailable, Retry::kElsewhere},
    {".ObserverRetryOnActiveException", "", Code::kUnavailable, Retry::kElsewhere},
    {".SafeModeException", "", Code::kUnavailable},
    {".RetriableException", "SafeModeException", Code::kUnavailable},
    {".RetriableException", "", Code::kUnavailable, Retry::kHere},
    {".NotReplicatedYetException", "", Code::kUnavailable, Retry::kHere},
    {".AlreadyBeingCreatedException", "", Code::kUnavailable},
    {".IOException", "minReplication", Code::kUnavailable, Retry::kNowhere, "no DataNode can take a block"},
    {".AccessControlException", "SIMPLE authentication", Code::kUnsupported, Retry::kNowhere,
     "secured HDFS is not supported"},
    {".UnknownCryptoProtocolVersionException", "", Code::kUnsupported, Retry::kNowhere, kNoEncryption},
    {".RpcNoSuchMethodException", "", Code::kUnsupported, Retry::kNowhere, "HDFS must be version 3.1 or later"},
});

}  // namespace

Verdict VerdictOf(const wire::RpcResponseHeader& outcome) {
  if (outcome.status() == wire::RpcResponseHeader::SUCCESS) return {};
  const std::string& exception = outcome.exception_class_name();
  std::string message = outcome.error_msg().substr(0, outcome.error_msg().find('\n'));  // A stack trace follows.
  if (message.empty()) message = exception;
  for (const Meaning& meaning : kMeanings) {
    if (!exception.ends_with(meaning.exception) || !message.contains(meaning.text)) continue;
    const Status status(meaning.code, Printable(message));
    return {meaning.cause.empty() ? status : status.WithContext(meaning.cause), meaning.retry};
  }
  return {Status(Code::kIoError, Printable(message))};
}

Status CheckSupported(const wire::HdfsFileStatus& file) {
  if ((file.flags() & wire::HdfsFileStatus::HAS_CRYPT) != 0) return {Code::kUnsupported, std::string(kNoEncryption)};
  if ((file.flags() & wire::HdfsFileStatus::HAS_EC) != 0) {
    return Error(Code::kUnsupported, "HDFS's erasure coding is not supported");
  }
  return {};
}

}  // namespace kasatka::hdfs
