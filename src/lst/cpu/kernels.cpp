// The rules, a vector of objects at a time. A last vector is filled up by repeating the last object.
#include "core/buffer.hpp"
#include "core/dispatch.hpp"
#include "lst/cpu/kernel_table.hpp"
#include "lst/rules/compatibility.hpp"
#include "lst/rules/segment.hpp"

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "lst/cpu/kernels.cpp"
#include <hwy/foreach_target.h>

#include "core/transpose-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace driftline::lst::cpu::HWY_NAMESPACE {
using namespace driftline::HWY_NAMESPACE;
namespace {

constexpr std::size_t lanes = Floats::count;

HWY_INLINE std::uint64_t lanes_before(std::size_t left) { return (std::uint64_t{1} << std::min(left, lanes)) - 1; }

/// Collects the lanes that pass a test. Whether any do is as good as random, so it has no branch on that.
class Matches {
 public:
  /// Makes room for this many tests more.
  HWY_INLINE void expect(std::size_t tests) {
    inner_ = memory().first.reserve(size_ + tests + lanes, size_);
    outer_ = memory().second.reserve(size_ + tests + lanes, size_);
  }
  HWY_INLINE void add(std::int32_t inner, const Ints& outer, const Ints::Mask& passed) {
    Ints(inner).store(inner_ + size_);
    size_ = outer.append(passed, outer_ + size_) - outer_;
  }
  template <class Cost>
  HWY_INLINE void append_to(std::vector<Pair>& pairs, Cost cost_of) {
    pairs.resize(pairs.size() + size_);
    Pair* to = pairs.data() + pairs.size() - size_;
    for (std::size_t i = 0; i < size_; ++i) to[i] = {inner_[i], outer_[i], cost_of(inner_[i], outer_[i])};
    size_ = 0;
  }

 private:
  static std::pair<Buffer<std::int32_t>, Buffer<std::int32_t>>& memory() {
    thread_local std::pair<Buffer<std::int32_t>, Buffer<std::int32_t>> buffers;
    return buffers;
  }

