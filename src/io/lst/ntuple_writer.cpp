#include <arrow/util/key_value_metadata.h>

#include <cmath>
#include <format>

#include "driftline/error.hpp"
#include "driftline/lst/candidate.hpp"
#include "driftline/version.hpp"
#include "io/lst/entry_builder.hpp"
#include "io/lst/ntuple.hpp"
#include "io/table/formats.hpp"
#include "truth/tracker/match.hpp"

namespace driftline::io {
namespace {

constexpr std::int32_t no_index = -999;  // As in LST.

std::int32_t type_code_of(const truth::ScoredCandidate& candidate) {
  for (const lst::CandidateType type : lst::candidate_types) {
    if (name_of(type) == candidate.type) return static_cast<std::int32_t>(type);
  }
  throw InputError(std::format("LST has no candidates of the type '{}'", candidate.type));
}

/// What the candidates made of one particle.
struct Credit {
  std::int32_t count = 0;
  std::int32_t type_mask = 0;
  std::int32_t best = no_index;
  float purity = 0;
};

std::vector<Credit> credits_of(std::size_t particles, std::span<const truth::ScoredCandidate> candidates,
                               std::span<const truth::Association> associations) {
  std::vector<Credit> credits(particles);
  for (std::int32_t index = 0; index < std::ssize(candidates); ++index) {
    for (const auto [particle, purity] : associations[index].particles) {
      Credit& credit = credits[particle];
      ++credit.count;
      credit.type_mask |= 1 << type_code_of(candidates[index]);
      if (purity <= credit.purity) continue;
      credit.best = index;
      credit.purity = purity;
    }
  }
  return credits;
}

/// Where the events do not state the closest approach, it is that of a straight line.
std::pair<float, float> closest_approach_of(const truth::LstTruth& truth, std::int32_t index) {
  if (truth.dxy.size() == truth.particles.size() && truth.dz.size() == truth.particles.size())
    return {truth.dxy[index], truth.dz[index]};
  const truth::Particle& particle = truth.particles[index];
  const auto [x, y, z] = particle.vertex;
  const float cos = std::cos(particle.phi);
  const float sin = std::sin(particle.phi);
  return {y * cos - x * sin, z - (x * cos + y * sin) * std::sinh(particle.eta)};
}

void add_hard_scatter(EntryBuilder& entry, const truth::LstTruth& truth, std::span<const Credit> credits) {
  const std::vector<std::int32_t> listed = hard_scatter_of(truth);
  const std::vector<truth::Particle>& all = truth.particles;
  const auto add = entry.adding(listed);
  add("sim_pt", [&](int i) { return all[i].pt; });
  add("sim_eta", [&](int i) { return all[i].eta; });
  add("sim_phi", [&](int i) { return all[i].phi; });
  add("sim_pca_dxy", [&](int i) { return closest_approach_of(truth, i).first; });
  add("sim_pca_dz", [&](int i) { return closest_approach_of(truth, i).second; });
  add("sim_q", [&](int i) { return all[i].charge; });
  add("sim_event", [&](int i) { return all[i].collision; });
  add("sim_pdgId", [&](int i) { return all[i].pdg_id; });
  add("sim_vx", [&](int i) { return all[i].vertex.x; });
  add("sim_vy", [&](int i) { return all[i].vertex.y; });
  add("sim_vz", [&](int i) { return all[i].vertex.z; });
  add("sim_vtxperp", [&](int i) { return std::hypot(all[i].vertex.x, all[i].vertex.y); });
  add("sim_trkNtupIdx", [](int i) { return static_cast<float>(i); });  // A float in LST too.
  add("sim_TC_matched", [&](int i) { return credits[i].count; });
  add("sim_TC_matched_mask", [&](int i) { return credits[i].type_mask; });
  add("sim_tcIdx", [&](int i) { return credits[i].best; });
}

void add_associations(EntryBuilder& entry, std::span<const truth::Association> associations) {
  using truth::Association;
  const auto add = entry.adding(associations);
  add("tc_isFake", [](const Association& own) { return std::int32_t{own.fake()}; });
  add("tc_isDuplicate", [](const Association& own) { return std::int32_t{own.duplicate}; });
  add("tc_simIdx", [](const Association& own) { return own.fake() ? no_index : own.best(); });
  add("tc_matched_simIdx", [](const Association& own) {
    std::vector<std::int32_t> particles(own.particles.size());
    std::ranges::transform(own.particles, particles.begin(), &truth::Share::particle);
    return particles;
  });
}

void add_hit_indices(EntryBuilder& entry, const lst::Event& event, std::span<const truth::ScoredCandidate> candidates) {
  using truth::ScoredCandidate;
  const auto add = entry.adding(candidates);
  add("tc_seedIdx", [](const ScoredCandidate& own) { return own.seed < 0 ? no_index : own.seed; });
  add("tc_seedHitIdx", [&](const ScoredCandidate& own) {
    std::vector<std::int32_t> hits;
    for (int hit = 0; own.seed >= 0 && hit < event.seeds[own.seed].hit_count; ++hit)
      hits.push_back(event.seeds[own.seed].hits[hit].index);
    return hits;
  });
  add("tc_ph2HitIdx", [](const ScoredCandidate& own) { return own.hits; });
}

}  // namespace

std::vector<std::int32_t> hard_scatter_of(const truth::LstTruth& truth) {
  std::vector<std::int32_t> listed;
  for (std::int32_t index = 0; index < std::ssize(truth.particles); ++index) {
    if (truth.particles[index].collision == 0 && truth.particles[index].bunch_crossing == 0) listed.push_back(index);
  }
  return listed;
}

Table ntuple_entry(std::size_t number, const truth::LabelledEvent& event,
                   std::span<const truth::ScoredCandidate> candidates, bool with_hits) {
  using truth::ScoredCandidate;
  const std::vector<truth::Association> associations = truth::associate(event, candidates);
  EntryBuilder entry;
  entry.add("run", event.event.id.run);
  entry.add("lumi", event.event.id.lumi);
  entry.add("evt", event.event.id.event);
  entry.add("trkNtupEntry", static_cast<std::int64_t>(number));
  add_hard_scatter(entry, event.truth, credits_of(event.truth.particles.size(), candidates, associations));
  const auto add = entry.adding(candidates);
  add("tc_pt", [](const ScoredCandidate& own) { return static_cast<float>(own.pt); });
  add("tc_eta", [](const ScoredCandidate& own) { return static_cast<float>(own.eta); });
  add("tc_phi", [](const ScoredCandidate& own) { return static_cast<float>(own.phi); });
  add("tc_type", type_code_of);
  add_associations(entry, associations);
  if (with_hits) add_hit_indices(entry, event.event, candidates);
  return entry.table();
}

Table joined_ntuple(std::span<const Table> entries, bool with_hits, const std::string& input) {
  const Table whole = entries.empty() ? ntuple_entry(0, {}, {}, with_hits)->Slice(0, 0)
                                      : checked(concatenate(entries)->CombineChunks());
  // LST's plots are labelled with the first six letters of the code's tag, and with the input.
  const std::string sample = input.empty() ? "events" : std::filesystem::path(input).stem().string();
  return whole->ReplaceSchemaMetadata(arrow::key_value_metadata(
      {"code_tag_data", "gitdiff", "input"}, {std::format("Driftline {}", version()), "", as_utf8(sample)}));
}

}  // namespace driftline::io
