#pragma once

#include <cstdint>
#include <map>
#include <set>
#include <string>

#include "coordination/coordination.h"

namespace kasatka {

// The znodes of a server that runs alone. They are all published before the first is read, so no watch ever fires.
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

  const Node* Find(std::string_view path) const {
    const auto found = nodes_.find(path);
    return found == nodes_.end() ? nullptr : &found->second;
  }

  int64_t created_millis() const { return created_millis_; }

 private:
  const int64_t created_millis_;
  std::map<std::string, Node, std::less<>> nodes_;
};

}  // namespace kasatka
