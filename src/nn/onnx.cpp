#include <algorithm>
#include <array>
#include <cmath>
#include <deque>
#include <format>
#include <optional>
#include <utility>

#include "driftline/error.hpp"
#include "driftline/nn/model.hpp"
#include "nn/normalisation.hpp"
#include "nn/onnx_export.hpp"
#include "nn/onnx_tensor.hpp"

namespace driftline::nn {
namespace {

// Nodes may share weights, so without a limit a small file could ask for any amount of memory.
constexpr std::size_t max_layers = 64;

/// A name from a damaged file may hold any bytes.
std::string printable(std::string_view name) {
  std::string text(name.substr(0, 80));
  std::ranges::replace_if(text, [](char letter) { return letter < ' ' || letter > '~'; }, '?');
  return "'" + text + "'";
}

void require_form(const onnx::Node& node, std::size_t least_inputs, std::size_t most_inputs,
                  std::initializer_list<std::string_view> attributes = {}) {
  if (node.inputs.size() < least_inputs || node.inputs.size() > most_inputs || node.outputs.size() != 1) {
    throw InputError(std::format("it cannot have {} inputs and {} outputs", node.inputs.size(), node.outputs.size()));
  }
  for (const onnx::Attribute& attribute : node.attributes) {
    if (std::ranges::count(attributes, attribute.name) == 0) {
      throw InputError(std::format("the attribute {} is not supported", printable(attribute.name)));
    }
  }
}

onnx::Attribute attribute_of(const onnx::Node& node, const onnx::Attribute& fallback) {
  const auto found = std::ranges::find(node.attributes, fallback.name, &onnx::Attribute::name);
  return found == node.attributes.end() ? fallback : *found;
}

/// Folds nodes, which ONNX stores in the order of their use, into layers.
class Chain {
 public:
  Chain(const onnx::Port& input, std::span<const onnx::Tensor> initializers, const OnnxOptions& options, bool is_export)
      : end_(input.name), input_width_(input.width), options_(options), is_export_(is_export) {
    for (const onnx::Tensor& tensor : initializers) constants_[tensor.name] = &tensor;
  }

  void append(const onnx::Node& node) {
    if (!node.domain.empty() && node.domain != "ai.onnx") {
      throw InputError(std::format("the domain {} is not supported", printable(node.domain)));
    }
    if (is_export_ && pass_over(node)) return;
    if (has_sigmoid_ && node.operation != "Identity") throw InputError("nothing can follow a Sigmoid");
    if (is_export_ && is_arithmetic(node)) {
      append_arithmetic(node);
    } else if (node.operation == "Gemm") {
      append_gemm(node);
    } else if (node.operation == "MatMul") {
      require_form(node, 2, 2);
      advance(node, 0);
      multiply(constant(node.inputs[1]), false, 1);
    } else if (node.operation == "Add") {
      require_form(node, 2, 2);
      const std::size_t chained = node.inputs[0] == end_ ? 0 : 1;
      advance(node, chained);
      add(constant(node.inputs[1 - chained]), 1);
    } else if (node.operation == "Relu") {
      require_form(node, 1, 1);
      rectify(node, 0);
    } else if (node.operation == "LeakyRelu") {
      require_form(node, 1, 1, {"alpha"});
      rectify(node, attribute_of(node, {"alpha", 0.01F}).real);
    } else if (node.operation == "BatchNormalization") {
      append_normalisation(node);
    } else if (node.operation == "Sigmoid" && options_.leaves_last_sigmoid) {
      require_form(node, 1, 1);
      advance(node, 0);
      has_sigmoid_ = true;
    } else if (node.operation == "Identity") {
      append_identity(node);
    } else if (is_export_) {
      throw InputError(
          "only linear layers, ReLU, LeakyReLU, BatchNorm, arithmetic with constants and a last Sigmoid are supported, "
          "of a model that is exported after eval()");
    } else {
      throw InputError("only Gemm, MatMul, Add, BatchNormalization, Relu, LeakyRelu and Identity are supported");
    }
  }

  [[nodiscard]] bool has_sigmoid() const { return has_sigmoid_; }
  /// The output's last dimension then need not be the width of a layer.
  [[nodiscard]] bool is_reshaped() const { return is_reshaped_; }

  [[nodiscard]] std::vector<DenseLayer> layers_up_to(std::string_view output) && {
    if (layers_.empty()) throw InputError("the graph has no Gemm or MatMul node");
    if (pending_) throw InputError("a BatchNormalization after the last Relu is not supported");
    if (output != end_)
      throw InputError(std::format("the chain of nodes does not end in the output {}", printable(output)));
    return std::move(layers_);
  }

