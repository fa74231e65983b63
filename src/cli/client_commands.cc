#include <atomic>
#include <csignal>
#include <functional>

#include "base/text.h"
#include "cli/command.h"
#include "cli/process.h"
#include "tools/bench/bench.h"
#include "tools/transfer/export.h"
#include "tools/transfer/import.h"

namespace kasatka {
namespace {

std::atomic<int> caught_signal = 0;

// The work then stops and cleans up. A second signal ends it at once.
void CatchSignals() {
  struct sigaction action = {};
  action.sa_handler = [](int signal) { caught_signal = signal; };
  action.sa_flags = SA_RESETHAND;
  for (const int signal : {SIGINT, SIGTERM, SIGHUP}) {
    struct sigaction before = {};
    sigaction(signal, nullptr, &before);
    if (before.sa_handler != SIG_IGN) sigaction(signal, &action, nullptr);  // As under nohup.
  }
  std::signal(SIGXFSZ, SIG_IGN);
}

template <typename Options>
Options WithTempFolder(Options options) {
  if (options.temp_folder.empty()) options.temp_folder = TempFolder();
  return options;
}

int Run(std::string_view name, const CommonOptions& common,
        const std::function<Status(const client::ClientOptions&)>& work, client::ClientOptions client = {}) {
  CatchSignals();
  client.cancelled = [] { return caught_signal != 0; };
  Status status = client.Apply(common.config, common.settings);
  if (status.ok()) status = work(client);
  if (status.ok()) return 0;
  for (const std::string_view line : SplitAndTrim(status.message(), '\n')) {
    fmt::print(stderr, "kasatka {}: {}\n", name, line);
  }
  if (caught_signal != 0) std::raise(caught_signal);  // So that a script which called it stops too.
  return 1;
}

}  // namespace

int RunImport(const CommonOptions& common, const transfer::ImportOptions& options) {
  return Run("import", common, [&](const auto& client) {
    return transfer::Import(WithTempFolder(options), client, common.config, common.settings);
  });
}

int RunExport(const CommonOptions& common, const transfer::ExportOptions& options) {
  return Run("export", common, [&](const auto& client) { return transfer::Export(WithTempFolder(options), client); });
}

int RunBench(const CommonOptions& common, const bench::BenchOptions& options) {
  std::signal(SIGPIPE, SIG_IGN);  // Its table is still to be dropped.
  return Run("bench", common, [&](const auto& client) { return bench::Run(options, client); },
             {.max_retries = kRetriesOfCommands});
}

}  // namespace kasatka
