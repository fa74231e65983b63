#include "master/meta_view.h"

#include "proto/common.pb.h"
#include "proto/convert.h"

namespace kasatka {
namespace {

constexpr size_t kInfoFamily = 0;
constexpr size_t kTableFamily = 2;
constexpr int64_t kTimestamp = 1;  // Clients ask only for cells from before what their own clocks show.

class MetaBuilder {
 public:
  MetaBuilder() {
    for (StoreView& store : view_.stores) {
      store.memstores.push_back(std::make_shared<MemStore>(RowOrder(TableName::Meta())));
    }
  }

  void AddTable(const TableEntry& table) {
    pb::TableState state;
    state.set_state(static_cast<pb::TableState::State>(table.visible_state()));
    Add(table.schema.name.name(), kTableFamily, "state", state.SerializeAsString());
    for (const RegionEntry& region : table.regions) {
      if (region.state != RegionEntry::State::kRetired) AddRegion(region);
    }
  }

  RegionView Finish() { return std::move(view_); }

 private:
  void AddRegion(const RegionEntry& region) {
    const std::string& row = region.info.name();
    pb::RegionInfo info;
    ToProto(region.info, &info);
    Add(row, kInfoFamily, "regioninfo", WithMagic(info));
    Add(row, kInfoFamily, "state", region.is_open ? "OPEN" : "CLOSED");
    if (!region.server) return;
    Add(row, kInfoFamily, "seqnumDuringOpen", ToBigEndian(region.opened_millis));
    Add(row, kInfoFamily, "server", region.server->Address());
    Add(row, kInfoFamily, "serverstartcode", ToBigEndian(region.server->start_code));
    Add(row, kInfoFamily, "sn", region.server->ToString());
  }

  void Add(std::string_view row, size_t family, std::string_view qualifier, std::string_view value) {
    const Cell cell{{row, MetaSchema().families[family].name, qualifier, kTimestamp, CellType::kPut}, value};
    view_.stores[family].memstores.back()->Add(cell, 0);
  }

  RegionView view_{.stores = std::vector<StoreView>(MetaSchema().families.size())};
};

}  // namespace

const TableSchema& MetaSchema() {
  static const TableSchema schema{.name = TableName::Meta(),
                                  .attributes = {{"IS_META", "true"}},
                                  .families = {{.name = "info"}, {.name = "rep_barrier"}, {.name = "table"}}};
  return schema;
}

std::shared_ptr<RegionContents> MetaView::ContentsIfBuiltFrom(const std::shared_ptr<const CatalogState>& state) {
  const MutexLock lock(mu_);
  return built_from_ == state ? contents_ : nullptr;
}

StatusOr<std::shared_ptr<RegionContents>> MetaView::Contents(Blocking blocking) {
  if (auto current = ContentsIfBuiltFrom(catalog_.State())) return current;
  if (blocking == Blocking::kForbidden) return WouldBlock();

  const MutexLock build_lock(build_mu_);
  const std::shared_ptr<const CatalogState> state = catalog_.State();
  if (auto current = ContentsIfBuiltFrom(state)) return current;
  MetaBuilder builder;
  for (const auto& [name, table] : state->tables) builder.AddTable(*table);
  ASSIGN_OR_RETURN(TableOptions options, TableOptions::Parse(MetaSchema(), {}));
  auto contents = std::make_shared<RegionContents>(
      RegionInfo::Meta(), std::make_shared<TableOptions>(std::move(options)), builder.Finish(), 0);
  const MutexLock lock(mu_);
  built_from_ = state;
  contents_ = contents;
  return contents;
}

}  // namespace kasatka
