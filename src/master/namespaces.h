#pragma once

#include <string>

#include "master/catalog.h"

namespace kasatka {

Status CreateNamespace(Catalog& catalog, const NamespaceSchema& name_space);
Status ModifyNamespace(Catalog& catalog, const NamespaceSchema& name_space);

// Only one that has no tables.
Status DeleteNamespace(Catalog& catalog, const std::string& name);

}  // namespace kasatka
