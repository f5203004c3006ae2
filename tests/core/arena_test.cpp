#include "core/arena.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <span>

namespace driftline {
namespace {

TEST(Arena, NothingThatItHandsOutOverlapsWhateverCameBefore) {
  Arena arena;
  for (const std::vector<std::size_t>& sizes : std::vector<std::vector<std::size_t>>{
           {0, 1, 63, 0, 9'000'000, 9'000'000, 5}, {30'000'000, 2, 17'000'000}, {7, 40'000'000}}) {
    std::vector<std::span<char>> taken;
    for (const std::size_t size : sizes) {
      taken.emplace_back(arena.take<char>(size), size);
      std::ranges::fill(taken.back(), static_cast<char>(taken.size()));
    }
    for (std::size_t index = 0; index < taken.size(); ++index)
      EXPECT_EQ(std::ranges::count(taken[index], static_cast<char>(index + 1)), sizes[index]);
    arena.rewind();
    EXPECT_EQ(arena.take<char>(1), taken[0].data());
    arena.rewind();
  }
}

}  // namespace
}  // namespace driftline
