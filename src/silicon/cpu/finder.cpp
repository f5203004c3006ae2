#include <chrono>

#include "core/pool.hpp"
#include "silicon/backend.hpp"
#include "silicon/cpu/kernel_table.hpp"
#include "silicon/pipeline.hpp"
#include "tracking/pipeline/cpu/runner.hpp"

namespace driftline::silicon {
namespace {

class Runner : public tracking::CpuRunner {
 public:
  Runner(tracking::CpuMemory& memory, const SharedThreads& threads, std::string_view instruction_set,
         const HostClassifier& classifier)
      : CpuRunner(memory, threads), instruction_set_(instruction_set), classifier_(classifier) {}

  template <class Id, class Source, class Work>
  Column<Id, typename Work::Item> in_lanes(Rows<Source> rows, const Work& work) {
    constexpr std::size_t part_size = 256;
    const auto kernel = cpu::kernel_for<Work, Source>(instruction_set_);
    auto& items = list<typename Work::Item>();
    const std::size_t count = rows.bound;
    threads().collect(count, classifier_.samples != nullptr ? count + 1 : part_size, items,
                      [&](std::size_t first, std::size_t end, auto& found) {
                        kernel(work, {Source::at(first), Source::at(end)}, classifier_, found);
                      });
    return column_of<Id>(items);
  }

 private:
  std::string_view instruction_set_;
  HostClassifier classifier_;
};

class CpuFinder final : public Finder {
 public:
  CpuFinder(const Setup& setup, const SharedThreads& threads, const Execution& execution)
      : setup_(setup), threads_(threads), instruction_set_(execution.instruction_set) {
    static_cast<void>(cpu::kernel_for<FindSeeds, FreeId>(instruction_set_));
  }

  [[nodiscard]] bool find(const EventView& input, const Request& request, Result& result) const override {
    using Clock = std::chrono::steady_clock;
    const SharedThreads::Occupant occupant(threads_);
    const auto memory = memories_.borrow();
    AllSamples samples;
    Runner run(*memory, threads_, instruction_set_, {setup_.networks, request.samples ? &samples : nullptr});
    std::vector<StageTime> times;
    Clock::time_point last = Clock::now();
    const auto book = [&](std::string_view stage) {
      if (!request.stage_times) return;
      auto entry = std::ranges::find(times, stage, &StageTime::stage);
      if (entry == times.end()) entry = times.insert(entry, {std::string(stage), 0});
      const Clock::time_point before = std::exchange(last, Clock::now());
      entry->seconds += std::chrono::duration<double>(last - before).count();
    };
    try {
      const Findings findings = run_stages(run, setup_.detector, input, book);
      export_findings(findings, setup_, result);
      book("fit");
      if (request.samples) finish(samples, findings.inputs);
      result.samples = std::move(samples);
      result.stage_times = std::move(times);
      return true;
    } catch (const tracking::Refused&) {
      return false;
    }
  }

 private:
  const Setup& setup_;
  const SharedThreads& threads_;
  std::string instruction_set_;
  mutable Pool<tracking::CpuMemory> memories_;
};

}  // namespace

std::unique_ptr<Finder> make_cpu_finder(const Setup& setup, const SharedThreads& threads, const Execution& execution) {
  return std::make_unique<CpuFinder>(setup, threads, execution);
}

}  // namespace driftline::silicon
