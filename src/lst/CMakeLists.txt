driftline_library(lst
  builtin_geometry.cpp cms_cleaning.cpp cms_rules.cpp connections.cpp default_cleaning.cpp direction_index.cpp
  duplicates.cpp geometry.cpp hits.cpp layers.cpp mini_doublets.cpp models.cpp quintuplets.cpp record.cpp
  reference.cpp seeded.cpp seeds.cpp segments.cpp settings.cpp setup.cpp sieve.cpp summary.cpp track_finder.cpp
  tracks.cpp triplets.cpp
  gpu/gpu_finder.cpp gpu/tables.cpp)
driftline_vector_kernels(lst cpu/kernels.cpp)
driftline_kernels(lst
  gpu/chains.cu gpu/cms_cleaning.cu gpu/contest.cu gpu/duplicates.cu gpu/hits.cu gpu/output.cu gpu/seeds.cu
  gpu/segments.cu gpu/tracks.cu)
driftline_embed_models(lst pls_embedding pt3_classifier t3_classifier t5_classifier t5_embedding track_classifier)
target_link_libraries(driftline_lst PUBLIC driftline_nn PRIVATE driftline_simd)
# Nothing reads errno, and keeping it would put a test and a call beside every square root.
target_compile_options(driftline_lst PRIVATE $<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno>)
