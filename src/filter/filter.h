#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string_view>

#include "base/status.h"
#include "model/cell.h"
#include "model/query.h"

namespace kasatka {

// What to do with a cell, and where to go on from it. "Next row" leaves only the cell's own family.
enum class Verdict : uint8_t {
  kInclude,
  kIncludeThenNextColumn,
  kIncludeThenNextRow,
  kSkip,
  kNextColumn,
  kNextRow,
  kSeekToHint,
};

inline bool Includes(Verdict verdict) { return verdict <= Verdict::kIncludeThenNextRow; }

// One scan's filter. For each row it is asked, in the order of these methods, what HBase would ask it.
class Filter {
 public:
  virtual ~Filter() = default;

  // Whether a scan that loads families on demand must read this one to decide about a row.
  virtual bool NeedsFamily(std::string_view /*family*/) const { return true; }

  // Whether no later cell can pass. May be asked at any time. Only ColumnCountGetFilter takes it back, at EndRow.
  virtual bool IsDone() const { return false; }

  virtual bool ExcludesRowKey(std::string_view /*row*/) { return false; }
  virtual Verdict Judge(const Cell& /*cell*/) { return Verdict::kInclude; }
  // After kSeekToHint. It lasts until the next call, or until the cell goes.
  virtual std::optional<CellKey> Hint(const Cell& /*cell*/) { return std::nullopt; }
  // If so, a list that needs all its filters to pass asks this one for its hint even after another has said no.
  virtual bool IsAskedForHints() const { return false; }
  // Changes a cell that is included. What it points the cell to lasts until the next call.
  virtual void Transform(Cell& /*cell*/) {}

  // If so, rows are never sent in parts, and DropsFromRow is asked of each included cell once the row is read.
  virtual bool NeedsWholeRow() const { return false; }
  virtual bool DropsFromRow(const Cell& /*cell*/) const { return false; }
  // Asked only of a row that still has cells.
  virtual bool ExcludesRow() { return false; }

  virtual void EndRow() {}
};

// The most filters on one path through lists and wrappers.
inline constexpr int kMaxFilterDepth = 256;

// `failure` is set when the filter cannot decide, and must outlive it.
StatusOr<std::unique_ptr<Filter>> MakeFilter(const SerializedObject& serialized, bool reversed, Status& failure);

}  // namespace kasatka
