#include <arrow/table.h>

#include <functional>
#include <numeric>

#include "driftline/io/lst/events.hpp"
#include "io/lst/branches.hpp"
#include "io/lst/entry_builder.hpp"
#include "io/table/formats.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;

using Indices = std::vector<std::int32_t>;

void add_seeds(EntryBuilder& entry, const std::vector<lst::Seed>& seeds) {
  for_each_seed_branch(entry.adding(seeds));
  const auto each_hit = [](auto field) {
    return [field](const lst::Seed& seed) {
      Indices values(seed.hit_count);
      std::ranges::transform(std::span(seed.hits).first(seed.hit_count), values.begin(), field);
      if (seed.last_hit.index >= 0) values.push_back(std::invoke(field, seed.last_hit));
      return values;
    };
  };
  entry.adding(seeds)("see_hitIdx", each_hit(&lst::SeedHit::index));
  entry.adding(seeds)("see_hitType",
                      each_hit([](const lst::SeedHit& hit) { return hit.is_outer ? outer_hit_type : pixel_hit_type; }));
}

/// Makes a simulated hit for each particle of each hit, and notes the particle in `owners`.
std::vector<Indices> simulated_hits(const truth::HitParticles& hits, std::size_t count, Indices& owners) {
  std::vector<Indices> lists(count);
  for (std::size_t hit = 0; hit < std::min(count, hits.size()); ++hit) {
    for (const std::int32_t particle : hits[hit]) {
      lists[hit].push_back(static_cast<std::int32_t>(owners.size()));
      owners.push_back(particle);
    }
  }
  return lists;
}

void add_truth(EntryBuilder& entry, const truth::LstTruth& truth, std::size_t outer_hits) {
  const auto add = entry.adding(truth.particles);
  for_each_particle_branch(add);
  Indices own_vertex(truth.particles.size());
  std::iota(own_vertex.begin(), own_vertex.end(), 0);
  entry.add("sim_parentVtxIdx", own_vertex);
  add("simvtx_x", [](const truth::Particle& particle) { return particle.vertex.x; });
  add("simvtx_y", [](const truth::Particle& particle) { return particle.vertex.y; });
  add("simvtx_z", [](const truth::Particle& particle) { return particle.vertex.z; });
  Indices owners;
  entry.add("ph2_simHitIdx", simulated_hits(truth.outer_hits, outer_hits, owners));
  entry.add("pix_simHitIdx", simulated_hits(truth.pixel_hits, truth.pixel_hits.size(), owners));
  entry.add("simhit_simTrkIdx", owners);
}

Table entry_of(const truth::LabelledEvent& labelled) {
  const lst::Event& event = labelled.event;
  EntryBuilder entry;
  entry.add("run", event.id.run);
  entry.add("lumi", event.id.lumi);
  entry.add("event", event.id.event);
  entry.add("ph2_detId", event.sensor);
  entry.add("ph2_x", event.x);
  entry.add("ph2_y", event.y);
  entry.add("ph2_z", event.z);
  entry.add("ph2_clustSize", event.cluster_size);
  entry.add("pix_x", event.pixel_x);
  entry.add("pix_y", event.pixel_y);
  entry.add("pix_z", event.pixel_z);
  entry.add("bsp_x", event.beam_spot.x);
  entry.add("bsp_y", event.beam_spot.y);
  entry.add("bsp_z", event.beam_spot.z);
  add_seeds(entry, event.seeds);
  add_truth(entry, labelled.truth, event.sensor.size());
  return entry.table();
}

}  // namespace

struct EventWriter::State {
  explicit State(const fs::path& target) : path(target), file(target) {}

  fs::path path;
  PendingFile file;
  std::unique_ptr<RowSink> sink;
};

EventWriter::EventWriter(const fs::path& path, const std::string& settings) : state_(std::make_unique<State>(path)) {
  const auto schema = with_provenance(entry_of({}), settings)->schema();
  writing(path, [&] {
    state_->sink = event_format_of(path) == Format::root
                       ? root_format().create(state_->file.path(), event_tree, *schema)
                       : create_parquet(state_->file.open(), *schema);
  });
}

EventWriter::EventWriter(EventWriter&&) noexcept = default;
EventWriter& EventWriter::operator=(EventWriter&&) noexcept = default;
EventWriter::~EventWriter() = default;

void EventWriter::append(const truth::LabelledEvent& event) {
  writing(state_->path, [&] { state_->sink->append(*entry_of(event)); });
}

void EventWriter::commit() {
  writing(state_->path, [&] {
    state_->sink->close();
    state_->file.commit();
  });
}

Table event_table(std::span<const truth::LabelledEvent> events) {
  if (events.empty()) return entry_of({})->Slice(0, 0);
  std::vector<Table> entries(events.size());
  std::ranges::transform(events, entries.begin(), entry_of);
  return checked(arrow::ConcatenateTables(entries));
}

}  // namespace driftline::io
