#include <gtest/gtest.h>

#include "model/cell_block.h"
#include "model/region_info.h"
#include "model/sanity.h"
#include "model/table_options.h"
#include "support/assertions.h"

namespace kasatka {
namespace {

using std::string_view_literals::operator""sv;

StatusOr<TableOptions> ParseTable(std::vector<FamilySchema> families, Config attributes = {}) {
  const TableSchema schema{Must(TableName::Parse("t")), std::move(attributes), {}, std::move(families)};
  ASSIGN_OR_RETURN(TableOptions options, TableOptions::Parse(schema, {}));
  RETURN_IF_ERROR(CheckNewSchema(schema, {}));
  return options;
}

TEST(TableOptionsTest, GivesAttributesMeaning) {
  const Config attributes = {{"VERSIONS", "3"},       {"MIN_VERSIONS", "2"}, {"TTL", "60"},
                             {"BLOOMFILTER", "none"}, {"BLOCKSIZE", "8KB"},  {"KEEP_DELETED_CELLS", "TTL"}};
  const TableOptions table = Must(ParseTable({{"f", attributes}, {"g", {{"TTL", "2147483647"}}}},
                                             {{"DURABILITY", "ASYNC_WAL"}, {"READONLY", "true"}}));
  EXPECT_EQ(table.durability, Durability::kAsyncWal);
  EXPECT_TRUE(table.read_only);
  const FamilyOptions& set = table.families.at(0);
  EXPECT_EQ(set.max_versions, 3);
  EXPECT_EQ(set.min_versions, 2);
  EXPECT_EQ(set.ttl_millis, 60'000);
  EXPECT_EQ(set.bloom.kind, BloomKind::kNone);
  EXPECT_EQ(set.block_bytes, 8192);
  EXPECT_EQ(set.keep_deleted_cells, KeepDeletedCells::kUntilTtl);
  const FamilyOptions& plain = table.families.at(1);
  EXPECT_EQ(plain.max_versions, 1);
  EXPECT_EQ(plain.ttl_millis, std::nullopt);
  EXPECT_EQ(plain.bloom.kind, BloomKind::kRow);
  EXPECT_EQ(table.FamilyIndex("g"), 1);
  EXPECT_ERROR(table.NoSuchFamily("h\n"), Code::kNoSuchFamily, "h\\x0A does not exist in table t, which has: f, g");
}

TEST(TableOptionsTest, FamilyOverridesTableOverridesServer) {
  const std::string key = "hbase.hstore.compaction.min";
  const TableOptions table = Must(ParseTable({{"f", {}, {{key, "7"}}}, {"g"}}, {{key, "5"}}));
  EXPECT_EQ(table.families.at(0).settings.compaction_min_files, 7);
  EXPECT_EQ(table.families.at(1).settings.compaction_min_files, 5);
}

TEST(TableOptionsTest, RefusesWhatMakesNoSense) {
  for (const auto& [key, value] :
       Config{{"VERSIONS", "0"}, {"MIN_VERSIONS", "2"}, {"TTL", "soon"}, {"BLOOMFILTER", "X"}, {"BLOCKSIZE", "1"}}) {
    EXPECT_ERROR(ParseTable({{"f", {{key, value}}}}), Code::kInvalidArgument,
                 fmt::format("table t: family 'f': {} is '{}'", key, value));
  }
  for (const char* name : {"", ".f", "a/b", "a:b", "a\n", "recovered.edits"}) {
    EXPECT_ERROR(ParseTable({{name}}), Code::kInvalidArgument, "its name must") << name;
  }
  EXPECT_ERROR(ParseTable({}), Code::kInvalidArgument, "at least one column family");
  EXPECT_ERROR(ParseTable({{"f"}, {"f"}}), Code::kInvalidArgument, "twice");
}

TEST(TableOptionsTest, RefusesTheUnsupportedByName) {
  EXPECT_ERROR(ParseTable({{"f", {{"COMPRESSION", "lzo"}}}}), Code::kUnsupported, "LZO");
  EXPECT_ERROR(ParseTable({{"f", {{"IS_MOB", "true"}}}}), Code::kUnsupported, "MOB");
  EXPECT_ERROR(ParseTable({{"f", {{"ENCRYPTION", "AES"}}}}), Code::kUnsupported, "encrypted");
  EXPECT_ERROR(ParseTable({{"f"}}, {{"REGION_REPLICATION", "2"}}), Code::kUnsupported, "region replicas");
  EXPECT_ERROR(ParseTable({{"f"}}, {{"coprocessor$1", "|Audit|"}}), Code::kUnsupported, "coprocessors (Audit)");
}

TEST(TableNameTest, IsSafeInPaths) {
  EXPECT_EQ(Must(TableName::Parse("default:t.1")).name(), "t.1");
  EXPECT_EQ(Must(TableName::Parse("ns:t")).name_space(), "ns");
  for (const char* name : {"", "..", "a/b", "ns:", "..:t", "a:b:c", "-t", "a,b"}) {
    EXPECT_ERROR(TableName::Parse(name), Code::kInvalidArgument, " name ") << name;
  }
}

TEST(MetaRowTest, OrdersByTableThenStartKeyThenId) {
  const std::vector<std::string_view> sorted = {"",         "t",       "t,",       "t,,1",      "t,,2",
                                                "t,\0,1"sv, "t,a,1",   "t,a,9",    "t,a\0,1"sv, "t,a!,1",
                                                "t,a,,1",   "t,a,b,1", "t,\xFF,1", "t!,,1",     "t2,,1"};
  for (size_t i = 0; i < sorted.size(); ++i) {
    for (size_t j = 0; j < sorted.size(); ++j) {
      EXPECT_EQ(CompareMetaRows(sorted[i], sorted[j]), (i > j) - (i < j)) << i << " and " << j;
    }
  }
}

TEST(RegionInfoTest, IsNamedAsInHBase) {
  const RegionInfo region(Must(TableName::Parse("t")), "b", "d", 42);
  EXPECT_EQ(region.name(), "t,b,42.d28f17591dbb5645cd4ce3b6326afc95.");
  EXPECT_EQ(EncodedNameOf(region.name()), region.encoded_name());
  EXPECT_EQ(EncodedNameOf(RegionInfo::Meta().name()), "1588230740");
  EXPECT_TRUE(region.Contains("b"));
  EXPECT_FALSE(region.Contains("d"));
}

class CellBlockTest : public testing::Test {
 protected:
  CellBlockTest() {
    cell_.tags = tag_;
    AppendCell(cell_, Tags::kDrop, block_);
    AppendCell(cell_, Tags::kKeep, block_);
  }

  const std::string tag_ = TtlTag(500);
  Cell cell_{{"r", "f", "q", 7, CellType::kPut}, "v"};
  Buffer block_;
};

TEST_F(CellBlockTest, IsTakenCellByCell) {
  std::string_view rest = block_.view();
  const Cells plain = Must(TakeCells(rest, 1));
  EXPECT_EQ(Hex(plain.bytes()), "000000180000000f0000000100017201667100000000000000070476");
  EXPECT_EQ(plain.begin()->tags, "");

  const Cells tagged = Must(TakeCells(rest, 1));
  auto cell = tagged.begin();
  EXPECT_EQ(EncodeKey(*cell), EncodeKey(cell_));
  EXPECT_EQ(cell->value, "v");
  EXPECT_EQ(TtlMillisOf(cell->tags), 500);
  EXPECT_TRUE(++cell == Cells::end());
  EXPECT_ERROR(TakeCells(rest, 1), Code::kInvalidArgument, "ends after 0 of 1 cells");
}

TEST_F(CellBlockTest, EachTruncationIsRefused) {
  for (size_t length = 0; length < block_.size(); ++length) {
    std::string_view cut = block_.view().substr(0, length);
    EXPECT_ERROR(TakeCells(cut, 2), Code::kInvalidArgument, "cell block") << length;
  }
}

TEST_F(CellBlockTest, DamageIsRefusedOrStaysInBounds) {
  for (size_t bit = 0; bit < block_.size() * 8; ++bit) {
    std::string bytes(block_.view());
    bytes[bit / 8] = static_cast<char>(bytes[bit / 8] ^ (1 << (bit % 8)));
    std::string_view rest = bytes;
    const StatusOr<Cells> cells = TakeCells(rest, 2);
    if (!cells.ok()) continue;
    Buffer again;
    for (Cell cell : *cells) {
      cell.key_value = nullptr;
      AppendCell(cell, Tags::kKeep, again);
    }
    EXPECT_EQ(again.view(), bytes) << bit;
  }
}

}  // namespace
}  // namespace kasatka
