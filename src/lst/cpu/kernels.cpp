// The rules, a vector of objects at a time. A last vector is filled up by repeating the last object.
#include "core/buffer.hpp"
#include "core/dispatch.hpp"
#include "lst/cpu/kernel_table.hpp"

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
  HWY_INLINE void append_to(std::vector<HitPair>& pairs, Cost cost_of) {
    pairs.resize(pairs.size() + size_);
    HitPair* to = pairs.data() + pairs.size() - size_;
    for (std::size_t i = 0; i < size_; ++i) to[i] = {{inner_[i]}, {outer_[i]}, cost_of(inner_[i], outer_[i])};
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
HWY_FLATTEN void pair_hits(const EventColumns& event, ModuleId module, Range<LocalHitId> anchors,
                           std::vector<HitPair>& pairs) {
  const Range<LocalHitId> partners = event.hits_in[partners_of(module)];
  const float* across = event.across.data;
  const float* along = event.along.data;
  Matches matches;
  matches.expect(lanes * partners.size());
  for (std::int32_t first = anchors.first.value; first < anchors.stop.value; first += lanes) {
    const Unpacked<PartnerWindow> all(partner_window(event.frames[module], Floats::load(across + first),
                                                     Floats::load(along + first), event.cuts_from(module)));
    for (std::int32_t anchor = first; anchor < std::min(first + std::int32_t{lanes}, anchors.stop.value); ++anchor) {
      const PartnerWindow<Floats> wide = broadcast<PartnerWindow>(all[anchor - first]);
      for (std::int32_t block = partners.first.value; block < partners.stop.value; block += lanes) {
        const auto inside = wide.holds(Floats::load(across + block), Floats::load(along + block));
        matches.add(anchor, Ints::counting_from(block), inside && Ints::counting_from(block) < partners.stop.value);
      }
    }
    matches.append_to(pairs, [&](std::int32_t anchor, std::int32_t partner) {
      return cost_of(all[anchor - first], across[partner]);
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

using Fields = std::array<Floats, Preselections::field_count>;

/// The range must start at a whole vector.
HWY_FLATTEN void prepare_linking(const PrepareLinking& work, Range<MiniDoubletId> range) {
  DRIFTLINE_EXPECT(range.first.value % lanes == 0);
  const Cuts cuts = work.cuts;
  const std::span<const Measurement<float>> from = work.measurements[range];
  for (int first = 0; first < range.size(); first += lanes) {
    const Preselection<Floats> made = preselection_of(
        gather_from<Measurement>(first, from.size(), [&](std::size_t i) -> auto& { return from[i]; }), cuts);
    const auto fields = __builtin_bit_cast(Fields, made);
    DRIFTLINE_UNROLL
    for (int field = 0; field < Preselections::field_count; ++field)
      fields[field].store(work.preselections.at(field, range.first + first));
  }
}

/// Copies the outer ones side by side, and then runs every inner one against them.
HWY_FLATTEN void preselect(const LinkMiniDoublets& work, const Cuts& given, Range<MiniDoubletId> inner,
                           std::span<const Range<MiniDoubletId>> outer, std::vector<MiniDoubletPair>& pairs) {
  // In blocks of a size that is known in advance, which spares a register for each field.
  constexpr int block_size = 64;
  struct alignas(sizeof(Floats)) Block {
    float values[Preselections::field_count][block_size + lanes];
    std::int32_t indices[block_size + lanes];
    int count;
  };
  thread_local Buffer<Block> memory;
  const Cuts cuts = given;
  const Preselections all = work.preselections;
  int total = 0;
  for (const Range<MiniDoubletId>& range : outer) total += range.size();
  Block* const blocks = memory.reserve(total / block_size + 1);
  Block* last = blocks;
  int count = 0;
  for (const Range<MiniDoubletId>& range : outer) {
    for (MiniDoubletId first = range.first; first < range.stop;) {
      if (count == block_size) (last++)->count = std::exchange(count, 0);
      Ints::counting_from(first.value).store(last->indices + count);
      DRIFTLINE_UNROLL
      for (int field = 0; field < Preselections::field_count; ++field)
        Floats::load(all.at(field, first)).store(last->values[field] + count);
      const int taken = std::min({range.stop.value - first.value, int{lanes}, block_size - count});
      count += taken;
      first = first + taken;
    }
  }
  last->count = count;

  for (const MiniDoubletId from : inner) {
    const Preselection<Floats> source = broadcast<Preselection>(all.get(from));
    for (const Block* block = blocks; block <= last; ++block) {
      // As bits: a store whose address waits for the verdict would hold up the next loads.
      std::uint64_t passed = 0;
      for (int first = 0; first < block->count; first += lanes) {
        Fields fields;
        DRIFTLINE_UNROLL
        for (int field = 0; field < Preselections::field_count; ++field)
          fields[field] = Floats::load(block->values[field] + first);
        passed |= bits_of(may_link(source, __builtin_bit_cast(Preselection<Floats>, fields), cuts)) << first;
      }
      for (; passed != 0 && std::countr_zero(passed) < block->count; passed &= passed - 1)
        pairs.push_back({from, {block->indices[std::countr_zero(passed)]}});
    }
  }
}

/// Calls visit(lane) for each that is accepted, and is one of the `left` objects.
template <class Visit>
HWY_INLINE void for_each_accepted(const Verdict<Floats>& verdict, std::size_t left, Visit visit) {
  for (auto bits = bits_of(verdict.accepted) & lanes_before(left); bits != 0; bits &= bits - 1)
    visit(std::countr_zero(bits));
}

HWY_FLATTEN void link_pairs(const EventColumns& event, const Cuts& given, std::span<const MiniDoubletPair> pairs,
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
    for_each_accepted(found.verdict, pairs.size() - first, [&](int lane) {
      segments.push_back({pairs[first + lane].from, pairs[first + lane].to, chords[lane], costs[lane]});
    });
  }
}

HWY_FLATTEN std::size_t keep_continuing(const EventColumns& event, std::span<SegmentPair> pairs) {
  const Cuts cuts = event.cuts;
  const auto segments = event.segments;
  std::size_t kept = 0;
  for (std::size_t first = 0; first < pairs.size(); first += lanes) {
    const Verdict<Floats> verdict = continues(
        gather_from<Chord>(first, pairs.size(), [&](std::size_t i) -> auto& { return segments[pairs[i].from].chord; }),
        gather_from<Chord>(first, pairs.size(), [&](std::size_t i) -> auto& { return segments[pairs[i].to].chord; }),
        cuts);
    const auto costs = values_of(verdict.cost);
    for_each_accepted(verdict, pairs.size() - first, [&](int lane) {
      pairs[kept++] = {pairs[first + lane].from, pairs[first + lane].to, costs[lane]};
    });
  }
  return kept;
}

/// The measurements of a vector of tasks, transposed as the fit comes to them.
struct TaskMeasurements {
  std::array<const FitTask*, lanes> tasks;

  template <template <class> class Record>
  DRIFTLINE_LANE_OP Record<Floats> gathered(const Record<float>* FitTask::* records, int index) const {
    LanePointers<Record> pointers;
    for (std::size_t lane = 0; lane < lanes; ++lane)
      pointers[lane] = tasks[lane]->*records + tasks[lane]->places[index].value;
    return gather<Record>(pointers);
  }
  DRIFTLINE_LANE_OP Measurement<Floats> operator[](int index) const {
    return gathered<Measurement>(&FitTask::measurements, index);
  }
  [[nodiscard]] DRIFTLINE_LANE_OP Surroundings<Floats> surroundings(int index) const {
    return gathered<Surroundings>(&FitTask::surroundings, index);
  }
  [[nodiscard]] DRIFTLINE_LANE_OP Floats inner_gap() const {
    std::array<float, lanes> gaps;
    for (std::size_t lane = 0; lane < lanes; ++lane) gaps[lane] = tasks[lane]->inner_gap;
    return Floats::load(gaps.data());
  }
};

HWY_FLATTEN void fit(std::span<const FitTask> tasks, TrackShape shape, const EventColumns& event) {
  const FitModel model = event.model;
  const Vector3<Floats> beam_spot{Floats(event.beam_spot.x), Floats(event.beam_spot.y), Floats(event.beam_spot.z)};
  for (std::size_t first = 0; first < tasks.size(); first += lanes) {
    const bool seeded = tasks[first].seed != nullptr;
    const std::size_t count = std::min(lanes, tasks.size() - first);
    TaskMeasurements own;
    LanePointers<Measurement> middles;
    LanePointers<SeedState> seeds;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const FitTask& task = tasks[first + std::min(lane, count - 1)];
      DRIFTLINE_EXPECT((task.seed != nullptr) == seeded);
      own.tasks[lane] = &task;
      middles[lane] = task.measurements + task.places[task.middle].value;
      seeds[lane] = task.seed;
    }
    SeedState<Floats> seed;
    if (seeded) seed = gather<SeedState>(seeds);
    const TrackFit<Floats> fitted =
        fit_track(own, shape, gather<Measurement>(middles), seeded ? &seed : nullptr, beam_spot, model);
    const Unpacked<Fit> fits(fitted.fit);
    for (std::size_t lane = 0; lane < count; ++lane) *own.tasks[lane]->fit = fits[lane];
    if (tasks[first].details == nullptr) continue;
    const Unpacked<FitDetails> details(fitted.details);
    for (std::size_t lane = 0; lane < count; ++lane) *own.tasks[lane]->details = details[lane];
  }
}

constexpr KernelTable kernels{pair_hits, prepare_linking, preselect, link_pairs, keep_continuing, fit};

}  // namespace
}  // namespace driftline::lst::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftline::lst::cpu {

const KernelTable& kernels_for(std::string_view instruction_set) { DRIFTLINE_RETURN_KERNELS_FOR(instruction_set); }

}  // namespace driftline::lst::cpu
#endif
