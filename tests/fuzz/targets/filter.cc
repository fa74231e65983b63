// Filters, as strings and as clients' messages, each run on a region; and Java's patterns by themselves.

#include <set>

#include "base/java_pattern.h"
#include "base/regex.h"
#include "filter/java_names.h"
#include "filter/language.h"
#include "fuzz/support/server.h"
#include "proto/filter.pb.h"
#include "support/case_file.h"

namespace kasatka::fuzz {
namespace {

enum class Form : uint8_t { kString, kMessage, kPattern, kCount };

// The same cells twice.
struct Tables {
  Tables() {
    for (Server* server : {&in_memory, &in_files}) {
      Must(server->Open());
      server->WriteSampleCells();
    }
    in_files.FlushAndCompare();
    for (const std::string block = in_files.Contents(); const Cell& cell : Cells(block)) keys.insert(EncodeKey(cell));
  }

  Server in_memory;
  Server in_files;
  std::set<std::string> keys;
};

Status RunFilter(const SerializedObject& filter, size_t bits) {
  static Tables& tables = *new Tables;
  const Query query{.reversed = (bits & 1) != 0,
                    .max_versions = (bits & 2) != 0 ? 3U : 1U,
                    .filter = filter,
                    .families_on_demand = (bits & 4) != 0};
  const StatusOr<std::string> answer = tables.in_memory.Scan(query, {});
  if (!answer.ok()) return answer.status();

  std::set<std::string> seen;
  std::string_view row;
  for (const Cell& cell : Cells(*answer)) {
    Require(tables.keys.contains(EncodeKey(cell)), "a filter passes only cells that are there");
    Require(seen.insert(EncodeKey(cell)).second, "no cell comes twice");
    Require(row.empty() || (query.reversed ? cell.row <= row : cell.row >= row), "rows come in order");
    row = cell.row;
  }
  const StatusOr<std::string> again = tables.in_files.Scan(query, {.max_results = 1});
  const bool is_random = filter.class_name.contains("RandomRow") || filter.bytes.contains("RandomRow");
  Require(is_random || !again.ok() || *again == *answer, "files, read a row at a time, give the same answer");
  return {};
}

void RunString(std::string_view input) {
  const size_t bits = Choose(input, 8);
  const StatusOr<SerializedObject> filter = ParseFilterString(input);
  if (!filter.ok()) return Require(filter.status().message().contains(" at character "), "an error says where");
  const Status status = RunFilter(*filter, bits);
  Require(!status.message().contains("is wrong"), "each string that is accepted makes a well-formed filter");
}

void RunMessage(std::string_view input) {
  const size_t bits = Choose(input, 8);
  const std::string_view name = input.substr(0, input.find(' '));
  input.remove_prefix(std::min(name.size() + 1, input.size()));
  std::ignore = RunFilter({FilterClassName(name), std::string(input)}, bits);
}

// A pattern, a zero, and a text.
void RunPattern(std::string_view input) {
  const uint32_t low_flags = Choose(input, 256);
  const uint32_t flags = low_flags | (Choose(input, 2) * java_flag::kUnicodeClasses);
  const auto charset = static_cast<Charset>(Choose(input, 3));
  const Exact pattern(input.substr(0, input.find('\0')));
  const Exact text(input.substr(std::min(pattern.view().size() + 1, input.size())));
  const StatusOr<Regex> whole = Regex::Compile(pattern.view(), Regex::Scope::kWholeText, flags);
  if (!whole.ok()) return;
  if ((flags & java_flag::kLiteral) != 0) Require(Must(whole->Matches(pattern.view())), "a literal matches itself");

  const StatusOr<bool> matches = whole->Matches(text.view(), charset);
  const StatusOr<bool> finds =
      Must(Regex::Compile(pattern.view(), Regex::Scope::kAnywhere, flags)).Matches(text.view(), charset);
  Require(!matches.ok() || !finds.ok() || !*matches || *finds, "what matches a whole text is found in it");
}

void Run(std::string_view input) {
  const auto form = static_cast<Form>(Choose(input, static_cast<size_t>(Form::kCount)));
  if (form == Form::kString) return RunString(input);
  if (form == Form::kMessage) return RunMessage(input);
  RunPattern(input);
}

std::string MessageSeed(std::string_view name, std::string_view message) {
  return fmt::format("{}{} {}", Choices(Form::kMessage, 2), name, message);
}

// The filters and comparators that the language has no words for.
void AddMessageSeeds(Inputs& seeds) {
  pb::FuzzyRowFilter fuzzy;
  fuzzy.add_fuzzy_keys_data()->set_first("ab");
  fuzzy.mutable_fuzzy_keys_data(0)->set_second("\x02\xFF");
  fuzzy.set_is_mask_v2(true);
  seeds.push_back(MessageSeed("FuzzyRowFilter", fuzzy.SerializeAsString()));
  pb::MultiRowRangeFilter ranges;
  ranges.add_row_range_list()->set_stop_row("ab");
  ranges.add_row_range_list()->set_start_row("c");
  seeds.push_back(MessageSeed("MultiRowRangeFilter", ranges.SerializeAsString()));
  pb::RandomRowFilter random;
  random.set_chance(0.5);
  seeds.push_back(MessageSeed("RandomRowFilter", random.SerializeAsString()));
  seeds.push_back(MessageSeed("FirstKeyValueMatchingQualifiersFilter", "\x0A\x01x"));

  pb::BitComparator operand;  // Whose message does for the others too.
  operand.mutable_comparable()->set_value(ToBigEndian(int64_t{7}));
  operand.set_bitwise_op(pb::BitComparator::XOR);
  for (const char* kind : {"BigDecimal", "BinaryComponent", "Bit", "Long", "Null"}) {
    pb::ColumnValueFilter filter;
    filter.set_family("f");
    filter.set_qualifier("n");
    filter.set_compare_op(pb::EQUAL);
    filter.mutable_comparator()->set_name(FilterClassName(kind) + "Comparator");
    filter.mutable_comparator()->set_serialized_comparator(operand.SerializeAsString());
    seeds.push_back(MessageSeed("ColumnValueFilter", filter.SerializeAsString()));
  }
}

Inputs Seeds() {
  Inputs seeds;
  for (std::string_view line : ReadCases("filter_scans.txt")) {
    if (line.starts_with("put ")) continue;
    line = line.substr(0, line.find(" =>")).substr(line.find_first_not_of("reversed versions"));
    seeds.push_back(Choices(Form::kString, seeds.size() / 2).append(line));
    const SerializedObject filter = Must(ParseFilterString(line));
    seeds.push_back(MessageSeed(ShortFilterName(filter.class_name), filter.bytes));
  }
  for (const std::string& line : ReadCases("filter_patterns.txt")) {
    const size_t start = line.find('/') + 1;
    const size_t end = line.find("/ ", start);
    const std::string texts = Unescape(line.substr(end + 3));
    seeds.push_back(Choices(Form::kPattern, java_flag::kDotAll, 0, Charset::kUtf8) + line.substr(start, end - start) +
                    '\0' + texts.substr(0, texts.find(' ')));
  }
  AddMessageSeeds(seeds);
  return seeds;
}

}  // namespace

const Target kFilter{"filter", Run, Seeds};

}  // namespace kasatka::fuzz
