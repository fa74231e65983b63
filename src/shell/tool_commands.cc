#include <array>

#include "shell/command.h"

namespace kasatka::shell {
namespace {

// Servers answer a request for an unknown family with an error that would be retried.
StatusOr<std::string> FamilyArgument(const Invocation& call) {
  ASSIGN_OR_RETURN(const TableSchema schema, call.admin().GetSchema(call.table_name));
  if (!call[1].is_nil() && schema.FindFamily(call[1].text) == nullptr) return Status(Code::kNoSuchFamily);
  return call[1].text;
}

StatusOr<Value> Flush(const Invocation& call) {
  ASSIGN_OR_RETURN(const std::string family, FamilyArgument(call));
  RETURN_IF_ERROR(call.admin().Flush(call.table_name, family));
  return Value();
}

template <client::Compaction kKind>
StatusOr<Value> Compact(const Invocation& call) {
  ASSIGN_OR_RETURN(const std::string family, FamilyArgument(call));
  RETURN_IF_ERROR(call.admin().Compact(call.table_name, kKind, family));
  return Value();
}

constexpr auto kCommands = std::to_array<Command>({
    {"compact", Compact<client::Compaction::kMinor>, OnTable::kYes, 1, 2,
     "Starts merging the smaller files of a table or of one family.", "compact 't'\ncompact 't', 'f'"},
    {"flush", Flush, OnTable::kYes, 1, 2, "Writes the MemStores of a table or of one family to files.",
     "flush 't'\nflush 't', 'f'"},
    {"major_compact", Compact<client::Compaction::kMajor>, OnTable::kYes, 1, 2,
     "Starts rewriting all files of a table or of one family, without what is deleted.",
     "major_compact 't'\nmajor_compact 't', 'f'"},
});

}  // namespace

std::span<const Command> ToolCommands() { return kCommands; }

}  // namespace kasatka::shell
