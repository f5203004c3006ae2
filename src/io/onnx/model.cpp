#include "io/onnx/model.hpp"

#include <arrow/buffer.h>

#include <algorithm>
#include <utility>

#include "io/file/arrow_status.hpp"
#include "io/file/file.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t most_inputs = 1 << 15;
constexpr std::uintmax_t largest_file = 1 << 30;

std::string read_part(const fs::path& path, std::uint64_t offset, std::size_t count) {
  const auto file = open_file(path);
  if (const std::uintmax_t size = fs::file_size(path); offset > size || count > size - offset) {
    throw InputError(std::format("it has {} bytes, too few for {} at offset {}", size, count, offset));
  }
  return checked<InputError>(file->ReadAt(static_cast<std::int64_t>(offset), static_cast<std::int64_t>(count)))
      ->ToString();
}

/// It keeps the bytes, which the source only borrows.
auto opener_of(const OnnxSource& source) {
  const auto bytes = std::make_shared<const std::vector<std::byte>>(source.bytes.begin(), source.bytes.end());
  return [bytes, kept = OnnxSource{source.name, *bytes, source.folder, source.execution}] {
    return std::get<std::shared_ptr<const nn::Runner>>(open_in_onnx_runtime(kept).network);
  };
}

auto external_data_in(const fs::path& folder) {
  return [folder](std::string_view location, std::uint64_t offset, std::size_t count) {
    const fs::path name(location);
    if (name.is_absolute() || std::ranges::count(name, "..") > 0) {
      throw InputError("external data must lie in the model's folder");
    }
    return naming((folder / name).string(), [&] { return read_part(folder / name, offset, count); });
  };
}

nn::Model read_dense(const OnnxSource& source) {
  nn::Network network = nn::read_dense_onnx(source.bytes, {most_inputs, external_data_in(source.folder), true});
  nn::require_quantisable(network);
  auto metadata = std::move(network.metadata);
  const bool has_sigmoid = nn::ends_in_sigmoid(source.bytes);
  return {.name = source.name,
          .network = std::move(network),
          .metadata = std::move(metadata),
          .ends_in_sigmoid = has_sigmoid,
          .open_in_floats = opener_of(source),
          .adds_sigmoid = has_sigmoid};
}

}  // namespace

nn::Model load_model(const OnnxSource& source, bool onnx_runtime) {
  std::string place = source.name;
  if (!onnx_runtime) {
    try {
      return read_dense(source);
    } catch (const InputError& error) {
      place += std::format(" is not for the fused path ({})", error.what());
    }
  }
  return naming(place, [&] { return open_in_onnx_runtime(source); });
}

std::string read_model_file(const fs::path& path) {
  return naming(path.string(), [&] {
    const std::int64_t size = checked<InputError>(open_file(path)->GetSize());
    if (std::cmp_greater(size, largest_file))
      throw InputError(std::format("a network may have up to {} bytes", largest_file));
    return read_part(path, 0, size);
  });
}

nn::ExportedNetwork read_exported_network(const fs::path& path) {
  const std::string bytes = read_model_file(path);
  const nn::OnnxOptions options{.read_external = external_data_in(path.parent_path()), .leaves_last_sigmoid = true};
  return naming(path.string(), [&] { return nn::read_exported_onnx(std::as_bytes(std::span(bytes)), options); });
}

nn::Network read_network(const fs::path& path) {
  nn::ExportedNetwork exported = read_exported_network(path);
  if (exported.ends_in_sigmoid) throw InputError(path.string() + ": it ends in a Sigmoid, where a logit is needed");
  return std::move(exported.network);
}

nn::Model load_model(const fs::path& path, bool onnx_runtime, const Execution& execution) {
  const std::string bytes = read_model_file(path);
  return load_model({path.string(), std::as_bytes(std::span(bytes)), fs::absolute(path).parent_path(), execution},
                    onnx_runtime);
}

}  // namespace driftline::io
