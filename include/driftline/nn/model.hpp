#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <span>
#include <string>
#include <string_view>
#include <variant>

#include "driftline/nn/network.hpp"

namespace driftline::nn {

/// A network of any kind, run by another library on tensors of one fixed shape. Safe to share between threads.
class Runner {
 public:
  struct Shape {
    std::size_t batch;
    std::size_t inputs;
    std::size_t outputs;
  };

  virtual ~Runner() = default;

  [[nodiscard]] virtual std::string_view library() const = 0;
  [[nodiscard]] virtual Shape shape() const = 0;
  /// Both hold a whole batch, sample after sample. A sample's outputs must not depend on the others.
  virtual void run(std::span<const float> inputs, std::span<float> outputs) const = 0;
};

struct Model {
  std::string name;  ///< For messages.
  std::variant<Network, std::shared_ptr<const Runner>> network;
  std::map<std::string, std::string> metadata;
  bool ends_in_sigmoid = false;  ///< Or in a softmax: its outputs are probabilities.
  /// The same network in its own floats, for a Network that integers cannot follow. May throw InputError.
  std::function<std::shared_ptr<const Runner>()> open_in_floats;
  bool suits_integers = false;  ///< This is known, and so is not tested again.
  bool adds_sigmoid = false;    ///< A Network's outputs are still to pass through one.
};

struct OnnxOptions {
  std::size_t max_width = Network::max_width;
  /// Reads bytes of a file of external data, given its name, an offset and a count. Without it such data is refused.
  std::function<std::string(std::string_view, std::uint64_t, std::size_t)> read_external;
  /// A Sigmoid at the very end is left to the caller, who learns of it from ends_in_sigmoid(). Else it is refused.
  bool leaves_last_sigmoid = false;
};

/// Network::from_onnx, for wider layers and for weights in other files.
Network read_dense_onnx(std::span<const std::byte> file, const OnnxOptions& options);

/// For Model::ends_in_sigmoid. False for a file that is not understood.
bool ends_in_sigmoid(std::span<const std::byte> file);

/// Throws InputError if 16-bit integers could not stand in for the network's floats: a hidden layer is too wide, or
/// the weights are so large that a value could overflow.
void require_quantisable(const Network& network);

}  // namespace driftline::nn
