#pragma once

#include <cstddef>
#include <cstdint>
#include <memory>
#include <span>
#include <type_traits>

#include "gpu/arena.hpp"
#include "gpu/span.hpp"

namespace driftline::gpu {

struct Keyed {
  Span<std::uint64_t> keys;
  Span<std::uint32_t> values;
};

/// A stream, and the memory of the job on it. Only fetch() and wait() hold up the host.
class Queue {
 public:
  explicit Queue(Budget& budget);

  /// Its values are unspecified.
  template <class T>
  Span<T> allocate(std::size_t count) {
    return {static_cast<T*>(take(count, sizeof(T))), static_cast<int>(count)};
  }
  template <class T>
  Span<T> zeros(std::size_t count) {
    const Span<T> array = allocate<T>(count);
    if (count > 0) stream_->fill(array.data(), 0, count * sizeof(T));
    return array;
  }
  /// Pinned memory of the host, which upload() sends without a copy.
  template <class T>
  std::span<T> stage(std::size_t count) {
    return {static_cast<T*>(pinned_.take(count * sizeof(T))), count};
  }

  /// Pinned values must last until the next wait; others are copied at once.
  template <class Values>
  auto upload(const Values& values) {
    const auto array = allocate<std::remove_cvref_t<decltype(*values.data())>>(values.size());
    send(array.data(), values.data(), values.size() * sizeof(*values.data()));
    return array;
  }
  /// The same, into the start of an array that is there already.
  template <class T>
  void write(Span<T> to, std::span<const T> from) {
    send(to.part(0, static_cast<std::int64_t>(from.size())).data(), from.data(), from.size_bytes());
  }
  template <class T>
  void copy(Span<std::remove_const_t<T>> to, Span<T> from) {
    if (!from.empty()) stream_->copy(to.part(0, from.size()).data(), from.data(), from.view().size_bytes());
  }
  /// Starts a copy to the host, which may be read after the next wait.
  template <class T>
  std::span<const T> request(Span<T> array) {
    const auto values = stage<std::remove_const_t<T>>(array.size());
    if (!values.empty()) stream_->copy(values.data(), array.data(), values.size_bytes());
    return values;
  }
  template <class T>
  std::span<const T> fetch(Span<T> array) {
    const std::span<const T> values = request(array);
    wait();
    return values;
  }

  /// Replaces each value by the sum of those before it.
  void scan(Span<std::uint32_t> values);
  /// By the keys' lowest `bits`. Equal ones keep their order.
  Keyed sort(const Keyed& input, int bits);

  /// What is queued from here on waits for the caller's work. The host does not.
  void start(const After& after) { stream_->start(after); }
  void wait();
  [[nodiscard]] int warp_width() const { return stream_->warp_width(); }
  [[nodiscard]] void* stream() const { return stream_->handle(); }
  [[nodiscard]] std::size_t waits() const { return waits_; }

  void play(std::function<void()> kernel) { stream_->play(std::move(kernel)); }
  [[nodiscard]] std::unique_ptr<Graph> record(const std::function<void()>& give_work) {
    return stream_->record(give_work);
  }

  /// Keeps an object for later jobs, and with it all the memory taken so far. All of a Device's jobs keep one type.
  template <class T>
  const T* keep(T object) {
    kept_ = std::make_shared<T>(std::move(object));
    kept_memory_ = mark();
    return kept<T>();
  }
  template <class T>
  [[nodiscard]] const T* kept() const {
    return static_cast<const T*>(kept_.get());
  }
  /// Gives up what is kept. The job must have taken no memory yet.
  void forget();

  struct Mark {
    Arena::Position device;
    Arena::Position pinned;
  };
  [[nodiscard]] Mark mark() const { return {device_.position(), pinned_.position()}; }
  /// Gives up all memory taken since. Work that is already queued may go on using it.
  void rewind(const Mark& mark);
  /// Waits, and gives up all memory that is not kept to the next job.
  void reset();
  /// Waits, and frees the pinned memory: for a queue that only holds tables.
  void settle();

 private:
  void* take(std::size_t count, std::size_t bytes_each);
  void send(void* to, const void* from, std::size_t bytes);

  const Driver& driver_;
  Arena device_;
  Arena pinned_;
  Mark kept_memory_;
  std::shared_ptr<const void> kept_;
  std::unique_ptr<Stream> stream_;  ///< Last, so that it finishes before its memory goes.
  std::size_t waits_ = 0;
};

}  // namespace driftline::gpu
