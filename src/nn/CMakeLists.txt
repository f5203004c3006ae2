driftline_library(nn gpu/byte_layer.cpp integer_network.cpp normalisation.cpp onnx.cpp onnx_ending.cpp onnx_tensor.cpp)
driftline_vector_kernels(nn evaluator.cpp)
driftline_kernels(nn gpu/later_layer.cu)
target_link_libraries(driftline_nn PUBLIC driftline_gpu PRIVATE driftline_simd)
