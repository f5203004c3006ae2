#include <format>
#include <limits>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "driftline/io/lst/events.hpp"
#include "driftline/jobs/inspection.hpp"
#include "driftline/jobs/lst/job.hpp"
#include "io/table/builder.hpp"
#include "io/table/frame_columns.hpp"
#include "io/table/load.hpp"
#include "jobs/lst/own_file.hpp"

namespace driftline::jobs {
namespace {

using ByEvent = std::map<std::int32_t, std::vector<truth::ScoredCandidate>>;

ByEvent candidates_in(io::Columns columns, const std::string& events_file) {
  const std::vector<bool> is_own = rows_of_file(columns, events_file);
  const auto event = columns.get<std::int32_t>("event");
  const std::vector<std::string> type = columns.get_text("type");
  const auto seed = columns.get<std::int32_t>("seed");
  const tpc::LabelLists& hits = columns.get_lists("hits");
  const auto pt = columns.get<double>("pt");
  const auto eta = columns.get<double>("eta");
  const auto phi = columns.get<double>("phi");
  ByEvent candidates;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (!is_own[i]) continue;
    truth::ScoredCandidate& candidate =
        candidates[event[i]].emplace_back(type[i], seed[i], std::vector<std::int32_t>{}, pt[i], eta[i], phi[i]);
    for (const std::int64_t hit : hits[i])
      candidate.hits.push_back(std::in_range<std::int32_t>(hit) ? static_cast<std::int32_t>(hit) : -1);
  }
  return candidates;
}

/// Calls `take` with each event and its candidates.
template <class Take>
void for_each_labelled_event(const io::EventInput& events, const io::TableSource& candidates, const Listener& listener,
                             Take take) {
  // Of so many seeds some become candidates, if the event is tracked at all.
  constexpr std::size_t telling_seeds = 8;
  constexpr auto text = io::WantedColumn::Type::text;
  ByEvent by_event =
      io::load(candidates,
               {{"event"},
                {"type", true, text},
                {"seed"},
                {"hits", true, text},
                {"pt"},
                {"eta"},
                {"phi"},
                io::frame_columns[0],
                io::frame_columns[1]},
               "candidate", [&](io::Columns columns) { return candidates_in(std::move(columns), events.name()); });
  io::EventReader reader(events, true);
  for (const auto& [number, own] : by_event) {
    if (number >= 0 && std::cmp_less(number, reader.size())) continue;
    throw InputError(
        std::format("a candidate names event {}, but there are {} events, numbered from 0", number, reader.size()));
  }
  std::size_t untracked = 0;
  for (;;) {
    const std::size_t number = reader.next_number().value_or(0);
    const std::optional<truth::LabelledEvent> event = reader.next();
    if (!event) break;
    const auto& own = by_event[static_cast<std::int32_t>(number)];
    if (own.empty() && event->event.seeds.size() >= telling_seeds) ++untracked;
    take(*event, own);
    if (listener.progress) listener.progress(static_cast<double>(number + 1) / static_cast<double>(reader.size()));
  }
  if (untracked == 0) return;
  listener.warn(
      {std::format("there is no candidate in {} with seeds; if only some were tracked, choose the same --events",
                   counted(untracked, "event"))});
}

struct JudgedCandidate {
  std::string type;
  double pt;
  double eta;
  float radius;
  bool in_acceptance;
  bool counted;
  bool fake;
  bool duplicate;
};

io::Table particle_outcome_table(std::span<const truth::ParticleOutcome> particles) {
  using truth::ParticleOutcome;
  return io::TableBuilder()
      .add("pt", particles, &ParticleOutcome::pt)
      .add("eta", particles, &ParticleOutcome::eta)
      .add("radius", particles, &ParticleOutcome::radius)
      .add("wanted", particles, &ParticleOutcome::wanted)
      .add("hard", particles, &ParticleOutcome::hard)
      .add("prompt", particles, &ParticleOutcome::prompt)
      .add("central", particles, &ParticleOutcome::central)
      .add("found", particles, &ParticleOutcome::found)
      .table();
}

io::Table candidate_outcome_table(std::span<const JudgedCandidate> candidates) {
  return io::TableBuilder()
      .add_text("type", candidates, [](const JudgedCandidate& candidate) { return candidate.type; })
      .add("pt", candidates, &JudgedCandidate::pt)
      .add("eta", candidates, &JudgedCandidate::eta)
      .add("radius", candidates, &JudgedCandidate::radius)
      .add("in_acceptance", candidates, &JudgedCandidate::in_acceptance)
      .add("counted", candidates, &JudgedCandidate::counted)
      .add("fake", candidates, &JudgedCandidate::fake)
      .add("duplicate", candidates, &JudgedCandidate::duplicate)
      .table();
}

}  // namespace

std::vector<truth::LstScore::Figure> score_chosen_events(const io::EventInput& events,
                                                         const io::TableSource& candidates, const Listener& listener) {
  truth::LstScore score;
  for_each_labelled_event(events, candidates, listener,
                          [&](const auto& event, const auto& own) { score.add(event, own); });
  return score.figures();
}

std::vector<truth::LstScore::Figure> score_candidates(const io::TableSource& events,
                                                      const io::TableSource& candidates) {
  return score_chosen_events({events}, candidates);
}

std::map<std::string, io::Table> candidate_outcomes(const io::TableSource& events, const io::TableSource& candidates) {
  return outcomes_in_chosen_events({events}, candidates);
}

std::map<std::string, io::Table> outcomes_in_chosen_events(const io::EventInput& events,
                                                           const io::TableSource& candidates) {
  std::vector<truth::ParticleOutcome> particles;
  std::vector<JudgedCandidate> judged;
  for_each_labelled_event(events, candidates, {}, [&](const auto& event, std::span<const truth::ScoredCandidate> own) {
    const truth::EventOutcomes outcomes = truth::judge_event(event, own);
    std::ranges::copy_if(outcomes.particles, std::back_inserter(particles), &truth::ParticleOutcome::in_acceptance);
    for (std::size_t index = 0; index < own.size(); ++index) {
      const truth::CandidateOutcome& outcome = outcomes.candidates[index];
      const float radius = outcome.fake() ? std::numeric_limits<float>::quiet_NaN()
                                          : outcomes.particles[outcome.matches.front().particle].radius;
      judged.push_back({own[index].type, own[index].pt, own[index].eta, radius, outcome.in_acceptance, outcome.counted,
                        outcome.fake(), outcome.duplicate});
    }
  });
  return {{"particles", particle_outcome_table(particles)}, {"candidates", candidate_outcome_table(judged)}};
}

}  // namespace driftline::jobs
