#include "hfile/block_cache.h"

namespace kasatka {

void BlockCache::Queue::Push(Entry entry) {
  bytes += entry.bytes;
  entries.push_back(std::move(entry));
}

BlockCache::Entry BlockCache::Queue::Pop() {
  Entry entry = std::move(entries.front());
  entries.pop_front();
  bytes -= entry.bytes;
  return entry;
}

Shared<Block> BlockCache::Insert(const void* file, const Shared<Block>& parent, BlockSlot& slot, Shared<Block> block,
                                 bool preferred) {
  const size_t bytes = block->MemoryBytes() + sizeof(Entry);
  if (on_insert_) on_insert_(bytes);
  if (preferred) block->recent_uses.store(kMaxUses, std::memory_order_relaxed);
  Evicted evicted;
  const MutexLock lock(mu_);
  if (Shared<Block> present = slot.block.Load()) return present;
  slot.block.Exchange(block);
  // A block that was turned away not long ago and is wanted again has shown its worth.
  const bool returning = slot.evicted_at != 0 && probation_evictions_ - slot.evicted_at < main_.entries.size();
  (returning || preferred ? main_ : probation_).Push({file, parent, &slot, block.get(), bytes});
  MakeRoom(evicted);
  return block;
}

void BlockCache::SetCapacity(size_t bytes) {
  Evicted evicted;
  const MutexLock lock(mu_);
  capacity_bytes_ = bytes;
  MakeRoom(evicted);
}

size_t BlockCache::capacity_bytes() const {
  const MutexLock lock(mu_);
  return capacity_bytes_;
}

void BlockCache::MakeRoom(Evicted& evicted) {
  while (probation_.bytes + main_.bytes > capacity_bytes_) {
    const bool on_probation = probation_.bytes > capacity_bytes_ / 10 || main_.entries.empty();
    Entry entry = (on_probation ? probation_ : main_).Pop();
    const uint8_t uses = entry.block->recent_uses.load(std::memory_order_relaxed);
    if (uses > 0) {
      entry.block->recent_uses.store(on_probation ? 0 : uses - 1, std::memory_order_relaxed);
      main_.Push(std::move(entry));
    } else {
      if (on_probation) entry.slot->evicted_at = ++probation_evictions_;
      Evict(entry, evicted);
    }
  }
}

void BlockCache::Evict(Entry& entry, Evicted& evicted) {
  evicted.push_back(entry.slot->block.Exchange({}));
  evicted.push_back(std::move(entry.parent));
}

size_t BlockCache::EvictFile(const void* file) {
  Evicted evicted;
  const MutexLock lock(mu_);
  for (Queue* queue : {&probation_, &main_}) {
    for (Entry& entry : queue->entries) {
      if (entry.file != file) continue;
      queue->bytes -= entry.bytes;
      Evict(entry, evicted);
    }
    std::erase_if(queue->entries, [file](const Entry& entry) { return entry.file == file; });
  }
  return evicted.size();
}

size_t BlockCache::used_bytes() const {
  const MutexLock lock(mu_);
  return probation_.bytes + main_.bytes;
}

}  // namespace kasatka
