#include "client/meta_lookup.h"

#include "client/messages.h"
#include "model/address.h"
#include "proto/client.pb.h"

namespace kasatka::client {
namespace {

// The first is nearly always the one, but the parent of a split stays in hbase:meta for a while.
constexpr uint32_t kCandidates = 3;

// Rows are "table,start key,id", so going backwards from the position meets its region first.
Query BackwardsFrom(const TableName& table, Position position) {
  Query query{.stop_row = table.name() + ",,", .reversed = true, .columns = {{.family = "info"}}};
  if (position.before && position.row.empty()) {
    query.start_row = table.name() + " ,,";
  } else {
    query.start_row = fmt::format("{},{},{}", table.name(), position.row, std::string(14, position.before ? '0' : '9'));
  }
  return query;
}

// Null if the row's region serves nothing.
StatusOr<LocationPtr> ParseLocation(Cells row) {
  pb::RegionInfo info;
  std::string_view address;
  for (const Cell& cell : row) {
    if (cell.qualifier == "server") address = cell.value;
    if (cell.qualifier == "regioninfo" && !ParseWithMagic(cell.value, info)) {
      return Error(Code::kCorruption, "the row {} of hbase:meta is damaged", Printable(cell.row));
    }
  }
  if (!info.has_table_name() || info.split() || info.offline() || address.empty()) return LocationPtr();
  RegionLocation location;
  ASSIGN_OR_RETURN(location.region, FromProto(info));
  ASSIGN_OR_RETURN(location.server, ParseAddress(address, 0));
  return std::make_shared<const RegionLocation>(std::move(location));
}

}  // namespace

StatusOr<LocationPtr> LookUpRegion(Transport& transport, const ServerName& meta_server, const TableName& table,
                                   Position position, Instant deadline) {
  pb::ScanRequest request;
  ToProto(RegionInfo::Meta(), request.mutable_region());
  EncodeScan(BackwardsFrom(table, position), request.mutable_scan());
  request.set_number_of_rows(kCandidates);
  request.set_limit_of_rows(kCandidates);
  request.set_close_scanner(true);
  pb::ScanResponse response;
  Call call{kClientService, "Scan", request, response};
  RETURN_IF_ERROR(transport.Send(meta_server, call, deadline));

  if (response.cells_per_result().empty()) return NoSuchTable(table);
  std::string_view block = call.response_cells;
  for (const uint32_t count : response.cells_per_result()) {
    ASSIGN_OR_RETURN(const Cells row, TakeCells(block, count));
    ASSIGN_OR_RETURN(LocationPtr location, ParseLocation(row));
    if (location != nullptr && position.IsIn(location->region)) return location;
  }
  return Error(Code::kNotServingRegion,
               "no server has the region of table {} for the row '{}'; if that lasts, the server's log says why",
               table.name(), Printable(position.row));
}

}  // namespace kasatka::client
