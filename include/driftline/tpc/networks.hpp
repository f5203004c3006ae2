#pragma once

#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <string>

#include "driftline/nn/model.hpp"
#include "driftline/tpc/settings.hpp"

namespace driftline::tpc {

/// Networks that keep O2's contract; see docs/tpc-neural.md. A step that has none stays classical.
struct Networks {
  std::optional<nn::Model> classifier;
  std::optional<nn::Model> regressor;
  std::optional<nn::Model> pair_regressor;

  /// Trained on a toy simulation. They need the settings that adapt() gives.
  static Networks shipped();
  /// The same, each made by `load` from its name and the bytes of its ONNX file.
  static Networks shipped(const std::function<nn::Model(const std::string&, std::span<const std::byte>)>& load);

  /// `settings` with the neural ones that the networks' metadata state under O2's names.
  /// Throws InputError if a value is not allowed, or if two networks disagree.
  [[nodiscard]] Settings adapt(Settings settings = {}) const;
};

}  // namespace driftline::tpc
