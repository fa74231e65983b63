#pragma once

#include <optional>
#include <string>
#include <vector>

#include "base/config.h"
#include "base/settings.h"

namespace kasatka {

namespace bench {
struct BenchOptions;
}

namespace compare {
struct Options;
}

namespace transfer {
struct ExportOptions;
struct ImportOptions;
}  // namespace transfer

// The commands of the binary. Each returns the process's exit status.

struct CommonOptions {
  Config config;
  Settings settings;
  int port_offset = 0;
};

enum class ServerKind : uint8_t { kStandalone, kMaster, kRegionServer };

struct ServerOptions {
  char** argv = nullptr;
  std::string data;
  std::string bind = "127.0.0.1";
  std::string advertise;
  std::string memory;
  bool insecure = false;
  bool throwaway = false;
};

struct CheckOptions {
  char** argv = nullptr;
  bool repair = false;
  std::string data;
};

struct AdviseOptions {
  std::optional<std::string> table;
  bool json = false;
  std::vector<std::string> flags;  // The common ones, to repeat in the commands that it proposes.
};

struct ShellOptions {
  bool non_interactive = false;
  std::string script;
  std::vector<std::string> arguments;
};

inline constexpr int kFoundProblems = 1;
inline constexpr int64_t kRetriesOfCommands = 7;  // Some 6 s: someone is waiting, but it outlasts a split or a move.

// Prints the error, if it is one.
int ExitStatusOf(const Status& status);
int ExitStatusOfCheck(const StatusOr<int>& outcome);

int RunServer(ServerKind kind, const CommonOptions& common, const ServerOptions& options);
int RunCheck(const CommonOptions& common, const CheckOptions& options);
int RunCompare(const CommonOptions& common, const std::string& other_cluster, const compare::Options& options);
int RunAdvise(const CommonOptions& common, const AdviseOptions& options);
int RunImport(const CommonOptions& common, const transfer::ImportOptions& options);
int RunExport(const CommonOptions& common, const transfer::ExportOptions& options);
int RunBench(const CommonOptions& common, const bench::BenchOptions& options);
int RunShell(const CommonOptions& common, const ShellOptions& options);

}  // namespace kasatka
