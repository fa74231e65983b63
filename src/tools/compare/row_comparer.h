#pragma once

#include <cstdint>
#include <string>

#include "kasatka/table.h"

namespace kasatka::compare {

// The table on one of the two clusters.
struct Side {
  std::string_view name;  // For errors.
  client::Table table;
};

struct RowVerdict {
  enum class Kind : uint8_t { kSame, kOnlyHere, kOnlyThere, kDifferent };

  Kind kind() const;
  // How it differs, if it does.
  std::string Describe() const;

  std::string key;  // Empty after the last row.
  uint64_t cells_here = 0;
  uint64_t cells_there = 0;
  uint64_t recent_columns = 0;  // Which were passed over.
  uint64_t differences = 0;
  std::string first_difference;
};

// Walks one range of both sides in step. It holds one reply from each, however wide the rows are.
class RowComparer {
 public:
  // The end of the query's time range is not sent. A server may or may not still have a version that a later one has
  // replaced, so columns that go past it, on either side, are passed over whole.
  RowComparer(const Side& here, const Side& there, const Query& query);

  // Of the next row that either has.
  Status Next(RowVerdict& verdict);

 private:
  class Stream {
   public:
    Stream(const Side& side, const Query& query);

    // Null before the first Advance, and at the end. It dangles after the next.
    const Cell* current() const { return cell_ == Cells::end() ? nullptr : &*cell_; }
    const Cell* CurrentIn(std::string_view row) const;
    Status Advance();

   private:
    std::string_view name_;
    client::Scanner scanner_;
    client::Row piece_;
    Cells::Iterator cell_{""};
  };

  Status CompareFirstCells(const Cell* here, const Cell* there, RowVerdict& verdict);
  Status PassOverColumn(const Cell& newest);

  const int64_t until_millis_;
  bool has_begun_ = false;
  Stream here_;
  Stream there_;
};

}  // namespace kasatka::compare
