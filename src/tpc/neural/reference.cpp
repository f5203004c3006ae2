#include "tpc/neural/reference.hpp"

#include <algorithm>

#include "tpc/neural/rules.hpp"

namespace driftline::tpc {
namespace {

int charge_seen(const RowImages& images, const Position& position, const NeuralSettings& settings) {
  if (!images.charges.contains(position)) return 0;
  return settings.share_charges ? images.shared.at(position).charge : images.charges.at(position);
}

/// What the networks are given for one peak.
class Sample {
 public:
  Sample(const Setup& setup, std::span<const RowImages> images, const Cell& peak, int last_time_bin)
      : peak_charge_(images[peak.row].charges.at({peak.time, peak.pad})) {
    const NeuralSettings& settings = setup.settings.neural;
    for (int row = peak.row - settings.window_rows; row <= peak.row + settings.window_rows; ++row) {
      const std::optional<int> shift = pad_shift(setup.geometry, peak.row, row);
      for (int dp = -settings.window_pads; dp <= settings.window_pads; ++dp) {
        const int pad = peak.pad + shift.value_or(0) + dp;
        for (int time = peak.time - settings.window_times; time <= peak.time + settings.window_times; ++time) {
          const bool exists = shift && pad >= 0 && pad < setup.geometry.pads(row) && time >= 0 && time <= last_time_bin;
          const int charge = exists ? charge_seen(images[row], {time, pad}, settings) : boundary_cell;
          charges_.push_back(charge);
          inputs_.push_back(exists ? to_float(charge) / to_float(peak_charge_) : settings.boundary_value);
        }
      }
    }
    if (settings.index_data) std::ranges::copy(index_data(setup.geometry, peak), std::back_inserter(inputs_));
  }

  [[nodiscard]] int peak_charge() const { return peak_charge_; }
  [[nodiscard]] const std::vector<float>& inputs() const { return inputs_; }

  [[nodiscard]] std::vector<float> outputs_of(const ReadyNetwork& network) const {
    if (network.fused)
      return network.fused->evaluate(charges_, peak_charge_, std::span(inputs_).subspan(charges_.size()));
    const nn::Runner::Shape shape = network.runner->shape();
    std::vector<float> batch = inputs_;
    batch.resize(shape.batch * shape.inputs);
    std::vector<float> outputs(shape.batch * shape.outputs);
    network.runner->run(batch, outputs);
    return outputs;
  }

 private:
  int peak_charge_;
  std::vector<int> charges_;
  std::vector<float> inputs_;
};

int marks_at(const Setup& setup, const RowImages& images, int row, const Position& peak) {
  const NeuralSettings& settings = setup.settings.neural;
  Neighbourhood<int, 1, 1> charge{};
  for (int dt = -1; dt <= 1; ++dt) {
    for (int dp = -1; dp <= 1; ++dp) charge(dp, dt) = charge_seen(images, peak.moved(dp, dt), settings);
  }
  return marks_of(neighbourhood<2, 2>(images.shared, peak), charge, peak.pad, setup.geometry.pads(row),
                  settings.flags_from_sharing, setup.thresholds);
}

struct Decision {
  int clusters = 1;
  float score = 0;
};

Decision decision_on(const Sample& sample, const NeuralSetup& neural) {
  if (!neural.classifier) return {};
  const std::vector<float> outputs = sample.outputs_of(*neural.classifier);
  const int classes = neural.classifier->outputs;
  return {decide<int>(outputs.data(), classes, neural.cut), class_score(outputs.data(), classes, neural.cut)};
}

std::vector<Cluster> clusters_of(const Call& call, const Sample& sample, int count, const RowImages& images, int row,
                                 const Position& peak, Summary& summary) {
  const NeuralSetup& neural = call.setup.neural;
  if (count == undecided) ++summary.non_finite_outputs;
  if (count == 0) ++summary.rejected_peaks;
  if (count == 2) ++summary.double_peaks;
  if (count < 1) return {};

  std::vector<Cluster> clusters;
  if (!neural.regressor) {
    if (const auto cluster = centre_of_gravity(call, images, row, peak)) clusters.push_back(*cluster);
    return clusters;
  }
  const int members = neural.pair_regressor ? count : 1;
  const std::vector<float> outputs =
      sample.outputs_of(count == 2 && neural.pair_regressor ? *neural.pair_regressor : *neural.regressor);
  const int marks = marks_for(marks_at(call.setup, images, row, peak), count, members);
  for (int member = 0; member < members; ++member) {
    const Regressed<float> regressed = regressed_from<float>(outputs.data(), member, members);
    if (!is_finite(regressed)) {
      ++summary.non_finite_outputs;
      continue;
    }
    const Measurement<int> found = place(regressed, peak.pad, peak.time, sample.peak_charge(), marks,
                                         {call.setup.geometry.pads(row), call.exact_times_from}, call.setup.thresholds);
    if (found.accepted) clusters.push_back(cluster_of(found));
  }
  return clusters;
}

}  // namespace

void add_neural_clusters(const Call& call, std::span<const RowImages> images, const TimeRange& core, int last_time_bin,
                         BasicResult<TracedCluster>& result) {
  for (ClusterRow<TracedCluster>& row : std::span(result.rows).last(images.size())) {
    for (const auto& [peak, charge] : cut_out(images[row.row].peaks, core)) {
      const Cell cell{row.sector, row.row, static_cast<std::uint16_t>(peak.pad), peak.time};
      const Sample sample(call.setup, images, cell, last_time_bin);
      if (call.request.windows) result.windows.push_back({cell, to_float(charge) / charge_steps, sample.inputs()});
      const auto [count, score] = decision_on(sample, call.setup.neural);
      for (const Cluster& cluster : clusters_of(call, sample, count, images[row.row], row.row, peak, result.summary)) {
        row.clusters.push_back(traced(cluster, images[row.row], peak, call.setup.thresholds));
        row.clusters.back().score = score;
      }
    }
  }
}

}  // namespace driftline::tpc
