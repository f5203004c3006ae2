#pragma once

#include <span>
#include <string_view>

#include "tpc/cluster_types.hpp"
#include "tpc/cpu/layout.hpp"
#include "tpc/neural/cpu/peak_group.hpp"
#include "tpc/neural/fused_network.hpp"
#include "tpc/setup.hpp"

namespace driftline::tpc::cpu {

struct RowTask {
  const Setup& setup;
  ImageView image;
  int row;
  int first_line_time;
};

/// Where the windows of one row's peaks lie. Both lists are filled up to whole vectors with blocks that are masked out.
struct WindowSource {
  const std::int16_t* charges;
  int stride;
  int first_line_time;
  std::span<const std::int32_t> block_offsets;  ///< For a peak on the first pad of the first line.
  const std::int16_t* masks;                    ///< By slot: all ones if it is a cell of the window.
};

/// Some peaks of a group, for one network.
struct InferenceTask {
  const Setup& setup;
  const PeakGroup& group;
  std::span<const std::uint32_t> chosen;
  std::uint8_t sector;
  int last_time_bin;
};

struct FusedScratch {
  hwy::AlignedVector<std::int32_t> boundary_weights;
  std::vector<std::int64_t> wide_sums;
  hwy::AlignedVector<float> samples;
  hwy::AlignedVector<float> values;
  hwy::AlignedVector<std::int32_t> pairs;
};

/// A network's outputs, with a column for each and a line for each sample. Columns have list_slack.
struct OutputColumns {
  float* values;
  std::size_t stride;

  [[nodiscard]] float* column(int output) const { return values + output * stride; }
  [[nodiscard]] OutputColumns from(std::size_t sample) const { return {values + sample, stride}; }
};

/// Some peaks of one row, with the outputs of a regressor that describes `members` clusters for each.
struct PlaceTask {
  const Peak* peaks;
  const std::int32_t* decisions;  ///< By peak.
  std::span<const std::uint32_t> chosen;
  OutputColumns outputs;
  int members;
  RowFacts row;
  Thresholds thresholds;
};

struct PlaceCounts {
  std::size_t written = 0;
  std::size_t not_finite = 0;
};

/// The neural finder's vector code for one instruction set.
struct NeuralKernels {
  /// Fills in all but `sees_boundary` and `label_cells`. `words` needs list_slack.
  void (*describe_peaks)(std::span<Word> words, const RowTask&, Peak* out);
  /// The charges that windows see. Each line is followed by zeros up to a whole vector.
  void (*copy_charges)(const RowTask&, int lines, std::int16_t* to, int stride);
  /// Adds the windows of `peaks` to the group.
  void (*gather_windows)(std::span<const Peak> peaks, const WindowSource&, PeakGroup&);
  /// Writes the first `outputs` columns.
  void (*evaluate)(const FusedNetwork&, int outputs, const InferenceTask&, FusedScratch&, OutputColumns);
  /// `decisions` needs list_slack.
  void (*decide_peaks)(OutputColumns scores, int count, float threshold, std::span<std::int32_t> decisions);
  /// Writes the clusters that are finite and pass the cuts.
  PlaceCounts (*place_clusters)(const PlaceTask&, TracedCluster* out);
};

const NeuralKernels& neural_kernels_for(std::string_view instruction_set);

}  // namespace driftline::tpc::cpu
