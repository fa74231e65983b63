// HFiles: whole, where little can move without breaking an offset, and block by block, where anything can.

#include "fs/files.h"
#include "fs/mem_file_system.h"
#include "fuzz/support/sample_cells.h"
#include "fuzz/support/target.h"
#include "hfile/encoding.h"
#include "hfile/verify.h"
#include "hfile/writer.h"

namespace kasatka::fuzz {
namespace {

enum class Part : uint8_t { kFile, kEncodedBlock, kCount };

constexpr std::array kCodecs = {Codec::kNone, Codec::kGzip, Codec::kSnappy, Codec::kLz4, Codec::kBzip2, Codec::kZstd};
constexpr std::array kEncodings = {BlockEncoding::kPrefix, BlockEncoding::kDiff, BlockEncoding::kFastDiff,
                                   BlockEncoding::kRowIndex};

// An input leaves out the zeros that fill most of the trailer, and the version after them.
constexpr size_t kKeptOfTrailer = 112;
constexpr size_t kChecksumTypeAt = 24;  // In a block's header.
constexpr size_t kMaxCellsRead = 1000;

std::string KeyAt(const CellIterator& cells) { return cells.Current() == nullptr ? "" : EncodeKey(*cells.Current()); }

bool SamePlace(std::string_view a, std::string_view b) {
  return a.empty() || b.empty() ? a == b : CompareInFamily(DecodeKey(a), DecodeKey(b)) == 0;
}

void CheckLocated(const Status& status) {
  Require(status.ok() || status.message().starts_with("file at offset "), "damage is named by file and offset");
}

// Any file must bear each kind of move. Returns whether each landed where a plain scan says that it should.
bool MovesAgree(const HFileReader& reader) {
  ReadContext context;
  const std::unique_ptr<CellIterator> cells = reader.NewIterator(context);
  Inputs keys;
  for (cells->Seek({}); cells->Current() != nullptr && keys.size() < kMaxCellsRead; cells->Next()) {
    keys.push_back(KeyAt(*cells));
  }
  bool agree = true;
  const auto check = [&](std::string_view expected) { agree &= SamePlace(KeyAt(*cells), expected); };
  std::string_view row_start;
  for (const std::string& bytes : keys) {
    const CellKey key = DecodeKey(bytes);
    const std::string qualifier(key.qualifier);
    BloomQuestion question{key.row, key.row, {&qualifier, 1}};
    const StatusOr<bool> held = reader.MayAnswer(question, Blocking::kAllowed);
    const StatusOr<uint64_t> offset = reader.OffsetOfRow(key.row);
    agree &= held.ok() && *held && offset.ok() && reader.RowAtOffset(*offset).ok();

    cells->Seek(key);
    check(bytes);
    if (!row_start.empty() && RowOfKey(row_start.data()) == key.row) continue;
    cells->SeekRowBefore(key.row);
    check(row_start);
    if (cells->Current() != nullptr) cells->NextRow();
    if (!row_start.empty()) check(bytes);
    cells->Seek({});
    if (cells->Current() != nullptr && !row_start.empty()) cells->SkipTo(key);
    check(bytes);
    row_start = bytes;
  }
  cells->SeekRowBefore("");
  if (keys.size() < kMaxCellsRead) check(row_start);
  CheckLocated(context.status);
  return agree && context.status.ok();
}

void ReadWholeFile(std::string_view input) {
  MemFileSystem disk;
  const std::string zeros(kTrailerLength - kKeptOfTrailer - 4, '\0');
  Must(WriteFile(disk, "file", std::string(input) + zeros + ToBigEndian(3)));
  BlockCache cache(kMiB);
  const auto reader = HFileReader::Open(Must(disk.Open("file")), cache);
  if (!reader.ok()) return CheckLocated(reader.status());
  const Status verified = VerifyHFile(**reader, "f");
  CheckLocated(verified);
  Require(MovesAgree(**reader) || !verified.ok(), "in a file that passes its check, each move lands where it should");
}

CellLayout LayoutOf(size_t bits) { return {(bits & 1) != 0, (bits & 2) != 0, (bits & 4) != 0}; }

void ReadEncodedBlock(std::string_view input) {
  const BlockEncoding encoding = kEncodings[Choose(input, kEncodings.size())];
  CellLayout layout = LayoutOf(Choose(input, 8));
  DataBlock block;
  const StatusOr<std::string_view> plain = DecodeBlock(encoding, layout, input, block.storage);
  if (!plain.ok()) return;
  const Exact body(*plain);
  block.body = body.view();
  if (!block.Decode(layout).ok()) return;

  // What a compaction would write: cells of one family, in order.
  Cell cell;
  for (uint32_t offset = 0; offset < block.body.size();) {
    const Cell last = cell;
    offset = block.ReadCell(offset, cell);
    Require(block.MarkToReach(cell) <= block.mark_count(), "a search stays in the block");
    if (cell.family != "f" || CompareInFamily(last, cell) > 0) return;
  }
  layout.compresses_tags = false;
  for (const BlockEncoding other : kEncodings) {
    Buffer encoded;
    EncodeBlock(other, layout, block.body, encoded);
    Buffer storage;
    Require(Must(DecodeBlock(other, layout, encoded.view(), storage)) == block.body, "each encoding keeps the cells");
  }
}

void Run(std::string_view input) {
  const auto part = static_cast<Part>(Choose(input, static_cast<size_t>(Part::kCount)));
  part == Part::kFile ? ReadWholeFile(input) : ReadEncodedBlock(input);
}

// With no checksum, a changed block is read all the same.
void DropChecksums(std::string& file) {
  for (size_t at = 0; at < file.size() - kTrailerLength;
       at += kBlockHeaderLength + LoadBigEndian<uint32_t>(&file[at + 8])) {
    file[at + kChecksumTypeAt] = static_cast<char>(ChecksumType::kNone);
  }
}

// With many rows, the index has leaves.
std::string FileOf(const FamilyOptions& family, Codec codec, size_t more_rows, bool checksums) {
  MemFileSystem disk;
  HFileWriter writer(Must(disk.Create("file")), family, codec, more_rows == 0 ? Tags::kKeep : Tags::kDrop);
  for (const Cell& cell : SampleCells()) Must(writer.Add(cell));
  for (size_t i = 0; i < more_rows; ++i) Must(writer.Add({{fmt::format("d{:02}", i), "f", "", 1, CellType::kPut}}));
  Must(writer.Finish({}));
  std::string file = Must(ReadFile(disk, "file"));
  if (!checksums) DropChecksums(file);
  return Choices(Part::kFile) + file.substr(0, file.size() - kTrailerLength + kKeptOfTrailer);
}

// Our writer never compresses tags. This is one cell with more of them than the dictionary holds, and one that it does.
std::string BlockWithCompressedTags() {
  constexpr size_t kTags = 130;
  Buffer plain;
  AppendToDataBlock(SampleCells().front(), LayoutOf(0), plain);
  Buffer encoded;
  EncodeBlock(kEncodings.front(), LayoutOf(0), plain.view(), encoded);
  StoreBigEndian(encoded.data() + 2, uint32_t{1000});
  encoded.AppendVarint(3 * (kTags + 1));
  for (size_t i = 0; i < kTags; ++i) encoded.Append(Choices(0xFF, 1, i));
  encoded.AppendBigEndian(uint16_t{5});
  return Choices(Part::kEncodedBlock, 0, 5).append(encoded.view());
}

Inputs Seeds() {
  Inputs seeds = {BlockWithCompressedTags()};
  FamilyOptions family{.block_bytes = 100};
  family.settings.bloom_block_bytes = 8;
  family.settings.index_block_bytes = 1;
  for (const Codec codec : kCodecs) seeds.push_back(FileOf(family, codec, 0, false));
  seeds.push_back(FileOf(family, Codec::kNone, 0, true));
  for (uint8_t kind = 0; const BlockEncoding encoding : kEncodings) {
    family.encoding = encoding;
    family.bloom = {static_cast<BloomKind>(kind++), 1};
    seeds.push_back(FileOf(family, Codec::kNone, 0, false));
  }
  family = {.bloom = {BloomKind::kNone}, .block_bytes = 1, .settings = family.settings};
  seeds.push_back(FileOf(family, Codec::kNone, 8, false));

  for (size_t encoding = 0; encoding < kEncodings.size(); ++encoding) {
    for (size_t bits = 0; bits < 4; ++bits) {
      Buffer plain;
      for (const Cell& cell : SampleCells()) AppendToDataBlock(cell, LayoutOf(bits), plain);
      Buffer encoded;
      EncodeBlock(kEncodings[encoding], LayoutOf(bits), plain.view(), encoded);
      seeds.push_back(Choices(Part::kEncodedBlock, encoding, bits).append(encoded.view()));
    }
  }
  return seeds;
}

}  // namespace

const Target kHFile{"hfile", Run, Seeds};

}  // namespace kasatka::fuzz
