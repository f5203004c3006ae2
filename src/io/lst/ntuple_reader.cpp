#include <format>

#include "driftline/error.hpp"
#include "driftline/lst/candidate.hpp"
#include "io/lst/ntuple.hpp"
#include "io/table/builder.hpp"
#include "io/table/columns.hpp"
#include "io/table/entry_cursor.hpp"
#include "io/table/formats.hpp"

namespace driftline::io {
namespace {

/// As plain_name spells them.
constexpr std::array<WantedColumn, 14> ntuple_branches{{{"file"},
                                                        {"trkntupentry"},
                                                        {"sim_pt"},
                                                        {"sim_trkntupidx"},
                                                        {"sim_tcidx"},
                                                        {"tc_pt"},
                                                        {"tc_eta"},
                                                        {"tc_phi"},
                                                        {"tc_type"},
                                                        {"tc_simidx"},
                                                        {"tc_matched_simidx"},
                                                        {"tc_seedidx"},
                                                        {"tc_seedhitidx"},
                                                        {"tc_ph2hitidx"}}};

struct NtupleRow {
  std::size_t entry;
  std::int64_t event;
  truth::ScoredCandidate candidate;
  std::vector<std::int32_t> seed_hits;
  std::int32_t particle;
};

template <class Values>
Values one_for_each(std::string_view leader, std::size_t count, std::string_view name, Values values) {
  if (values.size() == count) return values;
  throw InputError(std::format("{}: its length is {}, but that of {} is {}", name, values.size(), leader, count));
}

std::string type_named_by(std::int32_t code) {
  for (const lst::CandidateType type : lst::candidate_types) {
    if (static_cast<std::int32_t>(type) == code) return std::string(name_of(type));
  }
  throw InputError(std::format("tc_type: {} is the code of no type of candidate", code));
}

/// Earlier releases of LST list each candidate's particles. Later ones name the best of each side for the other.
std::vector<std::vector<std::int32_t>> stated_particles(EntryCursor& entry, std::size_t count) {
  std::vector<std::vector<std::int32_t>> stated(count);
  if (entry.has("tc_matched_simIdx")) {
    const IndexLists lists = one_for_each("tc_pt", count, "tc_matched_simIdx", entry.lists("tc_matched_simIdx"));
    for (std::size_t i = 0; i < count; ++i) stated[i].assign(lists[i].begin(), lists[i].end());
    return stated;
  }
  const auto best = one_for_each("tc_pt", count, "tc_simIdx", entry.numbers<std::int32_t>("tc_simIdx"));
  for (std::size_t i = 0; i < count; ++i) {
    if (best[i] >= 0) stated[i].push_back(best[i]);
  }
  const auto particles = entry.numbers<std::int32_t>("sim_trkNtupIdx");
  const auto finders =
      one_for_each("sim_trkNtupIdx", particles.size(), "sim_tcIdx", entry.numbers<std::int32_t>("sim_tcIdx"));
  for (std::size_t i = 0; i < finders.size(); ++i) {
    if (finders[i] < 0) continue;
    if (std::cmp_greater_equal(finders[i], count))
      throw InputError(std::format("sim_tcIdx[{}]: the index {} is beyond tc_pt", i, finders[i]));
    if (std::ranges::count(stated[finders[i]], particles[i]) == 0) stated[finders[i]].push_back(particles[i]);
  }
  return stated;
}

Ntuple::Entry take_ntuple_entry(EntryCursor& entry, std::size_t number, std::vector<NtupleRow>& rows) {
  const auto pt = entry.numbers<float>("tc_pt");
  const auto each = [&](const char* name, auto values) {
    return one_for_each("tc_pt", pt.size(), name, std::move(values));
  };
  const auto eta = each("tc_eta", entry.numbers<float>("tc_eta"));
  const auto phi = each("tc_phi", entry.numbers<float>("tc_phi"));
  const auto types = each("tc_type", entry.numbers<std::int32_t>("tc_type"));
  const auto stated = stated_particles(entry, pt.size());
  const auto event = static_cast<std::int64_t>(entry.scalar_or<std::uint64_t>("trkNtupEntry", number));
  Ntuple::Entry result{entry.numbers<float>("sim_pt"), std::ssize(rows)};
  for (std::size_t i = 0; i < pt.size(); ++i) {
    rows.push_back({.entry = number,
                    .event = event,
                    .candidate = {type_named_by(types[i]), -1, {}, pt[i], eta[i], phi[i], stated[i]},
                    .particle = stated[i].empty() ? -1 : stated[i].front()});
  }
  const std::span own = std::span(rows).last(pt.size());
  if (entry.has("tc_seedIdx")) {
    const auto seeds = each("tc_seedIdx", entry.numbers<std::int32_t>("tc_seedIdx"));
    const IndexLists seed_hits = each("tc_seedHitIdx", entry.lists("tc_seedHitIdx"));
    const IndexLists hits = each("tc_ph2HitIdx", entry.lists("tc_ph2HitIdx"));
    for (std::size_t i = 0; i < own.size(); ++i) {
      own[i].candidate.seed = std::max(seeds[i], -1);
      own[i].candidate.hits.assign(hits[i].begin(), hits[i].end());
      own[i].candidate.particles.reset();
      own[i].seed_hits.assign(seed_hits[i].begin(), seed_hits[i].end());
    }
  }
  for (const NtupleRow& row : own) result.candidates.push_back(row.candidate);
  return result;
}

Table flattened(std::span<const NtupleRow> rows, const Columns& entries, bool has_hits) {
  TableBuilder table;
  if (entries.has("file")) {
    const std::vector<std::string> files = entries.get_text("file");
    table.add_text("file", rows, [&](const NtupleRow& row) { return files[row.entry]; });
  }
  table.add("event", rows, &NtupleRow::event);
  table.add_text("type", rows, [](const NtupleRow& row) { return row.candidate.type; });
  if (has_hits) {
    table.add("seed", rows, [](const NtupleRow& row) { return row.candidate.seed; })
        .add_lists("hits", rows, [](const NtupleRow& row) { return row.candidate.hits; })
        .add_lists("seed_hits", rows, [](const NtupleRow& row) { return row.seed_hits; });
  }
  return table.add("pt", rows, [](const NtupleRow& row) { return static_cast<float>(row.candidate.pt); })
      .add("eta", rows, [](const NtupleRow& row) { return static_cast<float>(row.candidate.eta); })
      .add("phi", rows, [](const NtupleRow& row) { return static_cast<float>(row.candidate.phi); })
      .add("particle", rows, &NtupleRow::particle)
      .table();
}

std::optional<Ntuple> ntuple_in(const Table& table) {
  const Columns columns(table, "entry");
  const arrow::ChunkedArray* pt = columns.find("tc_pt");
  if (pt == nullptr || !arrow::is_list(pt->type()->id())) return std::nullopt;
  EntryCursor entry(open_memory(table));
  Ntuple ntuple{.has_hits = entry.has("tc_seedIdx")};
  std::vector<NtupleRow> rows;
  take_ntuple_entry(entry, 0, rows);  // Before the first entry this opens the branches, and finds any that is missing.
  const Executor one_thread(1);
  for (std::size_t number = 0; number < entry.entries(); ++number) {
    naming(std::format("entry {}", number), [&] {
      entry.advance(0, one_thread);
      ntuple.entries.push_back(take_ntuple_entry(entry, number, rows));
    });
  }
  ntuple.table = flattened(rows, columns, ntuple.has_hits);
  return ntuple;
}

}  // namespace

std::optional<Ntuple> read_ntuple(const TableSource& source) {
  if (const Table* table = std::get_if<Table>(&source)) return ntuple_in(*table);
  const auto& path = std::get<std::filesystem::path>(source);
  return naming(path.string(), [&] {
    return holds_nested_lists(path) ? ntuple_in(read_any_table(path, ntuple_branches)) : std::nullopt;
  });
}

}  // namespace driftline::io
