#pragma once

#include <algorithm>
#include <memory>
#include <mutex>
#include <thread>
#include <vector>

namespace driftline {

/// Lends out scratch objects and keeps them between calls. Safe to share between threads.
template <class T>
class Pool {
  struct Entry {
    T object;
    std::thread::id last_user;
  };

 public:
  class Lease {
   public:
    Lease(Pool& pool, std::unique_ptr<Entry> entry) : pool_(pool), entry_(std::move(entry)) {}
    Lease(Lease&&) = default;
    ~Lease() {
      if (!entry_) return;
      const std::scoped_lock lock(pool_.mutex_);
      pool_.idle_.push_back(std::move(entry_));
    }
    T& operator*() const { return entry_->object; }
    T* operator->() const { return &entry_->object; }

   private:
    Pool& pool_;
    std::unique_ptr<Entry> entry_;
  };

  /// Prefers the object that this thread had last, which is still in its cache.
  Lease borrow() {
    const std::scoped_lock lock(mutex_);
    if (idle_.empty()) {
      idle_.reserve(++created_);  // Giving back must not allocate.
      idle_.push_back(std::make_unique<Entry>());
    }
    const std::thread::id user = std::this_thread::get_id();
    const auto own = std::ranges::find(idle_, user, [](const auto& entry) { return entry->last_user; });
    if (own != idle_.end()) own->swap(idle_.back());
    std::unique_ptr<Entry> entry = std::move(idle_.back());
    idle_.pop_back();
    entry->last_user = user;
    return Lease(*this, std::move(entry));
  }

 private:
  std::mutex mutex_;
  std::vector<std::unique_ptr<Entry>> idle_;
  std::size_t created_ = 0;
};

}  // namespace driftline
