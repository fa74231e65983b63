#pragma once

#include <array>
#include <atomic>
#include <new>

#include "region/arena.h"

namespace kasatka {

// The links of a skip list that one thread adds to while others read it with no lock. Nothing is ever removed.

inline constexpr int kMaxListHeight = 12;

// The start of a node, or a list's head. The higher levels lie before it in memory, so the payload can follow it.
struct Link {
  template <typename Node>
  static Node* Make(Arena& arena, int height, size_t payload_bytes) {
    char* memory = arena.Allocate(((height - 1) * sizeof(Link)) + sizeof(Node) + payload_bytes);
    for (; height > 1; --height, memory += sizeof(Link)) new (memory) Link;
    return new (memory) Node;
  }

  Link* Next(int level = 0) const { return (this - level)->next.load(std::memory_order_acquire); }
  void SetNext(int level, Link* node) { (this - level)->next.store(node, std::memory_order_release); }

  std::atomic<Link*> next = nullptr;
};

// A place between two nodes.
class ListPosition {
 public:
  // After the last node for which `is_before` holds.
  template <typename IsBefore>
  ListPosition(Link* head, int height, IsBefore is_before) {
    Link* node = head;
    for (int level = height - 1; level >= 0; --level) {
      const Link* known_not_before = after_;
      for (after_ = node->Next(level); after_ != nullptr && after_ != known_not_before && is_before(after_);) {
        node = after_;
        after_ = node->Next(level);
      }
      before_[level] = node;
    }
  }

  Link* after() const { return after_; }  // May be null.

  // The node is no taller than the list.
  void Insert(Link* node, int height) {
    for (int level = 0; level < height; ++level) {
      node->SetNext(level, before_[level]->Next(level));
      before_[level]->SetNext(level, node);
    }
  }

 private:
  std::array<Link*, kMaxListHeight> before_;
  Link* after_ = nullptr;
};

}  // namespace kasatka
