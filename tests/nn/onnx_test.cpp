#include <algorithm>
#include <cmath>
#include <limits>
#include <random>

#include "driftline/nn/network.hpp"
#include "support.hpp"

namespace driftline::nn {
namespace {

using std::string;
using testing::ElementsAre;

string varint(std::uint64_t value) {
  string bytes;
  for (; value >= 0x80; value >>= 7) bytes += static_cast<char>(value | 0x80);
  return bytes + static_cast<char>(value);
}

string field(std::uint64_t number, std::uint64_t value) { return varint(number << 3) + varint(value); }
string field(std::uint64_t number, const string& bytes) {
  return varint(number << 3 | 2) + varint(bytes.size()) + bytes;
}
string raw(const std::vector<float>& values) {
  return {reinterpret_cast<const char*>(values.data()), 4 * values.size()};
}
string float_field(std::uint64_t number, float value) { return varint(number << 3 | 5) + raw({value}); }

/// Fields in `more` override earlier ones.
string tensor(const string& name, const std::vector<int>& shape, const std::vector<float>& values,
              const string& more = "") {
  string bytes;
  for (const int extent : shape) bytes += field(1, extent);
  return field(5, bytes + field(2, 1) + field(8, name) + field(9, raw(values)) + more);
}

string attribute(const string& name, const string& value) { return field(5, field(1, name) + value); }

string node(const string& operation, const std::vector<string>& inputs, const string& output, const string& more = "") {
  string bytes;
  for (const string& input : inputs) bytes += field(1, input);
  return field(1, bytes + field(2, output) + field(4, operation) + more);
}

string port(const string& name, int width, int type = 1) {
  const string shape = field(1, field(2, "batch")) + field(1, field(1, width));
  return field(1, name) + field(2, field(1, field(1, type) + field(2, shape)));
}

/// From x to y. The matrix w takes 2 values to 3, and b is a bias for it.
string model(const string& graph, const string& input = port("x", 2), const string& output = port("y", 3)) {
  const string constants = tensor("w", {2, 3}, {1, 2, 3, 4, 5, 6}) + tensor("b", {3}, {7, 8, 9});
  return field(1, 8) + field(7, constants + graph + field(11, input) + field(12, output)) + field(8, field(2, 17));
}

string two_layers() {
  const string scaled = attribute("alpha", float_field(2, 2)) + attribute("beta", float_field(2, 0.5));
  return model(tensor("v", {2, 3}, {1, 2, 3, 4, 5, 6}) + tensor("c", {}, {8}) + node("MatMul", {"x", "w"}, "1") +
                   node("Add", {"b", "1"}, "2") + node("Relu", {"2"}, "3") + node("Identity", {"c"}, "d") +
                   node("Gemm", {"3", "v", "d"}, "4", scaled + attribute("transB", field(3, 1))) +
                   node("Identity", {"4"}, "y"),
               port("x", 2), port("y", 2));
}

Network read(const string& file) {
  const std::vector<char> exact(file.begin(), file.end());  // So that a sanitizer sees any read past the end.
  return Network::from_onnx(std::as_bytes(std::span(exact)));
}

void expect_refusal(const string& file, const string& words) {
  EXPECT_THAT([&] { return read(file); }, refuses_with(words));
}

TEST(Onnx, FoldsAChainIntoLayers) {
  const Network network = read(two_layers() + field(14, field(1, "cut") + field(2, "0.5")));
  EXPECT_THAT(network.layers,
              ElementsAre(testing::FieldsAre(2, 3, ElementsAre(1, 4, 2, 5, 3, 6), ElementsAre(7, 8, 9), true, 0),
                          testing::FieldsAre(3, 2, ElementsAre(2, 4, 6, 8, 10, 12), ElementsAre(4, 4), false, 0)));
  EXPECT_THAT(network.metadata, ElementsAre(testing::Pair("cut", "0.5")));
}

TEST(Onnx, TakesEveryEncodingOfATensor) {
  const string packed_shape = field(1, varint(2) + varint(3));
  const string values = field(4, raw({1, 2, 3, 4, 5})) + float_field(4, 6);
  const Network network = read(model(field(5, packed_shape + field(2, 1) + values + field(8, "v")) +
                                     field(11, port("v", 3)) + node("Gemm", {"x", "v", ""}, "y")));
  EXPECT_THAT(network.layers[0].weights, ElementsAre(1, 4, 2, 5, 3, 6));
  EXPECT_THAT(network.layers[0].biases, ElementsAre(0, 0, 0));
}

TEST(Onnx, RefusesOtherGraphs) {
  const string first = node("Gemm", {"x", "w", "b"}, "1");
  expect_refusal(model(""), "no Gemm or MatMul");
  expect_refusal(model(first), "does not end in the output 'y'");
  expect_refusal(model(first + node("Sigmoid", {"1"}, "y")), "node 1, 'Sigmoid': only Gemm");
  expect_refusal(model(first + node("Relu", {"x"}, "y")), "not one chain");
  expect_refusal(model(first + node("Add", {"1", "x"}, "y")), "'x' is not an initializer");
  expect_refusal(model(first + node("Relu", {"1"}, "2") + node("Add", {"2", "b"}, "y")), "cannot follow a Relu");
  expect_refusal(model(first + node("Relu", {"1"}, "y", field(7, "custom"))), "the domain 'custom'");
  expect_refusal(model(first + field(12, port("1", 3))), "one input and one output");
  expect_refusal(model(node("Relu", {"x"}, "y")), "after a Gemm");
  expect_refusal(model(node("Gemm", {"x"}, "y")), "cannot have 1 inputs");
  expect_refusal(model(node("Gemm", {"x", "w"}, "y", attribute("transA", field(3, 1)))), "transA");
  expect_refusal(model(node("Gemm", {"x", "w"}, "y", attribute("broadcast", field(3, 1)))), "'broadcast'");
}

TEST(Onnx, RefusesShapesThatDisagree) {
  const string gemm = node("Gemm", {"x", "w"}, "y");
  expect_refusal(model(gemm, port("x", 5)), "'x' has 5 values");
  expect_refusal(model(gemm, port("x", 2, 11)), "'x' is not a float32");
  expect_refusal(model(gemm, port("x", 2), port("y", 1)), "'y' has 1 values");
  expect_refusal(model(node("MatMul", {"x", "w"}, "1") + node("MatMul", {"1", "w"}, "y")), "the layer before gives 3");
  expect_refusal(model(node("MatMul", {"x", "b"}, "y")), "'b' is not a matrix");
  expect_refusal(model(tensor("c", {3, 1}, {1, 2, 3}) + node("Gemm", {"x", "w", "c"}, "y")), "not a row of 3 biases");
}

TEST(Onnx, RefusesUnusableWeights) {
  const string gemm = node("Gemm", {"x", "v"}, "y");
  expect_refusal(model(tensor("v", {2, 3}, {}, field(14, 1)) + gemm), "'v': external data");
  expect_refusal(model(tensor("v", {2, 3}, {}, field(2, 11)) + gemm), "not float32");
  expect_refusal(model(tensor("v", {2, 3}, {1}) + gemm), "needs 6 values");
  expect_refusal(model(tensor("v", {2, 257}, {}) + gemm), "1 to 256, not 257");
  expect_refusal(model(tensor("v", {2, -1}, {}) + gemm), "not -1");
  expect_refusal(model(tensor("v", {2, 1}, {0, std::numeric_limits<float>::infinity()}) + gemm), "not finite");
}

TEST(Onnx, RefusesEveryTruncation) {
  const string file = two_layers();
  for (std::size_t size = 0; size < file.size(); ++size) expect_refusal(file.substr(0, size), "cut short");
}

void expect_sound(const Network& network) {
  std::size_t width = network.inputs();
  for (const DenseLayer& layer : network.layers) {
    EXPECT_EQ(layer.inputs, width);
    EXPECT_EQ(layer.weights.size(), layer.inputs * layer.outputs);
    EXPECT_EQ(layer.biases.size(), layer.outputs);
    EXPECT_TRUE(std::ranges::all_of(layer.weights, [](float weight) { return std::isfinite(weight); }));
    width = layer.outputs;
  }
}

TEST(Onnx, FlippedBytesGiveAnErrorOrASoundNetwork) {
  const string intact = two_layers();
  std::mt19937 random(1);  // NOLINT(bugprone-random-generator-seed)
  for (int trial = 0; trial < 5000; ++trial) {
    string file = intact;
    for (int flip = 0; flip <= trial % 3; ++flip) file[random() % file.size()] = static_cast<char>(random());
    try {
      expect_sound(read(file));
    } catch (const InputError& error) {
      EXPECT_TRUE(
          std::ranges::all_of(string(error.what()), [](char letter) { return letter >= ' ' && letter <= '~'; }));
    }
  }
}

}  // namespace
}  // namespace driftline::nn
