#pragma once

#include <memory>
#include <string_view>

#include "base/status.h"
#include "model/cell.h"

namespace kasatka {

class PlainRows;

// What the iterators of one read share.
struct ReadContext {
  Blocking blocking = Blocking::kAllowed;
  bool fill_cache = true;
  // Why an iterator has stalled, if one has. Whoever clears it calls Resume().
  Status status;
};

// Yields one family's cells in HBase's order, and of equal keys the later write first. For one thread at a time.
//
// A move that fails, or would block where it must not, stalls the iterator: Current() is null, the context has the
// status, and Resume() tries the same move again. So a scan can start on an event loop and go on from a worker.
// A key or row passed to a move must not view the iterator's own cell.
class CellIterator {
 public:
  virtual ~CellIterator() = default;

  // Lands on the first cell not before `key`, whose family is ignored.
  virtual void Seek(const CellKey& key) = 0;
  // The same, for a key after the current cell, and most often close to it.
  virtual void SkipTo(const CellKey& key) = 0;
  // Lands on the first cell of the last row before `row`, or of the very last if `row` is empty. Moving forward from
  // there is exact only up to the end of that row.
  virtual void SeekRowBefore(std::string_view row) = 0;

  // These need a current cell.
  virtual void Next() = 0;
  virtual void NextRow() = 0;
  // From the start of a row, offers whole rows one after another. Lands on the first that was not taken.
  virtual void Offer(PlainRows& rows) = 0;
  // What keeps the current cell's bytes where they are, even once this has gone.
  virtual std::shared_ptr<const void> Owner() const = 0;
  // All that the owner keeps, if that would otherwise be freed while the read goes on.
  virtual std::string_view OwnedBytes() const { return {}; }

  // Does nothing unless stalled.
  virtual void Resume() {}

  // Null at the end. Dangles after a move.
  const Cell* Current() const { return current_; }
  // True only if the last move was a Next() that stayed within a row. It saves comparing rows.
  bool InSameRow() const { return in_same_row_; }

 protected:
  void Land(const Cell* cell, bool in_same_row = false) {
    current_ = cell;
    in_same_row_ = in_same_row;
  }

 private:
  const Cell* current_ = nullptr;
  bool in_same_row_ = false;
};

}  // namespace kasatka
