# cmake -DENGINE=lst|tpc -DOUTPUT=... -P embed.cmake: defines the engine's embedded_model() for its networks and tables.
file(GLOB models ${CMAKE_CURRENT_LIST_DIR}/${ENGINE}/*.onnx ${CMAKE_CURRENT_LIST_DIR}/${ENGINE}/*.csv)
set(body "")
foreach(model ${models})
  cmake_path(GET model FILENAME name)
  file(READ ${model} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND body "  if (name == \"${name}\") {\n    static constexpr unsigned char bytes[] = {${bytes}};\n    return bytes;\n  }\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"${ENGINE}/embedded_models.hpp\"\n\n"
  "std::span<const unsigned char> driftline::${ENGINE}::embedded_model([[maybe_unused]] std::string_view name) {\n${body}  return {};\n}\n")
