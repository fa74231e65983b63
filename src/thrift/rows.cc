#include "thrift/rows.h"

#include <algorithm>

namespace kasatka::thrift {
namespace {

using client::Row;

// The most by which any form of a cell here is longer than it is in a cell block.
constexpr size_t kCellGrowthBytes = 16;

// Calls `write` with a pen that has room for the row, and with the number of its cells.
void PutRow(const Writer& out, const Row& row, auto write) {
  const Cells cells = row.cells();
  size_t count = 0;
  size_t bytes = cells.bytes().size();
  for (const Cell& cell : cells) {
    ++count;
    if (out.Borrows(cell.value)) bytes -= cell.value.size();
  }
  const size_t key_bytes = count > 0 ? row.key().size() : 0;
  out.Put(key_bytes + bytes + (count * kCellGrowthBytes), [&](auto& pen) { write(pen, count); });
}

void PutCell(const Writer& out, auto& pen, const Cell& cell) {
  pen.Field(Type::kBytes, 1, 0);
  out.PutValue(pen, cell.value);
  pen.Field(Type::kI64, 2, 1);
  pen.Integer(cell.timestamp);
  pen.Stop();
}

void PutColumnName(auto& pen, const Cell& cell) {
  pen.Size(cell.family.size() + 1 + cell.qualifier.size());
  pen.Raw(cell.family);
  pen.Byte(':');
  pen.Raw(cell.qualifier);
}

void PutColumnMap(const Writer& out, auto& pen, const Row& row, size_t count) {
  pen.Field(Type::kMap, 2, 1);
  pen.Map(Type::kBytes, Type::kStruct, count);
  for (const Cell& cell : row.cells()) {
    PutColumnName(pen, cell);
    PutCell(out, pen, cell);
  }
}

void PutColumnList(const Writer& out, auto& pen, const Row& row, size_t count) {
  pen.Field(Type::kList, 3, 1);
  pen.List(Type::kStruct, count);
  for (const Cell& cell : row.cells()) {
    pen.Field(Type::kBytes, 1, 0);
    PutColumnName(pen, cell);
    pen.Field(Type::kStruct, 2, 1);
    PutCell(out, pen, cell);
    pen.Stop();
  }
}

void PutColumnValue(const Writer& out, auto& pen, const Cell& cell) {
  pen.Field(Type::kBytes, 1, 0);
  pen.Bytes(cell.family);
  pen.Field(Type::kBytes, 2, 1);
  pen.Bytes(cell.qualifier);
  pen.Field(Type::kBytes, 3, 2);
  out.PutValue(pen, cell.value);
  pen.Field(Type::kI64, 4, 3);
  pen.Integer(cell.timestamp);
  pen.Field(Type::kByte, 6, 4);
  pen.Byte(std::to_underlying(cell.type));
  pen.Stop();
}

[[gnu::flatten]] void PutResult(const Writer& out, const Row& row) {
  PutRow(out, row, [&](auto& pen, size_t count) {
    if (count > 0) {
      pen.Field(Type::kBytes, 1, 0);
      pen.Bytes(row.key());
    }
    pen.Field(Type::kList, 2, count > 0 ? 1 : 0);
    pen.List(Type::kStruct, count);
    for (const Cell& cell : row.cells()) PutColumnValue(out, pen, cell);
    pen.BoolField(false, 3, 2);  // Whether it is from a replica that lags.
    pen.BoolField(row.is_partial(), 4, 3);
    pen.Stop();
  });
}

}  // namespace

void Encode(const Writer& out, const CellList& list) {
  PutRow(out, list.row, [&](auto& pen, size_t count) {
    pen.List(Type::kStruct, count);
    for (const Cell& cell : list.row.cells()) PutCell(out, pen, cell);
  });
}

[[gnu::flatten]] void Encode(const Writer& out, const RowResults& results) {
  out.List(Type::kStruct, results.rows.size() - std::ranges::count_if(results.rows, &Row::empty));
  for (const Row& row : results.rows) {
    if (row.empty()) continue;
    PutRow(out, row, [&](auto& pen, size_t count) {
      pen.Field(Type::kBytes, 1, 0);
      pen.Bytes(row.key());
      results.sorts_columns ? PutColumnList(out, pen, row, count) : PutColumnMap(out, pen, row, count);
      pen.Stop();
    });
  }
}

void Encode(const Writer& out, const Result& result) { PutResult(out, result.row); }

void Encode(const Writer& out, const Results& results) {
  out.List(Type::kStruct, results.rows.size());
  for (const Row& row : results.rows) PutResult(out, row);
}

}  // namespace kasatka::thrift
