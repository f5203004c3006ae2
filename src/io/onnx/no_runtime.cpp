#include "driftline/error.hpp"
#include "io/onnx/model.hpp"

namespace driftline::io {

nn::Model open_in_onnx_runtime(const OnnxSource& /*source*/) {
  throw InputError("this build has no ONNX Runtime; configure one with -DDRIFTLINE_ONNXRUNTIME=ON");
}

}  // namespace driftline::io
