// Clusters are found in no order. A radix sort on row and rough time leaves a few ties, which each cluster settles by
// comparing itself with the others of its run. Only if a run is long are all the fields sorted.
#include <algorithm>
#include <bit>

#include "core/bisect.hpp"
#include "gpu/atomics.hpp"
#include "gpu/launch.hpp"
#include "tpc/gpu/stages.hpp"

namespace driftline::tpc::on_gpu {
namespace {

constexpr int longest_run = 64;
constexpr int key_words = 3;

/// The row and then sort_key(), from the most significant word.
DRIFTLINE_RULE std::uint64_t key_word(const Found& found, int word) {
  using Bits = std::uint64_t;
  const Cluster& c = found.traced.cluster;
  if (word == 0) return Bits{found.row} << 48 | static_cast<Bits>(c.time_packed);
  if (word == 1)
    return Bits{c.pad_packed} << 32 | Bits{c.sigma_time_packed} << 24 | Bits{c.sigma_pad_packed} << 16 | c.q_max;
  return Bits{c.q_tot} << 48 | Bits{c.flags} << 44 | static_cast<Bits>(found.traced.peak_time) << 13 |
         found.traced.peak_pad;
}

struct OrderCounters {
  std::uint32_t wrapped;
  std::uint32_t long_runs;
};

struct MakeRoughKey {
  static constexpr int dropped_bits = 3;

  Span<Found> found;
  bool wraps;
  std::int64_t earliest;
  int time_bits;
  gpu::Keyed keyed;
  Span<OrderCounters> counters;

  DRIFTLINE_RULE void operator()(int index) const {
    std::int64_t& time = found[index].traced.cluster.time_packed;
    if (wraps && time > std::int64_t{PackedCluster::time_mask}) {
      time &= PackedCluster::time_mask;
      gpu::take_place(counters[0].wrapped);
    }
    const std::int64_t rough = maximum<std::int64_t>(time - earliest, 0) >> dropped_bits;
    keyed.keys[index] =
        std::uint64_t{found[index].row} << time_bits | minimum(rough, (std::int64_t{1} << time_bits) - 1);
    keyed.values[index] = index;
  }
};

struct SettleTies {
  Span<const Found> found;
  gpu::Keyed sorted;
  Span<std::uint32_t> order;
  Span<OrderCounters> counters;

  [[nodiscard]] DRIFTLINE_RULE bool precedes(int a, int b) const {
    for (int word = 0; word < key_words; ++word) {
      const std::uint64_t first = key_word(found[sorted.values[a]], word);
      const std::uint64_t second = key_word(found[sorted.values[b]], word);
      if (first != second) return first < second;
    }
    return a < b;
  }

  DRIFTLINE_RULE void operator()(int place) const {
    const std::uint64_t key = sorted.keys[place];
    int first = place;
    int end = place + 1;
    while (end - first <= longest_run && first > 0 && sorted.keys[first - 1] == key) --first;
    while (end - first <= longest_run && end < order.size() && sorted.keys[end] == key) ++end;
    if (end - first > longest_run) {
      gpu::post(counters[0].long_runs, 1U);
      return;
    }
    int rank = first;
    for (int other = first; other < end; ++other) rank += other != place && precedes(other, place) ? 1 : 0;
    order[rank] = sorted.values[place];
  }
};

Span<std::uint32_t> sort_by_every_field(gpu::Queue& queue, Span<const Found> found, gpu::Keyed keyed) {
  for (int word = key_words - 1; word >= 0; --word) {
    gpu::for_each(queue, found.size(), [=] DRIFTLINE_HOST_DEVICE(int place) {
      keyed.keys[place] = key_word(found[keyed.values[place]], word);
    });
    keyed = queue.sort(keyed, 64);
  }
  return keyed.values;
}

std::pair<Span<std::uint32_t>, std::size_t> order_of(gpu::Queue& queue, Span<Found> found, TimeRange usual_times,
                                                     bool wraps, Span<std::uint32_t> row_starts) {
  if (wraps && usual_times.end > PackedCluster::time_bins) usual_times = {0, PackedCluster::time_bins};
  const std::uint64_t steps = std::uint64_t{position_steps} * usual_times.length();
  const int time_bits = std::bit_width(steps >> MakeRoughKey::dropped_bits);
  const int count = found.size();
  const gpu::Keyed keyed{queue.allocate<std::uint64_t>(count), queue.allocate<std::uint32_t>(count)};
  const auto counters = queue.zeros<OrderCounters>(1);
  gpu::for_each(
      queue, count,
      MakeRoughKey{found, wraps, std::int64_t{usual_times.begin} * position_steps, time_bits, keyed, counters});
  const gpu::Keyed sorted = queue.sort(keyed, time_bits + std::bit_width(static_cast<unsigned>(row_starts.size())));
  gpu::for_each(queue, row_starts.size(), [=] DRIFTLINE_HOST_DEVICE(int row) {
    row_starts[row] = bisect(0, count, [&](int place) { return std::cmp_less(sorted.keys[place] >> time_bits, row); });
  });
  gpu::for_each(queue, count, SettleTies{found, sorted, keyed.values, counters});
  const OrderCounters counted = queue.fetch(counters).front();
  return {counted.long_runs > 0 ? sort_by_every_field(queue, found, sorted) : keyed.values, counted.wrapped};
}

template <class AnyCluster>
struct WriteCluster {
  Span<const Found> found;
  Span<const std::uint32_t> order;
  Span<AnyCluster> clusters;

  DRIFTLINE_RULE void operator()(int place) const {
    if constexpr (std::is_same_v<AnyCluster, TracedCluster>) {
      clusters[place] = found[order[place]].traced;
    } else {
      clusters[place] = converted_to<AnyCluster>(found[order[place]].traced.cluster);
    }
  }
};

}  // namespace

template <class AnyCluster>
std::size_t put_in_order(gpu::Queue& queue, Span<Found> found, const TimeRange& usual_times,
                         const Ordered<AnyCluster>& output) {
  const auto [order, wrapped] =
      order_of(queue, found, usual_times, std::is_same_v<AnyCluster, PackedCluster>, output.row_starts);
  gpu::for_each(queue, found.size(), WriteCluster<AnyCluster>{found, order, output.clusters});
  return wrapped;
}

template std::size_t put_in_order(gpu::Queue&, Span<Found>, const TimeRange&, const Ordered<Cluster>&);
template std::size_t put_in_order(gpu::Queue&, Span<Found>, const TimeRange&, const Ordered<PackedCluster>&);
template std::size_t put_in_order(gpu::Queue&, Span<Found>, const TimeRange&, const Ordered<TracedCluster>&);

}  // namespace driftline::tpc::on_gpu
