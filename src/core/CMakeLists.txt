driftline_library(core arena.cpp execution.cpp executor.cpp idle_settings.cpp setting.cpp text.cpp version.cpp)
target_link_libraries(driftline_core PRIVATE driftline_simd TBB::tbb)
target_compile_definitions(driftline_core PRIVATE DRIFTLINE_VERSION="${PROJECT_VERSION}")
set_target_properties(driftline_core PROPERTIES DRIFTLINE_VNNI ON)
