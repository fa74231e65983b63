// Random work on the real engine and on a plain map must give the same answers.

#include <map>
#include <ranges>
#include <tuple>

#include "support/test_database.h"

namespace kasatka {
namespace {

// Row, family, qualifier and the timestamp negated, so that it sorts as HBase does.
using Model = std::map<std::tuple<std::string, std::string, std::string, int64_t>, std::string>;

bool InRows(const Query& query, const std::string& row) {
  const auto past = [&](const std::string& a, const std::string& b) { return query.reversed ? a < b : a > b; };
  return (query.start_row.empty() || past(row, query.start_row) ||
          (row == query.start_row && query.include_start_row)) &&
         (query.stop_row.empty() || past(query.stop_row, row) || (row == query.stop_row && query.include_stop_row));
}

bool InColumns(const Query& query, const std::string& family, const std::string& qualifier) {
  return query.columns.empty() || std::ranges::any_of(query.columns, [&](const FamilyColumns& wanted) {
           return wanted.family == family &&
                  (wanted.qualifiers.empty() || std::ranges::count(wanted.qualifiers, qualifier));
         });
}

Lines Answer(const Model& model, const Query& query) {
  std::map<std::string, Lines> rows;
  std::map<std::tuple<std::string, std::string, std::string>, uint32_t> versions;
  for (const auto& [key, value] : model) {
    const auto& [row, family, qualifier, negated] = key;
    if (InRows(query, row) && InColumns(query, family, qualifier) && -negated >= query.time_range.min &&
        -negated < query.time_range.max && ++versions[{row, family, qualifier}] <= query.max_versions) {
      rows[row].push_back(Render(PutOf(row, family, qualifier, value, -negated)));
    }
  }
  Lines lines;
  for (const auto& [row, cells] : rows)
    lines.insert(query.reversed ? lines.begin() : lines.end(), cells.begin(), cells.end());
  return lines;
}

// Every version is kept and no put is older than a marker, so the answers do not depend on when files are rewritten.
class Workload : public TestDatabase {
 public:
  explicit Workload(uint64_t seed, size_t rows = 25) : random_(seed), rows_(rows) {
    settings.index_block_bytes = 128;
    settings.wal_segment_bytes = 4 * kKiB;
    settings.block_cache_share = Below(2) == 0 ? 0 : 0.4;
    EXPECT_OK(Open());
    EXPECT_OK(Create({{"VERSIONS", "100000"}, {"BLOCKSIZE", "200"}}));
  }

  size_t Below(size_t bound) { return random_.Next() % bound; }

  // Changes the model even if the write fails.
  Status Mutate() {
    const std::string row = Row();
    now_ += last_was_delete_ ? 1 : Below(2);
    last_was_delete_ = Below(5) == 0;
    if (last_was_delete_) return Delete(row);
    std::deque<std::string> texts;
    std::vector<Cell> cells;
    for (size_t left = 1 + Below(4); left > 0; --left) {
      const Cell cell = PutOf(row, Family(), texts.emplace_back(Qualifier()), texts.emplace_back(Value()), now_);
      model[{row, std::string(cell.family), std::string(cell.qualifier), -now_}] = cell.value;
      cells.push_back(cell);
    }
    return Write(cells);
  }

  Status Maintain() {
    const size_t family = Below(2);
    switch (Below(5)) {
      case 0:
        return region().Compact(family, Compaction::kMajor);
      case 1:
        background->RunAll();
        return {};
      default:
        return server().Flush(hosted(), Lines{family == 0 ? "f" : "g"}).status();
    }
  }

  Query RandomQuery() {
    Query query{.start_row = Below(2) == 0 ? "" : Row(),
                .stop_row = Below(2) == 0 ? "" : Row(),
                .include_start_row = Below(2) == 0,
                .include_stop_row = Below(2) == 0,
                .reversed = Below(2) == 0,
                .max_versions = static_cast<uint32_t>(1 + Below(3)),
                .batch = static_cast<uint32_t>(Below(2) * Below(4))};
    if (Below(4) == 0) query.SelectRow(Row());
    if (Below(3) == 0) query.columns = {{Family(), {Qualifier(), Qualifier()}}};
    if (Below(3) == 0)
      query.time_range = {static_cast<int64_t>(Below(now_ / 2 + 1)), now_ - static_cast<int64_t>(Below(now_ / 2 + 1))};
    return query;
  }

