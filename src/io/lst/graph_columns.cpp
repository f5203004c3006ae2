#include "io/lst/graph_columns.hpp"

#include <cmath>
#include <format>

#include "driftline/error.hpp"
#include "driftline/nn/evaluator.hpp"
#include "io/lst/object_truth.hpp"
#include "io/table/passed_table.hpp"

namespace driftline::io {
namespace {

void extend(Table& table, const TableBuilder& more) { table = with_columns(table, more.table()); }

Table event_particle_table(const TrackedEvents& tracked) {
  using truth::Particle;
  std::vector<Row<Particle>> rows;
  for (std::size_t event = 0; event < tracked.results.size(); ++event) {
    const auto number = static_cast<std::int64_t>(tracked.first_number + event);
    for (std::int32_t index = 0; const Particle& particle : tracked.events[event].truth.particles)
      rows.push_back({particle, tracked.results[event], tracked.events[event], number, index++});
  }
  return numbered(rows)
      .add("pt", rows, of_object(&Particle::pt))
      .add("eta", rows, of_object(&Particle::eta))
      .add("phi", rows, of_object(&Particle::phi))
      .add("charge", rows, of_object(&Particle::charge))
      .add("pdg_id", rows, of_object(&Particle::pdg_id))
      .add("collision", rows, of_object(&Particle::collision))
      .add("bunch_crossing", rows, of_object(&Particle::bunch_crossing))
      .add("vertex_x", rows, [](const auto& row) { return row.object.vertex.x; })
      .add("vertex_y", rows, [](const auto& row) { return row.object.vertex.y; })
      .add("vertex_z", rows, [](const auto& row) { return row.object.vertex.z; })
      .table();
}

/// In doubles, so that rounding hides how one library's functions differ from another's.
struct DoubletPoints {
  lst::Vector3<double> anchor;
  lst::Vector3<double> partner;
  const lst::Module& module;

  [[nodiscard]] double radius() const { return std::hypot(anchor.x, anchor.y); }

