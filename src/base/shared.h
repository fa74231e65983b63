#pragma once

#include <atomic>
#include <cstdint>
#include <type_traits>
#include <utility>

namespace kasatka {

// Counts the owners of one object. Counters are recycled but never freed, so a reader may touch one whose object
// has just gone. That is what lets AtomicShared do without the lock inside std::atomic<std::shared_ptr>.
class SharedCounter {
 public:
  static SharedCounter* Make(const void* object, void (*destroy)(const void*));

  const void* object() const { return object_; }

  void Retain() { owners_.fetch_add(1, std::memory_order_relaxed); }

  bool RetainIfAlive() {
    uint32_t owners = owners_.load(std::memory_order_relaxed);
    while (owners != 0 && !owners_.compare_exchange_weak(owners, owners + 1, std::memory_order_acquire)) {
    }
    return owners != 0;
  }

  void Release() {
    if (owners_.fetch_sub(1, std::memory_order_acq_rel) == 1) Recycle();
  }

 private:
  void Recycle();

  std::atomic<uint32_t> owners_ = 0;
  const void* object_ = nullptr;
  void (*destroy_)(const void*) = nullptr;
};

// Shared ownership, as with std::shared_ptr, of an object that may be published through an AtomicShared.
template <typename T>
class Shared {
 public:
  Shared() = default;
  Shared(const Shared& other) : counter_(other.counter_), object_(other.object_) {
    if (counter_ != nullptr) counter_->Retain();
  }
  Shared(Shared&& other) noexcept
      : counter_(std::exchange(other.counter_, nullptr)), object_(std::exchange(other.object_, nullptr)) {}
  Shared& operator=(Shared other) noexcept {
    std::swap(counter_, other.counter_);
    std::swap(object_, other.object_);
    return *this;
  }
  ~Shared() {
    if (counter_ != nullptr) counter_->Release();
  }

  // Makes a U, which is a T or derives from it.
  template <typename U = T, typename... Args>
  static Shared Make(Args&&... args) {
    T* object = new U(std::forward<Args>(args)...);
    return Shared(SharedCounter::Make(object, [](const void* made) { delete static_cast<const T*>(made); }));
  }

  explicit operator bool() const { return object_ != nullptr; }
  T* get() const { return object_; }
  T& operator*() const { return *object_; }
  T* operator->() const { return object_; }

 private:
  template <typename>
  friend class AtomicShared;

  explicit Shared(SharedCounter* retained)
      : counter_(retained), object_(retained ? static_cast<T*>(const_cast<void*>(retained->object())) : nullptr) {}

  SharedCounter* counter_ = nullptr;
  T* object_ = nullptr;
};

// A slot that any thread may read or replace, with no lock.
template <typename T>
class AtomicShared {
 public:
  AtomicShared() = default;
  AtomicShared(const AtomicShared&) = delete;
  AtomicShared& operator=(const AtomicShared&) = delete;
  ~AtomicShared() { Exchange({}); }

  Shared<T> Load() const {
    while (SharedCounter* counter = counter_.load()) {
      if (!counter->RetainIfAlive()) continue;
      if (counter_.load() == counter) return Shared<T>(counter);
      counter->Release();  // It was replaced, and may by now count some other object.
    }
    return {};
  }

  bool Holds(const Shared<T>& value) const { return counter_.load() == value.counter_; }

  Shared<T> Exchange(Shared<T> value) { return Shared<T>(counter_.exchange(std::exchange(value.counter_, nullptr))); }

 private:
  std::atomic<SharedCounter*> counter_ = nullptr;
};

}  // namespace kasatka
