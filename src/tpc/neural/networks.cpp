#include "driftline/tpc/networks.hpp"

#include <format>
#include <map>
#include <utility>

#include "driftline/error.hpp"
#include "tpc/embedded_models.hpp"

namespace driftline::tpc {

Networks Networks::shipped() {
  return shipped([](const std::string& name, std::span<const std::byte> file) {
    const nn::Network network = nn::Network::from_onnx(file);
    return nn::Model{name, network, network.metadata};
  });
}

Networks Networks::shipped(const std::function<nn::Model(const std::string&, std::span<const std::byte>)>& load) {
  const auto model = [&](const std::string& file) {
    nn::Model loaded = load("shipped as " + file, std::as_bytes(embedded_model(file)));
    loaded.suits_integers = true;  // A test of the project holds them to that.
    return loaded;
  };
  return {model("classifier.onnx"), model("regressor.onnx"), model("pair_regressor.onnx")};
}

Settings Networks::adapt(Settings settings) const {
  for (const Setting& setting : describe(settings)) {
    const std::string key(setting.description().alias);
    if (!key.starts_with("nn")) continue;
    const nn::Model* first = nullptr;
    for (const std::optional<nn::Model>* given : {&classifier, &regressor, &pair_regressor}) {
      if (!*given) continue;
      const nn::Model& model = **given;
      if (!model.metadata.contains(key)) continue;
      const std::string before = setting.text();
      naming("the metadata of " + model.name, [&] { setting.assign(model.metadata.at(key)); });
      if (first != nullptr && setting.text() != before) {
        throw InputError(std::format("{} was made for {} = {}, but {} for {}", first->name, key, before, model.name,
                                     setting.text()));
      }
      first = &model;
    }
  }
  return settings;
}

}  // namespace driftline::tpc
