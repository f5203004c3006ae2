#include "checks.hpp"
#include "driftline/nn/model.hpp"
#include "driftline/nn/network.hpp"

namespace released {

AGGREGATE(nn::Model, FIELD(name, std::string),
          FIELD(network, std::variant<nn::Network, std::shared_ptr<const nn::Runner>>),
          FIELD(metadata, std::map<std::string, std::string>));
AGGREGATE(nn::OnnxOptions, FIELD(max_width, std::size_t),
          FIELD(read_external, std::function<std::string(std::string_view, std::uint64_t, std::size_t)>));
AGGREGATE(nn::DenseLayer, FIELD(inputs, std::size_t), FIELD(outputs, std::size_t), FIELD(weights, std::vector<float>),
          FIELD(biases, std::vector<float>), FIELD(rectified, bool));
AGGREGATE(nn::Network, FIELD(layers, std::vector<nn::DenseLayer>), FIELD(metadata, std::map<std::string, std::string>));

}  // namespace released
