// Linking mini-doublets, and joining the segments.
#if defined(DRIFTLINE_LST_CPU_SEGMENTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef DRIFTLINE_LST_CPU_SEGMENTS_INL
#undef DRIFTLINE_LST_CPU_SEGMENTS_INL
#else
#define DRIFTLINE_LST_CPU_SEGMENTS_INL
#endif

#include "core/buffer.hpp"
#include "lst/cpu/batches-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::lst::cpu::HWY_NAMESPACE {

/// The range must start at a whole vector.
inline HWY_FLATTEN void prepare_linking(const PrepareLinking& given, Range<MiniDoubletId> range) {
  DRIFTLINE_EXPECT(range.first.value % lanes == 0);
  const PrepareLinking work = given;
  const std::span<const Measurement<float>> from = work.event.measurements[range];
  for (int first = 0; first < range.size(); first += lanes) {
    std::array<float, lanes> impacts;
    std::array<float, lanes> lengths;
    for (int lane = 0; lane < int{lanes}; ++lane) {
      const Cuts& cuts = work.cuts_at(range.first + std::min(first + lane, range.size() - 1));
      impacts[lane] = cuts.max_impact;
      lengths[lane] = cuts.luminous_length;
    }
    const PolarStub<Ints> made = polar_stub_of(
        gather_from<Measurement>(first, from.size(), [&](std::size_t i) -> auto& { return from[i]; }), work.event.cuts,
        Floats::load(impacts.data()), Floats::load(lengths.data()), work.event.azimuth_units);
    const auto fields = __builtin_bit_cast(std::array<Ints, PolarStubs::field_count>, made);
    DRIFTLINE_UNROLL
    for (int field = 0; field < PolarStubs::field_count; ++field)
      store_narrowed(fields[field], work.stubs.at(field, range.first + first));
  }
}

/// Mini-doublets of several modules, side by side. In blocks of a size that is known in advance, which spares a
/// register for each field.
struct alignas(sizeof(Shorts)) StubBlock {
  static constexpr int size = 256;

  std::int16_t values[outer_stub_fields][size + Shorts::count];
  std::int32_t indices[size + Shorts::count];
  int count;
};

HWY_INLINE std::span<const StubBlock> side_by_side(const LinkMiniDoublets& work, ModuleId module) {
  thread_local Buffer<StubBlock> memory;
  const PolarStubs all = work.stubs;
  std::size_t last = 0;
  StubBlock* block = memory.reserve(1);
  int count = 0;
  for (const Range<ModuleId>& modules : work.event.successors[module]) {
    for (Range<MiniDoubletId> range = work.event.mini_doublets_in[modules];;) {
      Ints::counting_from(range.first.value).store(block->indices + count);
      Ints::counting_from(range.first.value + int{lanes}).store(block->indices + count + lanes);
      DRIFTLINE_UNROLL
      for (int field = 0; field < outer_stub_fields; ++field)
        Shorts::load(all.at(field, range.first)).store(block->values[field] + count);
      const int taken = std::min({range.size(), int{Shorts::count}, StubBlock::size - count});
      count += taken;
      if (taken == range.size()) break;
      range.first = range.first + taken;
      if (count < StubBlock::size) continue;
      block->count = std::exchange(count, 0);
      ++last;
      block = memory.reserve(last + 1, last) + last;
    }
  }
  block->count = count;
  return {memory.data(), last + 1};
}

inline HWY_FLATTEN void cut_on_azimuth(const LinkMiniDoublets& work, ModuleId module, Range<MiniDoubletId> inner,
                                       std::vector<MiniDoubletPair>& pairs) {
  struct Passed {
    MiniDoubletId from;
    std::uint32_t bits;
    const std::int32_t* to;
  };
  thread_local Buffer<Passed> memory;
  const std::span<const StubBlock> blocks = side_by_side(work, module);
  const PolarStubs all = work.stubs;
  const int shift = work.event.azimuth_units.shift;
  // Without a branch on the verdict, which is as good as random.
  Passed* end = memory.reserve(inner.size() * blocks.size() * (StubBlock::size / Shorts::count) + 1);
  for (const MiniDoubletId from : inner) {
    const PolarStub<Shorts> source = all.get<Shorts>(from);
    for (const StubBlock& block : blocks) {
      for (int first = 0; first < block.count; first += Shorts::count) {
        std::array<Shorts, PolarStubs::field_count> fields{};
        DRIFTLINE_UNROLL
        for (int field = 0; field < outer_stub_fields; ++field)
          fields[field] = Shorts::load(block.values[field] + first);
        const auto agree = agree_in_azimuth(source, __builtin_bit_cast(PolarStub<Shorts>, fields), shift);
        const auto bits = static_cast<std::uint32_t>(bits_of(agree && Shorts::first(block.count - first)));
        *end = {from, bits, block.indices + first};
        end += bits != 0 ? 1 : 0;
      }
    }
  }
  for (const auto& [from, passed, to] : std::span(memory.data(), end)) {
    for (std::uint32_t bits = passed; bits != 0; bits &= bits - 1) {
      const MiniDoubletId outer{to[std::countr_zero(bits)]};
      pairs.push_back({from, outer});
      prefetch(&work.event.measurements[outer]);
      prefetch(&work.event.measurements[outer].slope_variance);
    }
  }
}

inline HWY_FLATTEN void link_pairs(const EventColumns& event, const Cuts& given, std::span<const MiniDoubletPair> pairs,
                                   std::vector<SegmentRow>& segments) {
  const Cuts cuts = given;
  const auto measurements = event.measurements;
  for (std::size_t first = 0; first < pairs.size(); first += lanes) {
    const Link<Floats> found =
        link(gather_from<Measurement>(first, pairs.size(),
                                      [&](std::size_t i) -> auto& { return measurements[pairs[i].from]; }),
             gather_from<Measurement>(first, pairs.size(),
                                      [&](std::size_t i) -> auto& { return measurements[pairs[i].to]; }),
             cuts);
    const Unpacked<Chord> chords(found.chord);
    const auto costs = values_of(found.verdict.cost);
    for (const int lane : passing(found.verdict.accepted, pairs.size() - first))
      segments.push_back({pairs[first + lane].from, pairs[first + lane].to, chords[lane], costs[lane]});
  }
}

inline HWY_FLATTEN std::size_t keep_continuing(const EventColumns& event, std::span<SegmentPair> pairs) {
  const Cuts cuts = event.cuts;
  const auto segments = event.segments;
  std::size_t kept = 0;
  for (std::size_t first = 0; first < pairs.size(); first += lanes) {
    const Verdict<Floats> verdict = continues(
        gather_from<Chord>(first, pairs.size(), [&](std::size_t i) -> auto& { return segments[pairs[i].from].chord; }),
        gather_from<Chord>(first, pairs.size(), [&](std::size_t i) -> auto& { return segments[pairs[i].to].chord; }),
        cuts);
    const auto costs = values_of(verdict.cost);
    for (const int lane : passing(verdict.accepted, pairs.size() - first))
      pairs[kept++] = {pairs[first + lane].from, pairs[first + lane].to, costs[lane]};
  }
  return kept;
}

}  // namespace driftline::lst::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
