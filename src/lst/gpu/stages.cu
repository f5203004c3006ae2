// All of tracking's kernels are compiled here.
#include "lst/gpu/runner.hpp"
#include "lst/gpu/stages.hpp"
#include "lst/pipeline.hpp"

namespace driftline::lst::on_gpu {

EventColumns queue_stages(gpu::Pass& pass, const Tables& tables, const EventColumns& input, gpu::StageTimer& timer) {
  Runner run(pass, tables);
  return run_stages(run, input, [&](std::string_view stage) { timer.book(stage); });
}

}  // namespace driftline::lst::on_gpu
