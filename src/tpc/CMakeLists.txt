driftline_library(tpc
  cell_order.cpp cluster_finder.cpp digit_checks.cpp engine.cpp geometry.cpp idle_settings.cpp labels.cpp pad_map.cpp
  regular_input.cpp settings.cpp setup.cpp summary.cpp warnings.cpp
  cpu/cpu_finder.cpp cpu/digit_input.cpp cpu/noisy_pad_scan.cpp cpu/page_input.cpp cpu/region_layout.cpp
  cpu/row_image.cpp cpu/row_stages.cpp cpu/tile.cpp cpu/tile_clusterer.cpp cpu/workspace.cpp
  gpu/frame.cpp gpu/gpu_finder.cpp gpu/page_upload.cpp gpu/plan.cpp gpu/tables.cpp
  neural/fused_network.cpp neural/networks.cpp neural/ready_network.cpp neural/reference.cpp neural/rounding.cpp
  neural/setup.cpp
  neural/cpu/inference.cpp neural/cpu/row_stack.cpp neural/cpu/tile_clusterer.cpp
  raw/block_writers.cpp raw/channel_map.cpp raw/decoder.cpp raw/encoder.cpp raw/encoder_input.cpp
  raw/idle_settings.cpp raw/index.cpp raw/layout.cpp raw/page.cpp raw/page_writer.cpp raw/rdh.cpp raw/report.cpp
  raw/screening.cpp raw/settings.cpp
  reference/finder.cpp
  stream/backlog.cpp stream/cluster_stream.cpp)
driftline_vector_kernels(tpc cpu/kernels.cpp neural/cpu/kernels.cpp)
driftline_kernels(tpc
  gpu/decoding.cu gpu/inference.cu gpu/networks.cu gpu/noisy_pads.cu gpu/order.cu gpu/outline.cu gpu/routing.cu
  gpu/tiles.cu)
driftline_embed_models(tpc classifier.onnx pair_regressor.onnx regressor.onnx)
target_link_libraries(driftline_tpc PUBLIC driftline_nn PRIVATE driftline_simd)
set_target_properties(driftline_tpc PROPERTIES DRIFTLINE_VNNI ON)
