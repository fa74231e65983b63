#pragma once

#include <cstdint>
#include <optional>

#include "model/table_options.h"
#include "region/view.h"

namespace kasatka {

// When a family's files are worth rewriting only to get space back. All of it is worked out from what the files say
// of themselves. Times are milliseconds since 1970.

inline constexpr int64_t kNeverMillis = INT64_MAX;

// From this time on, all that the file holds has expired.
int64_t ExpiryOf(const StoreFile& file, const FamilyOptions& family);

// Whether the delete markers, flushed or not, most likely hide a good part of the files.
bool HasManyDeletes(const StoreView& store, const FamilyOptions& family);

// `stagger` is from 0 to 1, and spreads families over the period. None is due at once after `opened_at`, or all that
// fell due while a server was down would run together. Even one file is rewritten, if that brings it to `host`.
int64_t NextMajorCompaction(const StoreView& store, const FamilyOptions& family, std::string_view host, double stagger,
                            int64_t opened_at);

}  // namespace kasatka
