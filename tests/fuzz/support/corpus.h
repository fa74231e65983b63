#pragma once

#include "fuzz/support/target.h"

namespace kasatka::fuzz {

// The target's seeds, and then the inputs that are kept in tests/fuzz/corpus.
Inputs CorpusOf(const Target& target);

}  // namespace kasatka::fuzz
