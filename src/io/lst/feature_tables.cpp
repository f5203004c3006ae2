#include <cmath>
#include <format>

#include "driftline/truth/tracker/score.hpp"
#include "io/lst/rows.hpp"
#include "lst/rules/fit_values.hpp"

namespace driftline::io {
namespace {

struct Truth {
  std::int32_t particle = -1;
  float purity = 0;
  float pt = 0;
  float vertex_radius = 0;
};

template <class Object>
Truth truth_of(const Row<Object>& row) {
  const std::vector<std::int32_t> hits = hits_of(row);
  const lst::Seed* seed = row.object.seed < 0 ? nullptr : &row.event.event.seeds[input_seed_of(row)];
  const std::vector<truth::Match> matches = truth::matches_of(row.event.truth, hits, seed);
  if (matches.empty()) return {};
  const truth::Particle& particle = row.event.truth.particles[matches[0].particle];
  const auto length = static_cast<float>(std::ssize(hits) + (seed ? seed->hit_count : 0));
  return {matches[0].particle, static_cast<float>(matches[0].true_hits) / length, particle.pt,
          std::hypot(particle.vertex.x, particle.vertex.y)};
}

template <class Object, class FeaturesOf>
TableBuilder labelled(const std::vector<Row<Object>>& rows, FeaturesOf features_of) {
  std::vector<lst::Features> features(rows.size());
  std::vector<Truth> truth(rows.size());
  std::ranges::transform(rows, features.begin(), features_of);
  std::ranges::transform(rows, truth.begin(), truth_of<Object>);
  TableBuilder table = numbered(rows);
  table.add("eta", rows, [](const auto& row) { return direction_of(row.object.fit).eta; })
      .add("cone_eta", features, [](const lst::Features& own) { return own.direction.eta; })
      .add("cone_phi", features, [](const lst::Features& own) { return own.direction.phi; })
      .add("particle", truth, &Truth::particle)
      .add("purity", truth, &Truth::purity)
      .add("true_pt", truth, &Truth::pt)
      .add("vertex_radius", truth, &Truth::vertex_radius);
  for (std::size_t i = 0; i < lst::classifier_inputs; ++i) {
    table.add(std::format("classifier_{}", i), features, [i](const lst::Features& own) { return own.classifier[i]; });
  }
  for (std::size_t i = 0; i < lst::embedding_inputs; ++i) {
    table.add(std::format("embedding_{}", i), features, [i](const lst::Features& own) { return own.embedding[i]; });
  }
  return table;
}

}  // namespace

NamedTables feature_tables(const TrackedEvents& tracked, std::size_t most_per_event) {
  NamedTables tables;
  for (const lst::ChainKind kind : lst::chain_kinds) {
    const auto rows = rows_of<lst::Chain>(tracked, collection(kind), most_per_event);
    tables[table_name(kind)] = labelled(rows,
                                        [kind](const auto& row) {
                                          return row.result.chain_features[static_cast<std::size_t>(kind)][row.index];
                                        })
                                   .add("duplicate", rows, of_object(&lst::Chain::duplicate))
                                   .table();
  }
  const auto tracks = rows_of<lst::Track>(tracked, collection(&lst::Objects::tracks), most_per_event);
  tables["tracks"] = labelled(tracks, [](const auto& row) { return row.result.track_features[row.index]; })
                         .add("passed", tracks, of_object(&lst::Track::passed))
                         .table();
  return tables;
}

}  // namespace driftline::io
