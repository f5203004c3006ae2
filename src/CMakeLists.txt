function(driftline_library name)
  add_library(driftline_${name} STATIC ${ARGN})
  add_library(Driftline::${name} ALIAS driftline_${name})
  target_compile_features(driftline_${name} PUBLIC cxx_std_20)
  target_include_directories(driftline_${name} PUBLIC $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>
                                               PRIVATE ${PROJECT_SOURCE_DIR}/src)
endfunction()

# Compiles the named files of models/ENGINE into the engine's library.
function(driftline_embed_models engine)
  set(script ${PROJECT_SOURCE_DIR}/models/embed.cmake)
  list(TRANSFORM ARGN REPLACE .+ ${PROJECT_SOURCE_DIR}/models/${engine}/\\0 OUTPUT_VARIABLE files)
  add_custom_command(OUTPUT ${engine}_models.cpp DEPENDS ${script} ${files}
    COMMAND ${CMAKE_COMMAND} -DENGINE=${engine} -DOUTPUT=${engine}_models.cpp -P ${script})
  target_sources(driftline_${engine} PRIVATE ${CMAKE_CURRENT_BINARY_DIR}/${engine}_models.cpp)
  set_source_files_properties(${CMAKE_CURRENT_BINARY_DIR}/${engine}_models.cpp PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON)
endfunction()

# Kernels are compiled for AVX-512, AVX2 and the compiler's baseline, or for NEON. Lanes need a fixed vector size.
# A library with the property DRIFTLINE_VNNI gains AVX-512 as Ice Lake and Zen 4 extend it.
add_library(driftline_simd INTERFACE)
target_link_libraries(driftline_simd INTERFACE hwy::hwy hwy::hwy_contrib)
set(vnni "$<$<BOOL:$<TARGET_PROPERTY:DRIFTLINE_VNNI>>:HWY_AVX3_DL|>")
# Sanitized kernels are slow to compile, and a stray access shows with the widest vectors or the narrowest.
set(others "$<$<NOT:$<CONFIG:Sanitize>>:${vnni}HWY_AVX2|>")
target_compile_definitions(driftline_simd INTERFACE
  "HWY_DISABLED_TARGETS=(~(${others}HWY_AVX3|HWY_SSE2|HWY_NEON_WITHOUT_AES|HWY_EMU128))")
target_compile_options(driftline_simd INTERFACE $<$<COMPILE_LANGUAGE:CXX>:-Wno-psabi>)

# Adds sources that include themselves once per instruction set, and so cannot be batched. They are optimised in every
# type of build: only then are kernels flattened, and a call across instruction sets would look for vectors in the wrong place.
function(driftline_vector_kernels name)
  target_sources(driftline_${name} PRIVATE ${ARGN})
  set_source_files_properties(${ARGN} PROPERTIES SKIP_UNITY_BUILD_INCLUSION ON
    COMPILE_OPTIONS $<IF:$<CONFIG:Sanitize>,-O1,$<$<NOT:$<CONFIG:Release>>:-O2>>)
endfunction()

foreach(layer core gpu nn tracking tpc lst silicon truth sim)
  add_subdirectory(${layer})
endforeach()
if(DRIFTLINE_ARROW)
  add_subdirectory(io)
  add_subdirectory(jobs)
endif()
