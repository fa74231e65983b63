#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/random.h"
#include "base/status.h"

namespace kasatka {

// What a MemFileSystem holds, each part both as it is now and as it is durably. For one thread at a time.

class MemBytes {
 public:
  const std::string& current() const { return current_; }

  // A log is written over in place, and any other file is emptied.
  void StartWriting(bool is_log);
  void Write(size_t offset, std::string_view bytes);
  void Sync();

  MemBytes AfterPowerLoss(Random& random) const;

 private:
  std::string current_;
  std::string durable_;
  size_t unsynced_from_ = 0;
  size_t unsynced_to_ = 0;
  bool is_log_ = false;
};

class MemTree {
 public:
  struct Node;
  using NodePtr = std::shared_ptr<Node>;
  using Entries = std::map<std::string, NodePtr>;

  struct Node {
    bool is_directory = false;
    std::string path;  // The last that it had.
    MemBytes bytes;
    Entries entries;
    Entries durable_entries;
  };

  StatusOr<NodePtr> Find(const std::string& path) const;
  StatusOr<NodePtr> FindDirectory(const std::string& path) const;
  StatusOr<NodePtr> FindOrAdd(const std::string& path, bool is_directory);
  Status Rename(const std::string& from, const std::string& to);
  void Remove(const std::string& path);

  // A rename is atomic, so syncing either of its directories commits it.
  void SyncDirectory(const NodePtr& directory);

  MemTree AfterPowerLoss(Random& random) const;

 private:
  struct Place {
    auto operator<=>(const Place&) const = default;

    NodePtr directory;
    std::string name;
  };

  // A create has no `from`, and a removal no `to`.
  struct Move {
    std::vector<Place> Places() const;
    template <typename EntriesOf>
    void Apply(EntriesOf entries_of) const;

    NodePtr node;
    std::optional<Place> from;
    std::optional<Place> to;
  };

  StatusOr<Place> PlaceOf(const std::string& path) const;
  void Record(Move move);

  NodePtr root_ = std::make_shared<Node>(Node{.is_directory = true});
  std::vector<Move> unsynced_;
};

}  // namespace kasatka
