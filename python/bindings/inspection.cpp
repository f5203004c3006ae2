#include "driftline/jobs/inspection.hpp"

#include "bindings.hpp"
#include "driftline/io/lst/geometry.hpp"
#include "driftline/io/tpc/geometry.hpp"
#include "driftline/io/tpc/input.hpp"
#include "driftline/truth/tpc/score.hpp"

namespace driftline::python {
namespace {

using ColumnKind = jobs::ColumnRequest::Kind;

ArrowTable load_columns(const nb::object& table, const std::vector<std::tuple<std::string, ColumnKind, bool>>& columns,
                        const std::string& item) {
  const io::TableSource source = source_of(table);
  std::vector<jobs::ColumnRequest> requests;
  requests.reserve(columns.size());
  for (const auto& [name, kind, required] : columns) requests.push_back({name, kind, required});
  return export_table(without_gil([&] { return jobs::load_columns(source, requests, item); }));
}

ArrowTables cluster_outcomes(const nb::object& truth, const nb::object& clusters) {
  const io::TableSource truth_source = source_of(truth);
  const io::TableSource found = source_of(clusters);
  return export_tables(without_gil([&] { return jobs::cluster_outcomes(truth_source, found); }));
}

ArrowTables candidate_outcomes(const nb::object& events, const nb::object& candidates) {
  const io::EventInput input = event_input_of(events, {});
  const io::TableSource found = source_of(candidates);
  return export_tables(without_gil([&] { return jobs::outcomes_in_chosen_events(input, found); }));
}

ArrowTables event_positions(const nb::object& events, const std::string& number) {
  const io::EventInput input = event_input_of(events, number);
  return export_tables(without_gil([&] { return jobs::chosen_event_positions(input); }));
}

std::vector<std::int64_t> pair_clusters(const nb::object& first, const nb::object& second) {
  const io::TableSource first_source = source_of(first);
  const io::TableSource second_source = source_of(second);
  return without_gil([&] {
    return truth::pair_positions(io::load_cluster_positions(first_source), io::load_cluster_positions(second_source));
  });
}

}  // namespace

void bind_inspection(nb::module_& module) {
  nb::enum_<ColumnKind>(module, "ColumnKind")
      .value("int32", ColumnKind::int32)
      .value("float32", ColumnKind::float32)
      .value("float64", ColumnKind::float64)
      .value("text", ColumnKind::text)
      .value("list", ColumnKind::list);
  module.def("load_columns", load_columns);
  module.def("tpc_outcomes", cluster_outcomes);
  module.def("tpc_pair_clusters", pair_clusters);
  module.def("tpc_pad_rows", [](const nb::object& geometry) {
    return export_table(io::pad_row_table(io::load_pad_plane(source_of(geometry))));
  });
  module.def("lst_outcomes", candidate_outcomes);
  module.def("lst_event_positions", event_positions);
  module.def("lst_modules", [](const nb::object& geometry) {
    return export_table(io::module_table(io::load_tracker(source_of(geometry))));
  });
}

}  // namespace driftline::python
