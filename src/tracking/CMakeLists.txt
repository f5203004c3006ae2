driftline_library(tracking
  detector/field_grid.cpp detector/field_map.cpp detector/layers.cpp detector/material.cpp detector/module_index.cpp fit/material_estimate.cpp)
target_link_libraries(driftline_tracking PUBLIC driftline_nn)
target_compile_options(driftline_tracking PRIVATE -fno-math-errno)
