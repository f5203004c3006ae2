// ONNX Runtime from its Python package, through driftline._onnx.
#include <cstring>

#include "io/onnx/session.hpp"
#include "python_object.hpp"

namespace driftline::python {
namespace {

class PythonSession final : public io::OnnxSession {
 public:
  explicit PythonSession(const io::OnnxSource& source)
      : session_(PythonObject::import("driftline._onnx")
                     .call<PythonObject>("Session", source.bytes, source.folder,
                                         source.execution.backend == Backend::cuda, source.execution.device)) {}

  [[nodiscard]] Graph graph() const override {
    return {ports("inputs"), ports("outputs"), session_.call<std::map<std::string, std::string>>("metadata"),
            session_.call<bool>("is_on_gpu")};
  }

  [[nodiscard]] Tensor run(std::span<const float> inputs, std::array<std::int64_t, 2> extents) const override {
    Tensor output;
    in_python([&] {
      const nb::object result = session_.invoke("run", nb::bytes(inputs.data(), inputs.size_bytes()), extents);
      const auto values = nb::cast<nb::bytes>(result[1]);
      output = {nb::cast<std::vector<std::int64_t>>(result[0]), std::vector<float>(values.size() / sizeof(float))};
      if (!output.values.empty()) std::memcpy(output.values.data(), values.data(), values.size());
    });
    return output;
  }

 private:
  [[nodiscard]] std::vector<Port> ports(const char* side) const {
    std::vector<Port> found;
    for (auto& [floats, extents] : session_.call<std::vector<std::pair<bool, std::vector<std::int64_t>>>>(side))
      found.push_back({floats, std::move(extents)});
    return found;
  }

  PythonObject session_;
};

}  // namespace

void offer_onnx_runtime() {
  io::set_spare_onnx_runtime([](const io::OnnxSource& source) -> std::unique_ptr<const io::OnnxSession> {
    return std::make_unique<const PythonSession>(source);
  });
}

}  // namespace driftline::python
