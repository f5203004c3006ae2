#include "driftline/io/tpc/output.hpp"

#include "io/table/builder.hpp"

namespace driftline::io {
namespace {

using tpc::Cluster;
using tpc::DigitState;
using tpc::PackedCluster;

template <class Record>
auto all_clusters(const tpc::BasicResult<Record>& result) {
  return result.rows | std::views::transform(&tpc::ClusterRow<Record>::clusters) | std::views::join;
}

template <class Record>
TableBuilder sector_and_row_columns(const tpc::BasicResult<Record>& result) {
  std::vector<std::uint8_t> sector;
  std::vector<std::uint16_t> row;
  for (const auto& clusters : result.rows) {
    sector.insert(sector.end(), clusters.clusters.size(), clusters.sector);
    row.insert(row.end(), clusters.clusters.size(), clusters.row);
  }
  return TableBuilder().add("sector", std::move(sector)).add("row", std::move(row));
}

template <class Record>
Table finished(TableBuilder& table, const tpc::BasicResult<Record>& result, bool with_labels) {
  if (!with_labels) return table.table();
  tpc::LabelLists all{.offsets = {0}};
  for (const auto& row : result.rows) {
    for (const std::int64_t end : row.labels.offsets | std::views::drop(1))
      all.offsets.push_back(std::ssize(all.values) + end);
    all.values.insert(all.values.end(), row.labels.values.begin(), row.labels.values.end());
  }
  return table.add_lists("labels", std::move(all.offsets), std::move(all.values)).table();
}

template <class States>
TableBuilder cell_columns(States states) {
  return TableBuilder()
      .add("sector", states, [](const DigitState& state) { return state.cell.sector; })
      .add("row", states, [](const DigitState& state) { return state.cell.row; })
      .add("pad", states, [](const DigitState& state) { return state.cell.pad; })
      .add("time", states, [](const DigitState& state) { return state.cell.time; });
}

}  // namespace

Table cluster_table(const tpc::Result& result, bool with_labels) {
  const auto clusters = all_clusters(result);
  TableBuilder table = sector_and_row_columns(result);
  table.add("pad", clusters, &Cluster::pad)
      .add("time", clusters, &Cluster::time)
      .add("sigma_pad", clusters, &Cluster::sigma_pad)
      .add("sigma_time", clusters, &Cluster::sigma_time)
      .add("q_max", clusters, &Cluster::q_max)
      .add("q_tot", clusters, &Cluster::q_tot)
      .add("flags", clusters, &Cluster::flags);
  return finished(table, result, with_labels);
}

Table cluster_table(const tpc::PackedResult& result, bool with_labels) {
  const auto clusters = all_clusters(result);
  TableBuilder table = sector_and_row_columns(result);
  table.add("time_packed", clusters, &PackedCluster::time_packed)
      .add("flags", clusters, &PackedCluster::flags)
      .add("pad_packed", clusters, &PackedCluster::pad_packed)
      .add("sigma_time_packed", clusters, &PackedCluster::sigma_time_packed)
      .add("sigma_pad_packed", clusters, &PackedCluster::sigma_pad_packed)
      .add("q_max", clusters, &PackedCluster::q_max)
      .add("q_tot", clusters, &PackedCluster::q_tot);
  return finished(table, result, with_labels);
}

std::map<std::string, Table> stage_tables(std::span<const DigitState> states, std::span<const tpc::Pad> noisy_pads) {
  const auto in_adc = [](std::uint16_t DigitState::* charge) {
    return [charge](const DigitState& state) { return static_cast<float>(state.*charge) / tpc::charge_steps; };
  };
  return {{"peaks", cell_columns(states | std::views::filter(&DigitState::candidate)).table()},
          {"peaks_kept", cell_columns(states | std::views::filter(&DigitState::peak)).table()},
          {"noisy_pads", TableBuilder()
                             .add("sector", noisy_pads, &tpc::Pad::sector)
                             .add("row", noisy_pads, &tpc::Pad::row)
                             .add("pad", noisy_pads, &tpc::Pad::pad)
                             .table()},
          {"digit_states", cell_columns(states)
                               .add("corrected_charge", states, in_adc(&DigitState::corrected_charge))
                               .add("shared_charge", states, in_adc(&DigitState::shared_charge))
                               .add("candidate", states, &DigitState::candidate)
                               .add("peak", states, &DigitState::peak)
                               .add("near", states, &DigitState::near)
                               .add("split", states, &DigitState::split)
                               .table()}};
}

Table peak_table(std::span<const tpc::PeakWindow> windows) {
  const auto cells = windows | std::views::transform(&tpc::PeakWindow::peak);
  return TableBuilder()
      .add("sector", cells, &tpc::Cell::sector)
      .add("row", cells, &tpc::Cell::row)
      .add("pad", cells, &tpc::Cell::pad)
      .add("time", cells, &tpc::Cell::time)
      .add("charge", windows, &tpc::PeakWindow::charge)
      .table();
}

Table digit_table(tpc::Digits digits) {
  TableBuilder table;
  table.add("sector", std::move(digits.sector))
      .add("row", std::move(digits.row))
      .add("pad", std::move(digits.pad))
      .add("time", std::move(digits.time))
      .add("charge", std::move(digits.charge));
  if (!digits.labels.offsets.empty())
    table.add_lists("labels", std::move(digits.labels.offsets), std::move(digits.labels.values));
  return table.table();
}

Table truth_table(std::span<const truth::RowCrossing> truth) {
  const auto positions = truth | std::views::transform(&truth::RowCrossing::position);
  return TableBuilder()
      .add("sector", positions, &truth::RowPosition::sector)
      .add("row", positions, &truth::RowPosition::row)
      .add("track", truth, &truth::RowCrossing::track)
      .add("pad", positions, &truth::RowPosition::pad)
      .add("time", positions, &truth::RowPosition::time)
      .add("sigma_pad", truth, &truth::RowCrossing::sigma_pad)
      .add("sigma_time", truth, &truth::RowCrossing::sigma_time)
      .add("charge", truth, &truth::RowCrossing::charge)
      .add("q_max", truth, &truth::RowCrossing::q_max)
      .add("looper", truth, &truth::RowCrossing::looper)
      .table();
}

}  // namespace driftline::io
