# cmake -DFOLDER=... -DOUTPUT=... -P embed.cmake: writes the definition of embedded_model() for FOLDER's ONNX files.
file(GLOB models ${FOLDER}/*.onnx)
set(body "")
foreach(model ${models})
  cmake_path(GET model FILENAME name)
  file(READ ${model} hex HEX)
  string(REGEX REPLACE "(..)" "0x\\1," bytes "${hex}")
  string(APPEND body "  if (name == \"${name}\") {\n    static constexpr unsigned char bytes[] = {${bytes}};\n    return bytes;\n  }\n")
endforeach()
file(WRITE ${OUTPUT} "#include \"lst/embedded_models.hpp\"\n\n"
  "std::span<const unsigned char> driftline::lst::embedded_model([[maybe_unused]] std::string_view name) {\n${body}  return {};\n}\n")
