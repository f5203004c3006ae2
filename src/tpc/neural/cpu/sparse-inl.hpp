// The first layer's sums for one peak at a time, with an output to a lane. Most cells of a large window are empty, and
// this skips them.
#if defined(DRIFTLINE_TPC_NEURAL_CPU_SPARSE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_TPC_NEURAL_CPU_SPARSE_INL
#undef DRIFTLINE_TPC_NEURAL_CPU_SPARSE_INL
#else
#define DRIFTLINE_TPC_NEURAL_CPU_SPARSE_INL
#endif

#include "core/transpose-inl.hpp"
#include "nn/integer_layers-inl.hpp"
#include "tpc/neural/cpu/peak_queue.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::tpc::cpu::HWY_NAMESPACE {
using namespace driftline::HWY_NAMESPACE;
using namespace nn::HWY_NAMESPACE;

class SparseSums {
 public:
  HWY_INLINE SparseSums(const nn::IntegerLayer& layer, PairColumns inputs, NeuralScratch& scratch)
      : layer_(layer),
        inputs_(inputs),
        pairs_(static_cast<int>(layer.inputs / 2)),
        lit_lanes_(scratch.lit_lanes.data()),
        list_(scratch.lit_pairs.data()) {
    for (int pair = 0; pair < pairs_; ++pair) {
      const std::int32_t* column = inputs.first + pair * inputs.stride;
      const std::uint64_t lanes = bits_of(Ints::load(column) != 0) | bits_of(Ints::load(column + Ints::count) != 0)
                                                                         << Ints::count;
      lit_lanes_[pair] = static_cast<std::int32_t>(lanes);
      lit_ += std::popcount(lanes);
    }
    Ints(0).store(lit_lanes_ + pairs_);
  }

  /// Whether this is quicker for all the peaks than a peak to a lane.
  [[nodiscard]] HWY_INLINE bool pays() const { return lit_ * 5 < pairs_ * samples_at_once * 2; }

  /// Writes one peak's sums side by side. Those of a heavy one could overflow.
  HWY_INLINE void sum(int lane, bool is_heavy, float* sums) const {
    const Ints bit = static_cast<std::int32_t>(1U << lane);
    std::int32_t* end = list_;
    for (int first = 0; first < pairs_; first += Ints::count)
      end = Ints::counting_from(first).append(has_bit(Ints::load(lit_lanes_ + first), bit), end);
    const std::span<const std::int32_t> lit(list_, end);
    constexpr std::size_t granule = nn::IntegerLayer::granule / Ints::count;
    constexpr std::size_t most = std::min<std::size_t>(4 * granule, 8);
    std::size_t first = 0;
    if (is_heavy) {
      constexpr std::size_t half = std::max<std::size_t>(most / 2, granule);
      for (; first + half * Ints::count <= layer_.outputs; first += half * Ints::count)
        sum_in_halves<half>(lit, lane, first, sums);
      for (; first < layer_.outputs; first += nn::IntegerLayer::granule) sum_in_halves<granule>(lit, lane, first, sums);
    }
    for (; first + most * Ints::count <= layer_.outputs; first += most * Ints::count)
      sum_block<most>(lit, lane, first, sums);
    for (; first < layer_.outputs; first += nn::IntegerLayer::granule) sum_block<granule>(lit, lane, first, sums);
  }

 private:
  template <std::size_t Vectors>
  HWY_INLINE void add_pair(int pair, int lane, std::size_t first, Ints* sums) const {
    const Ints charges = inputs_.first[pair * inputs_.stride + lane];
    const std::int16_t* weights = layer_.weights.data() + 2 * (pair * layer_.outputs + first);
    DRIFTLINE_UNROLL
    for (std::size_t k = 0; k < Vectors; ++k)
      add_products(sums[k], charges, same_bits<Ints>(Shorts::load(weights + k * Shorts::count)));
  }

  /// In two sets of sums where there are the registers, or each addition would wait for the last.
  template <std::size_t Vectors>
  HWY_INLINE void sum_block(std::span<const std::int32_t> lit, int lane, std::size_t first, float* to) const {
    constexpr std::size_t sets = Vectors > 4 ? 1 : 2;
    Ints sums[sets * Vectors];
    DRIFTLINE_UNROLL
    for (Ints& sum : sums) sum = 0;
    std::size_t entry = 0;
    for (; entry + sets <= lit.size(); entry += sets) {
      DRIFTLINE_UNROLL
      for (std::size_t set = 0; set < sets; ++set)
        add_pair<Vectors>(lit[entry + set], lane, first, sums + set * Vectors);
    }
    if (entry < lit.size()) add_pair<Vectors>(lit[entry], lane, first, sums);
    DRIFTLINE_UNROLL
    for (std::size_t k = 0; k < Vectors; ++k)
      to_float(sets == 1 ? sums[k] : sums[k] + sums[(sets - 1) * Vectors + k]).store(to + first + k * Ints::count);
  }

  /// One pair never overflows, so the upper and the lower halves of those are added up, and rounded once.
  template <std::size_t Vectors>
  HWY_INLINE void sum_in_halves(std::span<const std::int32_t> lit, int lane, std::size_t first, float* to) const {
    static_assert(2 * max_charge <= nn::safe_input_total);
    Ints upper[Vectors]{};
    Ints lower[Vectors]{};
    for (const int pair : lit) {
      Ints parts[Vectors]{};
      add_pair<Vectors>(pair, lane, first, parts);
      DRIFTLINE_UNROLL
      for (std::size_t k = 0; k < Vectors; ++k) {
        upper[k] = upper[k] + (parts[k] >> 16);
        lower[k] = lower[k] + (parts[k] & 0xFFFF);
      }
    }
    std::int32_t halves[2][Vectors * Ints::count];
    DRIFTLINE_UNROLL
    for (std::size_t k = 0; k < Vectors; ++k) {
      upper[k].store(halves[0] + k * Ints::count);
      lower[k].store(halves[1] + k * Ints::count);
    }
    for (std::size_t k = 0; k < Vectors * Ints::count; ++k)
      to[first + k] = static_cast<float>(65536.0 * halves[0][k] + halves[1][k]);
  }

  const nn::IntegerLayer& layer_;
  PairColumns inputs_;
  int pairs_;
  int lit_ = 0;
  std::int32_t* lit_lanes_;  ///< For each pair, a bit for each peak that has charge there.
  std::int32_t* list_;
};

}  // namespace driftline::tpc::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
