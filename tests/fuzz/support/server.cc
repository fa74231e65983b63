#include "fuzz/support/server.h"

#include "fs/files.h"
#include "fuzz/support/sample_cells.h"
#include "model/paths.h"
#include "region/scanner.h"
#include "regionserver/log_directories.h"

namespace kasatka::fuzz {
namespace {

ServerName NameOfRun(uint64_t start_code) { return {"fuzz", 1, start_code}; }

}  // namespace

Server::Server(MemFileSystem disk) : disk_(std::move(disk)) {
  Executor& one = *executor_;
  server_ = std::make_unique<RegionServer>(Runtime{disk_, clock_, random_, one, one, one, one, one, one},
                                           RegionServer::Options{NameOfRun(2), kRegionLogs, {}, 64 * kMiB});
  Must(server_->Start());
}

const RegionInfo& Server::Info() {
  static const RegionInfo kInfo(Must(TableName::Parse("t")), "", "", 1);
  return kInfo;
}

std::string Server::DeadLogPath() { return FencedLogPath(kRegionLogs, NameOfRun(1)); }

Status Server::Open(Log log, const Config& family_attributes) {
  Config attributes = family_attributes;
  attributes["VERSIONS"] = "3";
  const RegionAssignment assignment{
      Info(), std::make_shared<TableSchema>(
                  TableSchema{.name = Info().table(), .families = {{"f", attributes}, {"g", attributes}}})};
  if (!disk_.List(RegionPath(Info())).ok()) {
    RETURN_IF_ERROR(MakeDirectories(disk_, TablePath(Info().table())));
    RETURN_IF_ERROR(RegionDirectory(server_->staging(), Info()).Create());
  }
  const ServerName dead = NameOfRun(1);
  RETURN_IF_ERROR(server_->OpenRegions({&assignment, 1}, {&dead, log == Log::kReplay ? 1U : 0U}).at(0));
  ASSIGN_OR_RETURN(hosted_, server_->Find(Info().name()));
  return {};
}

Status Server::Write(const Mutation& mutation) {
  WriteResult result;
  RETURN_IF_ERROR(server_->Write(*hosted_, {.mutations = {&mutation, 1}}, Blocking::kAllowed, result));
  return server_->AwaitWritten();
}

void Server::WriteSampleCells() {
  for (Cell cell : SampleCells()) {
    Buffer block;
    AppendCell(cell, Tags::kKeep, block);
    cell.family = "g";
    if (cell.qualifier == "x") AppendCell(cell, Tags::kKeep, block);
    const MutationType type = IsDelete(cell.type) ? MutationType::kDelete : MutationType::kPut;
    Must(Write({.type = type, .row = cell.row, .cells = Cells(block.view())}));
  }
}

StatusOr<std::string> Server::Scan(Query query, const ScanLimits& limits) {
  RegionContents& contents = region().contents();
  RegionScanner scanner(contents, clock_, Must(contents.TakeSnapshot()), std::move(query));
  for (std::string cells;;) {
    ScanBatch batch;
    RETURN_IF_ERROR(scanner.Fill(limits, Blocking::kAllowed, batch));
    Require(batch.open_cell_count() == 0, "each cell is in a result");
    cells += batch.cells.view();
    if (batch.end != ScanBatch::End::kFull) return cells;
  }
}

void Server::FlushAndCompare() {
  const std::string before = Contents();
  Must(region().Flush());
  Require(Contents() == before, "a flush changes no answer");
}

MemFileSystem Server::Crash() {
  Must(CommitRename(disk_, LogPath(kRegionLogs, server_->name()), DeadLogPath()));
  return disk_.AfterPowerLoss(1);
}

}  // namespace kasatka::fuzz
