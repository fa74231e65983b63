#include "region/row_tree.h"

#include <gmock/gmock.h>

#include <deque>
#include <set>
#include <thread>

#include "base/random.h"

namespace kasatka {
namespace {

struct Rows {
  void Add(const std::string& key) {
    const auto [kept, is_new] = keys.insert(key);
    if (!is_new) return;
    RowTree::Node& node = nodes.emplace_back();
    node.key_data = kept->data();
    node.key_length = static_cast<uint16_t>(kept->size());
    tree.Insert(node, arena);
  }

  Arena arena;
  RowTree tree{{}};
  std::set<std::string> keys;
  std::deque<RowTree::Node> nodes;
};

std::string_view KeyOf(const RowTree::Node* node) { return node == nullptr ? "" : node->key(); }

// Rising, falling, scattered, alike but for their ends, and alike but for their lengths.
std::string MakeKey(int kind, uint32_t number, Random& random) {
  const auto any = static_cast<uint32_t>(random.Next());
  if (kind < 3) return ToBigEndian(std::array{number, ~number, any}[kind]);
  if (kind == 3) return fmt::format("sensor-{}-of-a-long-name-{:020}", any % 7, any % 100'000);
  return std::string(1 + (any % 20), '\0') + std::string(any / 20 % 30, '\xFF') + std::string(any / 600 % 9, '\0');
}

TEST(RowTreeTest, FindsWhatAnOrderedSetFinds) {
  for (int kind = 0; kind < 5; ++kind) {
    SCOPED_TRACE(kind);
    Random random(kind);
    Rows rows;
    EXPECT_EQ(rows.tree.Last(), nullptr);
    for (uint32_t number = 0; number < 20'000; ++number) {
      const std::string key = MakeKey(kind, number, random);
      const RowTree::Place place = rows.tree.Find(key);
      const auto after = rows.keys.lower_bound(key);
      ASSERT_EQ(KeyOf(place.after), after == rows.keys.end() ? "" : *after);
      ASSERT_EQ(KeyOf(place.before), after == rows.keys.begin() ? "" : *std::prev(after));
      rows.Add(key);
      ASSERT_EQ(KeyOf(rows.tree.Last()), *rows.keys.rbegin());
    }
    RowTree::Place start = rows.tree.Find("");
    for (const std::string& key : rows.keys) {
      ASSERT_EQ(KeyOf(start.after), key);
      ASSERT_EQ(start.ahead.Next(), start.after);
      start.after = start.after->Next();
    }
    EXPECT_EQ(start.ahead.Next(), nullptr);
  }
}

TEST(RowTreeTest, AReaderFindsEveryRowThatWasThereWhileOthersAreAdded) {
  std::vector<std::string> keys;
  for (Random random(1); keys.size() < 100'000;) keys.push_back(MakeKey(3, 0, random));
  Rows rows;
  rows.Add(keys[0]);
  std::atomic<size_t> added = 1;
  const std::jthread writer([&] {
    for (; added < keys.size(); ++added) rows.Add(keys[added]);
  });
  // The newest rows lie in the branches that are changing.
  for (Random random(2); added < keys.size();) {
    const size_t count = added;
    const std::string& key = keys[count - 1 - (random.Next() % std::min<size_t>(count, 8))];
    const RowTree::Place place = rows.tree.Find(key);
    ASSERT_EQ(KeyOf(place.after), key);
    ASSERT_LT(KeyOf(place.before), key);
  }
}

}  // namespace
}  // namespace kasatka
