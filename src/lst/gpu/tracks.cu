#include "lst/gpu/ambiguity.hpp"
#include "lst/gpu/scoring.hpp"

namespace driftline::lst::on_gpu {
namespace {

/// Runs twice: for every chain, into room for the usual passages; and for the few that need more, into their own.
struct Grow {
  EventColumns scene;
  List<Contender> chosen;
  Span<const std::uint32_t> order;
  List<GrownTrack> tracks;
  Span<HitOnTrack> usual_room;
  Stretches<HitOnTrack> own_room;

  DRIFTLINE_RULE void operator()(int index) const {
    const bool again = !own_room.starts.empty();
    const Span<HitOnTrack> room =
        again ? own_room.of(index) : usual_room.part(std::int64_t{index} * usual_passages, usual_passages);
    if (again && room.size() <= usual_passages) return;
    const Contender& chain = chosen[order[index]];
    tracks[index] = TrackFollower(scene).grow(chain.built_as, chain.index, room.view());
  }
};

struct TrackSites {
  const EventColumns& scene;
  std::span<const HitOnTrack> crossings;

  DRIFTLINE_RULE Measurement<float> operator[](int index) const { return scene.measurement_of(crossings[index]); }
};

struct FitAndJudge {
  EventColumns scene;
  Scorer scorer;
  List<GrownTrack> tracks;
  Span<std::uint8_t> claimed;

  DRIFTLINE_RULE void operator()(int index) const {
    GrownTrack track = tracks[index];
    const TrackSites measurements{scene, track.crossings};
    const int middle = middle_of(measurements, track.passages);
    if (middle < 0) return;
    track.fit = fit_helix(measurements, track.passages, measurements[middle].position,
                          track.seed < 0 ? nullptr : &scene.seed_states[track.seed], scene.cuts);
    if (!fits_well(track, scene.settings, scene.cuts)) return;
    if (is_long_enough(track.hit_count, track.seed)) {
      track.score = score_by(scorer, scene, track);
      track.passed = track.score >= scorer.loose.at(eta_of(track.fit.cot));
    }
    if (track.passed) for_each_claim(scene, track.seed, track.crossings, [&](int claim) { claimed[claim] = 1; });
    tracks[index] = track;
  }
};

List<Contender> chains_worth_growing(Work& work, std::span<const ChainKind> kinds, Span<std::uint8_t> claimed) {
  const EventColumns scene = work.scene;
  const ChainCounts chains = work.counts_of(kinds);
  const auto contenders =
      gpu::collect<Contender>(work.pass, chains.all(), [=] DRIFTLINE_HOST_DEVICE(int place, Sink<Contender>& sink) {
        chains.at(place, [&](ChainKind kind, int index) {
          if (!may_grow(kind, scene.chain(kind, index))) return;
          const Contender own = contender_of(scene, kind, index);
          if (!is_ruled_out(scene, own.seed, own, [&](int claim) { return claimed[claim] != 0; })) sink.add(own);
        });
      });
  return resolve_ambiguity(work, contenders, claimed, false);
}

void grow_wave(Work& work, std::size_t wave, std::span<const ChainKind> kinds, Span<std::uint8_t> claimed) {
  gpu::Pass& pass = work.pass;
  const List<Contender> chosen = chains_worth_growing(work, kinds, claimed);
  const gpu::Keyed sorted = gpu::sort_indices(pass, chosen.count, 32, [=] DRIFTLINE_HOST_DEVICE(int index) {
    return std::uint64_t{rising_bits(place_in_growth(*chosen[index].fit))};
  });
  const auto grown = pass.list<GrownTrack>(chosen.count);
  Grow grow{work.scene,
            chosen,
            sorted.values,
            grown,
            pass.queue.allocate<HitOnTrack>(std::size_t{usual_passages} * chosen.count.bound),
            {}};
  pass.for_each(chosen.count, grow);
  grow.own_room =
      gpu::collect<HitOnTrack>(pass, chosen.count, [=] DRIFTLINE_HOST_DEVICE(int index, Sink<HitOnTrack>& sink) {
        if (!grown[index].is_worth_fitting()) return;
        for (const HitOnTrack& passage : grown[index].crossings) sink.add(passage);
        sink.count = grown[index].passages;
      });
  pass.for_each(chosen.count, grow);
  const Stretches<HitOnTrack> passages = grow.own_room;
  work.passages[wave] = passages;
  work.tracks[wave] =
      gpu::collect<GrownTrack>(pass, chosen.count, [=] DRIFTLINE_HOST_DEVICE(int index, Sink<GrownTrack>& sink) {
        GrownTrack track = grown[index];
        track.crossings = passages.of(index).view();
        if (track.is_worth_fitting()) sink.add(track);
      });
  pass.for_each(work.tracks[wave].count, FitAndJudge{work.scene, work.tables.track, work.tracks[wave], claimed});
}

}  // namespace

void build_tracks(Work& work) {
  if (work.scene.settings.cleaning != Cleaning::standard) return;
  const Span<std::uint8_t> claimed = no_claims(work);
  grow_wave(work, 0, std::span(chain_kinds).subspan(0, 2), claimed);
  grow_wave(work, 1, std::span(chain_kinds).subspan(2, 3), claimed);
}

List<Contender> clean_by_quality(Work& work) {
  const EventColumns scene = work.scene;
  const List<GrownTrack> early = work.tracks[0];
  const List<GrownTrack> late = work.tracks[1];
  const List<Chain> seeds = work.of_kind(ChainKind::seed);
  const int tracks = early.count.bound + late.count.bound;
  const auto contenders = gpu::collect<Contender>(
      work.pass, {tracks + seeds.count.bound}, [=] DRIFTLINE_HOST_DEVICE(int place, Sink<Contender>& sink) {
        if (const int seed = place - tracks; seed >= 0) {
          if (seed < seeds.count.get() && !seeds[seed].duplicate && (seeds[seed].tight || scene.settings.triplet_seeds))
            sink.add(contender_of(scene, ChainKind::seed, seed));
          return;
        }
        const List<GrownTrack>& wave = place < early.count.bound ? early : late;
        const int index = place < early.count.bound ? place : place - early.count.bound;
        if (index >= wave.count.get() || !wave[index].passed) return;
        const GrownTrack& track = wave[index];
        sink.add({std::uint64_t{rising_bits(-worth_of(scene, track))} << 32 | static_cast<std::uint32_t>(place),
                  0,
                  track.built_as,
                  track.index,
                  track.seed,
                  &track.fit,
                  {},
                  track.crossings});
      });
  return resolve_ambiguity(work, contenders, no_claims(work), true);
}

}  // namespace driftline::lst::on_gpu
