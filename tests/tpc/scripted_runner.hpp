#pragma once

#include <algorithm>
#include <functional>
#include <utility>
#include <vector>

#include "driftline/nn/model.hpp"

namespace driftline::tpc {

/// Stands in for ONNX Runtime: a function of each sample's inputs.
class ScriptedRunner final : public nn::Runner {
 public:
  using Script = std::function<std::vector<float>(std::span<const float>)>;

  ScriptedRunner(const Shape& shape, Script script) : shape_(shape), script_(std::move(script)) {}

  [[nodiscard]] std::string_view library() const override { return "script"; }
  [[nodiscard]] Shape shape() const override { return shape_; }
  void run(std::span<const float> inputs, std::span<float> outputs) const override {
    for (std::size_t sample = 0; sample < shape_.batch; ++sample) {
      std::ranges::copy(script_(inputs.subspan(sample * shape_.inputs, shape_.inputs)),
                        &outputs[sample * shape_.outputs]);
    }
  }

 private:
  Shape shape_;
  Script script_;
};

inline nn::Model scripted(const nn::Runner::Shape& shape, ScriptedRunner::Script script) {
  return {"of the test", std::make_shared<const ScriptedRunner>(shape, std::move(script))};
}

}  // namespace driftline::tpc
