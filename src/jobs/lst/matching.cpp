#include "jobs/lst/matching.hpp"

#include <arrow/compute/api_vector.h>
#include <arrow/datum.h>
#include <arrow/util/key_value_metadata.h>

#include <format>

#include "driftline/error.hpp"
#include "driftline/jobs/lst/job.hpp"
#include "driftline/jobs/provenance.hpp"
#include "io/table/builder.hpp"
#include "io/table/formats.hpp"
#include "io/table/passed_table.hpp"
#include "jobs/lst/stored_candidates.hpp"
#include "jobs/outputs.hpp"

namespace driftline::jobs {
namespace {

struct MatchedRow {
  std::int64_t row;
  std::int64_t event;
  truth::Association association;
};

io::Table whole_candidates(const StoredCandidates& stored, const io::TableSource& source) {
  constexpr std::array<std::string_view, 1> texts{"type"};
  constexpr std::array<std::string_view, 4> lists{"hits", "seed_hits", "layers", "modules"};
  return stored.ntuple() ? stored.ntuple()->table : io::load_whole_table(source, texts, lists);
}

/// The settings that found the candidates, if their table still has them.
std::string settings_in(const io::Table& table) {
  const auto& notes = table->schema()->metadata();
  return notes ? notes->Get("driftline.settings").ValueOr("") : "";
}

io::Table flagged_rows(const io::Table& whole, std::vector<MatchedRow> rows) {
  std::ranges::sort(rows, {}, &MatchedRow::row);
  const io::Table places =
      io::TableBuilder().add("row", rows, &MatchedRow::row).add("event", rows, &MatchedRow::event).table();
  const io::Table chosen =
      io::checked<InputError>(arrow::compute::Take(arrow::Datum(whole), arrow::Datum(places->column(0)))).table();
  std::vector<truth::Association> associations;
  associations.reserve(rows.size());
  for (MatchedRow& row : rows) associations.push_back(std::move(row.association));
  return with_match_flags(io::with_columns(chosen, io::checked(places->RemoveColumn(0))), associations);
}

/// Indices into other events are often in range, and then match nothing.
void warn_of_other_events(std::span<const MatchedRow> rows, const Listener& listener) {
  constexpr std::size_t telling_candidates = 20;
  const std::size_t fakes = std::ranges::count_if(rows, [](const MatchedRow& row) { return row.association.fake(); });
  if (rows.size() >= telling_candidates && 2 * fakes > rows.size())
    listener.warn({std::format("{} of {} candidates are fakes; were they found in these events?", fakes, rows.size())});
}

}  // namespace

io::Table with_match_flags(const io::Table& candidates, std::span<const truth::Association> associations) {
  return io::with_columns(candidates, io::TableBuilder()
                                          .add("particle", associations, &truth::Association::best)
                                          .add("fake", associations, &truth::Association::fake)
                                          .add("duplicate", associations, &truth::Association::duplicate)
                                          .table());
}

void require_ntuple_format(const std::filesystem::path& output) {
  naming(output.string(), [&] {
    if (output == "-" || !io::holds_nested_lists(output)) throw InputError("--ntuple needs a .root or .parquet output");
  });
}

io::Table match_candidates(const io::EventInput& events, const io::TableSource& candidates, bool as_ntuple,
                           const Listener& listener) {
  const StoredCandidates stored(events, candidates);
  const bool has_hits = !stored.ntuple() || stored.ntuple()->has_hits;
  std::vector<MatchedRow> rows;
  std::vector<io::Table> entries;
  stored.for_each_event(listener, [&](std::size_t number, const auto& event, const EventCandidates& own) {
    std::vector<truth::Association> associations = truth::associate(event, own.candidates);
    for (std::size_t index = 0; index < associations.size(); ++index)
      rows.push_back({own.rows[index], static_cast<std::int64_t>(number), std::move(associations[index])});
    if (as_ntuple) entries.push_back(io::ntuple_entry(number, event, own.candidates, has_hits));
  });
  warn_of_other_events(rows, listener);
  const io::Table whole = whole_candidates(stored, candidates);
  const std::string settings = settings_in(whole) + note("matched events", events.events.text());
  if (as_ntuple) return with_record(io::joined_ntuple(entries, has_hits, events.name()), settings, ntuple_tree);
  return with_record(flagged_rows(whole, std::move(rows))->ReplaceSchemaMetadata(nullptr), settings, "candidates");
}

std::size_t match_files(const LstArguments& arguments, const std::filesystem::path& events,
                        const std::filesystem::path& candidates, const std::filesystem::path& output,
                        const Listener& listener) {
  const bool as_ntuple = arguments.extras.ntuple;
  io::require_usable_output(output, std::array{events, candidates});
  if (as_ntuple) require_ntuple_format(output);
  const io::Table matched = match_candidates({events, arguments.events}, candidates, as_ntuple, listener);
  io::write_table(as_ntuple ? matched : io::writable_as(matched, output), output);
  return matched->num_rows();
}

std::optional<io::Table> candidates_of_ntuple(const io::TableSource& source) {
  const std::optional<io::Ntuple> ntuple = io::read_ntuple(source);
  return ntuple ? std::optional(ntuple->table) : std::nullopt;
}

}  // namespace driftline::jobs
