#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "nn/protobuf_reader.hpp"

// The parts of onnx.proto's messages that a perceptron needs, by their field numbers. Text points into the file.

namespace driftline::nn::onnx {

inline constexpr std::int64_t float32 = 1;
inline constexpr std::int64_t float16 = 10;

struct Tensor {
  std::string_view name;
  std::int64_t type = 0;
  std::vector<std::int64_t> shape;
  std::vector<float> floats;
  std::vector<std::int64_t> integers;  ///< Or the bits of float16 values.
  std::string_view raw;
  bool external = false;
  std::map<std::string_view, std::string_view> whereabouts;  ///< Of external data: location, offset and length.
};

struct Attribute {
  std::string_view name;
  float real = 0;
  std::int64_t integer = 0;
  std::optional<ProtobufReader> tensor;  ///< Its field, still to be read.
};

struct Node {
  std::vector<std::string_view> inputs;
  std::vector<std::string_view> outputs;
  std::string_view operation;
  std::string_view domain;
  std::vector<Attribute> attributes;
};

/// An input or output of the graph.
struct Port {
  std::string_view name;
  std::int64_t type = 0;
  std::optional<std::int64_t> width;  ///< The last dimension, if it is a number.
};

struct Model {
  std::vector<Node> nodes;
  std::vector<Tensor> initializers;
  std::vector<Port> inputs;
  std::vector<Port> outputs;
  std::map<std::string, std::string> metadata;
  bool has_operator_set = false;
};

/// Follows field numbers down through nested messages, taking the last where a field is repeated.
inline std::optional<ProtobufReader> find_field(ProtobufReader start, std::initializer_list<std::uint64_t> path) {
  std::optional<ProtobufReader> found;
  for (const std::uint64_t number : path) {
    ProtobufReader field = found ? found->message() : start;
    found.reset();
    while (field.next()) {
      if (field.is(number)) found = field;
    }
    if (!found) break;
  }
  return found;
}

inline std::string_view text_in(const ProtobufReader& message, std::uint64_t number) {
  const auto field = find_field(message, {number});
  return field ? field->text() : "";
}

inline Tensor read_tensor(ProtobufReader field) {
  Tensor tensor;
  while (field.next()) {
    if (field.is(1)) field.append_to(tensor.shape);
    if (field.is(2)) tensor.type = field.integer();
    if (field.is(4)) field.append_to(tensor.floats);
    if (field.is(5)) field.append_to(tensor.integers);
    if (field.is(8)) tensor.name = field.text();
    if (field.is(9)) tensor.raw = field.text();
    if (field.is(13)) tensor.whereabouts[text_in(field.message(), 1)] = text_in(field.message(), 2);
    if (field.is(14)) tensor.external = field.integer() != 0;
  }
  return tensor;
}

inline Attribute read_attribute(ProtobufReader field) {
  Attribute attribute;
  while (field.next()) {
    if (field.is(1)) attribute.name = field.text();
    if (field.is(2)) attribute.real = field.real();
    if (field.is(3)) attribute.integer = field.integer();
    if (field.is(5)) attribute.tensor = field;
  }
  return attribute;
}

inline Node read_node(ProtobufReader field) {
  Node node;
  while (field.next()) {
    if (field.is(1)) node.inputs.push_back(field.text());
    if (field.is(2)) node.outputs.push_back(field.text());
    if (field.is(4)) node.operation = field.text();
    if (field.is(5)) node.attributes.push_back(read_attribute(field.message()));
    if (field.is(7)) node.domain = field.text();
  }
  while (!node.inputs.empty() && node.inputs.back().empty()) node.inputs.pop_back();  // Optional ones, left out.
  return node;
}

inline Port read_port(const ProtobufReader& message) {
  Port port{.name = text_in(message, 1)};
  // type.tensor_type.elem_type, and type.tensor_type.shape.dim.dim_value
  if (const auto type = find_field(message, {2, 1, 1})) port.type = type->integer();
  if (const auto width = find_field(message, {2, 1, 2, 1, 1})) port.width = width->integer();
  return port;
}

inline void read_graph(ProtobufReader field, Model& model) {
  while (field.next()) {
    if (field.is(1)) model.nodes.push_back(read_node(field.message()));
    if (field.is(5)) model.initializers.push_back(read_tensor(field.message()));
    if (field.is(11)) model.inputs.push_back(read_port(field.message()));
    if (field.is(12)) model.outputs.push_back(read_port(field.message()));
    if (field.is(15)) throw InputError("sparse initializers are not supported");
  }
}

inline Model read_model(ProtobufReader field) {
  Model model;
  while (field.next()) {
    if (field.is(7)) read_graph(field.message(), model);
    if (field.is(8)) model.has_operator_set = true;
    if (field.is(14)) model.metadata[std::string(text_in(field.message(), 1))] = text_in(field.message(), 2);
  }
  return model;
}

}  // namespace driftline::nn::onnx
