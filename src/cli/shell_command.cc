#include <fmt/core.h>

#include "base/text.h"
#include "cli/command.h"
#include "kasatka/client_options.h"
#include "shell/shell.h"

namespace kasatka {
namespace {

constexpr std::string_view kEpochKey = "hbase.shell.timestamp.format.epoch";

StatusOr<int> Run(const CommonOptions& common, const ShellOptions& options) {
  client::ClientOptions client{.max_retries = kRetriesOfCommands};
  RETURN_IF_ERROR(client.Apply(common.config, common.settings));
  const auto epoch = common.config.find(kEpochKey);
  const std::optional<bool> epoch_timestamps = epoch == common.config.end() ? false : ParseBool(epoch->second);
  if (!epoch_timestamps) return Error(Code::kInvalidArgument, "{} must be true or false", kEpochKey);
  const shell::Mode mode = options.non_interactive ? shell::Mode::kNonInteractive : shell::Mode::kInteractive;
  StatusOr<int> exit_status =
      shell::Run(std::move(client), {mode, options.script, options.arguments, *epoch_timestamps});
  if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) return Error(Code::kIoError, "cannot write its output");
  return exit_status;
}

}  // namespace

int RunShell(const CommonOptions& common, const ShellOptions& options) {
  const StatusOr<int> exit_status = Run(common, options);
  if (exit_status.ok()) return *exit_status;
  fmt::print(stderr, "kasatka shell: {}\n", exit_status.status().message());
  return 1;
}

}  // namespace kasatka
