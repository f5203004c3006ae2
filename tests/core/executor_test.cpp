#include "core/executor.hpp"

#include <numeric>

#include "support.hpp"

namespace driftline {
namespace {

TEST(Executor, PipelineFinishesInOrderAndNeverSharesASlot) {
  const Executor executor(0);
  std::vector<int> slots(3);
  std::vector<int> finished;
  int next = 0;
  executor.run({.slots = slots.size(),
                .start = [&](std::size_t slot) { return (slots[slot] = next++) < 5000; },
                .work = [&](std::size_t slot) { slots[slot] = -slots[slot]; },
                .finish = [&](std::size_t slot) { finished.push_back(-slots[slot]); }});
  std::vector<int> expected(5000);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(finished, expected);
}

TEST(Executor, PassesExceptionsOn) {
  const auto fail = [](std::size_t index) {
    if (index == 70) throw InputError("item 70");
  };
  EXPECT_THAT([&] { Executor(0).for_each(100, fail); }, refuses_with("item 70"));
}

}  // namespace
}  // namespace driftline
