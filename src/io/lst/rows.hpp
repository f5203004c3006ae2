#pragma once

#include <array>
#include <vector>

#include "io/lst/tables.hpp"
#include "io/table/builder.hpp"

// The objects of several events as the rows of one table.

namespace driftline::io {

/// An object with the event that it belongs to.
template <class Object>
struct Row {
  const Object& object;
  const lst::Result& result;
  const truth::LabelledEvent& event;
  std::int64_t number;
  std::int32_t index;
};

/// `collection(result)` gives an event's objects. If there are more than `most_per_event`, evenly spaced ones are
/// taken.
template <class Object, class Collection>
std::vector<Row<Object>> rows_of(const TrackedEvents& tracked, Collection collection,
                                 std::size_t most_per_event = SIZE_MAX) {
  std::vector<Row<Object>> rows;
  for (std::size_t event = 0; event < tracked.results.size(); ++event) {
    const std::vector<Object>& objects = collection(tracked.results[event]);
    const std::size_t count = std::min(objects.size(), most_per_event);
    for (std::size_t taken = 0; taken < count; ++taken) {
      const std::size_t index = taken * objects.size() / count;
      rows.push_back({objects[index], tracked.results[event], tracked.events[event],
                      static_cast<std::int64_t>(tracked.first_number + event), static_cast<std::int32_t>(index)});
    }
  }
  return rows;
}

template <class Object>
auto collection(std::vector<Object> lst::Objects::* member) {
  return [member](const lst::Result& result) -> const std::vector<Object>& { return result.objects.*member; };
}

inline auto collection(lst::ChainKind kind) {
  return [kind](const lst::Result& result) -> const std::vector<lst::Chain>& { return result.objects.of_kind(kind); };
}

inline const char* table_name(lst::ChainKind kind) {
  return std::array{"seeded_quintuplets", "seeded_triplets", "quintuplets", "triplets",
                    "seeds"}[static_cast<std::size_t>(kind)];
}

template <class Field>
auto of_object(Field field) {
  return [field](const auto& row) { return std::invoke(field, row.object); };
}

template <class Object>
TableBuilder numbered(const std::vector<Row<Object>>& rows) {
  return TableBuilder().add("event", rows, &Row<Object>::number).add("index", rows, &Row<Object>::index);
}

inline std::array<std::int32_t, 2> hits_of(const Row<lst::MiniDoublet>& row) { return row.object.hits; }
inline std::array<std::int32_t, 4> hits_of(const Row<lst::Segment>& row) {
  const auto& inner = row.result.objects.mini_doublets[row.object.inner].hits;
  const auto& outer = row.result.objects.mini_doublets[row.object.outer].hits;
  return {inner[0], inner[1], outer[0], outer[1]};
}
inline std::vector<std::int32_t> hits_of(const Row<lst::Chain>& row) {
  const auto doublets = std::span(row.object.mini_doublets).first(row.object.length);
  return lst::hits_in(
      doublets | std::views::transform([&](std::int32_t index) { return row.result.objects.mini_doublets[index]; }));
}
inline std::vector<std::int32_t> hits_of(const Row<lst::Track>& row) { return lst::hits_in(row.object.crossings); }

template <class Object>
std::int32_t input_seed_of(const Row<Object>& row) {
  return row.object.seed < 0 ? -1 : row.result.objects.input_seeds[row.object.seed];
}

inline auto features_of(lst::ChainKind kind) {
  return [kind](const Row<lst::Chain>& row) -> const lst::Features& {
    return row.result.chain_features[static_cast<std::size_t>(kind)][row.index];
  };
}
inline auto features_in(std::vector<lst::Features> lst::Result::* list) {
  return [list](const Row<lst::Track>& row) -> const lst::Features& { return (row.result.*list)[row.index]; };
}

/// A column `prefix` + name for each of a network's inputs, which `inputs_of(row)` gives.
template <class Rows, std::size_t count, class InputsOf>
void add_inputs(TableBuilder& table, std::string_view prefix, const std::array<std::string_view, count>& names,
                const Rows& rows, InputsOf inputs_of) {
  std::array<std::vector<float>, count> columns;
  for (std::vector<float>& column : columns) column.resize(rows.size());
  for (std::size_t row = 0; row < rows.size(); ++row) {
    const std::array<float, count>& inputs = inputs_of(rows[row]);
    for (std::size_t input = 0; input < count; ++input) columns[input][row] = inputs[input];
  }
  for (std::size_t input = 0; input < count; ++input)
    table.add(std::string(prefix).append(names[input]), std::move(columns[input]));
}

using InputNames = std::array<std::string_view, lst::classifier_inputs>;

template <class Object, class FeaturesOf>
void add_classifier_inputs(TableBuilder& table, const InputNames& names, const std::vector<Row<Object>>& rows,
                           FeaturesOf features) {
  add_inputs(table, "input_", names, rows,
             [&](const Row<Object>& row) -> const auto& { return features(row).classifier; });
}

/// Those that the track classifier has from its second version.
template <class Object, class FeaturesOf>
void add_later_inputs(TableBuilder& table, const std::vector<Row<Object>>& rows, FeaturesOf features) {
  add_inputs(table, "input_", lst::added_track_input_names, rows,
             [&](const Row<Object>& row) -> const auto& { return features(row).added; });
}

/// Not called embedding_, by which released programs find the numbered columns.
template <class Object, class FeaturesOf>
void add_embedding_inputs(TableBuilder& table, const std::vector<Row<Object>>& rows, FeaturesOf features) {
  add_inputs(table, "embedded_", lst::embedding_input_names, rows,
             [&](const Row<Object>& row) -> const auto& { return features(row).embedding; });
}

}  // namespace driftline::io
