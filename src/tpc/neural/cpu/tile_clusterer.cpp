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
template <class Record>
class NeuralClusterer {
 public:
  NeuralClusterer(const SectorJob& job, const NoisyPads& noisy, Scratch& scratch, TileClusters<Record>& out)
      : job_(job),
        setup_(job.job.setup),
        neural_(setup_.neural),
        kernels_(job.workspace.neural_kernels),
        stages_(job, noisy, scratch, out.tile, out.clock),
        image_(scratch.image),
        scratch_(scratch.neural),
        group_(scratch_.group),
        writer_(scratch_, out),
        out_(out) {}

  void cluster(const RowBuckets& buckets) {
    const int rows = setup_.geometry.rows();
    const int delay = setup_.settings.neural.window_rows;
    scratch_.stack.start_tile(setup_, kernels_, stages_.lines(), job_.fragments.last_time_bin());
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
    if constexpr (std::is_same_v<Record, TracedCluster>) {
      for (std::size_t peak = 0; peak < words.size(); ++peak)
        found.peaks[peak].label_cells = stages_.label_cells(words[peak]);
    }
    out_.clock.book(Stage::sharing);
    if (!neural_.regressor) add_centres_of_gravity(row, words, found);
    if (job_.job.request.digit_states) stages_.write_states(row, digits, words, out_.digit_states);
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
    return {setup_, group_, chosen, job_.sector.number, job_.fragments.last_time_bin()};
  }

  const float* run(const ReadyNetwork& network, std::size_t list) {
    return scratch_.inference.run(network, kernels_, task_for(scratch_.chosen[list]), scratch_.outputs[list]);
  }

  void finish_group() {
    std::vector<std::uint32_t>& all = scratch_.chosen[0];
    all.resize(group_.peaks.size());
    std::iota(all.begin(), all.end(), 0);
    if (job_.job.request.windows) write_windows(all);
    classify();
    if (neural_.regressor) {
      regress(*neural_.regressor);
    } else {
      out_.clock.book(Stage::networks);
      for (std::size_t peak = 0; peak < group_.peaks.size(); ++peak) {
        const std::optional<Cluster>& cluster = group_.centres_of_gravity[peak];
        if (scratch_.decisions[peak] > 0 && cluster) writer_.add(*cluster, group_.peaks[peak]);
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
      out_.windows.push_back({peak.cell(job_.sector.number),
                              to_float(peak.charge) / charge_steps,
                              {tensor.data() + index * inputs, tensor.data() + (index + 1) * inputs}});
    }
  }

  void classify() {
    std::vector<std::int8_t>& decisions = scratch_.decisions;
    decisions.assign(group_.peaks.size(), 1);
    if (!neural_.classifier) return;
    const int outputs = neural_.classifier->outputs;
    const float* scores = run(*neural_.classifier, 0);
    for (std::size_t peak = 0; peak < decisions.size(); ++peak) {
      decisions[peak] = static_cast<std::int8_t>(decide(scores + peak * outputs, outputs, neural_.threshold));
    }
    out_.summary.non_finite_outputs += std::ranges::count(decisions, undecided);
    out_.summary.rejected_peaks += std::ranges::count(decisions, 0);
    out_.summary.double_peaks += std::ranges::count(decisions, 2);
  }

  [[nodiscard]] int members_of_peak(std::size_t peak) const {
    return std::clamp<int>(scratch_.decisions[peak], 0, neural_.pair_regressor ? 2 : 1);
  }

  void regress(const ReadyNetwork& regressor) {
    for (const int members : {1, 2}) {
      std::vector<std::uint32_t>& list = scratch_.chosen[members - 1];
      list.resize(group_.peaks.size());
      std::size_t listed = 0;
      for (std::uint32_t peak = 0; peak < list.size(); ++peak) {
        list[listed] = peak;
        listed += members_of_peak(peak) == members ? 1 : 0;
      }
      list.resize(listed);
    }
    std::array next{run(regressor, 0), neural_.pair_regressor ? run(*neural_.pair_regressor, 1) : nullptr};
    const std::array outputs{0, regressor.outputs, 2 * Regressed<float>::fields};
    out_.clock.book(Stage::networks);

    // Both members of a pair are written whatever the decision, which is as good as random.
    std::vector<Unplaced>& unplaced = scratch_.unplaced;
    unplaced.resize(2 * group_.peaks.size());
    std::size_t count = 0;
    for (std::size_t index = 0; index < group_.peaks.size(); ++index) {
      const int members = members_of_peak(index);
      const Peak& peak = group_.peaks[index];
      const int marks = marks_for(peak.marks, scratch_.decisions[index], members);
      const float* own = next[members / 2];
      unplaced[count] = {&peak, own, members, marks};
      unplaced[count + 1] = {&peak, own + members / 2, members, marks};
      next[members / 2] += outputs[members];
      count += members;
    }
    place(std::span(unplaced).first(count));
  }

  void place(std::span<const Unplaced> left) {
    scratch_.placed.resize(std::max(scratch_.placed.size(), left.size()));
    while (!left.empty()) {
      const int row = left.front().peak->row;
      const std::span own(left.begin(), std::ranges::upper_bound(left, row, {}, [](const Unplaced& cluster) {
                            return int{cluster.peak->row};
                          }));
      out_.summary.non_finite_outputs += kernels_.place_clusters(
          own, {setup_.geometry.pads(row), job_.job.exact_times_from}, setup_.thresholds, scratch_.placed.data());
      for (std::size_t index = 0; index < own.size(); ++index) {
        if (const auto& cluster = scratch_.placed[index]) writer_.add(*cluster, *own[index].peak);
      }
      left = left.subspan(own.size());
    }
  }

  const SectorJob& job_;
  const Setup& setup_;
  const NeuralSetup& neural_;
  const NeuralKernels& kernels_;
  RowStages stages_;
  const RowImage& image_;
  NeuralScratch& scratch_;
  PeakGroup& group_;
  RowWriter<Record> writer_;
  TileClusters<Record>& out_;
};

}  // namespace

template <class Record>
void cluster_with_networks(const SectorJob& job, const NoisyPads& noisy, Scratch& scratch, TileClusters<Record>& out) {
  NeuralClusterer<Record>(job, noisy, scratch, out).cluster(scratch.buckets);
}

template void cluster_with_networks(const SectorJob&, const NoisyPads&, Scratch&, TileClusters<Cluster>&);
template void cluster_with_networks(const SectorJob&, const NoisyPads&, Scratch&, TileClusters<PackedCluster>&);
template void cluster_with_networks(const SectorJob&, const NoisyPads&, Scratch&, TileClusters<TracedCluster>&);

}  // namespace driftline::tpc::cpu
