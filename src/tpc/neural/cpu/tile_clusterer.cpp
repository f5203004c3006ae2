#include "tpc/neural/cpu/tile_clusterer.hpp"

#include <algorithm>
#include <numeric>

#include "tpc/cpu/row_stages.hpp"
#include "tpc/neural/cpu/row_writer.hpp"
#include "tpc/neural/rules.hpp"

namespace driftline::tpc::cpu {
namespace {

/// The fused path wants a group to stay in cache. A runner wants it large, so that few batches are part empty.
std::size_t peaks_per_group(const NeuralSetup& neural) {
  const auto has_runner = [](const std::optional<ReadyNetwork>& network) { return network && network->runner; };
  return has_runner(neural.classifier) || has_runner(neural.regressor) || has_runner(neural.pair_regressor) ? 4096
                                                                                                            : 256;
}

/// Bounds the memory of a group of large windows.
constexpr std::size_t most_entries_per_group = 1 << 20;

/// Rows pass through the classical stages one at a time. A row's peaks wait until the rows that their windows see
/// have passed too, and then join a group for the networks.
template <class AnyCluster>
class NeuralClusterer {
 public:
  NeuralClusterer(const SectorCall& call, const NoisyPads& noisy, Scratch& scratch, TileClusters<AnyCluster>& out)
      : call_(call),
        setup_(call.whole.setup),
        neural_(setup_.neural),
        kernels_(call.workspace.neural_kernels),
        stages_(call, noisy, scratch, out.tile, out.clock),
        image_(scratch.image),
        scratch_(scratch.neural),
        group_(scratch_.group),
        writer_(scratch_, out),
        out_(out) {}

  void cluster(const RowBuckets& buckets) {
    const int rows = setup_.geometry.rows();
    const int delay = setup_.settings.neural.window_rows;
    scratch_.stack.start_tile(setup_, kernels_, stages_.lines(), call_.fragments.last_time_bin());
    scratch_.waiting.resize(delay + 1);
    group_.clear();
    for (int row = 0; row < rows + delay; ++row) {
      if (row < rows) find_peaks(row, buckets[row].words(), scratch_.waiting[row % (delay + 1)]);
      if (row >= delay) join_group(scratch_.waiting[(row - delay) % (delay + 1)]);
    }
    finish_group();
    writer_.finish_rows_before(rows);
    out_.clock.book(Stage::output);
  }

 private:
  void find_peaks(int row, std::span<Word> digits, WaitingRow& found) {
    found.centres_of_gravity.clear();
    if (digits.empty()) {
      found.peaks.clear();
      return;
    }
    const std::span<Word> words = stages_.find_peaks(row, digits);
    found.peaks.resize(words.size());
    kernels_.describe_peaks(words, {setup_, image_.view(), row, stages_.lines().begin}, found.peaks.data());
    if constexpr (std::is_same_v<AnyCluster, TracedCluster>) {
      for (std::size_t peak = 0; peak < words.size(); ++peak)
        found.peaks[peak].label_cells = stages_.label_cells(words[peak]);
    }
    out_.clock.book(Stage::sharing);
    if (!neural_.regressor) add_centres_of_gravity(row, words, found);
    if (call_.whole.request.digit_states) stages_.write_states(row, digits, words, out_.digit_states);
    scratch_.stack.add_row(row, image_.view());
    stages_.erase(digits);
  }

  void add_centres_of_gravity(int row, std::span<Word> words, WaitingRow& found) {
    const MeasuredColumns measured = stages_.measure(row, words).first;
    found.centres_of_gravity.resize(words.size());
    for (std::size_t peak = 0; peak < words.size(); ++peak) {
      const std::uint32_t key = measured.keys[peak];
      if (key == MeasuredColumns::rejected) continue;
      found.centres_of_gravity[peak] =
          cluster_in(measured, peak, stages_.key_origin() + (key >> MeasuredColumns::key_index_bits));
    }
  }

  void join_group(WaitingRow& row) {
    const std::size_t step = std::max<std::size_t>(most_entries_per_group / neural_.shape.slots(), 1);
    for (std::size_t first = 0; first < row.peaks.size(); first += step) {
      const std::size_t count = std::min(step, row.peaks.size() - first);
      scratch_.stack.add_windows(std::span(row.peaks).subspan(first, count), group_);
      if (!neural_.regressor) {
        std::ranges::copy(std::span(row.centres_of_gravity).subspan(first, count),
                          std::back_inserter(group_.centres_of_gravity));
      }
      out_.clock.book(Stage::windows);
      if (group_.peaks.size() >= peaks_per_group(neural_) || group_.entries >= most_entries_per_group) finish_group();
    }
  }

  [[nodiscard]] InferenceTask task_for(std::span<const std::uint32_t> chosen) const {
    return {setup_, group_, chosen, call_.sector.number, call_.fragments.last_time_bin()};
  }

  OutputColumns run(const ReadyNetwork& network, std::size_t list) {
    return scratch_.inference.run(network, kernels_, task_for(scratch_.chosen[list]), scratch_.outputs[list]);
  }

