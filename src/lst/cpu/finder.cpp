#include <chrono>

#include "core/pool.hpp"
#include "lst/backend.hpp"
#include "lst/cpu/runner.hpp"
#include "lst/export.hpp"
#include "lst/pipeline.hpp"

namespace driftline::lst {
namespace {

class CpuFinder final : public Finder {
 public:
  CpuFinder(const Setup& setup, const SharedThreads& threads, const Execution& execution)
      : setup_(setup),
        threads_(threads),
        tools_{cpu::kernels_for(execution.instruction_set), cpu::following_kernel_for(execution.instruction_set),
               nn::Evaluator(execution), setup.models} {}

  [[nodiscard]] std::optional<Result> find(const EventInput& input, const Request& request,
                                           Result reused) const override {
    using Clock = std::chrono::steady_clock;
    const SharedThreads::Occupant occupant(threads_);
    const auto memory = memories_.borrow();
    cpu::Runner run(*memory, threads_, tools_);
    std::vector<StageTime> times;
    Clock::time_point last = Clock::now();
    const auto lap = [&] {
      const Clock::time_point before = std::exchange(last, Clock::now());
      return std::chrono::duration<double>(last - before).count();
    };
    const auto book = [&](std::string_view stage) {
      if (request.stage_times) times.push_back({std::string(stage), lap()});
    };
    try {
      Result result =
          result_of(run_stages(run, with_input(setup_.detector, input), book), setup_, request, std::move(reused));
      if (request.stage_times) times.back().seconds += lap();
      result.stage_times = std::move(times);
      return result;
    } catch (const Refused&) {
      return std::nullopt;
    }
  }

  void for_each_event(std::size_t count, const std::function<void(std::size_t)>& work) const override {
    threads_.all().for_each(count, work);
  }

 private:
  const Setup& setup_;
  const SharedThreads& threads_;
  cpu::Tools tools_;
  mutable Pool<CpuMemory> memories_;
};

}  // namespace

std::unique_ptr<Finder> make_cpu_finder(const Setup& setup, const SharedThreads& threads, const Execution& execution) {
  return std::make_unique<CpuFinder>(setup, threads, execution);
}

}  // namespace driftline::lst
