#pragma once

#include "gpu/queue.hpp"
#include "lst/models.hpp"
#include "lst/rules/event_columns.hpp"
#include "nn/gpu/float_network.hpp"

namespace driftline::lst {

struct Setup;

namespace on_gpu {

using gpu::Span;

struct SensorSlot {
  std::uint32_t id;
  std::int32_t slot;
};

/// A Classifier. Its network may have no layers.
struct Scorer {
  nn::on_gpu::FloatNetwork network;
  WorkingPoints loose;
  WorkingPoints tight;
};

/// The Setup, as far as kernels read it.
struct Tables {
  Tables(gpu::Queue& queue, const Setup& setup);

  EventColumns detector;           ///< Without an event.
  Span<const SensorSlot> sensors;  ///< By id.
  Span<const Range> successors;
  Ranges successors_of;
  Scorer triplet;
  Scorer quintuplet;
  Scorer seeded;
  Scorer track;
  nn::on_gpu::FloatNetwork quintuplet_embedding;
  nn::on_gpu::FloatNetwork seed_embedding;
  WorkingPoints seed_distances;
};

}  // namespace on_gpu
}  // namespace driftline::lst
