#pragma once

#include "base/settings.h"
#include "base/status.h"
#include "model/schema.h"

namespace kasatka {

// Refuses a new schema that cannot work and, as HBase does, one that would but is most likely a mistake.
Status CheckNewSchema(const TableSchema& schema, const Settings& server_settings);

}  // namespace kasatka
