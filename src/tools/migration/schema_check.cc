#include "tools/migration/schema_check.h"

#include "model/table_options.h"

namespace kasatka::migration {

void CheckSchema(const TableSchema& schema, std::string_view snapshot, Findings& findings) {
  const Status whole = TableOptions::Parse(schema, {}).status();
  if (whole.ok()) return;
  const auto add = [&](const Status& status) {
    const Status named = snapshot.empty() ? status : status.WithContext(fmt::format("snapshot {}", snapshot));
    findings.Add(Remedy::kAlter, std::string(named.message()));
  };
  add(whole);
  // A server stops at the first, so each attribute is shown to it alone.
  const auto try_alone = [&](const TableSchema& part) {
    if (const Status status = TableOptions::Parse(part, {}).status(); status.code() == Code::kUnsupported) add(status);
  };
  for (const auto& attribute : schema.attributes) {
    try_alone({.name = schema.name, .attributes = {attribute}, .families = {{.name = "any"}}});
  }
  for (const FamilySchema& family : schema.families) {
    for (const auto& attribute : family.attributes) {
      try_alone({.name = schema.name, .families = {{.name = family.name, .attributes = {attribute}}}});
    }
  }
}

}  // namespace kasatka::migration
