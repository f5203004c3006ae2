driftline_library(silicon
  findings.cpp geometry.cpp networks.cpp plan.cpp settings.cpp setup.cpp summary.cpp track_finder.cpp
  checks/input.cpp cpu/finder.cpp detector/links.cpp detector/sheets.cpp)
add_library(driftline_silicon_reference OBJECT
  reference/finder.cpp reference/hits.cpp reference/passes.cpp reference/refinement.cpp)
target_include_directories(driftline_silicon_reference PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_options(driftline_silicon_reference PRIVATE -O1)
target_sources(driftline_silicon PRIVATE $<TARGET_OBJECTS:driftline_silicon_reference>)
set(kernels cpu/fit_kernels.cpp cpu/following_kernels.cpp cpu/refinement_kernels.cpp cpu/seeding_kernels.cpp)
driftline_vector_kernels(silicon ${kernels})
# These checks take many minutes to compile into kernels so large. The reference runs the same rules with them.
set_property(SOURCE ${kernels} APPEND PROPERTY COMPILE_OPTIONS
  "$<$<CONFIG:Sanitize>:-fno-sanitize-address-use-after-scope;-fno-sanitize=null,alignment,object-size,pointer-overflow>")
driftline_embed_models(silicon hit_classifier.onnx seed_classifier.onnx track_classifier.onnx)
target_link_libraries(driftline_silicon PUBLIC driftline_tracking PRIVATE driftline_simd)
# As for lst. -O3 would unroll every loop over the lanes, which takes long to compile.
target_compile_options(driftline_silicon PRIVATE -fno-math-errno -fno-trapping-math $<$<CONFIG:Release>:-O2>)
