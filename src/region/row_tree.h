#pragma once

#include <array>
#include <atomic>
#include <cstdint>
#include <string_view>

#include "model/row_order.h"
#include "region/arena.h"

namespace kasatka {

// A MemStore's rows in order: a linked list, under a B-tree that finds a place in it with two or three cache misses,
// where a skip list takes twenty. One thread at a time adds, while any number read with no lock and no retry.
//
// Each level of the tree is a linked list too, and those lists are the truth. A branch's arrays are only hints to a
// reader, which may catch them half changed: it checks the child that they name, and moves left or right from there.
class RowTree {
  struct Branch;

 public:
  // A row, or a branch with the key of the first row under it. The first of each level has an empty key.
  struct Node {
    std::string_view key() const { return {key_data, key_length}; }
    Node* Next() const { return next.load(std::memory_order_acquire); }

    std::atomic<Node*> next = nullptr;
    const char* key_data = nullptr;
    uint16_t key_length = 0;
  };

  // Names the rows that follow a place, roughly, without touching them. So they can be loaded ahead of a scan.
  class Lookahead {
   public:
    const Node* Next();  // Null at the end.
    // For a reversed scan. Null unless it is close at hand.
    const Node* Earlier(size_t rows) const;

   private:
    friend class RowTree;
    const Branch* leaf_ = nullptr;
    size_t index_ = 0;
  };

  struct Place {
    const Node* before;  // Null at the start.
    const Node* after;   // Null at the end.
    Lookahead ahead;
  };

  explicit RowTree(RowOrder order) : order_(order) {}

  bool empty() const { return head_.Next() == nullptr; }

  // After the rows that are before this one.
  Place Find(std::string_view row) const;
  const Node* Last() const;  // Null if there is none.

  // No row has its key yet.
  void Insert(Node& row, Arena& arena);

 private:
  bool IsBefore(const Node& node, std::string_view row) const {
    return node.key_length == 0 || order_(node.key(), row) < 0;
  }
  uint64_t HeadOf(std::string_view key, size_t prefix_length) const;
  size_t ChildBefore(const Branch& branch, std::string_view row) const;
  Node* InsertUnder(Branch& branch, Node& row, Arena& arena);
  Branch* Split(Branch& left, size_t index, Arena& arena) const;
  void AddChild(Branch& branch, size_t index, Node& child) const;
  void TightenPrefix(Branch& branch) const;

  const RowOrder order_;
  Node head_;
  std::atomic<Branch*> root_ = nullptr;
};

}  // namespace kasatka
