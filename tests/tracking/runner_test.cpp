// The steps that both runners offer, on numbers that can be checked by eye.
#include "tracking/pipeline/cpu/runner.hpp"
#include "gpu/device.hpp"
#include "support.hpp"
#include "tracking/pipeline/gpu/runner.hpp"

namespace driftline::tracking {
namespace {

using testing::ElementsAre;
using Numbers = Column<Place, int>;

/// The values that `steps` makes of `input`, which must be the same on both runners.
template <class Steps>
std::vector<int> on_both_runners(const std::vector<int>& input, Steps steps) {
  const auto take = [&](auto& run) {
    const auto given = column_of<Place>(input);
    const Numbers numbers = run.template column<int>(given.rows);
    run.for_each(given.rows, [=](Place id) { numbers[id] = given[id]; });
    const Numbers result = steps(run, numbers);
    return std::vector(result.all().begin(), result.all().end());
  };
  CpuMemory memory;
  const SharedThreads threads(1);
  CpuRunner on_cpu(memory, threads);
  const std::vector<int> expected = take(on_cpu);
  gpu::Device({.backend = Backend::cuda_on_host}, 1).run([&](gpu::Queue& queue) {
    gpu::Forecast forecast;
    gpu::Pass pass(queue, forecast);
    GpuRunner on_gpu(pass);
    EXPECT_EQ(take(on_gpu), expected);
  });
  return expected;
}

struct ByTens {
  static constexpr int bits = 40;

  [[nodiscard]] static std::uint64_t key(int number) { return static_cast<std::uint64_t>(number / 10) << (64 - bits); }
};
struct ByTensThenFalling : ByTens {
  [[nodiscard]] static bool precedes(int a, int b) { return a > b; }
};

TEST(Runners, SortKeepsTiesAsTheyWereUnlessTheOrderBreaksThem) {
  const std::vector<int> input{31, 12, 9000, 35, 17, 10, 4};
  EXPECT_THAT(on_both_runners(input, [](auto& run, Numbers numbers) { return run.sort(numbers, ByTens{}); }),
              ElementsAre(4, 12, 17, 10, 31, 35, 9000));
  EXPECT_THAT(on_both_runners(input, [](auto& run, Numbers numbers) { return run.sort(numbers, ByTensThenFalling{}); }),
              ElementsAre(4, 17, 12, 10, 35, 31, 9000));
}

/// A number holds itself and the next, and the earlier in the list is the better.
template <bool OneRivalSuffices>
struct NoNeighbours {
  static constexpr bool one_rival_suffices = OneRivalSuffices;

  Numbers numbers;
  Numbers accepted;

  static Rows<Place> keys() { return {10}; }
  static std::uint64_t priority(Place /*id*/) { return 0; }
  static void prefetch(Place /*id*/) {}
  void settle(Place id, bool is_accepted) const { accepted[id] = is_accepted ? 1 : 0; }
  void for_each_key(Place id, auto visit) const {
    visit(Place{numbers[id]});
    visit(Place{numbers[id] + 1});
  }
  [[nodiscard]] bool is_beaten(Place id, const auto& rivals) const {
    int held = 0;
    for_each_key(id, [&](Place key) { held += rivals.any_on(key, [](Place) { return true; }) ? 1 : 0; });
    return held >= (OneRivalSuffices ? 1 : 2);
  }
};

template <bool OneRivalSuffices>
std::vector<int> selected(const std::vector<int>& input) {
  return on_both_runners(input, [](auto& run, Numbers numbers) {
    const Numbers accepted = run.template column<int>(numbers.rows);
    run.select(numbers.rows, NoNeighbours<OneRivalSuffices>{numbers, accepted});
    return accepted;
  });
}

TEST(Runners, OnlyAcceptedRivalsVeto) {
  EXPECT_THAT(selected<true>({0, 1, 2, 3, 4, 7}), ElementsAre(1, 0, 1, 0, 1, 1));
  EXPECT_THAT(selected<false>({0, 2, 1, 3, 3, 4}), ElementsAre(1, 1, 0, 1, 0, 1));
}

TEST(Runners, ARefusalEndsTheEventOnTheCpu) {
  CpuMemory memory;
  const SharedThreads threads(0);
  CpuRunner run(memory, threads);
  const Refusal refusal = run.refusal();
  const auto refuse_one = [=](Place id) {
    if (id.value == 4000) refusal.raise();
  };
  EXPECT_THROW(run.for_each(Rows<Place>{5000}, refuse_one), Refused);
}

#ifdef DRIFTLINE_CHECKED
TEST(Runners, ACheckedBuildRefusesAnIndexOutOfRange) {
  std::vector<int> values(3);
  EXPECT_THROW(column_of<Place>(values)[Place{3}], std::logic_error);
  EXPECT_THROW(column_of<Place>(values)[Place::none()], std::logic_error);
}
#endif

}  // namespace
}  // namespace driftline::tracking
