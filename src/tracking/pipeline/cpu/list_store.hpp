#pragma once

#include <any>
#include <deque>

namespace driftline::tracking {

/// Growing lists, kept from event to event. Each event asks for the same lists in the same order, and so finds each
/// about as large as it needs it.
class ListStore {
 public:
  void rewind() { taken_ = 0; }

  /// It still holds what an earlier event left, and stays where it is.
  template <class List>
  List& take() {
    if (taken_ == lists_.size()) lists_.emplace_back();
    std::any& list = lists_[taken_++];
    auto* values = std::any_cast<List>(&list);
    return values != nullptr ? *values : list.emplace<List>();
  }

 private:
  std::deque<std::any> lists_;
  std::size_t taken_ = 0;
};

}  // namespace driftline::tracking
