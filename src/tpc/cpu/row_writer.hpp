#pragma once

// A sweep finds clusters line by line, and the result holds them row by row, in the order of their centres. So some
// lines' clusters wait, are sorted by time all together, and are then dealt out.

#include <algorithm>
#include <array>
#include <vector>

#include "tpc/cluster_types.hpp"
#include "tpc/cpu/layout.hpp"

namespace driftline::tpc::cpu {

class WaitingClusters {
 public:
  /// They are sorted every so many lines,
  static constexpr int lines = 32;
  /// or as soon as there are so many.
  static constexpr int most = 8192;
  /// A centre of gravity lies within so many lines of its peak.
  static constexpr int overhang = 2;
  static constexpr int keys_in_all = (lines + 2 * overhang) * position_steps;

  // Each is a column. The last four serve traces only.
  enum Field : std::uint8_t {
    time,     ///< Packed, from `origin`.
    place,    ///< The row above the packed pad.
    charges,  ///< q_tot above q_max.
    shapes,   ///< From the top: flags, sigma_pad, sigma_time, a byte each.
    key,      ///< Its time among those of these lines, or the nearest of them.
    peak_time,
    peak_pad,
    label_cells,
    score,  ///< A float's bits.
    fields
  };
  static constexpr int packed_pad_bits = 20;

  int size = 0;
  int origin = 0;  ///< A time bin.

  [[nodiscard]] std::int32_t* operator[](Field field) { return memory_.data() + std::ptrdiff_t{field} * stride; }

  /// Their places in the order of their keys.
  std::span<const std::uint16_t> in_order();

 private:
  static constexpr int stride = most + 2 * slack + 16;

  std::vector<std::int32_t> memory_ = std::vector<std::int32_t>(std::size_t{fields} * stride);
  std::vector<std::uint16_t> order_ = std::vector<std::uint16_t>(stride);
};

class ClusterSink {
 public:
  virtual ~ClusterSink() = default;
  virtual void take(WaitingClusters& clusters, std::span<const std::uint16_t> order) = 0;
  [[nodiscard]] virtual bool is_traced() const = 0;
};

/// Adds to rows that are in order, and leaves them so after finish(), unless a time has wrapped.
template <class AnyCluster>
class RowWriter final : public ClusterSink {
 public:
  RowWriter(std::span<ClusterRow<AnyCluster>> rows, Summary& summary);

  void take(WaitingClusters& clusters, std::span<const std::uint16_t> order) override;
  [[nodiscard]] bool is_traced() const override { return std::is_same_v<AnyCluster, TracedCluster>; }
  /// Returns how many it took.
  std::size_t finish();

 private:
  void move_last_back(std::size_t row);

  std::span<ClusterRow<AnyCluster>> rows_;
  Summary& summary_;
  std::vector<std::int64_t> latest_;  ///< Of each row's times.
  std::size_t taken_ = 0;
  std::vector<std::size_t> jumbled_from_;
};

}  // namespace driftline::tpc::cpu
