#pragma once

// A warp's search for one source. Places that pass the cheap test wait until there is one for each lane, and the best
// offers so far stay in shared memory.

#include "gpu/team.hpp"

namespace driftline::tracking {

template <class Offer>
class Shortlist {
  using Item = Offer::Item;
  using Warp = gpu::Warp;

 public:
  static constexpr bool shares_searches = true;
  static constexpr int longest = 64;

  struct Shared {
    int waiting[2 * gpu::widest_warp];
    Item items[longest + gpu::widest_warp];
    std::uint8_t ranks[longest + gpu::widest_warp];
    Item worst;  ///< Of those that the last thinning left.
  };

  DRIFTLINE_RULE Shortlist(const Offer& offer, int most, Shared& shared)
      : offer_(offer), most_(most), shared_(shared) {}

  /// See pipeline/search.hpp.
  template <class ForEachRun, class IsNear, class TryOne>
  DRIFTLINE_RULE void search(const ForEachRun& for_each_run, const IsNear& is_near, const TryOne& try_one) {
    const auto try_place = [&](int place, Offered& offered) { try_one({place}, offered); };
    for_each_run([&](auto run) {
      for (auto first = run.first; first < run.stop; first = first + Warp::width()) {
        const auto near = Warp::ballot([&](int lane) { return first + lane < run.stop && is_near(first + lane); });
        if (near == 0) continue;
        append(near, shared_.waiting, waiting_, [&](int lane) { return first.value + lane; });
        if (waiting_ >= Warp::width()) try_waiting(try_place);
      }
    });
    if (waiting_ > 0) try_waiting(try_place);
  }

  [[nodiscard]] DRIFTLINE_RULE int offered() const { return offered_; }
  /// False if more are to be kept than it can hold. They have then only been counted.
  [[nodiscard]] DRIFTLINE_RULE bool has_all() const { return most_ <= longest || offered_ <= longest; }

  /// The best, by `to`.
  DRIFTLINE_RULE void write(gpu::Span<Item> room) {
    if (count_ > most_) thin_out();
    Warp::for_each(count_, [&](int index) {
      const Item own = shared_.items[index];
      int place = 0;
      for (int other = 0; other < count_; ++other) place += shared_.items[other].to < own.to ? 1 : 0;
      room[place] = own;
    });
  }

 private:
  struct Offered {
    bool is_made;
    Item item;

    DRIFTLINE_RULE void add(const Item& offered) { *this = {true, offered}; }
  };

  template <class T, class ValueOf>
  DRIFTLINE_RULE static void append(gpu::LaneMask lanes, T* list, int& count, const ValueOf& value_of) {
    gpu::WholeWarp::meet();
    Warp::in_each_lane([&](int lane) {
      if (Warp::has(lanes, lane)) list[count + Warp::count_before(lanes, lane)] = value_of(lane);
    });
    count += Warp::count(lanes);
  }

  template <class TryPlace>
  DRIFTLINE_RULE void try_waiting(const TryPlace& try_place) {
    const int taken = minimum(waiting_, Warp::width());
    waiting_ -= taken;
    Warp::Own<Offered> offers;
    offered_ += Warp::count(Warp::ballot([&](int lane) {
      if (lane < taken) try_place(shared_.waiting[waiting_ + lane], offers[lane]);
      return offers[lane].is_made;
    }));
    if (!has_all()) return;
    const auto good = Warp::ballot([&](int lane) {
      return offers[lane].is_made && (!is_thinned_ || offer_.is_better(offers[lane].item, shared_.worst));
    });
    append(good, shared_.items, count_, [&](int lane) { return offers[lane].item; });
    if (count_ > longest) thin_out();
  }

  DRIFTLINE_RULE void thin_out() {
    Warp::for_each(count_, [&](int index) {
      const Item own = shared_.items[index];
      int rank = 0;
      for (int other = 0; other < count_; ++other)
        rank += other != index && offer_.is_better(shared_.items[other], own) ? 1 : 0;
      shared_.ranks[index] = static_cast<std::uint8_t>(rank);
      if (rank == most_ - 1) shared_.worst = own;
    });
    const int before = std::exchange(count_, 0);
    for (int first = 0; first < before; first += Warp::width()) {
      Warp::Own<Item> items;
      const auto kept = Warp::ballot([&](int lane) {
        if (first + lane >= before) return false;
        items[lane] = shared_.items[first + lane];
        return shared_.ranks[first + lane] < most_;
      });
      append(kept, shared_.items, count_, [&](int lane) { return items[lane]; });
    }
    is_thinned_ = true;
  }

  const Offer& offer_;
  int most_;
  Shared& shared_;
  int waiting_ = 0;
  int offered_ = 0;
  int count_ = 0;
  bool is_thinned_ = false;
};

}  // namespace driftline::tracking
