#include <fstream>
#include <iterator>

#include "driftline/io/lst_events.hpp"
#include "tracking_fields.hpp"

namespace released {
namespace {

driftline::nn::Network stored_network(const std::string& name) {
  std::ifstream file(stored("lst/networks/" + name + ".onnx"), std::ios::binary);
  const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
  return driftline::nn::Network::from_onnx(std::as_bytes(std::span(bytes)));
}

struct TrackingOptions {
  std::string name;
  lst::Networks networks;
  lst::Settings settings;
};

std::vector<TrackingOptions> tracking_options() {
  // CMS's cleaning cannot do without these two.
  const lst::Networks embeddings{.quintuplet_embedding = stored_network("t5_embedding"),
                                 .seed_embedding = stored_network("pls_embedding")};
  lst::Networks all = embeddings;
  all.triplet = stored_network("t3_classifier");
  all.quintuplet = stored_network("t5_classifier");
  all.seeded = stored_network("pt3_classifier");
  all.track = stored_network("track_classifier");
  return {{"default", all, {}},
          {"no_networks", {}, {}},
          {"cms", all, {.cleaning = lst::Cleaning::cms_2025}},
          {"cms_no_classifiers", embeddings, {.triplet_seeds = true, .cleaning = lst::Cleaning::cms_2025}},
          {"pruned",
           all,
           {.max_mini_doublets_per_hit = 2,
            .max_mini_doublets_per_module = 12,
            .max_segments_per_mini_doublet = 3,
            .max_triplets_per_segment = 2,
            .max_triplets_per_mini_doublet = 3,
            .max_quintuplets_per_triplet = 1,
            .max_seeds_per_chain = 1}}};
}

template <class Objects>
Stage stage_of(const std::string& name, const Objects& objects) {
  return released::stage_of(name, objects, [](Hash& hash, const auto& object) { add_fields(hash, object); });
}

Stage event_stage(const lst::Event& event) {
  Hash hash;
  hash(event.sensor, event.x, event.y, event.z);
  for (const lst::Seed& seed : event.seeds) add_fields(hash, seed);
  return {"event", event.sensor.size(), hash.value()};
}

Stage feature_stage(const lst::Result& result) {
  using enum lst::ChainKind;
  std::vector<lst::Features> all = result.track_features;
  for (const lst::ChainKind kind : {seeded_quintuplet, seeded_triplet, quintuplet, triplet, seed}) {
    const auto& features = result.chain_features[static_cast<std::size_t>(kind)];
    all.insert(all.end(), features.begin(), features.end());
  }
  return stage_of("features", all);
}

Stage pruned_stage(const lst::Pruned& pruned) {
  Hash hash;
  hash(pruned.mini_doublets, pruned.segments, pruned.triplets, pruned.quintuplets, pruned.seeded_chains);
  return {"pruned",
          pruned.mini_doublets + pruned.segments + pruned.triplets + pruned.quintuplets + pruned.seeded_chains,
          hash.value()};
}

std::vector<Stage> tracking_stages(const lst::TrackFinder& finder, const lst::Event& event) {
  const lst::Result result = finder.find(event.view(), {.features = true});
  const lst::Objects& objects = result.objects;
  return {stage_of("modules", finder.geometry().modules()), event_stage(event),
          stage_of("input_seeds", objects.input_seeds), stage_of("seeds", objects.seeds),
          stage_of("mini_doublets", objects.mini_doublets), stage_of("segments", objects.segments),
          stage_of("triplets", objects.triplets), stage_of("quintuplets", objects.quintuplets),
          stage_of("seeded_quintuplets", objects.seeded_quintuplets),
          stage_of("seeded_triplets", objects.seeded_triplets), stage_of("tracks", objects.tracks),
          feature_stage(result), stage_of("candidates", result.candidates), pruned_stage(result.summary.pruned),
          // Without a request for objects a finder may take a shorter way.
          stage_of("candidates_alone", finder.find(event.view()).candidates)};
}

}  // namespace

std::vector<Run> tracking_runs(driftline::Backend backend) {
  std::vector<std::string> workloads{"muons", "displaced"};
  if (backend != driftline::Backend::reference) workloads.insert(workloads.end(), {"jets", "pileup"});
  std::vector<Run> runs;
  for (const TrackingOptions& options : tracking_options()) {
    const lst::TrackFinder finder(lst::Geometry::builtin(), options.settings, options.networks, {.backend = backend});
    for (const std::string& workload : workloads) {
      driftline::io::EventReader reader(stored("lst/" + workload + ".parquet"), false);
      // The first event of each file.
      if (const auto first = reader.next())
        runs.push_back({"lst/" + workload + "/" + options.name, tracking_stages(finder, first->event)});
    }
  }
  return runs;
}

}  // namespace released
