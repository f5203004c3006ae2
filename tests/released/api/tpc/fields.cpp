#include "checks.hpp"
#include "driftline/tpc/calibration.hpp"
#include "driftline/tpc/cluster.hpp"
#include "driftline/tpc/cluster_finder.hpp"
#include "driftline/tpc/device_result.hpp"
#include "driftline/tpc/digits.hpp"
#include "driftline/tpc/geometry.hpp"
#include "driftline/tpc/networks.hpp"
#include "driftline/tpc/page_view.hpp"
#include "driftline/tpc/result.hpp"
#include "driftline/tpc/settings.hpp"

namespace released {

AGGREGATE(tpc::PadValue, FIELD(pad, tpc::Pad), FIELD(value, float));
AGGREGATE(tpc::Calibration, FIELD(gains, std::vector<tpc::PadValue>), FIELD(pedestals, std::vector<tpc::PadValue>));
AGGREGATE(tpc::Cluster, FIELD(time_packed, std::int64_t), FIELD(pad_packed, std::uint32_t), FIELD(q_max, std::uint16_t),
          FIELD(q_tot, std::uint16_t), FIELD(sigma_time_packed, std::uint8_t), FIELD(sigma_pad_packed, std::uint8_t),
          FIELD(flags, std::uint8_t));
AGGREGATE(tpc::PackedCluster, FIELD(time_and_flags, std::uint32_t), FIELD(pad_packed, std::uint16_t),
          FIELD(sigma_time_packed, std::uint8_t), FIELD(sigma_pad_packed, std::uint8_t), FIELD(q_max, std::uint16_t),
          FIELD(q_tot, std::uint16_t));
AGGREGATE(tpc::Request, FIELD(digit_states, bool), FIELD(stage_times, bool), FIELD(progress, Progress),
          FIELD(windows, bool), FIELD(latest_time, int));
AGGREGATE(tpc::DeviceSector<tpc::Cluster>, FIELD(sector, std::uint8_t), FIELD(clusters, DeviceArray<tpc::Cluster>),
          FIELD(row_starts, DeviceArray<std::uint32_t>));
AGGREGATE(tpc::BasicDeviceResult<tpc::Cluster>, FIELD(sectors, std::vector<tpc::DeviceSector<tpc::Cluster>>),
          FIELD(noisy_pads, std::vector<tpc::Pad>), FIELD(summary, tpc::Summary),
          FIELD(stage_times, std::vector<StageTime>));
AGGREGATE(tpc::LabelLists, FIELD(offsets, std::vector<std::int64_t>), FIELD(values, std::vector<tpc::Label>));
AGGREGATE(tpc::DigitView, FIELD(sector, std::span<const std::uint8_t>), FIELD(row, std::span<const std::uint16_t>),
          FIELD(pad, std::span<const std::uint16_t>), FIELD(time, std::span<const std::int32_t>),
          FIELD(charge, std::span<const float>), FIELD(label_offsets, std::span<const std::int64_t>),
          FIELD(labels, std::span<const tpc::Label>));
AGGREGATE(tpc::Digits, FIELD(sector, std::vector<std::uint8_t>), FIELD(row, std::vector<std::uint16_t>),
          FIELD(pad, std::vector<std::uint16_t>), FIELD(time, std::vector<std::int32_t>),
          FIELD(charge, std::vector<float>), FIELD(labels, tpc::LabelLists));
AGGREGATE(tpc::PadRow, FIELD(pads, int), FIELD(region, int), FIELD(x, double), FIELD(pad_width, double),
          FIELD(pad_height, double), FIELD(chamber, int));
AGGREGATE(tpc::Pad, FIELD(sector, std::uint8_t), FIELD(row, std::uint16_t), FIELD(pad, std::uint16_t));
AGGREGATE(tpc::Cell, FIELD(sector, std::uint8_t), FIELD(row, std::uint16_t), FIELD(pad, std::uint16_t),
          FIELD(time, std::int32_t));
AGGREGATE(tpc::Networks, FIELD(classifier, std::optional<nn::Model>), FIELD(regressor, std::optional<nn::Model>),
          FIELD(pair_regressor, std::optional<nn::Model>));
AGGREGATE(tpc::PageView, FIELD(index, const tpc::raw::PageIndex*), FIELD(bytes_of, tpc::raw::PageLoader),
          FIELD(map, const tpc::raw::ChannelMap*));
AGGREGATE(tpc::ClusterRow<tpc::Cluster>, FIELD(sector, std::uint8_t), FIELD(row, std::uint16_t),
          FIELD(clusters, std::vector<tpc::Cluster>), FIELD(labels, tpc::LabelLists));
AGGREGATE(tpc::Summary, FIELD(digits, std::size_t), FIELD(clusters, std::size_t), FIELD(noisy_pads, std::size_t),
          FIELD(suppressed_digits, std::size_t), FIELD(saturated_digits, std::size_t), FIELD(late_digits, std::size_t),
          FIELD(wrapped_clusters, std::size_t), FIELD(rejected_peaks, std::size_t), FIELD(double_peaks, std::size_t),
          FIELD(non_finite_outputs, std::size_t), FIELD(networks, std::string));
AGGREGATE(tpc::DigitState, FIELD(cell, tpc::Cell), FIELD(corrected_charge, std::uint16_t),
          FIELD(shared_charge, std::uint16_t), FIELD(candidate, bool), FIELD(peak, bool), FIELD(near, bool),
          FIELD(split, bool));
AGGREGATE(tpc::PeakWindow, FIELD(peak, tpc::Cell), FIELD(charge, float), FIELD(inputs, std::vector<float>));
AGGREGATE(tpc::BasicResult<tpc::Cluster>, FIELD(rows, std::vector<tpc::ClusterRow<tpc::Cluster>>),
          FIELD(noisy_pads, std::vector<tpc::Pad>), FIELD(summary, tpc::Summary),
          FIELD(digit_states, std::vector<tpc::DigitState>), FIELD(stage_times, std::vector<StageTime>),
          FIELD(windows, std::vector<tpc::PeakWindow>));
AGGREGATE(tpc::NeuralSettings, FIELD(window_rows, int), FIELD(window_pads, int), FIELD(window_times, int),
          FIELD(index_data, bool), FIELD(boundary_value, float), FIELD(class_threshold, float), FIELD(logits, bool),
          FIELD(classify, bool), FIELD(centre_of_gravity, bool), FIELD(suppress_noise, bool),
          FIELD(share_charges, bool), FIELD(flags_from_sharing, bool), FIELD(batch_size, int));
AGGREGATE(tpc::Settings, FIELD(pedestal, float), FIELD(threshold, float), FIELD(charge_scale, float),
          FIELD(q_max_cutoff, int), FIELD(valley_depth, int), FIELD(valley_relative_depth, int),
          FIELD(inner_threshold, int), FIELD(q_tot_cutoff, int), FIELD(q_max_cutoff_single_time, int),
          FIELD(q_max_cutoff_single_pad, int), FIELD(min_split_cells, int), FIELD(time_shift, float),
          FIELD(edge_rule, tpc::EdgeRule), FIELD(disable_noisy_pad_filter, bool), FIELD(noisy_hits_per_1000_bins, int),
          FIELD(noisy_run_length, int), FIELD(noisy_saturation, int), FIELD(noisy_first_fragment_only, bool),
          FIELD(noisy_blind_spots, bool), FIELD(fragment_length, int), FIELD(last_time_bin, int),
          FIELD(neural, tpc::NeuralSettings));

}  // namespace released
