#include <chrono>

#include "lst/backend.hpp"
#include "lst/checks/input.hpp"
#include "lst/export.hpp"
#include "lst/reference/steps.hpp"

namespace driftline::lst::reference {
namespace {

class PlainFinder final : public Finder {
 public:
  PlainFinder(const Setup& setup, const SharedThreads& threads) : setup_(setup), threads_(threads) {}

  [[nodiscard]] std::optional<Result> find(const EventInput& input, const Request& request,
                                           Result reused) const override {
    require_sound_values(input, setup_.detector);
    Store event(setup_);
    take_input(event, input);

    std::vector<StageTime> times;
    const auto take = [&](const char* name, void (*step)(Store&)) {
      const auto start = std::chrono::steady_clock::now();
      step(event);
      times.push_back({name, std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count()});
    };
    take("hits", group_hits);
    take("seeds", prepare_seeds);
    take("hit_pairs", pair_hits);
    take("followed_seeds", follow_seeds);
    take("mini_doublets", build_mini_doublets);
    take("segments", build_segments);
    take("triplets", build_triplets);
    take("quintuplets", build_quintuplets);
    take("seeded_quintuplets", build_seeded_quintuplets);
    take("seeded_triplets", build_seeded_triplets);
    take("tracks", build_tracks);
    take("candidates", choose_candidates);

    Result result = result_of(event, setup_, request, std::move(reused));
    if (request.stage_times) result.stage_times = std::move(times);
    return result;
  }

  void for_each_event(std::size_t count, const std::function<void(std::size_t)>& work) const override {
    threads_.all().for_each(count, work);
  }

 private:
  const Setup& setup_;
  const SharedThreads& threads_;
};

}  // namespace
}  // namespace driftline::lst::reference

std::unique_ptr<driftline::lst::Finder> driftline::lst::make_reference_finder(const Setup& setup,
                                                                              const SharedThreads& threads) {
  return std::make_unique<reference::PlainFinder>(setup, threads);
}
