#include "checks.hpp"
#include "driftline/sim/lst_score.hpp"
#include "driftline/sim/lst_simulation.hpp"
#include "driftline/sim/lst_truth.hpp"
#include "driftline/sim/tpc_score.hpp"
#include "driftline/sim/tpc_simulation.hpp"

namespace released {

AGGREGATE(sim::Match, FIELD(particle, std::int32_t), FIELD(true_hits, int));
AGGREGATE(sim::ScoredCandidate, FIELD(type, std::string), FIELD(seed, std::int32_t),
          FIELD(hits, std::vector<std::int32_t>), FIELD(pt, double), FIELD(eta, double), FIELD(phi, double));
AGGREGATE(sim::ParticleOutcome, FIELD(in_acceptance, bool), FIELD(wanted, bool), FIELD(hard, bool),
          FIELD(central, bool), FIELD(pt, float), FIELD(eta, float), FIELD(radius, float), FIELD(candidates, int),
          FIELD(hits, int), FIELD(true_hits, int), FIELD(with_outer_hits, bool), FIELD(close, bool));
AGGREGATE(sim::CandidateOutcome, FIELD(type, std::string_view), FIELD(valid, bool), FIELD(in_acceptance, bool),
          FIELD(counted, bool), FIELD(central, bool), FIELD(matches, std::vector<sim::Match>), FIELD(duplicate, bool));
AGGREGATE(sim::EventOutcomes, FIELD(particles, std::vector<sim::ParticleOutcome>),
          FIELD(candidates, std::vector<sim::CandidateOutcome>));
AGGREGATE(sim::LstSettings, FIELD(workload, sim::Workload), FIELD(seed, std::uint32_t), FIELD(events, int),
          FIELD(pileup, float), FIELD(field, float), FIELD(material, float), FIELD(inefficiency, float),
          FIELD(background, float), FIELD(misalignment, float), FIELD(dead_modules, float));
AGGREGATE(sim::Particle, FIELD(pt, float), FIELD(eta, float), FIELD(phi, float), FIELD(charge, int), FIELD(pdg_id, int),
          FIELD(collision, int), FIELD(bunch_crossing, int), FIELD(vertex, lst::Vector3<float>));
AGGREGATE(sim::HitParticles, FIELD(offsets, std::vector<std::int32_t>), FIELD(particles, std::vector<std::int32_t>));
AGGREGATE(sim::LstTruth, FIELD(particles, std::vector<sim::Particle>), FIELD(outer_hits, sim::HitParticles),
          FIELD(pixel_hits, sim::HitParticles));
AGGREGATE(sim::LabelledEvent, FIELD(event, lst::Event), FIELD(truth, sim::LstTruth));
AGGREGATE(sim::TpcScore, FIELD(clusters, std::size_t), FIELD(efficiency, double), FIELD(fake_rate, double),
          FIELD(precise, double), FIELD(pad_error, double), FIELD(time_error, double));
AGGREGATE(sim::TpcSettings, FIELD(seed, std::uint32_t), FIELD(occupancy, float), FIELD(time_bins, int),
          FIELD(looper_fraction, float), FIELD(noise, float), FIELD(threshold, float), FIELD(noisy_pads, int),
          FIELD(labels, bool), FIELD(sectors, std::vector<int>), FIELD(momentum, float), FIELD(collisions, float),
          FIELD(landau_tail, float), FIELD(gain, float), FIELD(diffusion, float), FIELD(pad_response, float),
          FIELD(spread, float));
AGGREGATE(sim::RowPosition, FIELD(sector, std::uint8_t), FIELD(row, std::uint16_t), FIELD(pad, double),
          FIELD(time, double));
AGGREGATE(sim::Crossing, FIELD(position, sim::RowPosition), FIELD(track, std::int32_t), FIELD(sigma_pad, float),
          FIELD(sigma_time, float), FIELD(charge, float), FIELD(q_max, float), FIELD(looper, bool));
AGGREGATE(sim::TpcFrame, FIELD(digits, tpc::Digits), FIELD(truth, std::vector<sim::Crossing>));

}  // namespace released
