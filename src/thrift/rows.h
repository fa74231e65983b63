#pragma once

#include <span>

#include "kasatka/row.h"
#include "thrift/values.h"

// Rows as each service sends them, straight from their cells.
namespace kasatka::thrift {

// The first service's list<TCell>.
struct CellList {
  const client::Row& row;
};

// The first service's list<TRowResult>, which leaves out empty rows.
struct RowResults {
  std::span<const client::Row> rows;
  bool sorts_columns = false;  // As a list instead of a map.
};

// The second service's TResult, and a list of them.
struct Result {
  const client::Row& row;
};
struct Results {
  std::span<const client::Row> rows;
};

template <>
inline constexpr Type kTypeOf<CellList> = Type::kList;
template <>
inline constexpr Type kTypeOf<RowResults> = Type::kList;
template <>
inline constexpr Type kTypeOf<Results> = Type::kList;

void Encode(const Writer& out, const CellList& list);
void Encode(const Writer& out, const RowResults& results);
void Encode(const Writer& out, const Result& result);
void Encode(const Writer& out, const Results& results);

}  // namespace kasatka::thrift
