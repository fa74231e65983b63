#include "tools/hfile_tool.h"

#include <algorithm>
#include <cstdio>
#include <map>

#include "base/settings.h"
#include "base/text.h"
#include "fs/local_file.h"
#include "hfile/reader.h"
#include "hfile/verify.h"

namespace kasatka {
namespace {

void PrintLine(const std::string& line) { std::puts(line.c_str()); }

template <typename Value>
void PrintField(std::string_view name, const Value& value) {
  PrintLine(fmt::format("{:<24}{}", name, value));
}

std::string_view NameOf(CellType type) {
  static const std::map<CellType, std::string_view> names = {{CellType::kPut, "Put"},
                                                             {CellType::kDelete, "Delete"},
                                                             {CellType::kDeleteFamilyVersion, "DeleteFamilyVersion"},
                                                             {CellType::kDeleteColumn, "DeleteColumn"},
                                                             {CellType::kDeleteFamily, "DeleteFamily"}};
  return names.contains(type) ? names.at(type) : "Unknown";
}

template <typename Visit>
Status ForEachCell(const HFileReader& file, Visit visit) {
  ReadContext context{.fill_cache = false};
  const std::unique_ptr<CellIterator> cells = file.NewIterator(context);
  for (cells->Seek(CellKey::FirstOnRow({})); const Cell* cell = cells->Current(); cells->Next()) visit(*cell);
  return context.status;
}

void PrintMetadata(const HFileReader& file) {
  const FileInfo& info = file.info();
  PrintField("Size", fmt::format("{} ({} before compression)", FormatByteSize(file.size()),
                                 FormatByteSize(file.trailer().uncompressed_bytes)));
  PrintField("Cells", file.trailer().cell_count);
  if (!info.last_key.empty()) {
    PrintField("Family", Printable(DecodeKey(info.last_key).family));
    PrintField("First row", Printable(file.first_row()));
    PrintField("Last row", Printable(file.last_row()));
  }
  if (info.min_timestamp != INT64_MIN)
    PrintField("Timestamps", fmt::format("{} to {}", info.min_timestamp, info.max_timestamp));
  PrintField("Compression", NameIn(kCodecNames, file.trailer().codec));
  PrintField("Block encoding", NameIn(kBlockEncodingNames, info.encoding));
  PrintField("Bloom filter", NameIn(kBloomKindNames, info.bloom.kind));
  if (info.bloom.kind == BloomKind::kRowPrefix) PrintField("Bloom prefix length", info.bloom.prefix_length);
  PrintField("Index levels", file.trailer().index_levels);
  PrintField("Longest tags", info.max_tags_length);
  PrintField("Sequence id", info.origin.max_sequence_id);
  PrintField("Created", info.origin.created_millis);
  PrintField("Major compaction", info.origin.major_compaction ? "yes" : "no");
}

class Tally {
 public:
  void Add(uint64_t value) {
    ++count_;
    sum_ += value;
    least_ = std::min(least_, value);
    most_ = std::max(most_, value);
  }

  uint64_t count() const { return count_; }
  uint64_t most() const { return most_; }

  std::string Describe() const {
    if (count_ == 0) return "none";
    return fmt::format("min {}, mean {:.1f}, max {}", least_, static_cast<double>(sum_) / static_cast<double>(count_),
                       most_);
  }

 private:
  uint64_t count_ = 0;
  uint64_t sum_ = 0;
  uint64_t least_ = UINT64_MAX;
  uint64_t most_ = 0;
};

Status PrintStatistics(const HFileReader& file) {
  Tally keys;
  Tally values;
  Tally cells_per_row;
  Tally bytes_per_row;
  std::map<CellType, uint64_t> types;
  std::string row;
  std::string largest_row;
  uint64_t cells = 0;
  uint64_t bytes = 0;
  const auto end_row = [&] {
    if (cells == 0) return;
    if (bytes > bytes_per_row.most()) largest_row = row;
    cells_per_row.Add(std::exchange(cells, 0));
    bytes_per_row.Add(std::exchange(bytes, 0));
  };
  RETURN_IF_ERROR(ForEachCell(file, [&](const Cell& cell) {
    if (cell.row != row) {
      end_row();
      row = cell.row;
    }
    ++cells;
    bytes += KeyValueLength(cell);
    ++types[cell.type];
    keys.Add(KeyLength(cell));
    values.Add(cell.value.size());
  }));
  end_row();

  PrintField("Rows", cells_per_row.count());
  for (const auto& [type, count] : types) PrintField(NameOf(type), count);
  PrintField("Key bytes", keys.Describe());
  PrintField("Value bytes", values.Describe());
  PrintField("Cells in a row", cells_per_row.Describe());
  PrintField("Bytes in a row", bytes_per_row.Describe());
  PrintField("Largest row", Printable(largest_row));
  return {};
}

// As HBase's own tool prints it.
void PrintCell(const Cell& cell) {
  const std::optional<int64_t> ttl = TtlMillisOf(cell.tags);
  PrintLine(fmt::format("K: {}/{}:{}/{}/{}/vlen={}/seqid={} V: {}{}", Printable(cell.row), Printable(cell.family),
                        Printable(cell.qualifier), cell.timestamp, NameOf(cell.type), cell.value.size(),
                        cell.sequence_id, Printable(cell.value), ttl ? fmt::format(" TTL: {} ms", *ttl) : ""));
}

}  // namespace

Status RunHFileTool(const HFileToolOptions& options) {
  BlockCache index_cache(16 * kMiB);
  ASSIGN_OR_RETURN(auto opened, OpenLocalFile(options.path));
  ASSIGN_OR_RETURN(const auto file, HFileReader::Open(std::move(opened), index_cache));
  if (options.metadata || !(options.statistics || options.cells || options.verify)) PrintMetadata(*file);
  if (options.statistics) RETURN_IF_ERROR(PrintStatistics(*file));
  if (options.cells) RETURN_IF_ERROR(ForEachCell(*file, PrintCell));
  if (!options.verify) return {};
  const std::string& last_key = file->info().last_key;
  RETURN_IF_ERROR(VerifyHFile(*file, last_key.empty() ? "" : DecodeKey(last_key).family));
  PrintLine(fmt::format("Verified {} cells", file->trailer().cell_count));
  return {};
}

}  // namespace kasatka
