// From the networks' outputs to decisions and clusters.
#if defined(DRIFTLINE_TPC_NEURAL_PLACE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_NEURAL_PLACE_INL
#undef DRIFTLINE_TPC_NEURAL_PLACE_INL
#else
#define DRIFTLINE_TPC_NEURAL_PLACE_INL
#endif

#include "core/transpose-inl.hpp"
#include "tpc/neural/cpu/kernels.hpp"
#include "tpc/neural/rules.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {
using namespace driftline::HWY_NAMESPACE;

template <class T, std::size_t Fields>
using LaneColumns = std::array<std::array<T, Ints::count>, Fields>;

/// The outputs of one vector of samples. The lanes after the last sample are zero.
struct OutputLanes {
  OutputColumns columns;
  std::size_t samples;

  DRIFTLINE_LANE_OP Floats operator[](int output) const {
    return where(Floats::first(samples), Floats::load(columns.column(output)), 0);
  }
};

HWY_FLATTEN inline void decide_peaks(OutputColumns scores, int count, float threshold,
                                     std::span<std::int32_t> decisions) {
  for (std::size_t first = 0; first < decisions.size(); first += Ints::count) {
    const OutputLanes lanes{scores.from(first), std::min(Ints::count, decisions.size() - first)};
    decide<Ints>(lanes, count, threshold).store(&decisions[first]);
  }
}

/// Returns the end of what it wrote.
HWY_INLINE TracedCluster* write_accepted(const Measurement<Ints>& found, const Peak* peaks,
                                         std::span<const std::uint32_t> chosen, TracedCluster* out) {
  LaneColumns<std::int32_t, 8> f;
  found.time_bin.store(f[0].data());
  found.time_step.store(f[1].data());
  found.pad_packed.store(f[2].data());
  found.sigma_time_packed.store(f[3].data());
  found.sigma_pad_packed.store(f[4].data());
  found.q_max.store(f[5].data());
  found.q_tot.store(f[6].data());
  found.flags.store(f[7].data());
  const std::uint64_t accepted = bits_of(found.accepted);
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    const Peak& peak = peaks[chosen[i]];
    *out = {cluster_of({true, f[0][i], f[1][i], f[2][i], f[3][i], f[4][i], f[5][i], f[6][i], f[7][i]}), peak.time,
            peak.pad, peak.label_cells};
    out += accepted >> i & 1;
  }
  return out;
}

HWY_FLATTEN inline PlaceCounts place_clusters(const PlaceTask& given, TracedCluster* out) {
  const PlaceTask task = given;
  TracedCluster* end = out;
  std::size_t not_finite = 0;
  LaneColumns<std::int32_t, 5> peaks{};
  const auto field = [&](std::size_t index) HWY_ATTR { return Ints::load(peaks[index].data()); };
  for (std::size_t first = 0; first < task.chosen.size(); first += Ints::count) {
    const std::span chosen = task.chosen.subspan(first, std::min(Ints::count, task.chosen.size() - first));
    for (std::size_t lane = 0; lane < chosen.size(); ++lane) {
      const Peak& peak = task.peaks[chosen[lane]];
      peaks[0][lane] = peak.pad;
      peaks[1][lane] = peak.time;
      peaks[2][lane] = peak.charge;
      peaks[3][lane] = peak.marks;
      peaks[4][lane] = task.decisions[chosen[lane]];
    }
    const Ints marks = marks_for(field(3), field(4), task.members);
    for (int member = 0; member < task.members; ++member) {
      const auto raw =
          regressed_from<Floats>(OutputLanes{task.outputs.from(first), chosen.size()}, member, task.members);
      const auto finite = is_finite(raw);
      const auto safe = [&](const Floats& value) HWY_ATTR { return where(finite, value, 0); };
      const Regressed<Floats> outputs{safe(raw.pad), safe(raw.time), safe(raw.sigma_pad), safe(raw.sigma_time),
                                      safe(raw.charge_ratio)};
      Measurement<Ints> found = place<Ints>(outputs, field(0), field(1), field(2), marks, task.row, task.thresholds);
      found.accepted = found.accepted && finite;
      not_finite += count_true(!finite);
      end = write_accepted(found, task.peaks, chosen, end);
    }
  }
  return {static_cast<std::size_t>(end - out), not_finite};
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
