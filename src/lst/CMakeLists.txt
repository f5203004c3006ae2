driftline_library(lst
  cms_rules.cpp cpu/fit_and_select.cpp detector/builtin_geometry.cpp detector/connections.cpp detector/geometry.cpp
  detector/layers.cpp direction_index.cpp gpu/gpu_finder.cpp gpu/tables.cpp models.cpp record.cpp reference/finder.cpp
  settings.cpp setup.cpp stages/cms_cleaning.cpp stages/default_cleaning.cpp stages/duplicates.cpp stages/hits.cpp
  stages/mini_doublets.cpp stages/quintuplets.cpp stages/seeded.cpp stages/seeds.cpp stages/segments.cpp
  stages/tracks.cpp stages/triplets.cpp summary.cpp track_finder.cpp)
driftline_vector_kernels(lst cpu/kernels.cpp)
driftline_kernels(lst
  gpu/ambiguity.cu gpu/chains.cu gpu/cms_cleaning.cu gpu/duplicates.cu gpu/hits.cu gpu/output.cu gpu/seeds.cu
  gpu/segments.cu gpu/tracks.cu)
driftline_embed_models(lst pls_embedding pt3_classifier t3_classifier t5_classifier t5_embedding track_classifier)
target_link_libraries(driftline_lst PUBLIC driftline_nn PRIVATE driftline_simd)
# Nothing reads errno, and keeping it would put a test and a call beside every square root.
target_compile_options(driftline_lst PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>)
