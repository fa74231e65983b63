#include "base/user.h"

#include <pwd.h>
#include <unistd.h>

#include <array>

namespace kasatka {

std::string UserName() {
  std::array<char, 4096> storage;
  passwd entry;
  passwd* found = nullptr;
  getpwuid_r(geteuid(), &entry, storage.data(), storage.size(), &found);
  return found != nullptr ? found->pw_name : std::to_string(geteuid());
}

}  // namespace kasatka
