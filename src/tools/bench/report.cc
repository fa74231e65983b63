#include "tools/bench/report.h"

#include <array>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "fs/local_file.h"

namespace kasatka::bench {
namespace {

struct Quantile {
  const char* title;
  const char* key;
  double share;
};

constexpr auto kQuantiles = std::to_array<Quantile>({
    {"p50 ms", "p50_ms", 0.5},
    {"p99 ms", "p99_ms", 0.99},
    {"p99.9 ms", "p999_ms", 0.999},
    {"max ms", "max_ms", 1},
});

double MillisAt(const Quantile& quantile, const Measurement& measured) {
  return std::chrono::duration<double, std::milli>(measured.latencies.Quantile(quantile.share)).count();
}

}  // namespace

Report::Report(bool json) : json_(json) {
  if (json) return;
  fmt::print("{:<16}{:>9}{:>12}{:>12}", "step", "seconds", "calls/s", "rows/s");
  for (const Quantile& quantile : kQuantiles) fmt::print("{:>10}", quantile.title);
  fmt::print("\n");
}

Status Report::Print(std::string_view step, const Measurement& measured) const {
  if (json_) {
    nlohmann::ordered_json line{
        {"step", step}, {"seconds", measured.seconds}, {"calls", measured.calls}, {"rows", measured.rows}};
    for (const Quantile& quantile : kQuantiles) line[quantile.key] = MillisAt(quantile, measured);
    fmt::print("{}", line.dump());
  } else {
    fmt::print("{:<16}{:>9.2f}{:>12.0f}{:>12.0f}", step, measured.seconds,
               static_cast<double>(measured.calls) / measured.seconds,
               static_cast<double>(measured.rows) / measured.seconds);
    for (const Quantile& quantile : kQuantiles) fmt::print("{:>10.3f}", MillisAt(quantile, measured));
  }
  fmt::print("\n");
  return std::fflush(stdout) == 0 ? Status() : SystemError("write to", "standard output");
}

}  // namespace kasatka::bench
