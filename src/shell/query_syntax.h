#pragma once

#include <optional>
#include <string_view>

#include "kasatka/scanner.h"
#include "model/query.h"
#include "shell/options.h"

namespace kasatka::shell {

// "family" or "family:qualifier", as views of the text.
struct Column {
  explicit Column(std::string_view text);

  std::string_view family;
  std::optional<std::string_view> qualifier;
};

// A column, or a list of them.
Status AddColumns(const Value& columns, Query& query);

// The options that choose cells within a row.
void ReadCellOptions(Options& options, Query& query);
// Those that choose rows, and how they are fetched.
void ReadRowOptions(Options& options, Query& query, client::ScanOptions& scan);

}  // namespace kasatka::shell
