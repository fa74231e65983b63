#pragma once

#include <cstdint>
#include <string>

#include "process_disk.h"

namespace kasatka {

struct EpisodeResult {
  std::string violation;  // With the steps that led to it. Empty if there was none.
  uint64_t crashes = 0;
  uint64_t rows_checked = 0;
  uint32_t fingerprint = 0;
};

// Runs a new cluster through a few hundred random steps and faults, beside a model. The seed decides everything.
EpisodeResult RunEpisode(uint64_t seed, Sabotage sabotage = Sabotage::kNone);

}  // namespace kasatka
