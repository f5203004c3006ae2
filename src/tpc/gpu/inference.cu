#include "tpc/gpu/inference.hpp"

#include <algorithm>

#include "nn/gpu/layer_kernel.hpp"
#include "nn/integer_rules.hpp"
#include "tpc/neural/rules.hpp"

namespace driftline::tpc::on_gpu {
namespace {

/// Feeds a dense network's first layer straight from the charges. Boundary cells are the marked ones.
struct WindowSource {
  static constexpr bool has_marks = true;
  struct Shared {
    int peak_charge[nn::on_gpu::samples_per_block];
    std::array<float, 3> index_values[nn::on_gpu::samples_per_block];
  };

  Windows windows;
  nn::on_gpu::ByteLayer layer;
  Span<const float> index_weights;

  DRIFTLINE_RULE void prepare(const nn::on_gpu::LayerBlock& block, Shared& shared, int first, int samples) const {
    block.for_each(samples, [&](int sample) {
      shared.peak_charge[sample] = windows.peak(first + sample).charge;
      shared.index_values[sample] = windows.index_values(first + sample);
    });
  }

  DRIFTLINE_RULE void gather(const nn::on_gpu::LayerBlock& block, const Shared& /*shared*/, int first, int samples,
                             int first_input, int inputs, nn::on_gpu::Operands& operands) const {
    const int times = windows.shape.times;
    const int lines = inputs / times;
    block.for_each(samples * lines, [&](int item) {
      const int sample = item / lines;
      const int line = item % lines;
      windows.for_each_in_line(first + sample, first_input / times + line, [&](int bin, int charge) {
        operands.set(sample, line * times + bin, maximum(charge, 0), charge == boundary_cell);
      });
    });
  }

  [[nodiscard]] DRIFTLINE_RULE float value(const Shared& shared, int sample, int output, std::int64_t sum,
                                           std::int64_t marked) const {
    float value =
        first_layer_value(sum, shared.peak_charge[sample], marked, windows.piece.settings.neural.boundary_value,
                          layer.scales[output], layer.biases[output]);
    for (int index = 0; index < 3 && !index_weights.empty(); ++index)
      value += shared.index_values[sample][index] * index_weights[index * layer.outputs + output];
    return layer.activation(value);
  }
};

struct WriteLine {
  Windows windows;
  Span<float> tensor;

  DRIFTLINE_RULE void operator()(int item) const {
    const WindowShape& shape = windows.shape;
    const int sample = item / (shape.rows * shape.pads);
    const int line = item % (shape.rows * shape.pads);
    const Span<float> inputs = tensor.part(std::int64_t{sample} * shape.inputs(), shape.inputs());
    const float peak_charge = windows.peak(sample).charge;
    windows.for_each_in_line(sample, line, [&](int bin, int charge) {
      inputs[line * shape.times + bin] =
          charge == boundary_cell ? windows.piece.settings.neural.boundary_value : to_float(charge) / peak_charge;
    });
    if (line > 0 || !shape.has_index_data) return;
    const std::array<float, 3> values = windows.index_values(sample);
    for (int index = 0; index < 3; ++index) inputs[shape.cells() + index] = values[index];
  }
};

/// Brings the windows to the host, some whole batches at a time, and calls take(sample, inputs) for each.
template <class Take>
void for_each_tensor(gpu::Queue& queue, const Windows& windows, int batch, Take take) {
  constexpr int usual_floats = 1 << 20;
  const int inputs = windows.shape.inputs();
  const int step = std::max(usual_floats / inputs / batch, 1) * batch;
  for (int first = 0; first < windows.chosen.size(); first += step) {
    const gpu::Queue::Mark before = queue.mark();
    const int count = std::min(step, windows.chosen.size() - first);
    WriteLine kernel{windows, queue.zeros<float>(static_cast<std::size_t>((count - 1) / batch + 1) * batch * inputs)};
    kernel.windows.chosen = windows.chosen.part(first, count);
    gpu::for_each(queue, count * windows.shape.rows * windows.shape.pads, kernel);
    const std::span<const float> tensor = queue.fetch(kernel.tensor);
    for (int sample = 0; sample < count; sample += batch)
      take(first + sample,
           tensor.subspan(static_cast<std::size_t>(sample) * inputs, static_cast<std::size_t>(batch) * inputs));
    queue.rewind(before);
  }
}

Outputs evaluate_by_runner(gpu::Queue& queue, const nn::Runner& runner, const Windows& windows) {
  const nn::Runner::Shape shape = runner.shape();
  std::vector<float> outputs((windows.chosen.size() + shape.batch) * shape.outputs);
  for_each_tensor(queue, windows, static_cast<int>(shape.batch), [&](int sample, std::span<const float> inputs) {
    runner.run(inputs, std::span(outputs).subspan(sample * shape.outputs, shape.batch * shape.outputs));
  });
  return {queue.upload(outputs), static_cast<int>(shape.outputs)};
}

}  // namespace

Span<std::uint32_t> every_one_of(gpu::Queue& queue, int count) {
  const auto numbers = queue.allocate<std::uint32_t>(count);
  gpu::for_each(queue, count, [=] DRIFTLINE_HOST_DEVICE(int index) { numbers[index] = index; });
  return numbers;
}

Outputs evaluate(gpu::Queue& queue, const Network& network, const Windows& windows) {
  if (network.runner) return evaluate_by_runner(queue, *network.runner, windows);
  const nn::on_gpu::ByteLayer& first = network.layers.front();
  Span<const float> values =
      nn::on_gpu::run_layer(queue, first, WindowSource{windows, first, network.index_weights}, windows.chosen.size());
  for (const nn::on_gpu::ByteLayer& layer : std::span(network.layers).subspan(1))
    values = nn::on_gpu::apply(queue, layer, values);
  return {values, network.layers.back().outputs};
}

std::vector<PeakWindow> windows_of(gpu::Queue& queue, const Tables& tables, const Piece& piece,
                                   Span<const std::uint16_t> charges, Span<const Found> peaks) {
  const std::span<const Found> found = queue.fetch(peaks);
  std::vector<PeakWindow> all;
  for_each_tensor(queue, {piece, tables.shape, charges, peaks, every_one_of(queue, peaks.size())}, 1,
                  [&](int sample, std::span<const float> inputs) {
                    const Found& peak = found[sample];
                    all.push_back({{piece.sector, peak.row, peak.traced.peak_pad, peak.traced.peak_time},
                                   to_float(peak.charge) / charge_steps,
                                   {inputs.begin(), inputs.end()}});
                  });
  return all;
}

}  // namespace driftline::tpc::on_gpu
