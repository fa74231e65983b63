#pragma once

#include <cstdint>
#include <string>

#include "kasatka/client_options.h"
#include "tools/transfer/export.h"

namespace kasatka::compare {

// The flags of `kasatka check --against`, which docs/cluster.md describes.
struct Options {
  transfer::ExportOptions scope;  // The table, columns, keys and times, which are given as for an export.
  std::string other_table;
  int recheck_seconds = 0;
  uint64_t rows_to_show = 100;
  size_t threads = 8;
};

// Whether every version of every cell is the same. Prints the rows that differ, and a summary.
StatusOr<bool> CompareTables(const Options& options, client::ClientOptions here, client::ClientOptions there);

}  // namespace kasatka::compare
