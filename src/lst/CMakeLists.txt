driftline_library(lst
  export.cpp export_objects.cpp material_estimator.cpp models.cpp settings.cpp setup.cpp summary.cpp track_finder.cpp
  seed_columns.cpp
  checks/data_warnings.cpp checks/input.cpp checks/seed_agreement.cpp checks/setup_warnings.cpp
  detector/builtin_geometry.cpp detector/connections.cpp detector/geometry.cpp detector/material.cpp
  gpu/event_job.cpp gpu/finder.cpp gpu/input.cpp gpu/tables.cpp
  cpu/finder.cpp cpu/fit_and_select.cpp cpu/fit_tracks.cpp cpu/vector_forms.cpp)
# The reference is slow to optimise, and meant to be read.
add_library(driftline_lst_reference OBJECT
  reference/candidates.cpp reference/chains.cpp reference/cms_cleaning.cpp reference/finder.cpp reference/inputs.cpp reference/segments.cpp
  reference/tracks.cpp)
target_include_directories(driftline_lst_reference PRIVATE ${PROJECT_SOURCE_DIR}/include ${PROJECT_SOURCE_DIR}/src)
target_compile_options(driftline_lst_reference PRIVATE -O1)
target_sources(driftline_lst PRIVATE $<TARGET_OBJECTS:driftline_lst_reference>)
driftline_vector_kernels(lst cpu/following_kernels.cpp cpu/kernels.cpp)
driftline_kernels(lst gpu/stages.cu)
driftline_embed_models(lst kink_classifier.onnx material.csv pls_classifier.onnx pls_embedding.onnx pt3_classifier.onnx
                       t3_classifier.onnx t5_classifier.onnx t5_embedding.onnx track_classifier.onnx)
target_link_libraries(driftline_lst PUBLIC driftline_tracking PRIVATE driftline_simd)
# Nothing reads errno or the floating-point flags. Keeping them would put a test and a call beside every square root,
# and a branch where a select will do. Neither option changes a value.
target_compile_options(driftline_lst PRIVATE "$<$<COMPILE_LANGUAGE:CXX>:-fno-math-errno;-fno-trapping-math>")
