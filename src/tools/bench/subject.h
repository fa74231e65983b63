#pragma once

#include <cmath>
#include <vector>

#include "kasatka/table.h"
#include "tools/bench/dataset.h"
#include "tools/bench/workloads.h"

namespace kasatka::bench {

// What workloads run on. Safe for any number of threads.
struct Subject {
  const Shape& shape() const { return data.shape(); }
  const client::Table& table(int lane) const { return connections[lane % connections.size()]; }
  int64_t batch() const { return std::max<int64_t>(manner.batch, 1); }

  int64_t AnyBelow(int64_t count) const { return static_cast<int64_t>(random.Next() % count); }

  // Each row once, in no order, as `number` goes through that of the rows.
  int64_t Shuffled(int64_t number) const {
    constexpr int64_t kPrimeAboveAnyRow = 2'654'435'761;
    return number * kPrimeAboveAnyRow % shape().rows;
  }

  // One that is not deleted.
  int64_t AnyRow() const {
    const auto rows = static_cast<double>(shape().rows);
    const auto zipfian_rank = [&] { return std::pow(rows + 1, std::ldexp(AnyBelow(int64_t{1} << 32), -32)) - 1; };
    int64_t row = manner.zipfian ? Shuffled(static_cast<int64_t>(zipfian_rank())) : AnyBelow(shape().rows);
    while (data.IsDeleted(row)) --row;
    return row;
  }

  Dataset data;
  Manner manner;
  std::vector<client::Table> connections;
  mutable Random random{Random::FreshSeed()};
};

// reads.cc
Workload Get(const Subject& subject);
Workload GetColumn(const Subject& subject);
Workload GetVersions(const Subject& subject);
Workload GetMissing(const Subject& subject);
Workload Slice(const Subject& subject);
Workload Scan(const Subject& subject);
Workload ScanReversed(const Subject& subject);
Workload ScanFiltered(const Subject& subject);
Workload ScanAll(const Subject& subject);

// writes.cc
Workload Load(const Subject& subject);
Workload DeleteRows(const Subject& subject);
Workload Put(const Subject& subject);
Workload Increment(const Subject& subject);
Workload CheckAndPut(const Subject& subject);

}  // namespace kasatka::bench
