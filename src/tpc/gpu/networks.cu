#include <algorithm>

#include "gpu/atomics.hpp"
#include "gpu/launch.hpp"
#include "tpc/gpu/inference.hpp"
#include "tpc/neural/rules.hpp"

namespace driftline::tpc::on_gpu {
namespace {

/// Counts the clusters in each peak, and lists the peak for the regressor of as many members.
struct Decide {
  Windows windows;
  Outputs scores;
  int classes;  ///< 0 without a classifier.
  ClassCut cut;
  int most_members;  ///< 0 without a regressor.
  Span<std::int8_t> decisions;
  Span<float> class_scores;
  Span<std::uint32_t> lists[2];
  Span<std::uint32_t> listed;
  Span<Found> clusters;

  DRIFTLINE_RULE void operator()(int sample) const {
    Counters& count = windows.piece.count();
    const int decision = classes == 0 ? 1 : decide<int>(scores[sample], classes, cut);
    if (decision == undecided) gpu::take_place(count.non_finite_outputs);
    if (decision == 0) gpu::take_place(count.rejected_peaks);
    if (decision == 2) gpu::take_place(count.double_peaks);
    if (decision < 1) return;
    decisions[sample] = static_cast<std::int8_t>(decision);
    class_scores[sample] = classes == 0 ? 0 : class_score(scores[sample], classes, cut);
    if (most_members > 0) {
      const int list = minimum(decision, most_members) - 1;
      lists[list][gpu::take_place(listed[list])] = sample;
    } else if (windows.peak(sample).measured) {
      Found found = windows.peak(sample);
      found.traced.score = class_scores[sample];
      clusters[gpu::take_place(count.clusters)] = found;
    }
  }
};

struct PlaceClusters {
  Windows windows;
  Outputs outputs;
  int members;
  Span<const std::int8_t> decisions;
  Span<const float> class_scores;
  Span<Found> clusters;

  DRIFTLINE_RULE void operator()(int item) const {
    const Piece& piece = windows.piece;
    const int sample = item / members;
    const Regressed<float> regressed = regressed_from<float>(outputs[sample], item % members, members);
    if (!is_finite(regressed)) {
      gpu::take_place(piece.count().non_finite_outputs);
      return;
    }
    Found found = windows.peak(sample);
    const int pads = piece.plane.rows[found.row].pads;
    const int marks = found.split_flags | marks_of<int>({}, windows.around_peak(sample), found.traced.peak_pad, pads,
                                                        false, piece.thresholds);
    const Measurement<int> placed = place<int>(regressed, found.traced.peak_pad, found.traced.peak_time, found.charge,
                                               marks_for<int>(marks, decisions[windows.chosen[sample]], members),
                                               {pads, piece.exact_times_from}, piece.thresholds);
    found.traced.cluster = cluster_of(placed);
    found.traced.score = class_scores[windows.chosen[sample]];
    if (placed.accepted) clusters[gpu::take_place(piece.count().clusters)] = found;
  }
};

void apply_to_batch(gpu::Queue& queue, const Tables& tables, Windows windows, Span<Found> clusters) {
  const int count = windows.peaks.size();
  windows.chosen = every_one_of(queue, count);
  const int most_members = (tables.regressor ? 1 : 0) + (tables.pair_regressor ? 1 : 0);
  const Decide decide{windows,
                      tables.classifier ? evaluate(queue, *tables.classifier, windows) : Outputs{},
                      tables.classifier ? tables.classifier->outputs : 0,
                      tables.class_cut,
                      most_members,
                      queue.allocate<std::int8_t>(count),
                      queue.allocate<float>(count),
                      {queue.allocate<std::uint32_t>(count), queue.allocate<std::uint32_t>(count)},
                      queue.zeros<std::uint32_t>(2),
                      clusters};
  gpu::for_each(queue, count, decide);
  const std::span<const std::uint32_t> listed = queue.fetch(decide.listed);
  for (const int members : {1, 2}) {
    const std::optional<Network>& regressor = members == 1 ? tables.regressor : tables.pair_regressor;
    if (!regressor) continue;
    windows.chosen = decide.lists[members - 1].part(0, listed[members - 1]);
    gpu::for_each(queue, members * windows.chosen.size(),
                  PlaceClusters{windows, evaluate(queue, *regressor, windows), members, decide.decisions,
                                decide.class_scores, clusters});
  }
}

}  // namespace

Span<Found> apply_networks(gpu::Queue& queue, const Tables& tables, const Piece& piece,
                           Span<const std::uint16_t> charges, Span<const Found> peaks) {
  // Enough to fill a large GPU, while the values between layers mostly stay in its cache.
  constexpr int peaks_per_batch = 1 << 17;
  const auto clusters = queue.allocate<Found>(std::size_t{2} * peaks.size());
  for (int first = 0; first < peaks.size(); first += peaks_per_batch) {
    const gpu::Queue::Mark before = queue.mark();
    const Span<const Found> batch = peaks.part(first, std::min(peaks_per_batch, peaks.size() - first));
    apply_to_batch(queue, tables, {piece, tables.shape, charges, batch, {}}, clusters);
    queue.rewind(before);
  }
  return clusters;
}

}  // namespace driftline::tpc::on_gpu
