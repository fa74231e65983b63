#pragma once

#include <cstddef>

namespace kasatka {

// Whether a server's thread that wakes while every core is busy takes one at once, or waits its turn.
//
// By waiting it finds several requests to deal with at once, which saves a third of their CPU. But a client that has
// one call under way sends no more, and would only wait for milliseconds at each step. So a thread waits its turn only
// while it gets through more than one request each time that it runs.

// Until this, the rest do nothing. For a server's process.
void AdaptCourtesy();

// For a new thread, which would have its creator's.
void SetCourtesy(bool waits_its_turn);

void NoteRequests(size_t count);

}  // namespace kasatka
