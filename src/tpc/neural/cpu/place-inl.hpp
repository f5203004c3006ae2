// From a regressor's outputs to clusters.
#if defined(DRIFTLINE_TPC_NEURAL_PLACE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_NEURAL_PLACE_INL
#undef DRIFTLINE_TPC_NEURAL_PLACE_INL
#else
#define DRIFTLINE_TPC_NEURAL_PLACE_INL
#endif

#include "core/transpose-inl.hpp"
#include "tpc/neural/cpu/kernels.hpp"
#include "tpc/neural/rules.hpp"
#include "tpc/records.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {
using namespace driftline::HWY_NAMESPACE;

template <class T, std::size_t Fields>
using LaneColumns = std::array<std::array<T, Ints::count>, Fields>;

HWY_FLATTEN inline std::size_t place_clusters(std::span<const Unplaced> clusters, const RowFacts& row,
                                              const Thresholds& given, std::optional<Cluster>* out) {
  const Thresholds thresholds = given;
  std::size_t not_finite = 0;
  for (std::size_t first = 0; first < clusters.size(); first += Ints::count) {
    const std::size_t count = std::min(Ints::count, clusters.size() - first);
    LaneColumns<float, Regressed<float>::fields> outputs{};
    LaneColumns<std::int32_t, 4> peaks{};
    for (std::size_t lane = 0; lane < count; ++lane) {
      const Unplaced& cluster = clusters[first + lane];
      DRIFTLINE_UNROLL
      for (std::size_t field = 0; field < outputs.size(); ++field)
        outputs[field][lane] = cluster.outputs[field * cluster.members];
      peaks[0][lane] = cluster.peak->pad;
      peaks[1][lane] = cluster.peak->time;
      peaks[2][lane] = cluster.peak->charge;
      peaks[3][lane] = cluster.marks;
    }
    const auto output = [&](std::size_t field) HWY_ATTR { return Floats::load(outputs[field].data()); };
    const auto finite = is_finite(Regressed<Floats>{output(0), output(1), output(2), output(3), output(4)});
    const auto safe = [&](std::size_t field) HWY_ATTR { return where(finite, output(field), 0); };
    const Measurement<Ints> found = place<Ints>(
        Regressed<Floats>{safe(0), safe(1), safe(2), safe(3), safe(4)}, Ints::load(peaks[0].data()),
        Ints::load(peaks[1].data()), Ints::load(peaks[2].data()), Ints::load(peaks[3].data()), row, thresholds);
    not_finite += count_true(!finite);

    LaneColumns<std::int32_t, 8> f;
    found.time_bin.store(f[0].data());
    found.time_step.store(f[1].data());
    found.pad_packed.store(f[2].data());
    found.sigma_time_packed.store(f[3].data());
    found.sigma_pad_packed.store(f[4].data());
    found.q_max.store(f[5].data());
    found.q_tot.store(f[6].data());
    found.flags.store(f[7].data());
    const std::uint64_t accepted = bits_of(found.accepted && finite);
    for (std::size_t i = 0; i < count; ++i) {
      out[first + i] = cluster_of({true, f[0][i], f[1][i], f[2][i], f[3][i], f[4][i], f[5][i], f[6][i], f[7][i]});
      if ((accepted >> i & 1) == 0) out[first + i].reset();
    }
  }
  return not_finite;
}

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
