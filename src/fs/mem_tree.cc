#include "fs/mem_tree.h"

#include <algorithm>
#include <set>

#include "fs/file_system.h"

namespace kasatka {
namespace {

constexpr size_t kSectorBytes = 512;

using Surviving = std::map<const MemTree::Node*, MemTree::Entries>;

bool CoinToss(Random& random) { return random.Next() % 2 == 0; }

MemTree::Entries& EntriesIn(Surviving& surviving, const MemTree::Node& directory) {
  return surviving.try_emplace(&directory, directory.durable_entries).first->second;
}

MemTree::NodePtr CopySurvivor(const MemTree::Node& node, const std::string& path, Surviving& surviving,
                              Random& random) {
  MemTree::Node copy{node.is_directory, path, node.bytes.AfterPowerLoss(random)};
  for (const auto& [name, child] : EntriesIn(surviving, node)) {
    copy.entries[name] = CopySurvivor(*child, JoinPath(path, name), surviving, random);
  }
  copy.durable_entries = copy.entries;
  return std::make_shared<MemTree::Node>(std::move(copy));
}

void SetPath(MemTree::Node& node, const std::string& path) {
  node.path = path;
  for (const auto& [name, child] : node.entries) SetPath(*child, JoinPath(path, name));
}

}  // namespace

void MemBytes::StartWriting(bool is_log) {
  is_log_ = is_log;
  if (!is_log) current_.clear();
  unsynced_from_ = 0;
  unsynced_to_ = std::min(unsynced_to_, current_.size());
}

void MemBytes::Write(size_t offset, std::string_view bytes) {
  current_.resize(std::max(current_.size(), offset + bytes.size()));
  current_.replace(offset, bytes.size(), bytes);
  unsynced_from_ = std::min(unsynced_from_, offset);
  unsynced_to_ = std::max(unsynced_to_, offset + bytes.size());
}

void MemBytes::Sync() {
  const size_t length = unsynced_to_ - unsynced_from_;
  durable_.resize(current_.size());
  durable_.replace(unsynced_from_, length, current_, unsynced_from_, length);
  unsynced_from_ = unsynced_to_;
}

MemBytes MemBytes::AfterPowerLoss(Random& random) const {
  MemBytes survivor;
  std::string& kept = survivor.current_;
  kept = durable_;
  if (is_log_) {
    for (size_t at = unsynced_from_ / kSectorBytes * kSectorBytes; at < unsynced_to_; at += kSectorBytes) {
      if (CoinToss(random)) survivor.Write(at, std::string_view(current_).substr(at, kSectorBytes));
    }
  } else if (current_ != durable_ && CoinToss(random)) {
    kept = current_.substr(0, unsynced_from_ + (random.Next() % (current_.size() - unsynced_from_ + 1)));
  }
  survivor.durable_ = kept;
  survivor.unsynced_from_ = survivor.unsynced_to_ = 0;
  return survivor;
}

std::vector<MemTree::Place> MemTree::Move::Places() const {
  std::vector<Place> places;
  if (from) places.push_back(*from);
  if (to) places.push_back(*to);
  return places;
}

template <typename EntriesOf>
void MemTree::Move::Apply(EntriesOf entries_of) const {
  if (from) entries_of(*from->directory).erase(from->name);
  if (to) entries_of(*to->directory)[to->name] = node;
}

void MemTree::Record(Move move) {
  move.Apply([](Node& directory) -> Entries& { return directory.entries; });
  unsynced_.push_back(std::move(move));
}

StatusOr<MemTree::Place> MemTree::PlaceOf(const std::string& path) const {
  ASSIGN_OR_RETURN(NodePtr directory, FindDirectory(ParentOf(path)));
  return Place{std::move(directory), path.substr(path.rfind('/') + 1)};
}

StatusOr<MemTree::NodePtr> MemTree::Find(const std::string& path) const {
  if (path.empty()) return root_;
  ASSIGN_OR_RETURN(const Place place, PlaceOf(path));
  const auto found = place.directory->entries.find(place.name);
  if (found == place.directory->entries.end()) return Error(Code::kFileNotFound, "{} does not exist", path);
  return found->second;
}

StatusOr<MemTree::NodePtr> MemTree::FindDirectory(const std::string& path) const {
  ASSIGN_OR_RETURN(NodePtr node, Find(path));
  if (!node->is_directory) return Error(Code::kIoError, "{} is not a directory", path);
  return node;
}

StatusOr<MemTree::NodePtr> MemTree::FindOrAdd(const std::string& path, bool is_directory) {
  if (StatusOr<NodePtr> found = Find(path); found.ok()) return found;
  ASSIGN_OR_RETURN(Place place, PlaceOf(path));
  auto node = std::make_shared<Node>(Node{is_directory, path});
  Record({.node = node, .to = std::move(place)});
  return node;
}

Status MemTree::Rename(const std::string& from, const std::string& to) {
  ASSIGN_OR_RETURN(const NodePtr node, Find(from));
  ASSIGN_OR_RETURN(Place target, PlaceOf(to));
  if (from == to) return {};
  if (from.empty() || to.starts_with(from + "/")) return Error(Code::kIoError, "cannot move {} into itself", from);
  if (const StatusOr<NodePtr> old = Find(to);
      old.ok() && ((*old)->is_directory != node->is_directory || !(*old)->entries.empty())) {
    return Error(Code::kIoError, "cannot rename {} over {}", from, to);
  }
  Record({node, *PlaceOf(from), std::move(target)});
  SetPath(*node, to);
  return {};
}

void MemTree::Remove(const std::string& path) {
  if (const StatusOr<NodePtr> node = Find(path); node.ok()) Record({.node = *node, .from = *PlaceOf(path)});
}

// A move that commits takes with it the earlier moves of the same names, so they are found from the last back.
void MemTree::SyncDirectory(const NodePtr& directory) {
  std::set<Place> settled;
  std::vector<Move> committed;
  std::vector<Move> left;
  for (; !unsynced_.empty(); unsynced_.pop_back()) {
    const std::vector<Place> places = unsynced_.back().Places();
    const bool commits = std::ranges::any_of(
        places, [&](const Place& place) { return place.directory == directory || settled.contains(place); });
    if (commits) settled.insert(places.begin(), places.end());
    (commits ? committed : left).push_back(std::move(unsynced_.back()));
  }
  unsynced_.assign(left.rbegin(), left.rend());
  for (; !committed.empty(); committed.pop_back()) {
    committed.back().Apply([](Node& parent) -> Entries& { return parent.durable_entries; });
  }
}

MemTree MemTree::AfterPowerLoss(Random& random) const {
  Surviving surviving;
  std::set<Place> lost;
  for (const Move& move : unsynced_) {
    const std::vector<Place> places = move.Places();
    if (CoinToss(random) || std::ranges::any_of(places, [&](const Place& place) { return lost.contains(place); })) {
      lost.insert(places.begin(), places.end());
    } else {
      move.Apply([&](const Node& directory) -> Entries& { return EntriesIn(surviving, directory); });
    }
  }
  MemTree survivor;
  survivor.root_ = CopySurvivor(*root_, "", surviving, random);
  return survivor;
}

}  // namespace kasatka
