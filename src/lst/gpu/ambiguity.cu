#include "lst/gpu/ambiguity.hpp"

#include "lst/gpu/grid.hpp"

namespace driftline::lst::on_gpu {
namespace {

struct Claimant {
  std::uint64_t rank;
  int tier;
  int contender;
};

template <class Rival>
DRIFTLINE_RULE bool goes_before(const Rival& rival, const Contender& own) {
  return rival.tier != own.tier ? rival.tier < own.tier : rival.rank < own.rank;
}

struct JudgeContender {
  /// In eta it covers every dip that is similar.
  static constexpr float eta_reach = 1.6F * same_track_reach;

  EventColumns scene;
  List<Contender> contenders;
  Stretches<Claimant> claimants;
  Span<const std::uint8_t> claimed;
  Span<const Standing> standings;
  DirectionGrid helices;  ///< May have no cells.

  /// By the better ones that are accepted, and by the open ones too if `at_worst`.
  [[nodiscard]] DRIFTLINE_RULE bool is_beaten(const Contender& own, bool at_worst) const {
    const auto counts = [&](int rival) {
      const Standing standing = gpu::peek(standings[rival]);
      return at_worst ? standing != Standing::rejected : standing == Standing::accepted;
    };
    const auto is_claimed = [&](int claim) {
      if (claimed[claim] != 0) return true;
      // NOLINTNEXTLINE(readability-use-anyofallof): the standard algorithms are not for kernels.
      for (const Claimant& rival : claimants.of(claim).view()) {
        if (goes_before(rival, own) && counts(rival.contender)) return true;
      }
      return false;
    };
    if (is_ruled_out(scene, own.seed, own, is_claimed)) return true;
    if (helices.starts.empty()) return false;
    const Direction direction = direction_of(*own.fit);
    return helices.any_near(direction, {eta_reach, same_track_reach + 1e-4F}, [&](std::int32_t index) {
      const Contender& rival = contenders[index];
      if (!goes_before(rival, own) || !counts(index)) return false;
      const float turn = angle_between(direction.phi, angle_of(rival.fit->cos_phi, rival.fit->sin_phi));
      return is_same_track(*own.fit, *rival.fit, turn, scene.settings.same_track_sigmas);
    });
  }

  DRIFTLINE_RULE Standing operator()(int index) const {
    const Contender& own = contenders[index];
    if (!is_beaten(own, true)) return Standing::accepted;
    return is_beaten(own, false) ? Standing::rejected : Standing::open;
  }
};

}  // namespace

Span<std::uint8_t> no_claims(const Work& work) {
  return work.pass.queue.zeros<std::uint8_t>(claim_on_seed_hit(work.scene, work.seed_hit_count));
}

List<Contender> resolve_ambiguity(Work& work, const List<Contender>& contenders, Span<std::uint8_t> claimed,
                                  bool compares_helices) {
  gpu::Pass& pass = work.pass;
  const EventColumns scene = work.scene;
  const auto claimants = gpu::group_by_key<Claimant>(
      pass, claimed.size(), contenders.count,
      [=] DRIFTLINE_HOST_DEVICE(int index, const gpu::GroupSink<Claimant>& sink) {
        const Contender& own = contenders[index];
        for_each_claim(scene, own.seed, own, [&](int claim) { sink.add(claim, {own.rank, own.tier, index}); });
      });
  DirectionGrid helices;
  if (compares_helices) {
    helices = make_grid(pass, contenders.count, [=] DRIFTLINE_HOST_DEVICE(int index, const GridSink& grid) {
      if (contenders[index].size() > 0 || scene.settings.clean_seeds)
        grid.add(direction_of(*contenders[index].fit), index);
    });
  }
  const auto standings = pass.queue.zeros<Standing>(contenders.count.bound);
  gpu::arbitrate(pass, contenders.count, standings,
                 JudgeContender{scene, contenders, claimants, claimed, standings, helices});
  return gpu::collect<Contender>(pass, contenders.count, [=] DRIFTLINE_HOST_DEVICE(int index, Sink<Contender>& sink) {
    if (standings[index] != Standing::accepted) return;
    const Contender& own = contenders[index];
    for_each_claim(scene, own.seed, own, [&](int claim) { claimed[claim] = 1; });
    sink.add(own);
  });
}

}  // namespace driftline::lst::on_gpu
