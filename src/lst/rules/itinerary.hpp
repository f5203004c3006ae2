#pragma once

// What track following keeps of one track beside its state: where it is to go, and what it has found.

#include <utility>

#include "core/passing.hpp"
#include "lst/rules/event_columns.hpp"
#include "tracking/follow/intersection.hpp"

namespace driftline::lst {

struct LayerCrossing {
  float path;  ///< It rises in the order of the visit.
  LayerId layer;
  MiniDoubletId own;  ///< The chain's, if it has one there.
};

/// The layers that a track has yet to cross in one direction.
class Itinerary {
 public:
  DRIFTLINE_RULE void clear() {
    count_ = next_ = holes_in_a_row_ = 0;
    is_lost_ = false;
  }
  DRIFTLINE_RULE void add(const LayerCrossing& crossing) {
    DRIFTLINE_EXPECT(count_ < most_crossings);
    insert_by_path(crossings_, count_++, most_crossings, crossing, &LayerCrossing::layer);
  }

  /// Null at the end. A track that is lost goes on only where its chain does.
  DRIFTLINE_RULE const LayerCrossing* next() {
    while (is_lost_ && next_ < count_ && !crossings_[next_].own.exists()) ++next_;
    return next_ < count_ ? &crossings_[next_++] : nullptr;
  }

  DRIFTLINE_RULE void leave_layer(bool has_hits, bool is_hole, bool is_followed) {
    constexpr int most_holes_in_a_row = 2;  // Tuned.
    holes_in_a_row_ = has_hits ? 0 : holes_in_a_row_ + (is_hole ? 1 : 0);
    is_lost_ = !has_hits && (!is_followed || holes_in_a_row_ >= most_holes_in_a_row);
  }

 private:
  static constexpr int most_crossings = max_layer + max_chain_length;

  int count_;
  int next_;
  int holes_in_a_row_;
  bool is_lost_;
  LayerCrossing crossings_[most_crossings];
};

/// A track's hits and holes, by path.
template <class L>
class Trace {
 public:
  DRIFTLINE_RULE void start(std::span<HitOnTrack> room) {
    room_ = room;
    for (const std::size_t place : {0, 4, 8}) prefetch(room.data() + minimum(place, room.size()));
    modules_ = hits_ = hole_count_ = 0;
    evidence_ = 0;
  }

  DRIFTLINE_RULE void add(const Stub& stub, float path, float merit) {
    once_for<L>([&] {
      insert_by_path<HitOnTrack, ModuleId>(room_.data(), modules_, static_cast<int>(room_.size()), {stub, path},
                                           &HitOnTrack::module);
    });
    ++modules_;
    hits_ += stub.hits[0].exists() && stub.hits[1].exists() ? 2 : 1;
    evidence_ += merit;
  }
  DRIFTLINE_RULE void add_hole(float path) {
    DRIFTLINE_EXPECT(hole_count_ < 2 * max_layer);
    holes_[hole_count_++] = path;
  }

  /// If the track's module_count is more than the room holds, it must be followed again with more.
  [[nodiscard]] DRIFTLINE_RULE FollowedChain result(const Helix<float>& loose_end) const {
    FollowedChain track{modules_, hits_, {}, evidence_, loose_end, room_.data()};
    if (modules_ == 0 || std::cmp_greater(modules_, room_.size())) return track;
    for (int hole = 0; hole < hole_count_; ++hole)
      ++track.holes[(holes_[hole] > room_.front().path ? 1 : 0) + (holes_[hole] > room_[modules_ - 1].path ? 1 : 0)];
    return track;
  }

 private:
  std::span<HitOnTrack> room_;
  int modules_;
  int hits_;
  int hole_count_;
  float evidence_;
  float holes_[2 * max_layer];  ///< A layer gives at most one in each direction.
};

}  // namespace driftline::lst
