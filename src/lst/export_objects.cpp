#include "lst/export.hpp"
#include "lst/rules/cms.hpp"
#include "lst/rules/track_features.hpp"

namespace driftline::lst {
namespace {

/// What `make` gives for each of `sources`.
template <class Sources, class Make>
auto each_of(const Sources& sources, Make make) {
  std::vector<decltype(make(*sources.begin()))> all;
  for (const auto& source : sources) all.push_back(make(source));
  return all;
}

MiniDoublet exported_stub(const Stub& stub) { return {stub.module.value, {stub.hits[0].value, stub.hits[1].value}}; }

std::vector<Chain> exported_chains(const Chains& chains) {
  return each_of(chains.rows(), [&](ChainId id) {
    const ChainParts& parts = chains.parts[id];
    const Grade& grade = chains.grades[id];
    Chain chain{parts.constituents, parts.seed.value, parts.length, {},
                chains.fits[id],    grade.score,      grade.tight,  grade.duplicate};
    std::ranges::transform(parts.mini_doublets, chain.mini_doublets.begin(), &MiniDoubletId::value);
    return chain;
  });
}

Track exported_track(const TrackRow& row, std::span<const HitOnTrack> hits) {
  return {row.built_as, row.chain.value, row.seed.value, each_of(hits, exported_stub), row.hit_count, row.holes,
          row.fit,      row.score,       row.passed};
}

Track exported_kink(const EventColumns& event, const KinkRow& row) {
  Track track = exported_track(row_of(event, row.inner), {});
  for_each_stub(event, row, [&](const Stub& stub) { track.crossings.push_back(exported_stub(stub)); });
  track.hit_count = row.hit_count;
  track.score = row.score;
  track.passed = row.passed;
  return track;
}

std::span<const FollowedTrack> bare_seeds_of(const EventColumns& event) {
  return event.settings.cleaning == Cleaning::standard ? event.refits.all() : std::span<FollowedTrack>{};
}

Features features_of(const TrackInputs& inputs) {
  Features features{};
  std::copy_n(inputs.begin(), classifier_inputs, features.classifier.begin());
  std::copy_n(inputs.begin() + classifier_inputs, added_track_inputs, features.added.begin());
  return features;
}

}  // namespace

Objects objects_of(const EventColumns& event) {
  const auto segment_of = [](const SegmentRow& row) {
    return Segment{row.from.value, row.to.value, row.chord, row.cost};
  };
  const auto track_of = [&](TrackId id) { return exported_track(event.tracks[id], event.track_hits[id]); };
  return {.mini_doublets = each_of(event.mini_doublets.all(), exported_stub),
          .segments = each_of(event.segments.all(), segment_of),
          .triplets = exported_chains(event.chains(ChainKind::triplet)),
          .quintuplets = exported_chains(event.chains(ChainKind::quintuplet)),
          .seeds = exported_chains(event.seeds()),
          .seeded_quintuplets = exported_chains(event.chains(ChainKind::seeded_quintuplet)),
          .seeded_triplets = exported_chains(event.chains(ChainKind::seeded_triplet)),
          .tracks = each_of(event.tracks.rows, track_of),
          .input_seeds = each_of(event.input_seed.all(), [](InputSeedId seed) { return seed.value; }),
          .bare_seeds = each_of(bare_seeds_of(event), [](const TrackRow& row) { return exported_track(row, {}); }),
          .kinked_tracks = each_of(event.kinks.all(), [&](const KinkRow& row) { return exported_kink(event, row); })};
}

void export_features(const EventColumns& event, Result& result) {
  for (const ChainKind kind : chain_kinds) {
    const Chains& chains = event.chains(kind);
    result.chain_features[static_cast<std::size_t>(kind)] = each_of(chains.rows(), [&](ChainId id) {
      return Features{
          kind == ChainKind::seed ? ClassifierInputs{} : inputs_of(event, chains.parts[id], chains.fits[id]),
          embedding_inputs_of(chains.fits[id]), cone_direction_of(event, chains.parts[id])};
    });
  }
  result.track_features = each_of(event.tracks.rows, [&](TrackId id) {
    return event.tracks[id].passed ? features_of(inputs_of(event, event.tracks[id], event.track_hits[id])) : Features{};
  });
  result.bare_seed_features =
      each_of(bare_seeds_of(event), [&](const TrackRow& row) { return Features{bare_seed_inputs_of(event, row)}; });
  result.kinked_track_features =
      each_of(event.kinks.all(), [&](const KinkRow& row) { return Features{inputs_of(event, row)}; });
}

}  // namespace driftline::lst
