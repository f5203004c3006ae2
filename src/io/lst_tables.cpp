#include "io/lst_tables.hpp"

#include <cmath>
#include <format>

#include "driftline/sim/lst_score.hpp"
#include "io/table_builder.hpp"
#include "lst/fit_values.hpp"

namespace driftline::io {
namespace {

using lst::Candidate;
using lst::Chain;
using Integers = std::vector<std::int64_t>;

/// An object with the event that it belongs to.
template <class Object>
struct Row {
  const Object& object;
  const lst::Result& result;
  const sim::LabelledEvent& event;
  std::int64_t number;
  std::int32_t index;
};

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

template <class Object, class Field>
auto of_object(Field field) {
  return [field](const Row<Object>& row) { return std::invoke(field, row.object); };
}

template <class Object>
TableBuilder numbered(const std::vector<Row<Object>>& rows) {
  return TableBuilder().add("event", rows, &Row<Object>::number).add("index", rows, &Row<Object>::index);
}

/// A column of the lists that `append(row, values)` makes.
template <class Rows, class Append>
void add_lists(TableBuilder& table, const std::string& name, const Rows& rows, Append append) {
  Integers offsets{0};
  Integers values;
  for (const auto& row : rows) {
    append(row, values);
    offsets.push_back(std::ssize(values));
  }
  table.add_lists(name, std::move(offsets), std::move(values));
}

/// In the order of lst::Result::features.
constexpr std::array<std::pair<const char*, std::vector<Chain> lst::Objects::*>, 5> chain_kinds{
    {{"triplets", &lst::Objects::triplets},
     {"quintuplets", &lst::Objects::quintuplets},
     {"seeds", &lst::Objects::seeds},
     {"seeded_quintuplets", &lst::Objects::seeded_quintuplets},
     {"seeded_triplets", &lst::Objects::seeded_triplets}}};

std::vector<std::int32_t> hits_of(const Row<Chain>& row) {
  std::vector<std::int32_t> hits;
  for (int layer = 0; layer < row.object.length; ++layer) {
    for (const std::int32_t hit : row.result.objects.mini_doublets[row.object.mini_doublets[layer]].hits)
      hits.push_back(hit);
  }
  return hits;
}

std::int32_t input_seed_of(const Row<Chain>& row) {
  return row.object.seed < 0 ? -1 : row.result.objects.input_seeds[row.object.seed];
}

Table chain_table(const std::vector<Row<Chain>>& rows) {
  TableBuilder table = numbered(rows);
  const auto add = [&](const char* name, auto field) { table.add(name, rows, of_object<Chain>(field)); };
  add("constituent_0", [](const Chain& chain) { return chain.constituents[0]; });
  add("constituent_1", [](const Chain& chain) { return chain.constituents[1]; });
  table.add("seed", rows, input_seed_of);
  add_lists(table, "hits", rows, [](const Row<Chain>& row, Integers& values) {
    std::ranges::copy(hits_of(row), std::back_inserter(values));
  });
  add("curvature", [](const Chain& chain) { return chain.fit.curvature; });
  add("eta", [](const Chain& chain) { return direction_of(chain.fit).eta; });
  add("phi", [](const Chain& chain) { return direction_of(chain.fit).phi; });
  add("d0", [](const Chain& chain) { return chain.fit.d0; });
  add("z0", [](const Chain& chain) { return chain.fit.z0; });
  add("chi2", [](const Chain& chain) { return chi2_of(chain.fit); });
  add("score", &Chain::score);
  add("tight", &Chain::tight);
  add("duplicate", &Chain::duplicate);
  return table.table();
}

struct ChainTruth {
  std::int32_t particle = -1;
  float purity = 0;
  float pt = 0;
  float vertex_radius = 0;
};

ChainTruth truth_of(const Row<Chain>& row) {
  const std::vector<std::int32_t> hits = hits_of(row);
  const lst::Seed* seed = row.object.seed < 0 ? nullptr : &row.event.event.seeds[input_seed_of(row)];
  const std::vector<sim::Match> matches = sim::matches_of(row.event.truth, hits, seed);
  if (matches.empty()) return {};
  const sim::Particle& particle = row.event.truth.particles[matches[0].particle];
  const auto length = static_cast<float>(std::ssize(hits) + (seed ? seed->hit_count : 0));
  return {matches[0].particle, static_cast<float>(matches[0].true_hits) / length, particle.pt,
          std::hypot(particle.vertex.x, particle.vertex.y)};
}

}  // namespace

Table candidate_table(const TrackedEvents& tracked) {
  using CandidateRow = Row<Candidate>;
  const auto rows =
      rows_of<Candidate>(tracked, [](const lst::Result& result) -> const auto& { return result.candidates; });
  TableBuilder table;
  const auto add = [&](const char* name, auto field) { table.add(name, rows, of_object<Candidate>(field)); };
  const auto add_by_layer = [&](const char* name, auto append) {
    add_lists(table, name, rows, [&](const CandidateRow& row, Integers& values) {
      for (int layer = 0; layer < row.object.layer_count; ++layer) append(row.object, layer, values);
    });
  };
  table.add("event", rows, &CandidateRow::number);
  table.add_text("type", rows, [](const CandidateRow& row) { return name_of(row.object.type); });
  add("seed", &Candidate::seed);
  add_by_layer("hits", [](const Candidate& c, int layer, Integers& values) {
    values.insert(values.end(), c.hits[layer].begin(), c.hits[layer].end());
  });
  add("pt", &Candidate::pt);
  add("eta", &Candidate::eta);
  add("phi", &Candidate::phi);
  add("charge", &Candidate::charge);
  add("index", &Candidate::index);
  add("constituent_0", [](const Candidate& c) { return c.constituents[0]; });
  add("constituent_1", [](const Candidate& c) { return c.constituents[1]; });
  add_lists(table, "seed_hits", rows, [](const CandidateRow& row, Integers& values) {
    if (row.object.seed < 0) return;
    const lst::Seed& seed = row.event.event.seeds[row.object.seed];
    for (int hit = 0; hit < seed.hit_count; ++hit) values.push_back(seed.hits[hit].index);
  });
  add_by_layer("layers", [](const Candidate& c, int layer, Integers& values) { values.push_back(c.layers[layer]); });
  add_by_layer("modules", [](const Candidate& c, int layer, Integers& values) { values.push_back(c.modules[layer]); });
  add("centre_x", &Candidate::centre_x);
  add("centre_y", &Candidate::centre_y);
  add("radius", &Candidate::radius);
  return table.add("run", rows, [](const CandidateRow& row) { return row.event.event.id.run; })
      .add("lumi", rows, [](const CandidateRow& row) { return row.event.event.id.lumi; })
      .add("event_number", rows, [](const CandidateRow& row) { return row.event.event.id.event; })
      .table();
}

NamedTables object_tables(const TrackedEvents& tracked, const lst::TrackFinder& finder) {
  using lst::MiniDoublet;
  using lst::Segment;
  const auto modules = finder.geometry().modules();
  const auto doublets = rows_of<MiniDoublet>(tracked, collection(&lst::Objects::mini_doublets));
  const auto segments = rows_of<Segment>(tracked, collection(&lst::Objects::segments));
  NamedTables tables{
      {"mini_doublets", numbered(doublets)
                            .add("module", doublets, [&](const auto& row) { return modules[row.object.module].id; })
                            .add("layer", doublets, [&](const auto& row) { return modules[row.object.module].layer; })
                            .add("anchor", doublets, [](const auto& row) { return row.object.hits[0]; })
                            .add("partner", doublets, [](const auto& row) { return row.object.hits[1]; })
                            .table()},
      {"segments", numbered(segments)
                       .add("inner", segments, of_object<Segment>(&Segment::inner))
                       .add("outer", segments, of_object<Segment>(&Segment::outer))
                       .add("curvature", segments, [](const auto& row) { return row.object.chord.curvature; })
                       .table()}};
  for (const auto& [name, member] : chain_kinds)
    tables[name] = chain_table(rows_of<Chain>(tracked, collection(member)));
  return tables;
}

NamedTables feature_tables(const TrackedEvents& tracked, std::size_t most_per_event) {
  NamedTables tables;
  for (std::size_t kind = 0; kind < chain_kinds.size(); ++kind) {
    const auto rows = rows_of<Chain>(tracked, collection(chain_kinds[kind].second), most_per_event);
    const auto features = rows | std::views::transform([kind](const Row<Chain>& row) -> const lst::Features& {
                            return row.result.features[kind][row.index];
                          });
    std::vector<ChainTruth> truth(rows.size());
    std::ranges::transform(rows, truth.begin(), truth_of);
    TableBuilder table = numbered(rows);
    table.add("duplicate", rows, of_object<Chain>(&Chain::duplicate))
        .add("tight", rows, of_object<Chain>(&Chain::tight))
        .add("eta", rows, [](const Row<Chain>& row) { return direction_of(row.object.fit).eta; })
        .add("cone_eta", features, [](const lst::Features& own) { return own.direction.eta; })
        .add("cone_phi", features, [](const lst::Features& own) { return own.direction.phi; })
        .add("particle", truth, &ChainTruth::particle)
        .add("purity", truth, &ChainTruth::purity)
        .add("true_pt", truth, &ChainTruth::pt)
        .add("vertex_radius", truth, &ChainTruth::vertex_radius);
    for (std::size_t i = 0; i < lst::classifier_inputs; ++i) {
      table.add(std::format("classifier_{}", i), features, [i](const lst::Features& own) { return own.classifier[i]; });
    }
    for (std::size_t i = 0; i < lst::embedding_inputs; ++i) {
      table.add(std::format("embedding_{}", i), features, [i](const lst::Features& own) { return own.embedding[i]; });
    }
    tables[chain_kinds[kind].first] = table.table();
  }
  return tables;
}

}  // namespace driftline::io
