#pragma once

#include <atomic>
#include <cstdint>

#include "hfile/writer.h"
#include "region/view.h"

namespace kasatka {

struct RewriteRules {
  int64_t now = 0;
  // Cells past this point are kept and hide nothing, for the sake of scanners that do not see them.
  uint64_t oldest_read_point = 0;
  // True only if the input is all the family's files: then markers have done their work.
  bool drop_markers = false;
};

// The one job of flushes and compactions: writes the cells of `input` that any read could still return or need.
// Gives up with kUnavailable once `cancelled` is set.
Status Rewrite(const StoreView& input, const FamilyOptions& family, const RewriteRules& rules,
               const std::atomic<bool>& cancelled, HFileWriter& output);

}  // namespace kasatka
