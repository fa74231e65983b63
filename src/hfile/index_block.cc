#include "hfile/index_block.h"

namespace kasatka {
namespace {

constexpr uint32_t kHandleLength = 12;

void AppendHandle(BlockHandle handle, Buffer& out) {
  out.AppendBigEndian(handle.offset);
  out.AppendBigEndian(handle.size);
}

BlockHandle ReadHandle(ByteReader& in) { return {in.BigEndian<uint64_t>(), in.BigEndian<uint32_t>()}; }

Status Malformed() { return Error(Code::kCorruption, "an index block is malformed"); }

}  // namespace

void AppendRootIndex(std::span<const IndexEntry> entries, Buffer& out) {
  for (const IndexEntry& entry : entries) {
    AppendHandle(entry.handle, out);
    out.AppendVLong(entry.key.size());
    out.Append(entry.key);
  }
}

void AppendInnerIndex(std::span<const IndexEntry> entries, Buffer& out) {
  out.AppendBigEndian(static_cast<uint32_t>(entries.size()));
  uint32_t offset = 0;
  out.AppendBigEndian(offset);
  for (const IndexEntry& entry : entries) out.AppendBigEndian(offset += kHandleLength + entry.key.size());
  for (const IndexEntry& entry : entries) {
    AppendHandle(entry.handle, out);
    out.Append(entry.key);
  }
}

Status IndexBlock::DecodeRoot(size_t count, Keys keys) {
  if (count > body.size() / kHandleLength) return Malformed();
  keys_ = keys;
  entries_ = std::vector<Entry>(count);
  ByteReader in(body);
  for (Entry& entry : entries_) {
    entry.handle = ReadHandle(in);
    entry.key = in.Bytes(in.VLong());
  }
  return Finish(in);
}

Status IndexBlock::DecodeInner() {
  ByteReader in(body);
  const uint64_t count = in.BigEndian<uint32_t>();
  ByteReader offsets(in.Bytes(4 * (count + 1)));
  if (!in.ok() || count == 0) return Malformed();
  entries_ = std::vector<Entry>(count);
  uint64_t start = offsets.BigEndian<uint32_t>();
  for (Entry& entry : entries_) {
    const uint64_t end = offsets.BigEndian<uint32_t>();
    entry.handle = ReadHandle(in);
    entry.key = in.Bytes(end - std::exchange(start, end) - kHandleLength);
  }
  return Finish(in);
}

Status IndexBlock::Finish(const ByteReader& in) {
  if (!in.ok()) return Malformed();
  unread_length_ = in.rest().size();
  for (size_t i = 0; i < size(); ++i) {
    if (keys_ == Keys::kCells && !IsWellFormedKey(entries_[i].key)) return Malformed();
    if (i > 0 && CompareInFamily(KeyAt(i - 1), KeyAt(i)) > 0) return Malformed();
  }
  heads_.Build(size(), [this](size_t i) { return KeyAt(i).row; });
  return {};
}

size_t IndexBlock::MemoryBytes() const {
  return sizeof(*this) + storage.capacity() + (entries_.capacity() * sizeof(Entry)) + heads_.bytes();
}

size_t IndexBlock::CountBelow(const CellKey& key, int order) const {
  const auto [first, last] = heads_.Narrow(key.row);
  return PartitionPoint(first, last, [&](size_t i) { return CompareInFamily(KeyAt(i), key) < order; });
}

StatusOr<Shared<Block>> MakeRootIndex(std::string_view entries, size_t count, IndexBlock::Keys keys) {
  auto root = Shared<Block>::Make<IndexBlock>();
  root->storage.Append(entries);
  root->body = root->storage.view();
  RETURN_IF_ERROR(AsIndex(root).DecodeRoot(count, keys));
  return root;
}

}  // namespace kasatka
