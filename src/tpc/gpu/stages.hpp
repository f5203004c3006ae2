#pragma once

// What runs on the device, in its order.

#include <vector>

#include "gpu/queue.hpp"
#include "tpc/cluster_types.hpp"
#include "tpc/gpu/tables.hpp"

namespace driftline::tpc::on_gpu {

struct Counters {
  std::uint32_t faults;
  std::uint32_t decoded_digits;
  std::uint32_t late_digits;
  std::uint32_t suppressed_digits;
  std::uint32_t saturated_digits;
  std::uint32_t found;
  std::uint32_t digit_states;
  std::uint32_t rejected_peaks;
  std::uint32_t double_peaks;
  std::uint32_t non_finite_outputs;
  std::uint32_t clusters;  ///< From networks.
};

/// Some time bins of one sector, in which the same pads are noisy, with the slabs that they and their margins touch.
struct Piece {
  Plane plane;
  Settings settings;
  Thresholds thresholds;
  std::uint8_t sector;
  TimeRange times;
  int frame_end;
  int last_time_bin;
  int exact_times_from;
  Span<const Slab> slabs;
  Span<Counters> counters;

  [[nodiscard]] DRIFTLINE_RULE Counters& count() const { return counters[0]; }
  /// In TileOutput::charges. `pad` is counted through the sector.
  [[nodiscard]] DRIFTLINE_RULE int cell_of(int slab, int pad, int time) const {
    return (slab * plane.pads() + pad) * slab_bins + (time & (slab_bins - 1));
  }
};

/// The first digit of a stretch that lies in one slab.
struct SlabStart {
  std::size_t digit;
  int sector;
  int number;
};

struct Outline {
  std::vector<SlabStart> starts;
  int latest_time = 0;
};

/// Of digits in device memory. Nothing if they are not sorted by sector and slab.
std::optional<Outline> outline_on_device(gpu::Queue& queue, const DigitView& digits);

struct DigitColumns {
  Span<const std::uint16_t> row;
  Span<const std::uint16_t> pad;
  Span<const std::int32_t> time;
  Span<const float> charge;
  bool decoded;  ///< Then they are sound and in any order, and those outside the slabs are of no interest.
};

/// Checks and calibrates the digits.
Buckets route(gpu::Queue& queue, const Tables& tables, const Piece& piece, const DigitColumns& digits);

/// Sets `noisy` for the pads that are noisy in `core`.
void watch_pads(gpu::Queue& queue, const Piece& piece, const Buckets& buckets, const TimeRange& core,
                Span<std::uint8_t> noisy);

/// A peak, or a cluster.
struct Found {
  TracedCluster traced;
  std::uint16_t row;
  std::uint16_t charge;
  std::uint8_t split_flags;  ///< For a regressed cluster.
  bool measured;             ///< Its centre of gravity passes the cuts.
};

struct TileOutput {
  Span<Found> found;  ///< Has room for as many as there are digits, as does `digit_states` if they are wanted.
  Span<DigitState> digit_states;
  /// For networks: what their windows see, by slab, pad and time bin. `found` then gets every peak.
  Span<std::uint16_t> charges;
  bool suppresses_noise;
  bool traces;
};

/// Peaks, noise suppression, sharing and moments.
void cluster_tiles(gpu::Queue& queue, const Piece& piece, const Buckets& buckets, Span<const std::uint8_t> noisy,
                   const TileOutput& output);

/// Has room for two clusters per peak. Counters::clusters says how many there are.
Span<Found> apply_networks(gpu::Queue& queue, const Tables& tables, const Piece& piece,
                           Span<const std::uint16_t> charges, Span<const Found> peaks);

std::vector<PeakWindow> windows_of(gpu::Queue& queue, const Tables& tables, const Piece& piece,
                                   Span<const std::uint16_t> charges, Span<const Found> peaks);

template <class AnyCluster>
struct Ordered {
  Span<AnyCluster> clusters;
  Span<std::uint32_t> row_starts;
};

/// Fills `output`, and returns how many packed times wrapped. It is quickest if most clusters lie in `usual_times`.
template <class AnyCluster>
std::size_t put_in_order(gpu::Queue& queue, Span<Found> found, const TimeRange& usual_times,
                         const Ordered<AnyCluster>& output);

}  // namespace driftline::tpc::on_gpu