 private:
  /// Takes a node that computes nothing, if it is one.
  bool pass_over(const onnx::Node& node) {
    constexpr std::array<std::string_view, 4> reshaping{"Flatten", "Reshape", "Squeeze", "Unsqueeze"};
    if (node.operation == "Constant") {
      require_form(node, 0, 0, {"value"});
      const std::optional<ProtobufReader> value = attribute_of(node, {"value"}).tensor;
      if (!value) throw InputError("it has no value");
      constants_[node.outputs[0]] = &inline_constants_.emplace_back(onnx::read_tensor(value->message()));
      return true;
    }
    const bool picks_only_value = node.operation == "Gather" && !layers_.empty() && layers_.back().outputs == 1;
    if (!picks_only_value && std::ranges::count(reshaping, node.operation) == 0) return false;
    require_form(node, 1, 2, {"allowzero", "axes", "axis"});
    advance(node, 0);
    is_reshaped_ = true;
    return true;
  }

  /// An Add straight after a matrix is that layer's bias.
  [[nodiscard]] bool is_arithmetic(const onnx::Node& node) const {
    if (node.operation == "Add") return layers_.empty() || layers_.back().rectified;
    return node.operation == "Sub" || node.operation == "Mul" || node.operation == "Div";
  }

  void append_arithmetic(const onnx::Node& node) {
    require_form(node, 2, 2);
    const std::size_t chained = node.inputs[0] == end_ || node.operation == "Div" ? 0 : 1;
    advance(node, chained);
    const onnx::Constant operand = constant(node.inputs[1 - chained]);
    const std::size_t size = operand.values.size();
    const std::size_t width = layers_.empty() ? input_width_.value_or(size) : layers_.back().outputs;
    if (width > options_.max_width || (size != 1 && size != width) ||
        (operand.shape.size() == 2 && operand.shape[0] != 1))
      throw InputError(std::format("{} is not a row of {} values", printable(operand.name), width));
    std::vector<double> factors(width, node.operation == "Sub" && chained == 1 ? -1 : 1);
    std::vector<double> offsets(width);
    for (std::size_t unit = 0; unit < width; ++unit) {
      const double value = operand.values[unit % size];
      if (node.operation == "Mul") factors[unit] = value;
      if (node.operation == "Div") factors[unit] = 1 / value;
      if (node.operation == "Add") offsets[unit] = value;
      if (node.operation == "Sub") offsets[unit] = -factors[unit] * value;
    }
    fold({std::move(factors), std::move(offsets)});
  }

  /// It becomes part of the layer before, or where that has its Relu already, of the next.
  void fold(Normalisation normalisation) {
    if (pending_) {
      pending_->join(normalisation);
    } else if (layers_.empty() || layers_.back().rectified) {
      pending_ = std::move(normalisation);
    } else {
      normalisation.follow(layers_.back());
    }
  }

  void append_gemm(const onnx::Node& node) {
    require_form(node, 2, 3, {"alpha", "beta", "transA", "transB"});
    if (attribute_of(node, {"transA"}).integer != 0) throw InputError("transA is not supported");
    advance(node, 0);
    multiply(constant(node.inputs[1]), attribute_of(node, {"transB"}).integer != 0,
             attribute_of(node, {"alpha", 1}).real);
    if (node.inputs.size() == 3) add(constant(node.inputs[2]), attribute_of(node, {"beta", 1}).real);
  }

  void rectify(const onnx::Node& node, float leak) {
    if (std::isnan(leak) || leak < 0 || leak > 1) throw InputError("alpha must be from 0 to 1");
    advance(node, 0);
    DenseLayer& layer = last_layer();
    layer.leak = std::exchange(layer.rectified, true) ? layer.leak * leak : leak;
  }

  void append_normalisation(const onnx::Node& node) {
    require_form(node, 5, 5, {"epsilon", "momentum", "training_mode", "spatial"});
    if (attribute_of(node, {"training_mode"}).integer != 0) throw InputError("it was exported in training mode");
    if (pending_ && !is_export_) throw InputError("it cannot follow another after a Relu");
    advance(node, 0);
    fold(Normalisation({constant(node.inputs[1]).values, constant(node.inputs[2]).values,
                        constant(node.inputs[3]).values, constant(node.inputs[4]).values,
                        attribute_of(node, {"epsilon", 1e-5F}).real}));
  }

  /// PyTorch stores equal initializers once, and gives them their other names in this way.
  void append_identity(const onnx::Node& node) {
    require_form(node, 1, 1);
    if (const auto found = constants_.find(node.inputs[0]); found != constants_.end()) {
      constants_[node.outputs[0]] = found->second;
    } else {
      advance(node, 0);
    }
  }

  void advance(const onnx::Node& node, std::size_t input) {
    if (node.inputs[input] != end_) {
      throw InputError(std::format("it takes {} instead of {}, so the nodes are not one chain",
                                   printable(node.inputs[input]), printable(end_)));
    }
    end_ = node.outputs[0];
  }

  [[nodiscard]] onnx::Constant constant(std::string_view name) const {
    const auto found = constants_.find(name);
    if (found == constants_.end()) throw InputError(std::format("{} is not an initializer", printable(name)));
    return naming(printable(name), [&] { return onnx::decode(*found->second, options_); });
  }

