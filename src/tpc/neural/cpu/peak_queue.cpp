#include "tpc/neural/cpu/peak_queue.hpp"

#include <algorithm>

namespace driftline::tpc::cpu {
namespace {

void write_boundary(const InferenceTask& task, int peak, float* inputs) {
  const WindowShape& shape = task.setup.neural.shape;
  const float value = task.setup.settings.neural.boundary_value;
  for (int row = 0; row < shape.rows; ++row) {
    const WindowPart part = task.inside(peak, row);
    for (int pad = 0; pad < shape.pads; ++pad) {
      float* column = inputs + shape.input(row, pad, 0);
      const bool exists = pad >= part.first_pad && pad < part.end_pad;
      std::fill(column, column + (exists ? part.first_time : shape.times), value);
      std::fill(column + part.end_time, column + shape.times, value);
    }
  }
}

/// So few peaks' inputs stay in the cache.
constexpr int peaks_at_once = 32;

/// A network's inputs in floats, peak after peak.
void write_inputs(const InferenceTask& task, WriteCharges write_charges, int first, int count, float* tensor) {
  const WindowShape shape = task.setup.neural.shape;
  const PeakQueue& queue = task.queue;
  const std::ptrdiff_t inputs = shape.inputs();
  write_charges(task, first, count, tensor);
  for (int peak = first; peak < first + count; ++peak, tensor += inputs) {
    if (queue[PeakQueue::sees_boundary][peak] != 0) write_boundary(task, peak, tensor);
    if (shape.has_index_data)
      std::ranges::copy(index_data(task.setup.geometry, queue.cell_of(peak, task.sector)), tensor + shape.cells());
  }
}

}  // namespace

std::vector<RowInWindow> rows_in_windows(const Setup& setup, const LineLayout& layout) {
  const int reach = setup.settings.neural.window_rows;
  std::vector<RowInWindow> rows;
  for (int row = 0; row < setup.geometry.rows(); ++row) {
    for (int other = row - reach; other <= row + reach; ++other) {
      const std::optional<int> shift = pad_shift(setup.geometry, row, other);
      rows.push_back(shift ? RowInWindow{layout.cell_of(other, 0), *shift, setup.geometry.pads(other)} : RowInWindow{});
    }
  }
  return rows;
}

void run_in_floats(const nn::Runner& runner, const InferenceTask& task, WriteCharges write_charges,
                   NeuralScratch& scratch, float* outputs) {
  const nn::Runner::Shape shape = runner.shape();
  scratch.tensor.resize(shape.batch * shape.inputs);
  scratch.runner_outputs.resize(shape.batch * shape.outputs);
  const auto batch = static_cast<int>(shape.batch);
  for (int first = 0; first < task.count; first += batch) {
    const int count = std::min(batch, task.count - first);
    for (int sample = 0; sample < count; sample += peaks_at_once)
      write_inputs(task, write_charges, first + sample, std::min(peaks_at_once, count - sample),
                   &scratch.tensor[sample * shape.inputs]);
    std::ranges::fill(std::span(scratch.tensor).subspan(count * shape.inputs), 0);
    runner.run(scratch.tensor, scratch.runner_outputs);
    for (std::size_t output = 0; output < shape.outputs; ++output) {
      for (int sample = 0; sample < count; ++sample)
        outputs[output * task.queue.stride() + first + sample] =
            scratch.runner_outputs[sample * shape.outputs + output];
    }
  }
}

void add_windows(const InferenceTask& task, WriteCharges write_charges, std::vector<PeakWindow>& windows) {
  for (int peak = 0; peak < task.count; ++peak) {
    windows.push_back({task.queue.cell_of(peak, task.sector),
                       to_float(task.queue[PeakQueue::charge][peak]) / charge_steps,
                       std::vector<float>(task.setup.neural.shape.inputs())});
    write_inputs(task, write_charges, peak, 1, windows.back().inputs.data());
  }
}

}  // namespace driftline::tpc::cpu
