#include <format>

#include "io/lst/object_truth.hpp"
#include "tracking/fit/fit_values.hpp"

namespace driftline::io {
namespace {

/// `verdict` names the one column that differs between chains and tracks.
template <class Object, class FeaturesOf>
TableBuilder labelled(const std::vector<Row<Object>>& rows, const InputNames& names, FeaturesOf features,
                      const char* verdict, bool Object::* member) {
  TableBuilder table = numbered(rows);
  table.add("eta", rows, [](const auto& row) { return direction_of(row.object.fit).eta; })
      .add("cone_eta", rows, [&](const auto& row) { return features(row).direction.eta; })
      .add("cone_phi", rows, [&](const auto& row) { return features(row).direction.phi; });
  add_truth_columns(table, rows);

  // The inputs stand twice and share their memory: by number, as released, and at the end by name.
  TableBuilder named;
  add_classifier_inputs(named, names, rows, features);
  add_embedding_inputs(named, rows, features);
  const Table inputs = named.table();
  const auto values = [&](std::size_t input) { return inputs->column(static_cast<int>(input))->chunk(0); };
  for (std::size_t i = 0; i < lst::classifier_inputs; ++i) table.add_array(std::format("classifier_{}", i), values(i));
  for (std::size_t i = 0; i < lst::embedding_inputs; ++i)
    table.add_array(std::format("embedding_{}", i), values(lst::classifier_inputs + i));
  table.add(verdict, rows, of_object(member));
  for (int i = 0; i < inputs->num_columns(); ++i) table.add_array(inputs->field(i)->name(), values(i));
  return table;
}

}  // namespace

NamedTables feature_tables(const TrackedEvents& tracked, std::size_t most_per_event) {
  NamedTables tables;
  for (const lst::ChainKind kind : lst::chain_kinds) {
    const auto rows = rows_of<lst::Chain>(tracked, collection(kind), most_per_event);
    tables[table_name(kind)] =
        labelled(rows, lst::chain_input_names, features_of(kind), "duplicate", &lst::Chain::duplicate).table();
  }
  using lst::Objects;
  using lst::Result;
  const auto rows = [&](std::vector<lst::Track> Objects::* list) {
    return rows_of<lst::Track>(tracked, collection(list), most_per_event);
  };
  const auto table_of = [](const auto& tracks, const InputNames& names, std::vector<lst::Features> Result::* features) {
    return labelled(tracks, names, features_in(features), "passed", &lst::Track::passed);
  };
  const auto tracks = rows(&Objects::tracks);
  TableBuilder table = table_of(tracks, lst::track_input_names, &Result::track_features);
  add_later_inputs(table, tracks, features_in(&Result::track_features));
  tables["tracks"] = table.table();
  tables["bare_seeds"] =
      table_of(rows(&Objects::bare_seeds), lst::bare_seed_input_names, &Result::bare_seed_features).table();
  tables["kinked_tracks"] =
      table_of(rows(&Objects::kinked_tracks), lst::kink_input_names, &Result::kinked_track_features).table();
  return tables;
}

}  // namespace driftline::io