  /// How far across the strips the outer hit lies from a straight line from the origin, positive anticlockwise. A
  /// difference in azimuth would instead be swamped by the length of the strips.
  [[nodiscard]] double bend() const {
    const auto [u, v] = std::pair(module.across, module.along);
    const lst::Vector3<float> normal{u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x};
    const auto dot = [](const auto& a, const auto& b) { return a.x * b.x + a.y * b.y + a.z * b.z; };
    const double reach = dot(partner, normal) / dot(anchor, normal);
    const double miss = dot(partner, u) - reach * dot(anchor, u);
    const bool is_anticlockwise = anchor.x * u.y - anchor.y * u.x > 0;
    return is_anticlockwise == (reach > 1) ? miss : -miss;
  }
};

TableBuilder doublet_features(const TrackedEvents& tracked, std::span<const lst::Module> modules) {
  const auto rows = rows_of<lst::MiniDoublet>(tracked, collection(&lst::Objects::mini_doublets));
  std::vector<DoubletPoints> points;
  points.reserve(rows.size());
  for (const auto& row : rows) {
    const lst::Event& event = row.event.event;
    const auto [anchor, partner] = row.object.hits;
    points.push_back({{event.x[anchor], event.y[anchor], event.z[anchor]},
                      {event.x[partner], event.y[partner], event.z[partner]},
                      modules[row.object.module]});
  }
  TableBuilder table;
  const auto add = [&](const char* name, auto value) {
    table.add(name, points, [&](const DoubletPoints& own) { return static_cast<float>(value(own)); });
  };
  add("anchor_x", [](const auto& own) { return own.anchor.x; });
  add("anchor_y", [](const auto& own) { return own.anchor.y; });
  add("anchor_z", [](const auto& own) { return own.anchor.z; });
  add("partner_x", [](const auto& own) { return own.partner.x; });
  add("partner_y", [](const auto& own) { return own.partner.y; });
  add("partner_z", [](const auto& own) { return own.partner.z; });
  add("r", [](const auto& own) { return own.radius(); });
  add("eta", [](const auto& own) { return std::asinh(own.anchor.z / own.radius()); });
  add("phi", [](const auto& own) { return std::atan2(own.anchor.y, own.anchor.x); });
  add("bend", [](const auto& own) { return own.bend(); });
  add("cell_length",
      [](const auto& own) { return std::min(own.module.sensors[0].cell_length, own.module.sensors[1].cell_length); });
  return table;
}

TableBuilder segment_features(const TrackedEvents& tracked) {
  using Chord = lst::Chord<float>;
  const auto rows = rows_of<lst::Segment>(tracked, collection(&lst::Objects::segments));
  TableBuilder table;
  for (const auto& [name, member] : {std::pair("length", &Chord::length),
                                     {"direction_x", &Chord::x},
                                     {"direction_y", &Chord::y},
                                     {"cot", &Chord::cot},
                                     {"direction_variance", &Chord::direction_variance},
                                     {"cot_variance", &Chord::cot_variance},
                                     {"curvature_variance", &Chord::curvature_variance}})
    table.add(name, rows, [&](const auto& row) { return row.object.chord.*member; });
  return table.add("chi2", rows, of_object(&lst::Segment::cost));
}

void add_latent_columns(TableBuilder& table, const std::vector<Row<lst::Chain>>& rows, lst::ChainKind kind,
                        const nn::Network& embedding) {
  if (embedding.inputs() != lst::embedding_inputs) {
    throw InputError(std::format("the {} embedding has {} inputs, and must have {}", name_of(kind), embedding.inputs(),
                                 lst::embedding_inputs));
  }
  nn::Batch inputs;
  nn::Batch outputs;
  inputs.reshape(lst::embedding_inputs, rows.size());
  for (std::size_t input = 0; input < lst::embedding_inputs; ++input) {
    std::ranges::transform(rows, inputs.feature(input),
                           [&](const auto& row) { return features_of(kind)(row).embedding[input]; });
  }
  const nn::Evaluator evaluate;
  evaluate(embedding, inputs, outputs);
  for (std::size_t output = 0; output < embedding.outputs(); ++output) {
    table.add(std::format("latent_{}", output),
              std::vector<float>(outputs.feature(output), outputs.feature(output) + rows.size()));
  }
}

}  // namespace

void add_object_truth(NamedTables& tables, const TrackedEvents& tracked) {
  const auto label = [&](const char* name, const auto& rows) {
    TableBuilder truth;
    extend(tables.at(name), add_truth_columns(truth, rows));
  };
  label("mini_doublets", rows_of<lst::MiniDoublet>(tracked, collection(&lst::Objects::mini_doublets)));
  label("segments", rows_of<lst::Segment>(tracked, collection(&lst::Objects::segments)));
  for (const lst::ChainKind kind : lst::chain_kinds)
    label(table_name(kind), rows_of<lst::Chain>(tracked, collection(kind)));
  label("tracks", rows_of<lst::Track>(tracked, collection(&lst::Objects::tracks)));
  tables["particles"] = event_particle_table(tracked);
}

void add_object_features(NamedTables& tables, const TrackedEvents& tracked, std::span<const lst::Module> modules,
                         const lst::Networks& networks) {
  extend(tables.at("mini_doublets"), doublet_features(tracked, modules));
  extend(tables.at("segments"), segment_features(tracked));
  for (const lst::ChainKind kind : lst::chain_kinds) {
    const auto rows = rows_of<lst::Chain>(tracked, collection(kind));
    TableBuilder table;
    table.add_lists("mini_doublets", rows,
                    [](const auto& row) { return std::span(row.object.mini_doublets).first(row.object.length); });
    if (kind == lst::ChainKind::quintuplet && networks.quintuplet_embedding)
      add_latent_columns(table, rows, kind, *networks.quintuplet_embedding);
    if (kind == lst::ChainKind::seed && networks.seed_embedding)
      add_latent_columns(table, rows, kind, *networks.seed_embedding);
    extend(tables.at(table_name(kind)), table);
  }
}

}  // namespace driftline::io
