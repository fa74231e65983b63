#pragma once

namespace kasatka::shell {

// Makes Ctrl-C set a flag instead of ending the process.
void CatchInterrupts();

bool Interrupted();
void ClearInterrupt();

// Waits until a read would not block. False if interrupted first.
bool AwaitInput(int descriptor);

}  // namespace kasatka::shell
