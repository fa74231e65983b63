#pragma once

#include <string>

#include "region/view.h"

namespace kasatka {

// The row that best halves the bytes in a region's files. Empty if they are too small to have a middle.
StatusOr<std::string> ChooseSplitRow(const RegionView& view);

}  // namespace kasatka
