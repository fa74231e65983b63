#include <absl/container/inlined_vector.h>

#include "base/settings.h"
#include "kasatka/filters.h"
#include "tools/bench/subject.h"

namespace kasatka::bench {
namespace {

using client::Row;

Query OfValues(std::vector<std::string> qualifiers = {}) {
  return {.columns = {{std::string(kValueFamily), std::move(qualifiers)}}};
}

Columns WholeRow(const Subject& subject) { return {.count = subject.shape().columns}; }

struct Question {
  Query query;
  Columns answer;  // None, of a row that lies between two others.
};

Workload Gets(const Subject& subject, std::function<Question()> ask) {
  struct Call {
    Question question;
    absl::InlinedVector<std::pair<int64_t, std::string>, 1> rows;
    absl::InlinedVector<client::Lookup, 1> lookups;
  };
  return {[&subject, ask = std::move(ask)](uint64_t /*number*/, int lane, Done done) {
    auto call = std::make_unique<Call>(ask());
    const bool is_missing = call->question.answer.count == 0;
    for (int64_t i = 0; i < subject.batch(); ++i) {
      const int64_t row = subject.AnyRow();
      call->rows.emplace_back(row, subject.data.Key(row));
      if (is_missing) call->rows.back().second += '-';
    }
    for (const auto& [row, key] : call->rows) call->lookups.push_back({key, &call->question.query});
    const std::span<const client::Lookup> lookups = call->lookups;
    subject.table(lane).GetAllAsync(lookups, [&subject, call = std::move(call),
                                              done = std::move(done)](const StatusOr<std::vector<Row>>& found) mutable {
      Status status = found.status();
      for (size_t i = 0; status.ok() && i < found->size(); ++i) {
        status = subject.data.Check((*found)[i].cells(), call->rows[i].first, call->question.answer);
      }
      status.ok() ? done(subject.batch()) : done(status);
    });
  }};
}

// Reads one scan to its end, and expects each row of its range that is live and matches.
class ScanCall {
 public:
  struct Range {
    int64_t first = 0;
    int64_t count = 0;
    bool reversed = false;
    std::optional<std::string_view> first_value;  // Which a filter asks of the first column.
  };

  static void Start(const Subject& subject, int lane, const Range& range, Done done) {
    Continue(std::unique_ptr<ScanCall>(new ScanCall(subject, lane, range, std::move(done))));
  }

 private:
  ScanCall(const Subject& subject, int lane, const Range& range, Done done)
      : subject_(subject), range_(range), scanner_(subject.table(lane).Scan(MakeQuery())), done_(std::move(done)) {}

  int64_t RowAt(int64_t place) const { return range_.first + (range_.reversed ? range_.count - 1 - place : place); }

  Query MakeQuery() const {
    Query query = OfValues();
    query.start_row = subject_.data.Key(RowAt(0));
    query.stop_row = subject_.data.Key(RowAt(range_.count - 1));
    query.include_stop_row = true;
    query.reversed = range_.reversed;
    if (range_.first_value) {
      const filters::Comparison same = filters::Binary(filters::Op::kEqual, *range_.first_value);
      query.filter = filters::SingleColumnValue({{std::string(kValueFamily), subject_.data.Qualifier(0), same}});
    }
    return query;
  }

  // A megabyte or so, and one more than the range has, so that a short scan learns of its end in the same call.
  size_t RowsPerStep() const {
    constexpr int64_t kCellOverhead = 50;
    const int64_t row_bytes = subject_.shape().columns * (subject_.shape().value_bytes + kCellOverhead);
    return std::min<int64_t>(kMiB / row_bytes, range_.count) + 1;
  }

