#include "base/mutex.h"
#include "base/settings.h"
#include "tools/bench/subject.h"

namespace kasatka::bench {
namespace {

using Writes = std::vector<client::Write>;

constexpr int64_t kLoadCallBytes = 256 * kKiB;
constexpr int64_t kLoadCallRows = 100;
constexpr int64_t kMostCounters = 10'000;

client::Put PutOf(const Dataset& data, int64_t row, Columns columns, int64_t timestamp = kLatestTimestamp) {
  client::Put put(data.Key(row));
  for (int64_t column = columns.first; column < columns.first + columns.count; ++column) {
    put.Add(kValueFamily, data.Qualifier(column), data.Value(row, column), timestamp);
  }
  return put;
}

void Apply(const client::Table& table, Writes writes, Done done) {
  const std::span<const client::Write> viewed = writes;
  table.ApplyAllAsync(viewed, [writes = std::move(writes), done = std::move(done)](std::vector<Status> each) mutable {
    const auto failure = std::ranges::find_if_not(each, &Status::ok);
    failure == each.end() ? done(std::ssize(writes)) : done(*failure);
  });
}

// Calls `add` once with each number below `count`.
Workload EachOnce(const Subject& subject, int64_t count, int64_t batch, std::function<void(int64_t, Writes&)> add) {
  const auto start = [&subject, count, batch, add = std::move(add)](uint64_t call, int lane, Done done) {
    Writes writes;
    const int64_t first = static_cast<int64_t>(call) * batch;
    for (int64_t number = first; number < std::min(first + batch, count); ++number) add(number, writes);
    Apply(subject.table(lane), std::move(writes), std::move(done));
  };
  return {.start = start, .calls = (count + batch - 1) / batch};
}

// The answers to one counter's increments must be a run of numbers, with none twice and none left out.
class Counters {
 public:
  explicit Counters(int64_t count) : answers_(count) {}

  void Note(int64_t counter, int64_t answer) {
    const MutexLock lock(mu_);
    Answers& answers = answers_[counter];
    answers = {std::min(answers.least, answer), std::max(answers.most, answer), answers.count + 1};
  }

  Status Check() const {
    const MutexLock lock(mu_);
    for (const auto& [least, most, count] : answers_) {
      if (count == 0 || most - least + 1 == count) continue;
      return Error(Code::kCorruption, "a wrong answer: {} increments of one counter gave {} to {}", count, least, most);
    }
    return {};
  }

 private:
  struct Answers {
    int64_t least = INT64_MAX;
    int64_t most = INT64_MIN;
    int64_t count = 0;
  };

  mutable Mutex mu_;
  std::vector<Answers> answers_ GUARDED_BY(mu_);
};

}  // namespace

// A wide row takes several puts.
Workload Load(const Subject& subject) {
  const Shape& shape = subject.shape();
  const int64_t cells_per_call = std::max<int64_t>(kLoadCallBytes / (shape.value_bytes + kKeyOverhead), 1);
  const int64_t width = std::min(shape.columns, cells_per_call);
  const int64_t pieces = (shape.columns + width - 1) / width;
  const int64_t batch =
      subject.manner.batch > 0 ? subject.manner.batch : std::min(cells_per_call / width, kLoadCallRows);
  return EachOnce(subject, shape.rows * pieces * shape.versions, batch, [=, &subject](int64_t number, Writes& writes) {
    const int64_t first = number / shape.rows % pieces * width;
    const int64_t timestamp = shape.versions == 1 ? kLatestTimestamp : 1 + (number / shape.rows / pieces);
    writes.push_back(PutOf(subject.data, subject.Shuffled(number % shape.rows),
                           {first, std::min(width, shape.columns - first)}, timestamp));
  });
}

Workload DeleteRows(const Subject& subject) {
  return EachOnce(subject, subject.shape().rows, kLoadCallRows, [&subject](int64_t row, Writes& writes) {
    if (subject.data.IsDeleted(row)) writes.push_back(client::Delete(subject.data.Key(row)).Family(kValueFamily));
  });
}

Workload Put(const Subject& subject) {
  return {[&subject](uint64_t /*number*/, int lane, Done done) {
    Writes writes;
    while (std::ssize(writes) < subject.batch()) {
      writes.push_back(PutOf(subject.data, subject.AnyRow(), {.first = subject.AnyBelow(subject.shape().columns)}));
    }
    Apply(subject.table(lane), std::move(writes), std::move(done));
  }};
}

Workload Increment(const Subject& subject) {
  const int64_t count = std::min(subject.shape().rows, kMostCounters);
  const auto counters = std::make_shared<Counters>(count);
  const auto start = [&subject, count, counters](uint64_t /*number*/, int lane, Done done) {
    const int64_t counter = subject.AnyRow() % count;
    client::Increment increment(subject.data.Key(subject.Shuffled(counter)));
    increment.Add(kCounterFamily, "count");
    subject.table(lane).ApplyAsync(
        std::move(increment), [counters, counter, done = std::move(done)](const StatusOr<client::Row>& row) mutable {
          const StatusOr<int64_t> answer = row.ok() ? row->Counter(kCounterFamily, "count") : row.status();
          if (!answer.ok()) return done(answer.status());
          counters->Note(counter, *answer);
          done(1);
        });
  };
  return {.start = start, .check_at_end = [counters] { return counters->Check(); }};
}

// One condition in eight is false.
Workload CheckAndPut(const Subject& subject) {
  return {[&subject](uint64_t number, int lane, Done done) {
    const int64_t row = subject.AnyRow();
    const bool holds = number % 8 != 0;
    const auto op = holds ? filters::Op::kEqual : filters::Op::kNotEqual;
    auto call = std::make_unique<std::pair<client::Condition, client::Write>>(
        client::Condition::Compares(kValueFamily, subject.data.Qualifier(0), op, subject.data.Value(row, 0)),
        PutOf(subject.data, row, {}));
    const auto& [condition, put] = *call;
    subject.table(lane).ApplyAtomicallyAsync(
        &condition, {&put, 1},
        [call = std::move(call), holds, done = std::move(done)](const StatusOr<client::Outcome>& outcome) mutable {
          if (!outcome.ok()) return done(outcome.status());
          if (outcome->applied == holds) return done(1);
          done(Error(Code::kCorruption, "a wrong answer: a condition on the row {} was taken as {}", call->second.row(),
                     outcome->applied));
        });
  }};
}

}  // namespace kasatka::bench
