// Placing hits in their modules, and pairing them.
#if defined(DRIFTLINE_LST_CPU_HITS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_LST_CPU_HITS_INL
#undef DRIFTLINE_LST_CPU_HITS_INL
#else
#define DRIFTLINE_LST_CPU_HITS_INL
#endif

#include "lst/cpu/batches-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::lst::cpu::HWY_NAMESPACE {

inline HWY_FLATTEN std::size_t find_runs(std::span<const std::uint32_t> ids, std::int32_t* starts) {
  std::int32_t* end = starts;
  if (!ids.empty()) *end++ = 0;
  for (std::size_t first = 1; first < ids.size(); first += lanes) {
    const std::size_t left = ids.size() - first;
    const auto is_new = Words::load_first(&ids[first], left) != Words::load_first(&ids[first - 1], left);
    end = Ints::counting_from(static_cast<int>(first)).append(is_new, end);
  }
  return end - starts;
}

inline HWY_FLATTEN void locate_runs(const LocateHits& given, std::span<const HitRun> runs) {
  constexpr std::size_t runs_ahead = 8;
  const LocateHits work = given;  // This copy is known not to change with any store.
  const EventColumns& event = work.event;
  const bool has_sizes = event.cluster_size.rows.bound > 0;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    const ModuleFrame<float>& later =
        event.frames[module_of(runs[std::min(index + runs_ahead, runs.size() - 1)].sensor)];
    prefetch(&later);
    prefetch(&later.step);
    const auto [sensor, hits, place] = runs[index];
    const ModuleFrame<float>& frame = event.frames[module_of(sensor)];
    for (int done = 0; done < hits.size(); done += lanes) {
      const HitId first = hits.first + done;
      const LocalHitId to = place + done;
      const std::size_t left = hits.size() - done;
      const LocalPosition<Floats> local = local_position_of<Floats>(
          {Floats::load_first(&event.x[first], left), Floats::load_first(&event.y[first], left),
           Floats::load_first(&event.z[first], left)},
          frame);
      Ints(sensor.value).store_first(&event.sensor_of[first].value, left);
      Ints::counting_from(first.value).store_first(&event.input_hit[to].value, left);
      local.across.store_first(&event.across[to], left);
      local.along.store_first(&event.along[to], left);
      auto is_unusual = !is_on_sensor(local, sensor, frame, event.settings.alignment);
      if (has_sizes) {
        const hn::Rebind<std::uint16_t, Ints::Tag> tag;
        const Ints sizes = hn::PromoteTo(Ints::Tag{}, hn::LoadN(tag, &event.cluster_size[first], left));
        is_unusual = is_unusual || sizes > event.settings.max_cluster_size;
      }
      for (const int lane : passing(is_unusual, left)) work.locate(to + lane, sensor);
    }
  }
}

/// A sensor has too few hits for sorting them to pay: a vector of anchors meets each partner, and notes it in a bit.
inline HWY_FLATTEN void pair_hits(const EventColumns& event, ModuleId module, Range<LocalHitId> anchors,
                                  std::vector<HitPair>& pairs) {
  constexpr int word = 32;
  const Range<LocalHitId> partners = event.hits_in[partners_of(module)];
  const float* across = event.across.data;
  const float* along = event.along.data;
  constexpr int modules_ahead = 4;
  const ModuleFrame<float>& later =
      event.frames[ModuleId{std::min(module.value + modules_ahead, event.frames.rows.bound - 1)}];
  prefetch(&later);
  prefetch(&later.pair_error);
  std::uint32_t inside[max_hits_per_sensor / word + 1][lanes];
  for (std::int32_t first = anchors.first.value; first < anchors.stop.value; first += lanes) {
    const PartnerWindow<Floats> window = partner_window(event.frames[module], Floats::load(across + first),
                                                        Floats::load(along + first), event.cuts_from(module));
    int words = 0;
    Words in_any(0);
    for (std::int32_t partner = partners.first.value; partner < partners.stop.value; ++words) {
      Words bits(0);
      Words bit(1);
      for (const int end = std::min(partner + word, partners.stop.value); partner < end; ++partner, bit = bit + bit)
        bits = where(window.holds(across[partner], along[partner]), bits | bit, bits);
      bits.store(inside[words]);
      in_any = in_any | bits;
    }
    const Unpacked<PartnerWindow> windows(window);
    for (const int lane : passing(in_any != 0, anchors.stop.value - first)) {
      for (int index = 0; index < words; ++index) {
        for (std::uint32_t bits = inside[index][lane]; bits != 0; bits &= bits - 1) {
          const LocalHitId partner = partners.first + (word * index + std::countr_zero(bits));
          pairs.push_back({{first + lane}, partner, cost_of(windows[lane], across[partner.value]), module});
        }
      }
    }
  }
}

}  // namespace driftline::lst::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
