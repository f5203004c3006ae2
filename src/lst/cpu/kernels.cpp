// The rules, a vector of objects at a time. A last vector is filled up by repeating the last object.
#include "core/dispatch.hpp"
#include "lst/form.hpp"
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

/// Transposes the outer sites once, and then runs every inner site against them.
HWY_FLATTEN void link_sites(std::span<const Site<float>> sites, Range inner, std::span<const std::int32_t> outer, const Windows& given,
                            std::vector<Segment>& segments) {
  const Windows windows = given;
  constexpr std::size_t most_on_stack = 16;
  std::array<Site<Floats>, most_on_stack> on_stack;
  const std::size_t blocks = (outer.size() + lanes - 1) / lanes;
  std::vector<Site<Floats>> on_heap(blocks > most_on_stack ? blocks : 0);
  Site<Floats>* targets = on_heap.empty() ? on_stack.data() : on_heap.data();
  for (std::size_t block = 0; block < blocks; ++block) {
    LanePointers<Site> pointers;
    for (std::size_t lane = 0; lane < lanes; ++lane) pointers[lane] = &sites[outer[std::min(block * lanes + lane, outer.size() - 1)]];
    targets[block] = gather<Site>(pointers);
  }
  for (std::int32_t from = inner.first; from < inner.end; ++from) {
    const Site<Floats> source = broadcast<Site>(sites[from]);
    for (std::size_t block = 0; block < blocks; ++block) {
      const Link<Floats> found = link(source, targets[block], windows);
      const Unpacked<Chord> chords(found.chord);
      for (auto bits = bits_of(found.accepted) & lanes_before(outer.size() - block * lanes); bits != 0; bits &= bits - 1) {
        const int lane = std::countr_zero(bits);
        segments.push_back({from, outer[block * lanes + lane], chords[lane]});
      }
    }
  }
}

HWY_FLATTEN std::size_t keep_continuing(std::span<const Segment> segments, std::span<std::array<std::int32_t, 2>> pairs, const Windows& given) {
  const Windows windows = given;
  std::size_t kept = 0;
  for (std::size_t first = 0; first < pairs.size(); first += lanes) {
    LanePointers<Chord> inner;
    LanePointers<Chord> outer;
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const auto pair = pairs[std::min(first + lane, pairs.size() - 1)];
      inner[lane] = &segments[pair[0]].chord;
      outer[lane] = &segments[pair[1]].chord;
    }
    const auto accepted = continues(gather<Chord>(inner), gather<Chord>(outer), windows);
    for (auto bits = bits_of(accepted) & lanes_before(pairs.size() - first); bits != 0; bits &= bits - 1) {
      pairs[kept++] = pairs[first + std::countr_zero(bits)];
    }
  }
  return kept;
}

HWY_FLATTEN void fit_chains(std::span<Chain> chains, std::span<const Site<float>> sites, std::span<const SeedState<float>> seeds, const Windows& given) {
  const Windows windows = given;
  for (std::size_t first = 0; first < chains.size(); first += lanes) {
    const std::span<Chain> batch = chains.subspan(first, std::min(lanes, chains.size() - first));
    std::array<Site<Floats>, max_candidate_layers> own;
    for (int index = 0; index < batch[0].length; ++index) {
      LanePointers<Site> pointers;
      for (std::size_t lane = 0; lane < lanes; ++lane) pointers[lane] = &sites[batch[std::min(lane, batch.size() - 1)].mini_doublets[index]];
      own[index] = gather<Site>(pointers);
    }
    SeedState<Floats> seed;
    if (batch[0].seed >= 0) {
      LanePointers<SeedState> pointers;
      for (std::size_t lane = 0; lane < lanes; ++lane) pointers[lane] = &seeds[batch[std::min(lane, batch.size() - 1)].seed];
      seed = gather<SeedState>(pointers);
    }
    const Unpacked<Fit> fits(fit_chain(own.data(), batch[0].length, batch[0].seed < 0 ? nullptr : &seed, windows));
    for (std::size_t lane = 0; lane < batch.size(); ++lane) batch[lane].fit = fits[lane];
  }
}

constexpr Form kernels{false, link_sites, keep_continuing, fit_chains};

}  // namespace
}  // namespace driftline::lst::cpu::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace driftline::lst::cpu {

const Form& form_for(std::string_view instruction_set) { DRIFTLINE_RETURN_KERNELS_FOR(instruction_set); }

}  // namespace driftline::lst::cpu
#endif