  DenseLayer& last_layer() {
    if (layers_.empty()) throw InputError("it must come after a Gemm or MatMul");
    if (pending_) throw InputError("only a Gemm or MatMul can follow a BatchNormalization that follows a Relu");
    return layers_.back();
  }

  void multiply(const onnx::Constant& matrix, bool by_output, float scale) {
    if (matrix.shape.size() != 2) throw InputError(std::format("{} is not a matrix", printable(matrix.name)));
    if (layers_.size() == max_layers) throw InputError(std::format("there are more than {} layers", max_layers));
    const auto inputs = static_cast<std::size_t>(matrix.shape[by_output ? 1 : 0]);
    const std::size_t outputs = matrix.values.size() / inputs;
    if (!layers_.empty() && inputs != layers_.back().outputs) {
      throw InputError(
          std::format("it takes {} values, but the layer before gives {}", inputs, layers_.back().outputs));
    }
    std::vector<float> weights(matrix.values.size());
    for (std::size_t i = 0; i < weights.size(); ++i) {
      weights[i] = scale * matrix.values[by_output ? i : i % inputs * outputs + i / inputs];
      if (!std::isfinite(weights[i])) throw InputError("a weight is not finite");
    }
    layers_.push_back({inputs, outputs, std::move(weights), std::vector<float>(outputs), false});
    if (const auto normalisation = std::exchange(pending_, std::nullopt)) normalisation->precede(layers_.back());
  }

  void add(const onnx::Constant& bias, float scale) {
    DenseLayer& layer = last_layer();
    if (layer.rectified) throw InputError("a bias cannot follow a Relu");
    const std::size_t size = bias.values.size();
    if ((size != 1 && size != layer.outputs) || (bias.shape.size() == 2 && bias.shape[0] != 1)) {
      throw InputError(std::format("{} is not a row of {} biases", printable(bias.name), layer.outputs));
    }
    for (std::size_t i = 0; i < layer.outputs; ++i) {
      layer.biases[i] += scale * bias.values[i % size];
      if (!std::isfinite(layer.biases[i])) throw InputError("a bias is not finite");
    }
  }

  std::string_view end_;
  std::optional<std::size_t> input_width_;
  const OnnxOptions& options_;
  bool is_export_;
  std::deque<onnx::Tensor> inline_constants_;
  std::map<std::string_view, const onnx::Tensor*> constants_;
  std::vector<DenseLayer> layers_;
  std::optional<Normalisation> pending_;
  bool has_sigmoid_ = false;
  bool is_reshaped_ = false;
};

void require_fit(const onnx::Port& port, std::size_t width) {
  if (port.type != onnx::float32 && port.type != onnx::float16) {
    throw InputError(std::format("{} is not a float32 or float16 tensor", printable(port.name)));
  }
  if (port.width && std::cmp_not_equal(*port.width, width)) {
    throw InputError(std::format("{} has {} values, but its layer has {}", printable(port.name), *port.width, width));
  }
}

ExportedNetwork read_chain(std::span<const std::byte> file, const OnnxOptions& options, bool is_export) {
  onnx::Model model = onnx::read_model(ProtobufReader(file));
  if (!model.has_operator_set) throw InputError("the file is cut short or is not ONNX: it names no operator set");
  // Older exporters list the initializers as inputs too.
  std::erase_if(model.inputs, [&](const onnx::Port& port) {
    return std::ranges::count(model.initializers, port.name, &onnx::Tensor::name) > 0;
  });
  if (model.inputs.size() != 1 || model.outputs.size() != 1) {
    throw InputError(std::format("the graph must have one input and one output, not {} and {}", model.inputs.size(),
                                 model.outputs.size()));
  }
  Chain chain(model.inputs[0], model.initializers, options, is_export);
  for (std::size_t index = 0; index < model.nodes.size(); ++index) {
    const onnx::Node& node = model.nodes[index];
    naming(std::format("node {}, {}", index, printable(node.operation)), [&] { chain.append(node); });
  }
  const bool has_sigmoid = chain.has_sigmoid();
  if (chain.is_reshaped()) model.outputs[0].width.reset();
  Network network{std::move(chain).layers_up_to(model.outputs[0].name), std::move(model.metadata)};
  require_fit(model.inputs[0], network.inputs());
  require_fit(model.outputs[0], network.outputs());
  return {std::move(network), has_sigmoid};
}

}  // namespace

Network Network::from_onnx(std::span<const std::byte> file) { return read_dense_onnx(file, {}); }

Network read_dense_onnx(std::span<const std::byte> file, const OnnxOptions& options) {
  return read_chain(file, options, false).network;
}

ExportedNetwork read_exported_onnx(std::span<const std::byte> file, const OnnxOptions& options) {
  return read_chain(file, options, true);
}

}  // namespace driftline::nn
