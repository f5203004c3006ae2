#include "io/lst/graph_columns.hpp"
#include "io/lst/ntuple.hpp"
#include "jobs/lst/batches.hpp"
#include "jobs/lst/matching.hpp"

namespace driftline::jobs {
namespace {

std::vector<truth::ScoredCandidate> scored_candidates_of(const lst::Result& result) {
  std::vector<truth::ScoredCandidate> scored;
  scored.reserve(result.candidates.size());
  for (const lst::Candidate& own : result.candidates)
    scored.push_back({std::string(name_of(own.type)), own.seed, lst::hits_in(own.modules), own.pt, own.eta, own.phi});
  return scored;
}

io::Table ntuple_of(const EventBatch& batch, const std::string& input) {
  std::vector<io::Table> entries;
  entries.reserve(batch.results.size());
  for (std::size_t i = 0; i < batch.results.size(); ++i)
    entries.push_back(
        io::ntuple_entry(batch.first_number + i, batch.events[i], scored_candidates_of(batch.results[i]), true));
  return io::joined_ntuple(entries, true, input);
}

io::Table candidates_of(const EventBatch& batch, bool with_truth) {
  io::Table table = io::candidate_table(batch.tracked());
  if (!with_truth) return table;
  std::vector<truth::Association> associations;
  for (std::size_t i = 0; i < batch.results.size(); ++i) {
    std::ranges::move(truth::associate(batch.events[i], scored_candidates_of(batch.results[i])),
                      std::back_inserter(associations));
  }
  return with_match_flags(table, associations);
}

}  // namespace

NamedTables tables_of(const EventBatch& batch, const LstJob& job, const io::EventInput& input, bool with_stages,
                      const LstExtras& extras) {
  NamedTables tables;
  if (with_stages) {
    const std::span<const lst::Module> modules = job.finder().geometry().modules();
    tables = io::object_tables(batch.tracked(), modules);
    if (extras.features) io::add_object_features(tables, batch.tracked(), modules, job.networks());
    if (extras.truth) io::add_object_truth(tables, batch.tracked());
  }
  tables["candidates"] = extras.ntuple ? job.with_provenance(ntuple_of(batch, input.name()), input.events, ntuple_tree)
                                       : job.with_provenance(candidates_of(batch, extras.truth), input.events);
  return tables;
}

}  // namespace driftline::jobs
