#pragma once

#include "gpu/queue.hpp"
#include "lst/rules/detector_view.hpp"
#include "nn/gpu/float_network.hpp"

namespace driftline::lst {

class Setup;

namespace on_gpu {

/// The Setup in the device's memory.
struct Tables {
  Tables(gpu::Queue& queue, const Setup& setup);

  DetectorView detector;
  std::array<nn::on_gpu::FloatNetwork, Networks::all_files.size()> networks;  ///< By NetworkRole.
};

}  // namespace on_gpu
}  // namespace driftline::lst