  Model model;

 private:
  std::string Row() { return std::to_string(Below(1 + Below(rows_))); }
  // Some are large enough to be lent.
  std::string Value() { return std::string(Below(20) == 0 ? 5000 : 0, 'x') + std::to_string(Below(1000)); }
  const char* Family() { return Below(3) == 0 ? "g" : "f"; }
  std::string Qualifier() { return Below(6) == 0 ? "" : std::to_string(Below(1 + Below(12))); }

  Status Delete(const std::string& row) {
    constexpr std::array kTypes{CellType::kDelete, CellType::kDeleteColumn, CellType::kDeleteFamilyVersion,
                                CellType::kDeleteFamily};
    const size_t kind = Below(4);
    const std::string qualifier = kind < 2 ? Qualifier() : "";
    const Cell marker{{row, Family(), qualifier, now_ - static_cast<int64_t>(Below(1 + Below(now_))), kTypes[kind]}};
    std::erase_if(model, [&](const auto& entry) {
      const auto& [its_row, family, its_qualifier, negated] = entry.first;
      return its_row == row && family == marker.family && (kind >= 2 || its_qualifier == qualifier) &&
             (kind % 2 == 0 ? -negated == marker.timestamp : -negated <= marker.timestamp);
    });
    return Write({marker});
  }

  Random random_;
  size_t rows_;
  int64_t now_ = 1;
  bool last_was_delete_ = false;
};

TEST(RegionModelTest, ScansSeeTheirSnapshotWhateverHappensBetweenBatches) {
  for (uint64_t seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Workload work(seed, seed % 2 == 0 ? 25 : 2000);  // Few rows have long histories, and many are mostly plain.
    work.disk.SetCold(true);
    const auto disturb = [&] { ASSERT_OK(work.Below(12) == 0 ? work.Maintain() : work.Mutate()); };
    for (int round = 0; round < 60; ++round) {
      for (int i = 0; i < 5; ++i) disturb();
      const Query query = work.RandomQuery();
      const Lines expected = Answer(work.model, query);
      const ScanLimits limits{.max_results = 1 + work.Below(20),
                              .max_weight = 100 + work.Below(12'000),
                              .partial_rows = work.Below(2) == 0};
      Lines actual;
      for (const auto scanner = work.NewScanner(query); Workload::ReadBatch(*scanner, limits, actual);) disturb();
      ASSERT_EQ(actual, expected) << "round " << round;
    }
  }
}

TEST(RegionModelTest, PowerLossAtAnyCallKeepsEveryAcknowledgedWriteWhole) {
  const Query everything{.max_versions = 100000};
  for (uint64_t seed = 0; seed < 25; ++seed) {
    SCOPED_TRACE(fmt::format("seed {}", seed));
    Workload work(seed);
    for (int crash = 0; crash < 6; ++crash) {
      std::optional<MemFileSystem> survivor;
      work.disk.SetHook([&, calls = work.Below(300)](FileCall, const std::string&) mutable {
        if (calls-- == 0) survivor = work.disk.AfterPowerLoss(seed + crash);
        return Status();
      });
      Model before;
      while (!survivor) {
        before = work.model;
        ASSERT_OK(work.Below(8) == 0 ? work.Maintain() : work.Mutate());
      }
      ASSERT_OK(work.ReopenOn(*std::move(survivor)));
      const Lines found = work.Scan(everything);
      if (found == Answer(before, everything)) work.model = before;
      ASSERT_EQ(found, Answer(work.model, everything)) << "crash " << crash;
    }
  }
}

}  // namespace
}  // namespace kasatka
