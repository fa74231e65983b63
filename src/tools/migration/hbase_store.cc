#include "tools/migration/hbase_store.h"

#include <algorithm>
#include <deque>
#include <ranges>
#include <set>

#include "base/byte_reader.h"
#include "base/checksum.h"
#include "base/text.h"
#include "fs/files.h"
#include "master/table_folders.h"
#include "model/paths.h"
#include "proto/convert.h"
#include "proto/hbase_root.pb.h"
#include "region/file_names.h"
#include "region/manifest_repair.h"
#include "region/row_history.h"

namespace kasatka::migration {
namespace {

constexpr std::string_view kListsFolder = ".filelist";

using Sizes = std::map<std::string, uint64_t>;  // By name. Zero is unknown.

// In upper case. Empty if it is not set.
std::string SettingOf(const TableSchema& table, const std::string& family_name, const std::string& key) {
  const FamilySchema* found = table.FindFamily(family_name);
  const FamilySchema family = found == nullptr ? FamilySchema() : *found;
  for (const Config* level : {&family.attributes, &family.configuration, &table.attributes, &table.configuration}) {
    if (const auto entry = level->find(key); entry != level->end()) return ToUpper(entry->second);
  }
  return "";
}

// A tracker is named by a word or by its class.
bool KeepsList(const TableSchema& table, const std::string& family, bool has_lists) {
  std::string tracker = SettingOf(table, family, "hbase.store.file-tracker.impl");
  if (tracker.contains("MIGRATION")) tracker = SettingOf(table, family, "hbase.store.file-tracker.migration.src.impl");
  return tracker.empty() ? has_lists : !tracker.contains("DEFAULT");
}

struct Listing {
  Sizes files;
  bool is_certain = false;  // It is from a whole list, and none is cut short.
};

// Lists are named f1 and f2, with a period and their generation. HBase passes over one that is cut short.
StatusOr<Listing> ReadNewestList(FileSystem& fs, const std::string& folder) {
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ListIfExists(fs, folder));
  std::map<std::pair<int64_t, uint64_t>, pb::StoreFileList> by_age;
  bool all_whole = true;
  for (const std::string& name : names) {
    if (!name.starts_with("f1") && !name.starts_with("f2")) continue;
    const std::string path = JoinPath(folder, name);
    const StatusOr<std::string> bytes = ReadFile(fs, path);
    RETURN_IF_ERROR(bytes.status());
    ByteReader in(*bytes);
    const std::string_view body = in.Bytes(in.BigEndian<uint32_t>());
    const auto checksum = in.BigEndian<uint32_t>();
    all_whole &= in.ok();
    if (!in.ok()) continue;
    pb::StoreFileList list;
    if (checksum != Crc32(body) || !Parse(body, list)) {
      return Error(Code::kCorruption, "{} is damaged", Printable(path));
    }
    if (list.version() > 1) return Error(Code::kUnsupported, "{} is of version {}", Printable(path), list.version());
    const int64_t generation = ParseInteger(name.substr(name.find('.') + 1)).value_or(0);
    by_age[{generation, list.timestamp()}] = list;
  }
  if (by_age.empty()) return Listing();
  Listing listing{.is_certain = all_whole};
  for (const pb::StoreFileEntry& entry : by_age.rbegin()->second.store_file()) {
    listing.files[entry.name()] = IsBorrowed(entry.name()) ? 0 : entry.size();
  }
  return listing;
}

StatusOr<Sizes> ListStore(FileSystem& fs, const TableSchema& schema, const RegionInfo& region,
                          const std::string& family) {
  const std::string folder = JoinPath(RegionPath(region), family);
  ASSIGN_OR_RETURN(const std::vector<std::string> names, ListIfExists(fs, folder));
  Sizes files;
  for (const std::string& name : names) {
    if (!name.starts_with('.') && name != "recovered.hfiles") files[name] = 0;
  }
  if (!KeepsList(schema, family, std::ranges::count(names, kListsFolder) > 0)) return files;

  const std::string lists = JoinPath(folder, kListsFolder);
  ASSIGN_OR_RETURN(const Listing listing, ReadNewestList(fs, lists));
  for (const auto& [name, size] : files) {
    if (listing.is_certain || listing.files.contains(name)) continue;
    return Error(Code::kCorruption, "a list in {} is missing or cut short, and may have named {}", Printable(lists),
                 Printable(name));
  }
  return listing.files;
}

}  // namespace

StoreFiles OpenHBaseStore(FileSystem& fs, BlockCache& cache, const TableSchema& schema, const RegionInfo& region,
                          const std::string& family, const std::function<void(const Status&)>& failed) {
  const StatusOr<Sizes> listed = ListStore(fs, schema, region, family);
  if (!listed.ok()) {
    failed(listed.status());
    return {};
  }
  StoreFiles files;
  std::map<std::string, Status> failures;
  std::set<std::string> replaced;  // A compaction's inputs stay for as long as a scanner reads them.
  for (const auto& [name, size] : *listed) {
    const auto file = OpenFromFolder(fs, cache, region, family, name, size);
    if (!file.ok()) {
      failures[name] = file.status();
      continue;
    }
    files.push_back(*file);
    replaced.insert((*file)->info().origin.replaces.begin(), (*file)->info().origin.replaces.end());
  }
  for (const auto& [name, failure] : failures) {
    if (!replaced.contains(name)) failed(failure);
  }
  std::erase_if(files, [&](const auto& file) { return replaced.contains(file->entry().name); });
  std::ranges::stable_sort(files, {}, [](const auto& file) { return file->sequence_id(); });
  return files;
}

// The rows of hbase:meta have an order of their own, so the files are not merged as a region's are.
StatusOr<Rows> ReadHBaseRows(FileSystem& fs, const RegionInfo& region, const std::string& family) {
  const StatusOr<TableSchema> schema = ReadTableDescriptor(fs, region.table());  // Older releases write none for meta.
  BlockCache no_cache(0);
  Status status;
  const StoreFiles files = OpenHBaseStore(fs, no_cache, schema.ok() ? *schema : TableSchema(), region, family,
                                          [&](const Status& failure) { status.Update(failure); });
  RETURN_IF_ERROR(status);

  std::deque<std::string> key_values;
  std::vector<Cell> cells;
  for (const auto& file : files | std::views::reverse) {
    ReadContext context{.fill_cache = false};
    const auto source = file->NewIterator(context);
    for (source->Seek(CellKey::FirstOnRow({})); const Cell* cell = source->Current(); source->Next()) {
      std::string& bytes = key_values.emplace_back(KeyValueLength(*cell), '\0');
      EncodeKeyValue(*cell, bytes.data());
      DecodeKeyValue(bytes.data(), cells.emplace_back());
    }
    RETURN_IF_ERROR(context.status);
  }
  std::ranges::stable_sort(cells, [](const Cell& a, const Cell& b) { return CompareInFamily(a, b) < 0; });

  Rows rows;
  RowHistory history({}, 0);
  for (std::string_view row; const Cell& cell : cells) {
    if (std::exchange(row, cell.row) != cell.row) history.BeginRow();
    history.Visit(cell);
    if (IsDelete(cell.type)) {
      history.NoteMarker(cell);
    } else if (history.ByMarkers(cell) == RowHistory::Hidden::kNo) {
      rows[std::string(row)].try_emplace(std::string(cell.qualifier), cell.value);
    }
  }
  return rows;
}

}  // namespace kasatka::migration
