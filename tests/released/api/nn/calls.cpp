#include "checks.hpp"
#include "driftline/nn/evaluator.hpp"
#include "driftline/nn/model.hpp"
#include "driftline/nn/network.hpp"

namespace released {
namespace {

AGGREGATE(nn::Runner::Shape, FIELD(batch, std::size_t), FIELD(inputs, std::size_t), FIELD(outputs, std::size_t));
static_assert(nn::Network::max_width >= 256);

struct UsersRunner : nn::Runner {
  [[nodiscard]] std::string_view library() const override { return {}; }
  [[nodiscard]] Shape shape() const override { return {}; }
  void run(std::span<const float>, std::span<float>) const override {}
};
static_assert(!std::is_abstract_v<UsersRunner> && std::has_virtual_destructor_v<nn::Runner>);

[[gnu::used]] void use(std::span<const std::byte> file, const nn::OnnxOptions& options, const Execution& execution,
                       const nn::Batch& inputs, std::size_t count) {
  const nn::Network network = nn::Network::from_onnx(file);
  gives<std::size_t>(network.inputs());
  gives<std::size_t>(network.outputs());
  gives<nn::Network>(nn::read_dense_onnx(file, options));
  nn::require_quantisable(network);
  nn::Batch outputs;
  outputs.reshape(count, count);
  gives<std::size_t>(inputs.samples());
  gives<const float*>(inputs.feature(count));
  gives<float*>(outputs.feature(count));
  nn::Evaluator()(network, inputs, outputs);
  nn::Evaluator{execution}(network, inputs, outputs);
}

}  // namespace
}  // namespace released
