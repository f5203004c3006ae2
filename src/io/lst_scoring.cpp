#include <format>

#include "driftline/error.hpp"
#include "driftline/io/lst_events.hpp"
#include "driftline/io/lst_job.hpp"
#include "io/load.hpp"

namespace driftline::io {
namespace {

using ByEvent = std::map<std::int32_t, std::vector<sim::ScoredCandidate>>;

ByEvent candidates_in(Columns columns) {
  const auto event = columns.get<std::int32_t>("event");
  const std::vector<std::string> type = columns.get_text("type");
  const auto seed = columns.get<std::int32_t>("seed");
  const tpc::LabelLists& hits = columns.get_labels("hits");
  const auto pt = columns.get<double>("pt");
  const auto eta = columns.get<double>("eta");
  const auto phi = columns.get<double>("phi");
  ByEvent candidates;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    sim::ScoredCandidate& candidate =
        candidates[event[i]].emplace_back(type[i], seed[i], std::vector<std::int32_t>{}, pt[i], eta[i], phi[i]);
    for (const std::int64_t hit : hits[i])
      candidate.hits.push_back(std::in_range<std::int32_t>(hit) ? static_cast<std::int32_t>(hit) : -1);
  }
  return candidates;
}

}  // namespace

std::vector<sim::LstScore::Figure> score_candidates(const TableSource& events, const TableSource& candidates) {
  using Type = WantedColumn::Type;
  ByEvent by_event =
      load(candidates,
           {{"event"}, {"type", true, Type::text}, {"seed"}, {"hits", true, Type::text}, {"pt"}, {"eta"}, {"phi"}},
           "candidate", candidates_in);
  EventReader reader(events, true);
  for (const auto& [number, own] : by_event) {
    if (number >= 0 && std::cmp_less(number, reader.size())) continue;
    throw InputError(
        std::format("a candidate names event {}, but there are {} events, numbered from 0", number, reader.size()));
  }
  sim::LstScore score;
  for (std::int32_t number = 0; const auto event = reader.next(); ++number) score.add(*event, by_event[number]);
  return score.figures();
}

}  // namespace driftline::io
