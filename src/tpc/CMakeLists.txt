driftline_library(tpc
  cell_order.cpp cluster_finder.cpp digit_checks.cpp engine.cpp geometry.cpp idle_settings.cpp labels.cpp pad_map.cpp
  local_position.cpp rebinning.cpp regular_input.cpp settings.cpp setup.cpp summary.cpp warnings.cpp
  cpu/cpu_finder.cpp cpu/digit_input.cpp cpu/layout.cpp cpu/noisy_pads.cpp cpu/page_input.cpp cpu/page_queue.cpp
  cpu/ring.cpp cpu/row_writer.cpp cpu/traces.cpp
  gpu/frame.cpp gpu/gpu_finder.cpp gpu/page_upload.cpp gpu/plan.cpp gpu/tables.cpp
  neural/fused_network.cpp neural/learned.cpp neural/networks.cpp neural/ready_network.cpp neural/reference.cpp neural/rounding.cpp
  neural/setup.cpp
  neural/cpu/peak_queue.cpp
  raw/block_writers.cpp raw/channel_map.cpp raw/decoder.cpp raw/encoder.cpp raw/encoder_input.cpp
  raw/idle_settings.cpp raw/index.cpp raw/layout.cpp raw/page.cpp raw/page_writer.cpp raw/rdh.cpp raw/report.cpp
  raw/screening.cpp raw/settings.cpp
  reference/finder.cpp reference/tails.cpp
  tails/chains.cpp tails/fragment_filter.cpp tails/row_filter.cpp tails/tail_filter.cpp
  o2_buffers.cpp stream/backlog.cpp stream/cluster_stream.cpp stream/stretch_finder.cpp)
driftline_vector_kernels(tpc cpu/kernels.cpp)
driftline_kernels(tpc
  gpu/decoding.cu gpu/inference.cu gpu/networks.cu gpu/noisy_pads.cu gpu/order.cu gpu/outline.cu gpu/routing.cu
  gpu/tiles.cu)
driftline_embed_models(tpc classifier.onnx pair_regressor.onnx regressor.onnx)
target_link_libraries(driftline_tpc PUBLIC driftline_nn PRIVATE driftline_simd)
set_target_properties(driftline_tpc PROPERTIES DRIFTLINE_VNNI ON)
