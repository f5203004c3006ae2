#include "io/onnx/session.hpp"

namespace driftline::io {

OpenOnnxSession linked_onnx_runtime() { return nullptr; }

}  // namespace driftline::io
