#include "hfile/verify.h"

namespace kasatka {
namespace {

bool IsStorable(CellType type) {
  return type == CellType::kPut || type == CellType::kDelete || type == CellType::kDeleteFamilyVersion ||
         type == CellType::kDeleteColumn || type == CellType::kDeleteFamily;
}

// What is wrong with a cell, if anything. `last` is the key before it, and is empty at the first.
StatusOr<std::string> FaultOf(const Cell& cell, std::string_view last, const HFileReader& reader,
                              std::string_view family) {
  const FileInfo& info = reader.info();
  if (cell.family != family) {
    return fmt::format("is of the family '{}', not '{}'", Printable(cell.family), Printable(family));
  }
  if (cell.row.empty() || cell.row.size() > kMaxRowLength || !IsStorable(cell.type)) return "has a malformed key";
  if (!last.empty() && CompareInFamily(DecodeKey(last), cell) > 0) return "is out of order";
  if (!reader.MayOverlap(cell.row, cell.row)) return "is outside the file's own range of rows";
  if (cell.timestamp < info.min_timestamp || cell.timestamp > info.max_timestamp) {
    return "is outside the file's own time range";
  }
  const bool by_column = info.bloom.kind == BloomKind::kRowAndColumn;
  if (!by_column && !last.empty() && RowOfKey(last.data()) == cell.row) return "";
  const std::string qualifier(by_column ? cell.qualifier : "");
  BloomQuestion question{.first_row = cell.row, .last_row = cell.row, .qualifiers = {&qualifier, 1}};
  ASSIGN_OR_RETURN(const bool found, reader.MayAnswer(question, Blocking::kAllowed));
  return found ? "" : "is missing from the Bloom filter";
}

}  // namespace

Status VerifyHFile(const HFileReader& reader, std::string_view family) {
  ReadContext context{.fill_cache = false};
  const std::unique_ptr<CellIterator> cells = reader.NewIterator(context);
  Buffer last;
  uint64_t count = 0;
  for (cells->Seek(CellKey::FirstOnRow({})); const Cell* cell = cells->Current(); cells->Next()) {
    ASSIGN_OR_RETURN(const std::string fault, FaultOf(*cell, last.view(), reader, family));
    if (!fault.empty())
      return Error(Code::kCorruption, "{}: cell {}, in the row '{}', {}", reader.name(), count, Printable(cell->row),
                   fault);
    if (++count > reader.trailer().cell_count) break;
    last.Clear();
    EncodeKey(*cell, last.Extend(KeyLength(*cell)));
  }
  RETURN_IF_ERROR(context.status);
  if (count == reader.trailer().cell_count) return {};
  return Error(Code::kCorruption, "{}: its index does not lead to the {} cells that its trailer counts", reader.name(),
               reader.trailer().cell_count);
}

}  // namespace kasatka
