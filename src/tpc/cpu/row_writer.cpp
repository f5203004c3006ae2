#include "tpc/cpu/row_writer.hpp"

#include <numeric>

namespace driftline::tpc::cpu {
namespace {

constexpr std::size_t not_jumbled = SIZE_MAX;

template <class AnyCluster>
std::int64_t time_of(const AnyCluster& cluster) {
  if constexpr (std::is_same_v<AnyCluster, TracedCluster>) {
    return cluster.cluster.time_packed;
  } else if constexpr (std::is_same_v<AnyCluster, PackedCluster>) {
    return cluster.time_packed();
  } else {
    return cluster.time_packed;
  }
}

}  // namespace

static_assert(max_pads_per_row * position_steps < 1 << WaitingClusters::packed_pad_bits);
static_assert(max_rows <= 1 << (32 - WaitingClusters::packed_pad_bits));

std::span<const std::uint16_t> WaitingClusters::in_order() {
  constexpr int too_few_to_sort = 128;
  const std::span order(order_.data(), size);
  if (size < too_few_to_sort) {
    std::iota(order.begin(), order.end(), 0);
    return order;
  }
  const std::span keys((*this)[key], size);
  std::array<std::uint32_t, keys_in_all> starts{};
  for (const int own : keys) ++starts[own];
  std::exclusive_scan(starts.begin(), starts.end(), starts.begin(), 0U);
  for (std::size_t at = 0; at < keys.size(); ++at) order[starts[keys[at]]++] = static_cast<std::uint16_t>(at);
  return order;
}

template <class AnyCluster>
RowWriter<AnyCluster>::RowWriter(std::span<ClusterRow<AnyCluster>> rows, Summary& summary)
    : rows_(rows), summary_(summary), jumbled_from_(rows.size(), not_jumbled) {
  for (const ClusterRow<AnyCluster>& row : rows)
    latest_.push_back(row.clusters.empty() ? -1 : time_of(row.clusters.back()));
}

template <class AnyCluster>
void RowWriter<AnyCluster>::take(WaitingClusters& clusters, std::span<const std::uint16_t> order) {
  using Waiting = WaitingClusters;
  const std::int32_t* first = clusters[Waiting::time];
  const std::ptrdiff_t stride = clusters[Waiting::place] - first;
  const std::int64_t origin = std::int64_t{clusters.origin} * position_steps;
  ClusterRow<AnyCluster>* rows = rows_.data();
  std::int64_t* latest = latest_.data();
  std::size_t wrapped = 0;
  for (const std::uint16_t at : order) {
    const auto field = [own = first + at, stride](Waiting::Field which) {
      return static_cast<std::uint32_t>(own[which * stride]);
    };
    const std::uint32_t place = field(Waiting::place);
    const std::int64_t time_packed = origin + first[at];
    const std::size_t row = place >> Waiting::packed_pad_bits;
    const std::uint32_t charges = field(Waiting::charges);
    const std::uint32_t shapes = field(Waiting::shapes);
    const Cluster cluster{time_packed,
                          place & ((1U << Waiting::packed_pad_bits) - 1),
                          static_cast<std::uint16_t>(charges),
                          static_cast<std::uint16_t>(charges >> 16),
                          static_cast<std::uint8_t>(shapes),
                          static_cast<std::uint8_t>(shapes >> 8),
                          static_cast<std::uint8_t>(shapes >> 16)};
    AnyCluster& added = rows[row].clusters.emplace_back();
    if constexpr (std::is_same_v<AnyCluster, TracedCluster>) {
      added = {cluster, static_cast<std::int32_t>(field(Waiting::peak_time)),
               static_cast<std::uint16_t>(field(Waiting::peak_pad)), field(Waiting::label_cells),
               float_with(static_cast<std::int32_t>(field(Waiting::score)))};
    } else {
      added = converted_to<AnyCluster>(cluster);
    }
    // There are too many rows for the processor to follow.
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the address may lie past the row, where no pointer may point.
    __builtin_prefetch(reinterpret_cast<const void*>(reinterpret_cast<std::uintptr_t>(&added) + 128), 1);
    if (std::is_same_v<AnyCluster, PackedCluster> && cluster.time_packed > std::int64_t{PackedCluster::time_mask})
      ++wrapped;
    const std::int64_t time = time_of(added);
    if (time > latest[row]) {
      latest[row] = time;
    } else {
      move_last_back(row);
    }
  }
  summary_.wrapped_clusters += wrapped;
  taken_ += order.size();
}

template <class AnyCluster>
[[gnu::noinline]] void RowWriter<AnyCluster>::move_last_back(std::size_t row) {
  constexpr std::size_t furthest =
      256;  // Only wrapped times, and networks that are wild or wait for large batches, go further.
  std::vector<AnyCluster>& clusters = rows_[row].clusters;
  if (jumbled_from_[row] != not_jumbled) return;
  for (std::size_t place = clusters.size() - 1; place > 0 && comes_before(clusters[place], clusters[place - 1]);
       --place) {
    std::swap(clusters[place], clusters[place - 1]);
    if (clusters.size() - place < furthest) continue;
    jumbled_from_[row] = place - 1;
    return;
  }
}

template <class AnyCluster>
std::size_t RowWriter<AnyCluster>::finish() {
  for (std::size_t row = 0; row < rows_.size() && summary_.wrapped_clusters == 0; ++row) {
    if (jumbled_from_[row] == not_jumbled) continue;
    std::ranges::sort(std::span(rows_[row].clusters).subspan(jumbled_from_[row]), comes_before);
    mend_seam(rows_[row].clusters, jumbled_from_[row]);
  }
  return taken_;
}

template class RowWriter<Cluster>;
template class RowWriter<PackedCluster>;
template class RowWriter<TracedCluster>;

}  // namespace driftline::tpc::cpu
