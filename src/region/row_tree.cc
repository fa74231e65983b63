#include "region/row_tree.h"

#include <algorithm>
#include <new>
#include <span>

#include "hfile/row_heads.h"

namespace kasatka {
namespace {

constexpr size_t kFanOut = 32;
constexpr size_t kCacheLineBytes = 64;
constexpr auto kRelaxed = std::memory_order_relaxed;

}  // namespace

struct RowTree::Branch : Node {
  static Branch* Make(const Node& first, int level, Arena& arena) {
    auto* branch = new (arena.Allocate(sizeof(Branch))) Branch;
    branch->key_data = first.key_data;
    branch->key_length = first.key_length;
    branch->level = static_cast<uint8_t>(level);
    return branch;
  }

  size_t size() const { return count.load(std::memory_order_acquire); }
  Node* Child(size_t index) const { return children[index].load(std::memory_order_acquire); }

  uint8_t level = 0;  // At 0 its children are rows.
  std::atomic<uint8_t> count = 0;
  std::atomic<uint16_t> prefix_length = 0;           // Of what its key and the next branch's share, as all between do.
  std::array<std::atomic<uint64_t>, kFanOut> heads;  // The bytes of each child's key that follow the prefix.
  std::array<std::atomic<Node*>, kFanOut> children;
};

const RowTree::Node* RowTree::Lookahead::Next() {
  if (leaf_ != nullptr && index_ >= leaf_->size()) {
    leaf_ = static_cast<const Branch*>(leaf_->Next());
    index_ = 0;
  }
  if (leaf_ == nullptr) return nullptr;
  if (const auto* next = static_cast<const Branch*>(leaf_->Next()); next != nullptr && index_ == 1) {
    __builtin_prefetch(next);
    __builtin_prefetch(next->children.data());
  }
  return leaf_->Child(index_++);
}

const RowTree::Node* RowTree::Lookahead::Earlier(size_t rows) const {
  return rows <= index_ ? leaf_->Child(index_ - rows) : nullptr;
}

uint64_t RowTree::HeadOf(std::string_view key, size_t prefix_length) const {
  if (!order_.is_by_bytes() || key.size() <= prefix_length) return 0;
  key.remove_prefix(prefix_length);
  if (key.size() >= sizeof(uint64_t)) return LoadBigEndian<uint64_t>(key.data());
  std::array<char, sizeof(uint64_t)> padded{};
  StoreBytes(padded.data(), key);
  return LoadBigEndian<uint64_t>(padded.data());
}

// The last whose key is before the row, or else the first.
size_t RowTree::ChildBefore(const Branch& branch, std::string_view row) const {
  for (size_t at = kCacheLineBytes; at < sizeof branch; at += kCacheLineBytes) {
    __builtin_prefetch(reinterpret_cast<const char*>(&branch) + at);
  }
  const size_t count = branch.size();
  const uint64_t head = HeadOf(row, branch.prefix_length.load(kRelaxed));
  size_t lower = 1;
  for (size_t i = 1; i < count; ++i) lower += branch.heads[i].load(kRelaxed) < head ? 1 : 0;
  size_t upper = lower;
  while (upper < count && branch.heads[upper].load(kRelaxed) == head) ++upper;
  return PartitionPoint(lower, upper, [&](size_t i) { return IsBefore(*branch.Child(i), row); }) - 1;
}

RowTree::Place RowTree::Find(std::string_view row) const {
  Place place{};
  for (const Branch* branch = root_.load(std::memory_order_acquire); branch != nullptr;) {
    size_t index = ChildBefore(*branch, row);
    const Node* child = branch->Child(index);
    while (!IsBefore(*child, row)) child = branch->Child(--index);  // The first never changes, and is before it.
    const Node* next = child->Next();
    for (; next != nullptr && IsBefore(*next, row); next = child->Next()) child = next;
    if (branch->level == 0) {
      place.before = child == &head_ ? nullptr : child;
      place.after = next;
      place.ahead.leaf_ = branch;
      place.ahead.index_ = index + 1;
      break;
    }
    branch = static_cast<const Branch*>(child);
  }
  return place;
}

const RowTree::Node* RowTree::Last() const {
  const Branch* root = root_.load(std::memory_order_acquire);
  if (root == nullptr) return nullptr;
  const Node* node = root;
  for (int level = root->level; level >= 0; --level) {
    const auto* branch = static_cast<const Branch*>(node);
    for (node = branch->Child(branch->size() - 1); node->Next() != nullptr;) node = node->Next();
  }
  return node == &head_ ? nullptr : node;
}

void RowTree::Insert(Node& row, Arena& arena) {
  const auto grow = [&](Node& first, int level) {
    Branch* root = Branch::Make(first, level, arena);
    AddChild(*root, 0, first);
    root_.store(root, std::memory_order_release);
    return root;
  };
  Branch* root = root_.load(kRelaxed);
  if (root == nullptr) root = grow(head_, 0);
  if (Node* sibling = InsertUnder(*root, row, arena)) AddChild(*grow(*root, root->level + 1), 1, *sibling);
}

// Returns the branch's new neighbour, if it had to split.
RowTree::Node* RowTree::InsertUnder(Branch& branch, Node& row, Arena& arena) {
  const size_t index = ChildBefore(branch, row.key()) + 1;
  Node& before = *branch.Child(index - 1);
  Node* child = &row;
  if (branch.level == 0) {
    row.next.store(before.Next(), kRelaxed);
    before.next.store(&row, std::memory_order_release);
  } else {
    child = InsertUnder(static_cast<Branch&>(before), row, arena);
  }
  if (child == nullptr) return nullptr;
  if (branch.size() < kFanOut) {
    AddChild(branch, index, *child);
    return nullptr;
  }
  // Keys that only rise leave full branches behind.
  Branch* right = Split(branch, index == kFanOut ? kFanOut - 1 : kFanOut / 2, arena);
  const size_t kept = branch.size();
  index <= kept ? AddChild(branch, index, *child) : AddChild(*right, index - kept, *child);
  return right;
}

RowTree::Branch* RowTree::Split(Branch& left, size_t index, Arena& arena) const {
  Branch* right = Branch::Make(*left.Child(index), left.level, arena);
  for (size_t i = index; i < kFanOut; ++i) {
    right->heads[i - index].store(left.heads[i].load(kRelaxed), kRelaxed);
    right->children[i - index].store(left.Child(i), kRelaxed);
  }
  right->count.store(static_cast<uint8_t>(kFanOut - index), kRelaxed);
  right->prefix_length.store(left.prefix_length.load(kRelaxed), kRelaxed);
  right->next.store(left.Next(), kRelaxed);
  TightenPrefix(*right);
  left.next.store(right, std::memory_order_release);
  left.count.store(static_cast<uint8_t>(index), std::memory_order_release);
  TightenPrefix(left);
  return right;
}

void RowTree::AddChild(Branch& branch, size_t index, Node& child) const {
  const size_t count = branch.size();
  for (size_t i = count; i > index; --i) {
    branch.heads[i].store(branch.heads[i - 1].load(kRelaxed), kRelaxed);
    branch.children[i].store(branch.Child(i - 1), std::memory_order_release);
  }
  branch.heads[index].store(HeadOf(child.key(), branch.prefix_length.load(kRelaxed)), kRelaxed);
  branch.children[index].store(&child, std::memory_order_release);
  branch.count.store(static_cast<uint8_t>(count + 1), std::memory_order_release);
}

// New heads cost a visit to each child, so the old ones stay while they tell the children apart.
void RowTree::TightenPrefix(Branch& branch) const {
  const auto heads = std::span(branch.heads).first(branch.size());
  const auto tie = std::ranges::adjacent_find(heads, {}, [](const auto& head) { return head.load(kRelaxed); });
  if (tie == heads.end() || branch.Next() == nullptr) return;
  const size_t length = CommonPrefixLength(branch.key(), branch.Next()->key());
  if (length == branch.prefix_length.load(kRelaxed)) return;
  branch.prefix_length.store(static_cast<uint16_t>(length), kRelaxed);
  for (size_t i = 0; i < heads.size(); ++i) heads[i].store(HeadOf(branch.Child(i)->key(), length), kRelaxed);
}

}  // namespace kasatka
