#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/logging.h"
#include "fs/mem_file_system.h"
#include "master/local_database.h"
#include "region/scanner.h"
#include "support/assertions.h"
#include "support/fake_clock.h"
#include "support/manual_executor.h"

namespace kasatka {

using Lines = std::vector<std::string>;

// "row family:qualifier@timestamp=value", without the timestamp unless `stamped`.
inline std::string Render(const Cell& cell, bool stamped = true) {
  return fmt::format("{} {}:{}{}={}", cell.row, cell.family, cell.qualifier,
                     stamped ? fmt::format("@{}", cell.timestamp) : "", IsDelete(cell.type) ? "marker" : cell.value);
}

inline Cell PutOf(std::string_view row, std::string_view family, std::string_view qualifier, std::string_view value,
                  int64_t timestamp = kLatestTimestamp) {
  return {{row, family, qualifier, timestamp, CellType::kPut}, value};
}

// The real master and region server on a disk in memory. Background work runs only when the test says.
// The table "t" has the families "f" and "g".
class TestDatabase {
 public:
  TestDatabase() { SetLogLevel(LogLevel::kError); }

  Status Open() {
    background = std::make_unique<ManualExecutor>();
    database_ = std::make_unique<LocalDatabase>();
    const Runtime runtime{disk,        clock,       random_,     *background, *background,
                          *background, *background, *background, *background};
    return database_->Open(runtime, settings, {.host = "test", .port = 1}, 64 * kMiB);
  }

  // Abandons the running database, as it is, for one on this disk.
  Status ReopenOn(MemFileSystem survivor) {
    disk = std::move(survivor);
    return Open();
  }

  Status Create(const Config& family_attributes = {}, std::vector<std::string> splits = {}) {
    const TableSchema schema{.name = table(),
                             .attributes = {{"hbase.table.sanity.checks", "false"}},
                             .families = {{"f", family_attributes}, {"g", family_attributes}}};
    return master().tables().Create(schema, std::move(splits));
  }

  static TableName table() { return Must(TableName::Parse("t")); }
  LocalDatabase& database() { return *database_; }
  Master& master() { return database_->master(); }
  RegionServer& server() { return database_->region_server(); }

  // The table's first region.
  HostedRegion& hosted() {
    return *Must(server().Find(Must(master().tables().Find(table()))->regions.at(0).info.name()));
  }
  Region& region() { return *hosted().region; }

  HostedRegion& HostOf(const TableName& name, std::string_view row) {
    const std::vector<RegionInfo> regions = Must(master().tables().Find(name))->RegionsIn(RegionEntry::State::kLive);
    return *Must(
        server().Find(std::ranges::find_if(regions, [&](const auto& one) { return one.Contains(row); })->name()));
  }

  // One mutation, which is not yet safe on return.
  Status StartWrite(const std::vector<Cell>& cells, std::optional<MutationType> type = {},
                    Blocking blocking = Blocking::kAllowed, const TableName& name = table()) {
    Buffer block;
    for (const Cell& cell : cells) AppendCell(cell, Tags::kKeep, block);
    const Mutation mutation{.type = type.value_or(IsDelete(cells[0].type) ? MutationType::kDelete : MutationType::kPut),
                            .row = cells[0].row,
                            .cells = Cells(block.view())};
    WriteResult result;
    return server().Write(HostOf(name, cells[0].row), {.mutations = {&mutation, 1}}, blocking, result);
  }

  Status Write(const std::vector<Cell>& cells, std::optional<MutationType> type = {}) {
    RETURN_IF_ERROR(StartWrite(cells, type));
    return server().AwaitWritten();
  }

  std::unique_ptr<RegionScanner> NewScanner(Query query = {}) {
    RegionContents& contents = region().contents();
    return std::make_unique<RegionScanner>(contents, clock, Must(contents.TakeSnapshot()), std::move(query));
  }

  // As the server does it: first as on an event loop, and then as on a worker. False at the end.
  static bool ReadBatch(RegionScanner& scanner, ScanLimits limits, Lines& lines, bool stamped = true) {
    Loans loans;
    limits.loans = &loans;
    ScanBatch batch;
    Status status = scanner.Fill(limits, Blocking::kForbidden, batch);
    if (status.code() == Code::kWouldBlock) status = scanner.Fill(limits, Blocking::kAllowed, batch);
    EXPECT_OK(status);
    EXPECT_EQ(batch.open_cell_count(), 0) << "cells that are in no result";
    loans.Repay(batch.cells);
    for (const Cell& cell : Cells(batch.cells.view())) lines.push_back(Render(cell, stamped));
    scanner.PinHistory();
    if (lines.size() % 3 == 0) scanner.Rest();
    return status.ok() && batch.end == ScanBatch::End::kFull;
  }

  Lines Scan(Query query = {}, bool stamped = true) {
    Lines lines;
    ReadBatch(*NewScanner(std::move(query)), {}, lines, stamped);
    return lines;
  }

  // Region by region, with nothing to keep each to its own rows.
  Lines ScanTable(const TableName& name, const Query& query = {}) {
    std::vector<RegionInfo> regions = Must(master().tables().Find(name))->RegionsIn(RegionEntry::State::kLive);
    if (query.reversed) std::ranges::reverse(regions);
    Lines lines;
    for (const RegionInfo& info : regions) {
      RegionContents& contents = Must(server().Find(info.name()))->region->contents();
      RegionScanner scanner(contents, clock, Must(contents.TakeSnapshot()), query);
      ReadBatch(scanner, {}, lines);
    }
    return lines;
  }

  MemFileSystem disk;
  FakeClock clock;
  Settings settings;

 private:
  Random random_{1};
  std::unique_ptr<LocalDatabase> database_;

 public:
  std::unique_ptr<ManualExecutor> background;  // Its tasks hold regions, so it goes first.
};

}  // namespace kasatka
