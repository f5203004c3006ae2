#include "io/file.hpp"

#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>

#include <format>
#include <random>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "io/arrow_status.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;

bool is_gzipped(const fs::path& path) { return lower_case(path.extension().string()) == ".gz"; }

arrow::util::Codec* gzip() {
  // Arrow's default, level 9, is several times slower for a few percent.
  static const auto codec = checked(arrow::util::Codec::Create(arrow::Compression::GZIP, 4));
  return codec.get();
}

}  // namespace

Format format_of(const fs::path& path) {
  const std::string extension = lower_case((is_gzipped(path) ? path.stem() : path).extension().string());
  if (extension == ".parquet" && !is_gzipped(path)) return Format::parquet;
  if (extension == ".csv") return Format::csv;
  if (extension == ".npy") return Format::npy;
  throw InputError("the extension must be .parquet, .csv, .csv.gz, .npy or .npy.gz");
}

std::shared_ptr<arrow::io::RandomAccessFile> open_file(const fs::path& path) {
  if (!fs::exists(path)) throw InputError("no such file");
  return checked<InputError>(arrow::io::ReadableFile::Open(path.string()));
}

std::shared_ptr<arrow::io::InputStream> open_stream(const fs::path& path) {
  if (!is_gzipped(path)) return open_file(path);
  return checked(arrow::io::CompressedInputStream::Make(gzip(), open_file(path)));
}

void replace_file(const fs::path& path, const std::function<void(const OutputStream&)>& write) {
  const fs::path temporary =
      fs::path(path).replace_filename(std::format(".driftline-{:08x}.part", std::random_device{}()));
  try {
    OutputStream stream = checked(arrow::io::FileOutputStream::Open(temporary.string()));
    if (is_gzipped(path)) stream = checked(arrow::io::CompressedOutputStream::Make(gzip(), stream));
    write(stream);
    checked(stream->Close());
    fs::rename(temporary, path);
  } catch (...) {
    std::error_code ignored;
    fs::remove(temporary, ignored);
    throw;
  }
}

}  // namespace driftline::io
