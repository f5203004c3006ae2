#pragma once

#include <array>
#include <span>

#include "lst/rules/event_columns.hpp"

namespace driftline::lst {

/// The distinct hits of one object, as small numbers that are only compared.
struct HitList {
  std::array<std::int32_t, 2 * max_chain_length> numbers{};
  int size = 0;

  DRIFTLINE_RULE void add(std::int32_t hit) {
    DRIFTLINE_EXPECT(size < 2 * max_chain_length);
    numbers[size++] = hit;
  }
  [[nodiscard]] DRIFTLINE_RULE std::span<const std::int32_t> hits() const {
    return {numbers.data(), static_cast<std::size_t>(size)};
  }
  [[nodiscard]] DRIFTLINE_RULE int shared_with(const HitList& other) const {
    // Loops of a fixed length stay in registers.
    constexpr int places = 2 * max_chain_length;
    std::int32_t theirs[places];
    DRIFTLINE_UNROLL
    for (int place = 0; place < places; ++place) theirs[place] = place < other.size ? other.numbers[place] : -1;
    int shared = 0;
    for (const std::int32_t hit : hits()) {
      DRIFTLINE_UNROLL
      for (const std::int32_t one : theirs) shared += hit == one ? 1 : 0;
    }
    return shared;
  }
};

DRIFTLINE_RULE HitList outer_hits_of(const EventColumns& event, const ChainParts& chain) {
  HitList list;
  for (int index = 0; index < chain.length; ++index) {
    for (const HitId hit : event.mini_doublets[chain.mini_doublets[index]].hits) list.add(hit.value);
  }
  return list;
}

DRIFTLINE_RULE HitList list_of(const SeedHits& seed) {
  HitList list;
  for (int index = 0; index < seed.count; ++index) list.add(seed.hits[index].value);
  return list;
}

}  // namespace driftline::lst
