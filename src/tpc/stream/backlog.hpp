#pragma once

#include <cstdint>
#include <map>
#include <vector>

#include "driftline/tpc/digits.hpp"
#include "driftline/tpc/page_view.hpp"

// What a stream holds of one sector until its clusters are final.

namespace driftline::tpc {

class DigitBacklog {
 public:
  /// Takes the digits from `first` up to `end`. Throws InputError if their time falls.
  void add(const DigitView& digits, std::size_t first, std::size_t end);
  void drop_before(int time);

  [[nodiscard]] DigitView view() const { return digits_.view(); }
  [[nodiscard]] int latest_time() const { return latest_time_; }

 private:
  Digits digits_;
  int latest_time_ = -1;
};

class PageBacklog {
 public:
  /// Copies the sector's pages. Throws InputError if they are of another format, or start before `earliest_time` or
  /// before earlier pages of their endpoint. `start` is the piece's place in the stream.
  void add(const raw::PageIndex& index, int sector, raw::Bytes piece, std::uint64_t start, int earliest_time);
  void drop_before(int time);

  [[nodiscard]] PageView view(const raw::ChannelMap* map) const;
  [[nodiscard]] int latest_time() const { return latest_time_; }

 private:
  raw::PageIndex index_;
  std::map<std::uint64_t, std::vector<std::uint8_t>> bytes_;  ///< By offset.
  int latest_time_ = -1;
};

}  // namespace driftline::tpc
