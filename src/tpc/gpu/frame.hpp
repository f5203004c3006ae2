#pragma once

#include <future>
#include <mutex>

#include "core/progress_meter.hpp"
#include "gpu/stage_timer.hpp"
#include "tpc/gpu/plan.hpp"

namespace driftline::tpc::on_gpu {

/// One call: its pieces, and all that they find beside clusters. Several threads may each work on a piece.
class Frame {
 public:
  using PadFlags = std::vector<std::uint8_t>;

  struct Step {
    PiecePlan plan;
    std::shared_future<PadFlags> noisy_before;
    std::promise<PadFlags> noisy_after;  ///< Only if it tests pads.
  };
  struct Sector {
    std::uint8_t number;
    std::vector<Step> steps;
    PadFlags noisy_at_start;
    std::shared_future<PadFlags> noisy_at_end;
  };

  /// `call.digits` point to the device's memory if `on_device`.
  Frame(const Call& call, const Tables& tables, FrameExtent extent, bool on_device, std::size_t bytes_per_piece);

  /// A piece's clusters, in no order. It waits for the tests of the sector's earlier pieces, which must have begun.
  Span<Found> find(gpu::Queue& queue, gpu::StageTimer& timer, const Sector& sector, Step& step, bool traces);
  /// Where the clusters of these slabs are expected.
  [[nodiscard]] TimeRange usual_times(const SlabExtent& first, const SlabExtent& last) const;
  void note(std::size_t wrapped_clusters, const gpu::StageTimer& timer);
  /// All but the rows.
  template <class AnyCluster>
  void report_to(BasicResult<AnyCluster>& result);

  std::vector<Sector> sectors;

 private:
  DigitColumns columns_of(gpu::Queue& queue, gpu::StageTimer& timer, const Piece& piece, const PiecePlan& plan) const;
  Span<Found> cluster(gpu::Queue& queue, gpu::StageTimer& timer, const Piece& piece, const Buckets& buckets,
                      Span<const std::uint8_t> noisy, bool traces);
  [[nodiscard]] std::vector<Pad> noisy_pads() const;

  const Call& call_;
  const Tables& tables_;
  FrameExtent extent_;
  bool on_device_;
  Fragments fragments_;
  std::unique_ptr<ProgressMeter> meter_;
  std::mutex mutex_;
  Result gathered_;
};

template <class AnyCluster>
void Frame::report_to(BasicResult<AnyCluster>& result) {
  result = {std::move(result.rows),
            noisy_pads(),
            gathered_.summary,
            std::move(gathered_.digit_states),
            std::move(gathered_.stage_times),
            std::move(gathered_.windows)};
}

}  // namespace driftline::tpc::on_gpu
