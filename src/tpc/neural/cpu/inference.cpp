#include "tpc/neural/cpu/inference.hpp"

#include <algorithm>

namespace driftline::tpc::cpu {
namespace {

void fill_boundary(const InferenceTask& task, const Cell& peak, float* inputs) {
  const WindowShape& shape = task.setup.neural.shape;
  const float value = task.setup.settings.neural.boundary_value;
  for (int row = 0; row < shape.rows; ++row) {
    const WindowPart part = shape.inside(task.setup.geometry, peak, row, task.last_time_bin);
    for (int pad = 0; pad < shape.pads; ++pad) {
      float* column = inputs + shape.input(row, pad, 0);
      const bool exists = pad >= part.first_pad && pad < part.end_pad;
      std::fill(column, column + (exists ? part.first_time : shape.times), value);
      std::fill(column + part.end_time, column + shape.times, value);
    }
  }
}

}  // namespace

OutputColumns Inference::run(const ReadyNetwork& network, const NeuralKernels& kernels, const InferenceTask& task,
                             Buffer<float>& outputs) {
  const std::size_t count = task.chosen.size();
  const OutputColumns columns{outputs.reserve((count + list_slack) * network.outputs), count + list_slack};
  if (network.fused) {
    kernels.evaluate(*network.fused, network.outputs, task, fused_, columns);
    return columns;
  }
  const nn::Runner::Shape shape = network.runner->shape();
  const std::span tensor(tensor_.reserve(shape.batch * shape.inputs), shape.batch * shape.inputs);
  batch_outputs_.resize(shape.batch * shape.outputs);
  for (std::size_t first = 0; first < count; first += shape.batch) {
    InferenceTask part = task;
    part.chosen = task.chosen.subspan(first, std::min(shape.batch, count - first));
    fill_tensor(part, tensor.data());
    std::ranges::fill(tensor.subspan(part.chosen.size() * shape.inputs), 0);
    network.runner->run(tensor, batch_outputs_);
    for (int output = 0; output < network.outputs; ++output) {
      for (std::size_t sample = 0; sample < part.chosen.size(); ++sample)
        columns.column(output)[first + sample] = batch_outputs_[sample * shape.outputs + output];
    }
  }
  return columns;
}

void Inference::fill_tensor(const InferenceTask& task, float* tensor) {
  const WindowShape& shape = task.setup.neural.shape;
  // A slot that is no cell has no charge. It goes to the peak's own input, which is written last.
  const int centre = shape.cells() / 2;
  inputs_of_slots_.assign(shape.slots(), centre);
  for (int row = 0; row < shape.rows; ++row) {
    for (int pad = 0; pad < shape.pads; ++pad) {
      for (int time = 0; time < shape.times; ++time)
        inputs_of_slots_[shape.slot(row, pad, time)] = shape.input(row, pad, time);
    }
  }
  const int* inputs_of_slots = inputs_of_slots_.data();
  const std::int32_t* charges = task.group.charges.data();
  const std::int32_t* pairs = task.group.pairs.data();
  for (const std::uint32_t index : task.chosen) {
    const Peak& peak = task.group.peaks[index];
    const SparseWindow window = task.group.windows[index];
    const auto peak_charge = static_cast<float>(peak.charge);
    std::fill_n(tensor, shape.cells(), 0);
    // Backwards, because the zeros that fill the list up name the first pair.
    for (std::size_t entry = window.first + window.size; entry-- > window.first;) {
      const int* inputs = inputs_of_slots + std::ptrdiff_t{2} * pairs[entry];
      tensor[inputs[0]] = static_cast<float>(charges[entry] & 0xFFFF) / peak_charge;
      tensor[inputs[1]] = static_cast<float>(charges[entry] >> 16) / peak_charge;
    }
    tensor[centre] = 1;
    if (peak.sees_boundary) fill_boundary(task, peak.cell(task.sector), tensor);
    if (shape.has_index_data)
      std::ranges::copy(index_data(task.setup.geometry, peak.cell(task.sector)), tensor + shape.cells());
    tensor += shape.inputs();
  }
}

}  // namespace driftline::tpc::cpu