  void finish_group() {
    std::vector<std::uint32_t>& all = scratch_.chosen[0];
    all.resize(group_.peaks.size());
    std::iota(all.begin(), all.end(), 0);
    if (call_.whole.request.windows) write_windows(all);
    const std::span<const std::int32_t> decisions = classify();
    if (neural_.regressor) {
      regress(*neural_.regressor, decisions);
    } else {
      out_.clock.book(Stage::networks);
      for (std::size_t peak = 0; peak < group_.peaks.size(); ++peak) {
        const std::optional<Cluster>& cluster = group_.centres_of_gravity[peak];
        if (decisions[peak] > 0 && cluster) writer_.add(*cluster, group_.peaks[peak]);
      }
    }
    group_.clear();
    out_.clock.book(Stage::output);
  }

  void write_windows(std::span<const std::uint32_t> all) {
    const std::size_t inputs = neural_.shape.inputs();
    std::vector<float> tensor(all.size() * inputs);
    scratch_.inference.fill_tensor(task_for(all), tensor.data());
    for (const std::uint32_t index : all) {
      const Peak& peak = group_.peaks[index];
      out_.windows.push_back({peak.cell(call_.sector.number),
                              to_float(peak.charge) / charge_steps,
                              {tensor.data() + index * inputs, tensor.data() + (index + 1) * inputs}});
    }
  }

  std::span<const std::int32_t> classify() {
    const std::span decisions(scratch_.decisions.reserve(group_.peaks.size() + list_slack), group_.peaks.size());
    if (!neural_.classifier) {
      std::ranges::fill(decisions, 1);
      return decisions;
    }
    kernels_.decide_peaks(run(*neural_.classifier, 0), neural_.classifier->outputs, neural_.threshold, decisions);
    out_.summary.non_finite_outputs += std::ranges::count(decisions, undecided);
    out_.summary.rejected_peaks += std::ranges::count(decisions, 0);
    out_.summary.double_peaks += std::ranges::count(decisions, 2);
    return decisions;
  }

  void choose_regressors(std::span<const std::int32_t> decisions) {
    const int most_members = neural_.pair_regressor ? 2 : 1;
    for (const int members : {1, 2}) {
      std::vector<std::uint32_t>& list = scratch_.chosen[members - 1];
      list.resize(decisions.size());
      std::size_t listed = 0;
      for (std::uint32_t peak = 0; peak < decisions.size(); ++peak) {
        list[listed] = peak;
        listed += std::min(decisions[peak], most_members) == members ? 1 : 0;
      }
      list.resize(listed);
    }
  }

  void regress(const ReadyNetwork& regressor, std::span<const std::int32_t> decisions) {
    choose_regressors(decisions);
    std::array outputs{run(regressor, 0), neural_.pair_regressor ? run(*neural_.pair_regressor, 1) : OutputColumns{}};
    out_.clock.book(Stage::networks);
    if (group_.peaks.empty()) return;

    std::array<std::span<const std::uint32_t>, 2> left{scratch_.chosen[0], scratch_.chosen[1]};
    const auto row_of = [&](std::uint32_t peak) { return int{group_.peaks[peak].row}; };
    for (int row = group_.peaks.front().row; row <= int{group_.peaks.back().row}; ++row) {
      for (int list = 0; list < 2; ++list) {
        const std::span own(left[list].begin(), std::ranges::upper_bound(left[list], row, {}, row_of));
        if (own.empty()) continue;
        const int members = list + 1;
        const RowFacts facts{setup_.geometry.pads(row), call_.whole.exact_times_from};
        const PlaceCounts counts = kernels_.place_clusters(
            {group_.peaks.data(), decisions.data(), own, outputs[list], members, facts, setup_.thresholds},
            writer_.room(row, members * own.size()));
        writer_.keep(counts.written);
        out_.summary.non_finite_outputs += counts.not_finite;
        left[list] = left[list].subspan(own.size());
        outputs[list] = outputs[list].from(own.size());
      }
    }
  }

  const SectorCall& call_;
  const Setup& setup_;
  const NeuralSetup& neural_;
  const NeuralKernels& kernels_;
  RowStages stages_;
  const RowImage& image_;
  NeuralScratch& scratch_;
  PeakGroup& group_;
  RowWriter<AnyCluster> writer_;
  TileClusters<AnyCluster>& out_;
};

}  // namespace

template <class AnyCluster>
void cluster_with_networks(const SectorCall& call, const NoisyPads& noisy, Scratch& scratch,
                           TileClusters<AnyCluster>& out) {
  NeuralClusterer<AnyCluster>(call, noisy, scratch, out).cluster(scratch.buckets);
}

template void cluster_with_networks(const SectorCall&, const NoisyPads&, Scratch&, TileClusters<Cluster>&);
template void cluster_with_networks(const SectorCall&, const NoisyPads&, Scratch&, TileClusters<PackedCluster>&);
template void cluster_with_networks(const SectorCall&, const NoisyPads&, Scratch&, TileClusters<TracedCluster>&);

}  // namespace driftline::tpc::cpu
