#pragma once

namespace kasatka::shell {

// Makes Ctrl-C set a flag instead of ending the process.
void CatchInterrupts();

bool Interrupted();
void ClearInterrupt();

}  // namespace kasatka::shell
