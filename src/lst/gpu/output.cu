#include <bit>

#include "lst/gpu/work.hpp"
#include "lst/rules/features.hpp"

namespace driftline::lst::on_gpu {
namespace {

DRIFTLINE_RULE int hits_of(const Contender& contender) {
  int hits = 0;
  for_each_outer_hit(contender, [&](std::int32_t /*hit*/) { ++hits; });
  return hits;
}

template <class Object>
struct ListFeatures {
  EventColumns scene;
  List<Object> objects;
  List<Features> features;

  DRIFTLINE_RULE void operator()(int index) const { features[index] = features_of(scene, objects[index]); }
};

template <class Object>
void append_features(const Work& work, const List<Object>& objects, std::vector<Features>& all) {
  const auto features = work.pass.list<Features>(objects.count);
  work.pass.for_each(objects.count, ListFeatures<Object>{work.scene, objects, features});
  const std::vector<Features> fetched = work.pass.fetch(features);
  all.insert(all.end(), fetched.begin(), fetched.end());
}

}  // namespace

Output write_candidates(Work& work, const List<Contender>& chosen) {
  gpu::Pass& pass = work.pass;
  const int index_bits = std::bit_width(static_cast<unsigned>(work.counts_of(chain_kinds).all().bound));
  const gpu::Keyed sorted = gpu::sort_indices(pass, chosen.count, index_bits + 6, [=] DRIFTLINE_HOST_DEVICE(int index) {
    const Contender& own = chosen[index];
    const std::uint64_t group = 8 * order_of(type_of(hits_of(own), own.seed)) + static_cast<int>(own.built_as);
    return group << index_bits | static_cast<std::uint32_t>(own.index);
  });
  const EventColumns scene = work.scene;
  const List<std::int32_t> input_seeds = work.input_seeds;
  const auto records = pass.list<Written>(chosen.count);
  pass.for_each(chosen.count, [=] DRIFTLINE_HOST_DEVICE(int place) {
    const Contender& own = chosen[sorted.values[place]];
    const auto modules = static_cast<int>(own.size());
    records[place] = {record_of(own.built_as, own.index, scene.chain(own.built_as, own.index),
                                own.seed < 0 ? -1 : input_seeds[own.seed], *own.fit, hits_of(own), modules, scene.cuts),
                      modules};
  });
  return {records,
          gpu::collect<Crossing>(pass, chosen.count, [=] DRIFTLINE_HOST_DEVICE(int place, Sink<Crossing>& sink) {
            const Contender& own = chosen[sorted.values[place]];
            for (std::size_t index = 0; index < own.size(); ++index) sink.add(own[index]);
          })};
}

Objects fetch_objects(const Work& work) {
  const gpu::Pass& pass = work.pass;
  Objects objects{.mini_doublets = pass.fetch(work.mini_doublets),
                  .segments = pass.fetch(work.segments),
                  .triplets = pass.fetch(work.of_kind(ChainKind::triplet)),
                  .quintuplets = pass.fetch(work.of_kind(ChainKind::quintuplet)),
                  .seeds = pass.fetch(work.of_kind(ChainKind::seed)),
                  .seeded_quintuplets = pass.fetch(work.of_kind(ChainKind::seeded_quintuplet)),
                  .seeded_triplets = pass.fetch(work.of_kind(ChainKind::seeded_triplet)),
                  .input_seeds = pass.fetch(work.input_seeds)};
  for (std::size_t wave = 0; wave < work.tracks.size(); ++wave) {
    const std::vector<HitOnTrack> passages = pass.fetch(work.passages[wave]);
    std::span<const HitOnTrack> left = passages;
    for (const GrownTrack& track : pass.fetch(work.tracks[wave])) {
      objects.tracks.push_back(track_of(track, left.first(track.passages)));
      left = left.subspan(track.passages);
    }
  }
  return objects;
}

void fetch_features(const Work& work, Result& result) {
  for (std::size_t kind = 0; kind < chain_kinds.size(); ++kind)
    append_features(work, work.chains[kind], result.chain_features[kind]);
  for (const List<GrownTrack>& wave : work.tracks) append_features(work, wave, result.track_features);
}

}  // namespace driftline::lst::on_gpu
