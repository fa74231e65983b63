#pragma once

#include <string>
#include <vector>

#include "model/cell_block.h"

namespace kasatka::fuzz {

// In order: five rows of the family "f", with versions, markers, numbers, text that is not ASCII, and a tag.
const std::vector<Cell>& SampleCells();

// Those in one row, or all, as a cell block.
std::string SampleBlock(std::string_view row = {});

}  // namespace kasatka::fuzz
