#include "lst/cpu/fit_tracks.hpp"

#include <hwy/contrib/sort/vqsort.h>

#include <tuple>

#include "core/buffer.hpp"
#include "lst/rules/tracks.hpp"

namespace driftline::lst::cpu {
namespace {

/// The hits of tracks lie all over the input. A seed must be there before its hits can be sent for.
void prefetch_for_fit(const EventColumns& event, std::span<FollowedTrack* const> tracks, std::size_t index) {
  constexpr std::size_t tracks_ahead = 3;
  if (index + 2 * tracks_ahead >= tracks.size()) return;
  if (const FollowedTrack& later = *tracks[index + 2 * tracks_ahead]; later.seed.exists())
    event.input_seeds.prefetch(event.input_seed[later.seed]);
  const FollowedTrack& next = *tracks[index + tracks_ahead];
  if (next.seed.exists() && event.pixel_x.rows.bound > 0) {
    Seed spare;
    for (const SeedHit& hit : event.input_seeds.read(event.input_seed[next.seed], spare)->hits) {
      const int pixel = std::clamp(hit.index, 0, event.pixel_x.rows.bound - 1);
      for (const float* values : {event.pixel_x.data, event.pixel_y.data, event.pixel_z.data}) prefetch(values + pixel);
    }
  }
  for (const Stub& stub : next.hits()) {
    prefetch(&event.frames[stub.module].across);
    prefetch(&event.frames[stub.module].along_variance[1]);
    prefetch(&event.module_surroundings[stub.module]);
    const int hit = std::max(stub.hits[0].value, stub.hits[1].value);
    for (const float* values : {event.x.data, event.y.data, event.z.data}) prefetch(values + hit);
  }
}

/// Tracks with their measurements, of mostly one shape.
class TrackBatch {
 public:
  TrackBatch(const Tools& tools, const EventColumns& event) : tools_(tools), event_(event) {}

  [[nodiscard]] std::size_t size() const { return entries_.size(); }

  void add(FollowedTrack& track) {
    const TrackMeasurements own = measurements_of(event_, track);
    const auto [count, seed_hits] = own.shape();
    Measurement<float>* const measurements = measurements_.reserve(used_ + count, used_) + used_;
    Surroundings<float>* const surroundings = surroundings_.reserve(used_ + count, used_) + used_;
    for (int place = 0; place < count; ++place) {
      measurements[place] = own[place];
      surroundings[place] = own.surroundings(place);
    }
    const int middle = middle_of(measurements, count);
    if (middle < 0) return;
    entries_.push_back(
        {&track,
         used_,
         {count, seed_hits},
         {nullptr, middle, own.inner_gap(), seed_hits > 0 ? nullptr : state_if_any(event_, track.seed)}});
    used_ += count;
  }

  void fit() {
    FitPoint* const points = points_.reserve(used_);
    for (std::size_t place = 0; place < used_; ++place)
      points[place] = {measurements_.data() + place, surroundings_.data() + place};
    for (std::span<Entry> left = entries_; !left.empty();) {
      const auto kind_of = [](const Entry& entry) {
        return std::tuple(entry.shape.count, entry.shape.seed_hits, entry.task.seed != nullptr);
      };
      const auto others = std::ranges::partition(
          left, [&, first = kind_of(left[0])](const Entry& entry) { return kind_of(entry) == first; });
      fit_alike(left.first(left.size() - others.size()));
      left = others;
    }
    entries_.clear();
    used_ = 0;
  }

 private:
  struct Entry {
    FollowedTrack* track;
    std::size_t first_point;
    TrackShape shape;
    FitTask task;
  };

  void fit_alike(std::span<const Entry> entries) {
    FitTask* const tasks = tasks_.reserve(entries.size());
    TrackFit<float>* const fits = fits_.reserve(entries.size());
    for (std::size_t index = 0; index < entries.size(); ++index) {
      tasks[index] = entries[index].task;
      tasks[index].points = points_.data() + entries[index].first_point;
      tasks[index].fit = &fits[index].fit;
      tasks[index].details = &fits[index].details;
    }
    tools_.kernels.fit({tasks, entries.size()}, entries[0].shape, event_);
    for (std::size_t index = 0; index < entries.size(); ++index)
      give_fit(event_, *entries[index].track, fits[index], entries[index].shape.seed_hits);
  }

  const Tools& tools_;
  const EventColumns& event_;
  std::vector<Entry> entries_;
  std::size_t used_ = 0;  ///< Of the next three.
  Buffer<Measurement<float>> measurements_;
  Buffer<Surroundings<float>> surroundings_;
  Buffer<FitPoint> points_;
  Buffer<FitTask> tasks_;
  Buffer<TrackFit<float>> fits_;
};

}  // namespace

void fit_tracks(const Tools& tools, const EventColumns& event, std::span<FollowedTrack> tracks) {
  // So few at a time that their measurements stay in the cache, and those of one length so as to fill the vectors.
  constexpr std::size_t batch_size = 64;
  std::vector<FollowedTrack*> by_length(tracks.size());
  std::vector<std::uint64_t> keys(tracks.size());
  for (std::size_t index = 0; index < tracks.size(); ++index) {
    const FollowedTrack& track = tracks[index];
    const int seed_hits = track.seed.exists() ? event.seed_hits[track.seed].count : 0;
    keys[index] =
        static_cast<std::uint64_t>(seed_hits) << 60 | static_cast<std::uint64_t>(track.module_count) << 32 | index;
  }
  hwy::VQSort(keys.data(), keys.size(), hwy::SortAscending{});
  for (std::size_t index = 0; index < tracks.size(); ++index) by_length[index] = &tracks[keys[index] & UINT32_MAX];
  TrackBatch batch(tools, event);
  for (std::size_t index = 0; index < by_length.size(); ++index) {
    prefetch_for_fit(event, by_length, index);
    batch.add(*by_length[index]);
    if (index + 1 == by_length.size() || keys[index] >> 32 != keys[index + 1] >> 32 || batch.size() == batch_size)
      batch.fit();
  }
}

}  // namespace driftline::lst::cpu
