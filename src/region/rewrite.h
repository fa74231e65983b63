#pragma once

#include <cstdint>
#include <functional>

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

// Told now and then how many more bytes have been read. It may wait, or fail to end the work. May be null.
using Pace = std::function<Status(uint64_t bytes)>;

// The one job of flushes and compactions: writes the cells of `input` that any read could still return or need.
Status Rewrite(const StoreView& input, const FamilyOptions& family, const RewriteRules& rules, const Pace& pace,
               HFileWriter& output);

}  // namespace kasatka
