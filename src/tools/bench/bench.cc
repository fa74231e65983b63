#include "tools/bench/bench.h"

#include "kasatka/client.h"
#include "tools/bench/report.h"
#include "tools/bench/scratch_table.h"
#include "tools/bench/subject.h"

namespace kasatka::bench {
namespace {

using Step = std::function<StatusOr<Measurement>()>;

class Bench {
 public:
  Bench(const BenchOptions& options, const client::ClientOptions& client, Dataset data)
      : options_(options), client_(client), subject_{std::move(data), options.manner} {}

  Status Run() {
    std::vector<Step> steps;  // All first, so that a mistake in the last costs no time.
    for (const std::string& name : options_.steps) {
      ASSIGN_OR_RETURN(steps.emplace_back(), MakeStep(name));
    }
    RETURN_IF_ERROR(Connect());
    const Report report(options_.json);
    Status status;
    for (size_t i = 0; i < steps.size() && status.ok(); ++i) {
      const StatusOr<Measurement> measured = steps[i]();
      status =
          measured.ok() ? report.Print(options_.steps[i], *measured) : measured.status().WithContext(options_.steps[i]);
    }
    if (table_->is_new() && !options_.keep) status.Update(table_->Drop());
    return status;
  }

 private:
  Status Connect() {
    ASSIGN_OR_RETURN(const TableName name, TableName::Parse(options_.table));
    while (std::ssize(subject_.connections) < options_.connections) {
      ASSIGN_OR_RETURN(const client::Client client, client::Client::Connect(client_));
      subject_.connections.push_back(client.GetTable(name));
    }
    ASSIGN_OR_RETURN(table_, ScratchTable::Open(client_, name, subject_.data.Describe(), options_));
    return {};
  }

  StatusOr<Step> MakeStep(std::string_view name) {
    if (name == "create") return Timed([] { return Status(); });  // Connecting has done it.
    if (name == "load") return Step([this] { return LoadAndDelete(); });
    if (name == "flush") return Timed([this] { return table_->Flush(); });
    if (name == "compact") return Timed([this] { return table_->Compact(client_.cancelled); });
    if (name == "drop") return Timed([this] { return table_->Drop(); });
    ASSIGN_OR_RETURN(const Workload workload, MakeWorkload(name, subject_));
    return Step([this, workload] { return Drive(workload, options_.pace, client_.cancelled); });
  }

  Step Timed(std::function<Status()> work) const {
    return [this, work = std::move(work)] {
      const auto start = [&](uint64_t /*number*/, int /*lane*/, Done done) {
        const Status status = work();
        status.ok() ? done(subject_.shape().rows) : done(status);
      };
      return Drive({.start = start, .calls = 1}, {}, client_.cancelled);
    };
  }

  // The deleted cells are flushed first, or they would vanish along with their markers' MemStore.
  StatusOr<Measurement> LoadAndDelete() {
    ASSIGN_OR_RETURN(Measurement measured, Drive(Load(subject_), options_.pace, client_.cancelled));
    if (subject_.shape().deleted_percent == 0) return measured;
    RETURN_IF_ERROR(table_->Flush());
    RETURN_IF_ERROR(Drive(DeleteRows(subject_), {}, client_.cancelled).status());
    return measured;
  }

  const BenchOptions& options_;
  const client::ClientOptions& client_;
  Subject subject_;
  std::optional<ScratchTable> table_;
};

}  // namespace

Status Run(const BenchOptions& options, const client::ClientOptions& client) {
  ASSIGN_OR_RETURN(Dataset data, Dataset::Make(options.shape));
  return Bench(options, client, std::move(data)).Run();
}

}  // namespace kasatka::bench
