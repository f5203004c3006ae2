#include <limits>

#include "driftline/jobs/inspection.hpp"
#include "driftline/jobs/lst/job.hpp"
#include "io/table/builder.hpp"
#include "jobs/lst/stored_candidates.hpp"

namespace driftline::jobs {
namespace {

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
  StoredCandidates(events, candidates).for_each_event(listener, [&](auto, const auto& event, const auto& own) {
    score.add(event, own.candidates);
  });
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
  StoredCandidates(events, candidates).for_each_event({}, [&](auto, const auto& event, const EventCandidates& stored) {
    const std::vector<truth::ScoredCandidate>& own = stored.candidates;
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
