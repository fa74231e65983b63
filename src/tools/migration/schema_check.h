#pragma once

#include <string_view>

#include "model/schema.h"
#include "tools/migration/findings.h"

namespace kasatka::migration {

// Adds each feature that a server would refuse, not just the first. `snapshot` is empty for a live table's schema.
void CheckSchema(const TableSchema& schema, std::string_view snapshot, Findings& findings);

}  // namespace kasatka::migration
