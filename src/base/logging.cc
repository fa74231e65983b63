#include "base/logging.h"

#include <spdlog/logger.h>
#include <spdlog/sinks/stdout_sinks.h>

#include <memory>

namespace kasatka {
namespace {

spdlog::logger& Logger() {
  // Never destroyed: threads may log while the process exits.
  static spdlog::logger* const logger = [] {
    auto* made = new spdlog::logger("kasatka", std::make_shared<spdlog::sinks::stderr_sink_mt>());
    made->set_pattern("%Y-%m-%d %H:%M:%S.%e %l: %v");
    return made;
  }();
  return *logger;
}

spdlog::level::level_enum ToSpdlog(LogLevel level) {
  if (level == LogLevel::kInfo) return spdlog::level::info;
  if (level == LogLevel::kWarning) return spdlog::level::warn;
  return level == LogLevel::kError ? spdlog::level::err : spdlog::level::off;
}

}  // namespace

void WriteLog(LogLevel level, fmt::string_view format, fmt::format_args args) {
  Logger().log(ToSpdlog(level), spdlog::string_view_t(fmt::vformat(format, args)));
}

void SetLogLevel(LogLevel lowest) { Logger().set_level(ToSpdlog(lowest)); }

}  // namespace kasatka
