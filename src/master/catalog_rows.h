#pragma once

#include <map>
#include <string>

#include "master/catalog_state.h"

namespace kasatka {

// How the catalog is stored: each key is a row, and each value its one cell. See docs/formats.md.
using CatalogRows = std::map<std::string, std::string>;

// Leaves out the tables that are the very same in `other`.
CatalogRows EncodeCatalog(const CatalogState& state, const CatalogState& other);

StatusOr<CatalogState> DecodeCatalog(const CatalogRows& rows);

}  // namespace kasatka
