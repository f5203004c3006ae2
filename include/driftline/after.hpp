#pragma once

#include <cstdint>

namespace driftline {

/// The caller's work on a GPU that writes a call's input. The device waits for it before it reads any.
class After {
 public:
  enum class Kind : std::uint8_t { nothing, stream, event };

  /// The input is fully written.
  static After nothing() { return {Kind::nothing, nullptr}; }
  /// All that a cudaStream_t or hipStream_t of the finder's device has been given so far. Null is its default stream.
  static After stream(void* handle) { return {Kind::stream, handle}; }
  /// A cudaEvent_t or hipEvent_t, as it was last recorded.
  static After event(void* handle) { return {Kind::event, handle}; }

  [[nodiscard]] Kind kind() const { return kind_; }
  [[nodiscard]] void* handle() const { return handle_; }

 private:
  // With a default constructor, a {} that stands for a Request would be ambiguous.
  After(Kind kind, void* handle) : kind_(kind), handle_(handle) {}

  Kind kind_;
  void* handle_;
};

}  // namespace driftline
