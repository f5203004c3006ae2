#pragma once

// The path and the names of release 0.1.0.
#include "driftline/sim/lst_truth.hpp"
#include "driftline/truth/tracker/score.hpp"

namespace driftline::sim {

using truth::CandidateOutcome;
using truth::EventOutcomes;
using truth::judge_event;
using truth::LstScore;
using truth::Match;
using truth::matches_of;
using truth::ParticleOutcome;
using truth::prompt_radius;
using truth::ScoredCandidate;

}  // namespace driftline::sim
