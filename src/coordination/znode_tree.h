#pragma once

#include <cstdint>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "coordination/coordination.h"

namespace kasatka {

// The znodes of a server that runs alone. It is set up before the first is read, and no watch ever fires.
class ZnodeTree final : public Coordination {
 public:
  struct Node {
    std::string data;
    std::set<std::string> children;
  };

  explicit ZnodeTree(int64_t created_millis) : created_millis_(created_millis) {}

  Status Publish(const std::string& path, std::string_view data) override {
    if (!path.starts_with('/')) return Error(Code::kInvalidArgument, "the znode '{}' must start with a slash", path);
    nodes_[path].data = data;
    for (std::string child = path; child != "/";) {
      const size_t slash = child.rfind('/');
      const std::string name = child.substr(slash + 1);
      child.resize(std::max<size_t>(slash, 1));
      nodes_[child].children.insert(name);
    }
    return {};
  }

  // For znodes that come and go. They are looked up by name at each read, on any thread, and are never listed.
  using Lookup = std::function<std::optional<std::string>(std::string_view name)>;
  void LookUpUnder(const std::string& parent, Lookup lookup) {
    lookup_prefix_ = parent + "/";
    lookup_ = std::move(lookup);
  }

  std::optional<Node> Find(std::string_view path) const {
    if (lookup_ && path.starts_with(lookup_prefix_)) {
      std::optional<std::string> data = lookup_(path.substr(lookup_prefix_.size()));
      return data ? std::optional(Node{.data = *std::move(data)}) : std::nullopt;
    }
    const auto found = nodes_.find(path);
    return found == nodes_.end() ? std::nullopt : std::optional(found->second);
  }

  int64_t created_millis() const { return created_millis_; }

 private:
  const int64_t created_millis_;
  std::map<std::string, Node, std::less<>> nodes_;
  std::string lookup_prefix_;
  Lookup lookup_;
};

}  // namespace kasatka