  static void Continue(std::unique_ptr<ScanCall> call) {
    ScanCall& scan = *call;
    scan.scanner_.NextAsync(scan.RowsPerStep(), [call = std::move(call)](StatusOr<std::vector<Row>> rows) mutable {
      const bool is_last = !rows.ok() || rows->size() < call->RowsPerStep();
      const Status status = rows.ok() ? call->Check(*rows, is_last) : rows.status();
      if (status.ok() && !is_last) return Continue(std::move(call));
      Done done = std::move(call->done_);
      const int64_t count = call->range_.count;
      call.reset();
      status.ok() ? done(count) : done(status);
    });
  }

  // False at the end of the range.
  bool SkipToExpected() {
    for (; place_ < range_.count; ++place_) {
      const int64_t row = RowAt(place_);
      if (subject_.data.IsDeleted(row)) continue;
      if (!range_.first_value || subject_.data.Value(row, 0) == *range_.first_value) return true;
    }
    return false;
  }

  Status Check(const std::vector<Row>& rows, bool is_last) {
    for (const Row& row : rows) {
      if (!SkipToExpected()) return Error(Code::kCorruption, "a wrong answer: the row {} too", Printable(row.key()));
      RETURN_IF_ERROR(subject_.data.Check(row.cells(), RowAt(place_++), WholeRow(subject_)));
    }
    return is_last && SkipToExpected() ? subject_.data.Check({}, RowAt(place_), {}) : Status();
  }

  const Subject& subject_;
  const Range range_;
  client::Scanner scanner_;
  Done done_;
  int64_t place_ = 0;
};

ScanCall::Range AnyRange(const Subject& subject) {
  const int64_t count = std::min(subject.manner.length, subject.shape().rows);
  return {.first = std::min(subject.AnyRow(), subject.shape().rows - count), .count = count};
}

Workload Scans(const Subject& subject, std::function<ScanCall::Range()> choose) {
  return {[&subject, choose = std::move(choose)](uint64_t /*number*/, int lane, Done done) {
    ScanCall::Start(subject, lane, choose(), std::move(done));
  }};
}

}  // namespace

Workload Get(const Subject& subject) {
  return Gets(subject, [&] { return Question{OfValues(), WholeRow(subject)}; });
}

Workload GetColumn(const Subject& subject) {
  return Gets(subject, [&] {
    const int64_t column = subject.AnyBelow(subject.shape().columns);
    return Question{OfValues({subject.data.Qualifier(column)}), {.first = column}};
  });
}

Workload GetVersions(const Subject& subject) {
  return Gets(subject, [&] {
    Question question{OfValues(), WholeRow(subject)};
    question.answer.versions = question.query.max_versions = subject.shape().versions;
    return question;
  });
}

Workload GetMissing(const Subject& subject) {
  return Gets(subject, [] { return Question{OfValues(), {.count = 0}}; });
}

Workload Slice(const Subject& subject) {
  return Gets(subject, [&] {
    const int64_t count = std::min(subject.manner.length, subject.shape().columns);
    const int64_t first = subject.AnyBelow(subject.shape().columns - count + 1);
    Question question{OfValues(), {first, count}};
    question.query.filter = filters::ColumnRange({.start = subject.data.Qualifier(first),
                                                  .stop = subject.data.Qualifier(first + count - 1),
                                                  .include_stop = true});
    return question;
  });
}

Workload Scan(const Subject& subject) {
  return Scans(subject, [&] { return AnyRange(subject); });
}

Workload ScanReversed(const Subject& subject) {
  return Scans(subject, [&] {
    ScanCall::Range range = AnyRange(subject);
    range.reversed = true;
    return range;
  });
}

Workload ScanFiltered(const Subject& subject) {
  return Scans(subject, [&] {
    ScanCall::Range range = AnyRange(subject);
    range.first_value = subject.data.Value(range.first + subject.AnyBelow(range.count), 0);
    return range;
  });
}

Workload ScanAll(const Subject& subject) {
  return Scans(subject, [&] { return ScanCall::Range{.count = subject.shape().rows}; });
}

}  // namespace kasatka::bench
