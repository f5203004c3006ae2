#include "jobs/stream.hpp"

#include <atomic>
#include <chrono>
#include <numeric>
#include <thread>

#include "core/executor.hpp"
#include "driftline/device.hpp"
#include "support.hpp"

namespace driftline::jobs {
namespace {

/// Streams the numbers below `count` through `find`, and gives them as they were written.
std::vector<int> streamed(int count, const std::function<void(int)>& find) {
  std::vector<int> slots(4);
  std::vector<int> written;
  int next = 0;
  run({.threads = 2,
       .slots = slots.size(),
       .read = [&](std::size_t slot) { return (slots[slot] = next++) < count; },
       .find = [&](std::size_t slot) { find(slots[slot]); },
       .write = [&](std::size_t slot) { written.push_back(slots[slot]); }});
  return written;
}

bool comes_true(const std::function<bool()>& condition) {
  const auto deadline = std::chrono::steady_clock::now() + std::chrono::minutes(1);
  while (!condition() && std::chrono::steady_clock::now() < deadline) std::this_thread::yield();
  return condition();
}

class JobStream : public testing::Test {
 protected:
  void SetUp() override {
    if (Executor(2).threads() < 2) GTEST_SKIP() << "needs two cores";
  }
};

TEST_F(JobStream, WritesInTheOrderOfReading) {
  std::vector<int> expected(1000);
  std::iota(expected.begin(), expected.end(), 0);
  EXPECT_EQ(streamed(1000, [](int) {}), expected);
}

TEST_F(JobStream, ThrowsTheFirstItemsErrorThoughALaterOneFailedSooner) {
  std::atomic<bool> later_has_failed = false;
  const auto find = [&](int item) {
    if (item == 0) {
      EXPECT_TRUE(comes_true([&] { return later_has_failed.load(); }));
    }
    later_has_failed = true;
    throw InputError(std::to_string(item));
  };
  EXPECT_THAT([&] { streamed(100, find); }, testing::ThrowsMessage<InputError>("0"));
}

TEST_F(JobStream, LendsItsIdleThreadToTheLastItem) {
  const Executor finder(2);
  std::atomic<int> at_work = 0;
  streamed(3, [&](int item) {
    if (item < 2) return;
    finder.for_each(2, [&](std::size_t) {
      ++at_work;
      EXPECT_TRUE(comes_true([&] { return at_work == 2; }));
    });
  });
  EXPECT_EQ(at_work, 2);
}

TEST_F(JobStream, RepeatsAloneWhatFoundTheDeviceFull) {
  std::atomic<int> at_work = 0;
  std::vector<int> attempts(50);
  const auto find = [&](int item) {
    const bool is_repeated = ++attempts[item] > 1;
    const int others = at_work++;
    std::this_thread::yield();
    EXPECT_TRUE(!is_repeated || (others == 0 && at_work == 1));
    --at_work;
    if (!is_repeated && item % 2 == 0) throw DeviceMemoryError("full");
  };
  EXPECT_EQ(streamed(50, find).size(), 50);
}

}  // namespace
}  // namespace driftline::jobs
