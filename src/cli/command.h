#pragma once

#include <string>

#include "base/config.h"
#include "base/settings.h"

namespace kasatka {

// The commands of the binary. Each returns the process's exit status.

struct CommonOptions {
  Config config;
  Settings settings;
  int port_offset = 0;
};

struct ServeOptions {
  std::string data;
  std::string bind = "127.0.0.1";
  std::string advertise;
  std::string memory;
  bool insecure = false;
};

struct ShellOptions {
  bool non_interactive = false;
  std::string script;
};

// Prints the error, if it is one.
int ExitStatusOf(const Status& status);

int RunServe(const CommonOptions& common, const ServeOptions& options);
int RunShell(const CommonOptions& common, const ShellOptions& options);

}  // namespace kasatka
