#include "driftline/io/tpc/output.hpp"

#include "io/table/builder.hpp"

namespace driftline::io {
namespace {

using tpc::Cluster;
using tpc::DigitState;
using tpc::PackedCluster;

/// A column of `field(row, cluster)`. Arrow's pool hands the same memory out again, and does not clear it.
template <class Record, class Field>
std::shared_ptr<arrow::Array> column_of(const tpc::BasicResult<Record>& result, Field field) {
  using Value = std::invoke_result_t<Field, const tpc::ClusterRow<Record>&, const Record&>;
  std::int64_t count = 0;
  for (const auto& row : result.rows) count += std::ssize(row.clusters);
  const std::shared_ptr<arrow::Buffer> values = checked(arrow::AllocateBuffer(count * std::int64_t{sizeof(Value)}));
  auto* next = values->mutable_data_as<Value>();
  for (const auto& row : result.rows)
    next = std::ranges::transform(row.clusters, next, [&](const Record& cluster) { return field(row, cluster); }).out;
  return std::make_shared<typename arrow::CTypeTraits<Value>::ArrayType>(count, values);
}

template <auto member>
constexpr auto cluster_field = [](const auto& /*row*/, const auto& cluster) { return std::invoke(member, cluster); };

template <class Record>
TableBuilder sector_and_row_columns(const tpc::BasicResult<Record>& result) {
  return TableBuilder()
      .add_array("sector", column_of(result, [](const auto& row, const auto&) { return row.sector; }))
      .add_array("row", column_of(result, [](const auto& row, const auto&) { return row.row; }));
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
  TableBuilder table = sector_and_row_columns(result);
  table.add_array("pad", column_of(result, cluster_field<&Cluster::pad>))
      .add_array("time", column_of(result, cluster_field<&Cluster::time>))
      .add_array("sigma_pad", column_of(result, cluster_field<&Cluster::sigma_pad>))
      .add_array("sigma_time", column_of(result, cluster_field<&Cluster::sigma_time>))
      .add_array("q_max", column_of(result, cluster_field<&Cluster::q_max>))
      .add_array("q_tot", column_of(result, cluster_field<&Cluster::q_tot>))
      .add_array("flags", column_of(result, cluster_field<&Cluster::flags>));
  return finished(table, result, with_labels);
}

Table cluster_table(const tpc::PackedResult& result, bool with_labels) {
  TableBuilder table = sector_and_row_columns(result);
  table.add_array("time_packed", column_of(result, cluster_field<&PackedCluster::time_packed>))
      .add_array("flags", column_of(result, cluster_field<&PackedCluster::flags>))
      .add_array("pad_packed", column_of(result, cluster_field<&PackedCluster::pad_packed>))
      .add_array("sigma_time_packed", column_of(result, cluster_field<&PackedCluster::sigma_time_packed>))
      .add_array("sigma_pad_packed", column_of(result, cluster_field<&PackedCluster::sigma_pad_packed>))
      .add_array("q_max", column_of(result, cluster_field<&PackedCluster::q_max>))
      .add_array("q_tot", column_of(result, cluster_field<&PackedCluster::q_tot>));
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