  std::int32_t* inner_ = nullptr;
  std::int32_t* outer_ = nullptr;
  std::size_t size_ = 0;
};

/// A sensor has too few hits for sorting them to pay: each anchor meets a vector of partners at a time.
HWY_FLATTEN void pair_hits(const ModuleFrame& frame, const LocalHits& hits, Range anchors, Range partners,
                           const Cuts& cuts, std::vector<Pair>& pairs) {
  Matches matches;
  matches.expect(lanes * partners.size());
  for (std::int32_t first = anchors.first; first < anchors.end; first += lanes) {
    const Unpacked<PartnerWindow> all(
        partner_window(frame, Floats::load(&hits.across[first]), Floats::load(&hits.along[first]), cuts));
    for (std::int32_t anchor = first; anchor < std::min(first + std::int32_t{lanes}, anchors.end); ++anchor) {
      const PartnerWindow<Floats> wide = broadcast<PartnerWindow>(all[anchor - first]);
      for (std::int32_t block = partners.first; block < partners.end; block += lanes) {
        const auto inside = wide.holds(Floats::load(&hits.across[block]), Floats::load(&hits.along[block]));
        matches.add(anchor, Ints::counting_from(block), inside && Ints::counting_from(block) < partners.end);
      }
    }
    matches.append_to(pairs, [&](std::int32_t anchor, std::int32_t partner) {
      return cost_of(all[anchor - first], hits.across[partner]);
    });
  }
}

/// The records that `record_of(index)` gives for the indices from `first` on, which are held below `end`.
template <template <class> class Record, class RecordOf>
HWY_INLINE Record<Floats> gather_from(std::size_t first, std::size_t end, RecordOf record_of) {
  LanePointers<Record> pointers;
  for (std::size_t lane = 0; lane < lanes; ++lane) pointers[lane] = &record_of(std::min(first + lane, end - 1));
  return gather<Record>(pointers);
}

HWY_FLATTEN void sketch(std::span<const Measurement<float>> measurements, const Cuts& given,
                        std::span<Preselection<float>> sketches) {
  const Cuts cuts = given;
  for (std::size_t first = 0; first < measurements.size(); first += lanes) {
    const Unpacked<Preselection> made(preselection_of(
        gather_from<Measurement>(first, measurements.size(), [&](std::size_t i) -> auto& { return measurements[i]; }),
        cuts));
    for (std::size_t lane = 0; lane < std::min(lanes, measurements.size() - first); ++lane)
      sketches[first + lane] = made[lane];
  }
}

/// Transposes the outer sketches once, and then runs every inner one against them.
HWY_FLATTEN void pair_sketches(std::span<const Preselection<float>> sketches, Range inner, std::span<const Range> outer,
                               const Cuts& given, std::vector<Pair>& pairs) {
  struct alignas(sizeof(Floats)) Block : Preselection<Floats> {
  };  // The allocator would not see the vectors' own alignment.
  thread_local Buffer<Block> block_memory;
  thread_local Buffer<std::int32_t> index_memory;
  const Cuts cuts = given;
  std::size_t count = 0;
  for (const Range& range : outer) count += range.size();
  std::int32_t* indices = index_memory.reserve(count + lanes);
  for (std::int32_t* next = indices; const Range& range : outer) {
    std::int32_t done = 0;
    do {
      Ints::counting_from(range.first + done).store(next + done);
    } while ((done += lanes) < range.size());
    next += range.size();
  }
  Ints(-1).store(indices + count);
  Block* blocks = block_memory.reserve(count / lanes + 1);
  for (std::size_t first = 0; first < count; first += lanes) {
    blocks[first / lanes] = {
        gather_from<Preselection>(first, count, [&](std::size_t i) -> auto& { return sketches[indices[i]]; })};
  }
  Matches matches;
  matches.expect(lanes * count);
  for (std::int32_t base = inner.first; base < inner.end; base += lanes) {
    const Unpacked<CotWindow> outlooks(cot_window_from(
        gather_from<Preselection>(base, inner.end, [&](std::size_t i) -> auto& { return sketches[i]; }).position,
        cuts));
    for (std::int32_t from = base; from < std::min(base + std::int32_t{lanes}, inner.end); ++from) {
      const Preselection<Floats> source = broadcast<Preselection>(sketches[from]);
      const CotWindow<Floats> outlook = broadcast<CotWindow>(outlooks[from - base]);
      for (std::size_t first = 0; first < count; first += lanes) {
        const Ints to = Ints::load(indices + first);
        matches.add(from, to, may_link(source, outlook, blocks[first / lanes], cuts) && to >= 0);
      }
    }
    matches.append_to(pairs, [](std::int32_t, std::int32_t) { return 0.0F; });
  }
}

HWY_FLATTEN void link_measurements(std::span<const Measurement<float>> measurements, std::span<const Pair> pairs,
                                   const Cuts& given, std::vector<Segment>& segments) {
  const Cuts cuts = given;
  for (std::size_t first = 0; first < pairs.size(); first += lanes) {
    const Link<Floats> found =
        link(gather_from<Measurement>(first, pairs.size(),
                                      [&](std::size_t i) -> auto& { return measurements[pairs[i].inner]; }),
             gather_from<Measurement>(first, pairs.size(),
                                      [&](std::size_t i) -> auto& { return measurements[pairs[i].outer]; }),
             cuts);
    const Unpacked<Chord> chords(found.chord);
    const auto costs = values_of(found.verdict.cost);
    for (auto bits = bits_of(found.verdict.accepted) & lanes_before(pairs.size() - first); bits != 0;
         bits &= bits - 1) {
      const int lane = std::countr_zero(bits);
      segments.push_back({pairs[first + lane].inner, pairs[first + lane].outer, chords[lane], costs[lane]});
    }
  }
}

HWY_FLATTEN std::size_t keep_continuing(std::span<const Segment> segments, std::span<Pair> pairs, const Cuts& given) {
  const Cuts cuts = given;
  std::size_t kept = 0;
  for (std::size_t first = 0; first < pairs.size(); first += lanes) {
    const Verdict<Floats> verdict = continues(
        gather_from<Chord>(first, pairs.size(), [&](std::size_t i) -> auto& { return segments[pairs[i].inner].chord; }),
        gather_from<Chord>(first, pairs.size(), [&](std::size_t i) -> auto& { return segments[pairs[i].outer].chord; }),
        cuts);
    const auto costs = values_of(verdict.cost);
    for (auto bits = bits_of(verdict.accepted) & lanes_before(pairs.size() - first); bits != 0; bits &= bits - 1) {
      const int lane = std::countr_zero(bits);
      pairs[kept++] = {pairs[first + lane].inner, pairs[first + lane].outer, costs[lane]};
    }
  }
  return kept;
}

/// The measurements of a vector of tasks, transposed as the fit comes to them.
struct TaskSites {
  std::array<const FitTask*, lanes> tasks;
  std::span<const Measurement<float>> measurements;

  DRIFTLINE_LANE_OP Measurement<Floats> operator[](int index) const {
    LanePointers<Measurement> pointers;
    for (std::size_t lane = 0; lane < lanes; ++lane) pointers[lane] = &measurements[tasks[lane]->measurements[index]];
    return gather<Measurement>(pointers);
  }
};

HWY_FLATTEN void fit(std::span<const FitTask> tasks, int length, std::span<const Measurement<float>> measurements,
                     std::span<const SeedState<float>> seeds, const Cuts& given) {
  const Cuts cuts = given;
  for (std::size_t first = 0; first < tasks.size(); first += lanes) {
    const bool seeded = tasks[first].seed >= 0;
    TaskSites own{.measurements = measurements};
    LanePointers<Measurement> middles;
    LanePointers<SeedState> own_seeds;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const FitTask& task = tasks[std::min(first + lane, tasks.size() - 1)];
      own.tasks[lane] = &task;
      middles[lane] = &measurements[task.middle];
      own_seeds[lane] = seeded ? &seeds[task.seed] : nullptr;
    }
    SeedState<Floats> seed;
    if (seeded) seed = gather<SeedState>(own_seeds);
    const Unpacked<Fit> fits(
        fit_helix(own, length, gather<Measurement>(middles).position, seeded ? &seed : nullptr, cuts));
    for (std::size_t lane = 0; lane < std::min(lanes, tasks.size() - first); ++lane) *own.tasks[lane]->fit = fits[lane];
  }
}

constexpr KernelTable kernels{false, pair_hits, sketch, pair_sketches, link_measurements, keep_continuing, fit};

}  // namespace
}  // namespace driftline::lst::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftline::lst::cpu {

const KernelTable& form_for(std::string_view instruction_set) { DRIFTLINE_RETURN_KERNELS_FOR(instruction_set); }

}  // namespace driftline::lst::cpu
#endif
