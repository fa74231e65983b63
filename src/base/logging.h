#pragma once

#include <fmt/core.h>

#include <cstdint>

namespace kasatka {

enum class LogLevel : uint8_t { kInfo, kWarning, kError, kNone };

// Writes one line to standard error. Pass users' bytes through Printable() first.
void WriteLog(LogLevel level, fmt::string_view format, fmt::format_args args);
void SetLogLevel(LogLevel lowest);

template <typename... Args>
void LogInfo(fmt::format_string<const Args&...> format, const Args&... args) {
  WriteLog(LogLevel::kInfo, format, fmt::make_format_args(args...));
}

template <typename... Args>
void LogWarning(fmt::format_string<const Args&...> format, const Args&... args) {
  WriteLog(LogLevel::kWarning, format, fmt::make_format_args(args...));
}

template <typename... Args>
void LogError(fmt::format_string<const Args&...> format, const Args&... args) {
  WriteLog(LogLevel::kError, format, fmt::make_format_args(args...));
}

}  // namespace kasatka
