#pragma once

#include <string>
#include <vector>

#include "cli/command.h"
#include "tools/bench/bench.h"
#include "tools/compare/compare.h"
#include "tools/migration/migrate.h"
#include "tools/transfer/export.h"
#include "tools/transfer/import.h"

namespace CLI {  // NOLINT(readability-identifier-naming)
class App;
class Option;
}  // namespace CLI

namespace kasatka {

// The flags of the commands that have many. Their help is also the manual page and the completions.

// Those of every command, as typed.
struct CommonFlags {
  void AddTo(CLI::App& command);
  StatusOr<CommonOptions> Read(bool is_client) const;
  std::vector<std::string> Words() const;

  std::vector<std::string> files;
  std::vector<std::string> assignments;
  int port_offset = 0;
};

void AddServerFlags(CLI::App& command, ServerOptions& options);
void AddImportFlags(CLI::App& command, transfer::ImportOptions& options);
void AddExportFlags(CLI::App& command, transfer::ExportOptions& options);
// Returns --against.
CLI::Option* AddCompareFlags(CLI::App& command, std::string& other_cluster, compare::Options& options);
void AddBenchFlags(CLI::App& command, bench::BenchOptions& options);
void AddCopyFlags(CLI::App& command, migration::CopyOptions& options, const char* from_help, const char* to_help);
void AddMigrateFlags(CLI::App& command, migration::MigrateOptions& options);

}  // namespace kasatka
