#pragma once

#include "gpu/pass.hpp"
#include "gpu/stage_timer.hpp"
#include "lst/gpu/tables.hpp"
#include "lst/rules/event_columns.hpp"

namespace driftline::lst::on_gpu {

/// The columns are in the device's memory, and complete once the pass is.
EventColumns queue_stages(gpu::Pass& pass, const Tables& tables, const EventColumns& input, gpu::StageTimer& timer);

}  // namespace driftline::lst::on_gpu
