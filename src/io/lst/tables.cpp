#include "io/lst/tables.hpp"

#include <format>

#include "io/lst/rows.hpp"
#include "tracking/fit/fit_values.hpp"

namespace driftline::io {
namespace {

using lst::Candidate;
using lst::Chain;
using lst::Track;

template <class Object>
TableBuilder fitted(const std::vector<Row<Object>>& rows) {
  TableBuilder table = numbered(rows);
  const auto add = [&](const char* name, auto field) {
    table.add(name, rows, [&](const Row<Object>& row) { return field(row.object.fit); });
  };
  table.add("seed", rows, input_seed_of<Object>);
  table.add_lists("hits", rows, [](const Row<Object>& row) { return hits_of(row); });
  add("curvature", [](const auto& fit) { return fit.curvature; });
  add("eta", [](const auto& fit) { return direction_of(fit).eta; });
  add("phi", [](const auto& fit) { return direction_of(fit).phi; });
  add("d0", [](const auto& fit) { return fit.d0; });
  add("z0", [](const auto& fit) { return fit.z0; });
  add("chi2", tracking::chi2_of);
  return table.add("score", rows, of_object(&Object::score));
}

Table chain_table(const TrackedEvents& tracked, lst::ChainKind kind) {
  const auto rows = rows_of<Chain>(tracked, collection(kind));
  TableBuilder table = fitted(rows);
  table.add("constituent_0", rows, [](const auto& row) { return row.object.constituents[0]; })
      .add("constituent_1", rows, [](const auto& row) { return row.object.constituents[1]; })
      .add("tight", rows, of_object(&Chain::tight))
      .add("duplicate", rows, of_object(&Chain::duplicate));
  const bool is_seed = kind == lst::ChainKind::seed;
  if (!is_seed) add_classifier_inputs(table, lst::chain_input_names, rows, features_of(kind));
  if (is_seed || kind == lst::ChainKind::quintuplet) add_embedding_inputs(table, rows, features_of(kind));
  return table.table();
}

Table track_table(const std::vector<Row<Track>>& rows) {
  TableBuilder table = fitted(rows);
  table.add_lists("holes", rows, of_object(&Track::holes));
  table.add_text("built_as", rows, [](const auto& row) { return name_of(row.object.built_as); })
      .add("chain", rows, of_object(&Track::index))
      .add("passed", rows, of_object(&Track::passed));
  const auto features = features_in(&lst::Result::track_features);
  add_classifier_inputs(table, lst::track_input_names, rows, features);
  add_later_inputs(table, rows, features);
  return table.table();
}

}  // namespace

Table candidate_table(const TrackedEvents& tracked) {
  const auto rows =
      rows_of<Candidate>(tracked, [](const lst::Result& result) -> const auto& { return result.candidates; });
  TableBuilder table;
  const auto add = [&](const char* name, auto field) { table.add(name, rows, of_object(field)); };
  const auto add_floats = [&](std::initializer_list<std::pair<const char*, float Candidate::*>> fields) {
    for (const auto& [name, field] : fields) add(name, field);
  };
  table.add("event", rows, &Row<Candidate>::number);
  table.add_text("type", rows, [](const auto& row) { return name_of(row.object.type); });
  add("seed", &Candidate::seed);
  table.add_lists("hits", rows, [](const auto& row) { return lst::hits_in(row.object.modules); });
  add_floats({{"pt", &Candidate::pt},
              {"eta", &Candidate::eta},
              {"phi", &Candidate::phi},
              {"d0", &Candidate::d0},
              {"z0", &Candidate::z0}});
  add("charge", &Candidate::charge);
  add_floats({{"pt_error", &Candidate::pt_error},
              {"eta_error", &Candidate::eta_error},
              {"phi_error", &Candidate::phi_error},
              {"d0_error", &Candidate::d0_error},
              {"z0_error", &Candidate::z0_error},
              {"chi2", &Candidate::chi2}});
  add("ndof", &Candidate::degrees_of_freedom);
  table.add_text("built_as", rows, [](const auto& row) { return name_of(row.object.built_as); });
  add("index", &Candidate::index);
  add("constituent_0", [](const Candidate& candidate) { return candidate.constituents[0]; });
  add("constituent_1", [](const Candidate& candidate) { return candidate.constituents[1]; });
  table.add_lists("seed_hits", rows, [](const Row<Candidate>& row) {
    const lst::Seed* seed = row.object.seed < 0 ? nullptr : &row.event.event.seeds[row.object.seed];
    return (seed ? std::span(seed->hits).first(seed->hit_count) : std::span<const lst::SeedHit>{}) |
           std::views::transform(&lst::SeedHit::index);
  });
  table.add_lists("layers", rows,
                  [](const auto& row) { return row.object.modules | std::views::transform(&lst::ModuleHits::layer); });
  table.add_lists("modules", rows,
                  [](const auto& row) { return row.object.modules | std::views::transform(&lst::ModuleHits::module); });
  add_floats({{"centre_x", &Candidate::centre_x}, {"centre_y", &Candidate::centre_y}, {"radius", &Candidate::radius}});
  table.add("run", rows, [](const auto& row) { return row.event.event.id.run; })
      .add("lumi", rows, [](const auto& row) { return row.event.event.id.lumi; })
      .add("event_number", rows, [](const auto& row) { return row.event.event.id.event; });
  add_floats({{"kink_radius", &Candidate::kink_radius},
              {"pt_after_kink", &Candidate::pt_after_kink},
              {"qop", &Candidate::charge_over_p}});
  const auto& names = lst::covariance_parameters;
  for (std::size_t i = 0, place = 0; i < names.size(); ++i) {
    for (std::size_t j = 0; j <= i; ++j)
      add(std::format("cov_{}_{}", names[j], names[i]).c_str(),
          [own = place++](const Candidate& candidate) { return candidate.covariance[own]; });
  }
  return table.table();
}

NamedTables object_tables(const TrackedEvents& tracked, std::span<const lst::Module> modules) {
  using lst::MiniDoublet;
  using lst::Segment;
  const auto doublets = rows_of<MiniDoublet>(tracked, collection(&lst::Objects::mini_doublets));
  const auto segments = rows_of<Segment>(tracked, collection(&lst::Objects::segments));
  NamedTables tables;
  tables["mini_doublets"] =
      numbered(doublets)
          .add("module", doublets, [&](const auto& row) { return modules[row.object.module].id; })
          .add("layer", doublets, [&](const auto& row) { return modules[row.object.module].layer; })
          .add("anchor", doublets, [](const auto& row) { return row.object.hits[0]; })
          .add("partner", doublets, [](const auto& row) { return row.object.hits[1]; })
          .table();
  tables["segments"] = numbered(segments)
                           .add("inner", segments, of_object(&Segment::inner))
                           .add("outer", segments, of_object(&Segment::outer))
                           .add("curvature", segments, [](const auto& row) { return row.object.chord.curvature; })
                           .table();
  for (const lst::ChainKind kind : lst::chain_kinds) tables[table_name(kind)] = chain_table(tracked, kind);
  tables["tracks"] = track_table(rows_of<Track>(tracked, collection(&lst::Objects::tracks)));
  return tables;
}

}  // namespace driftline::io
