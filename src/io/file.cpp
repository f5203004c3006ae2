#include "io/file.hpp"

#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>

#include <format>
#include <optional>
#include <random>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "driftline/io/tpc_frames.hpp"
#include "io/arrow_status.hpp"
#include "io/formats.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;

bool is_gzipped(const fs::path& path) { return lower_case(path.extension().string()) == ".gz"; }

arrow::util::Codec* gzip() {
  // Arrow's default, level 9, is several times slower for a few percent.
  static const auto codec = checked(arrow::util::Codec::Create(arrow::Compression::GZIP, 4));
  return codec.get();
}

std::string extension_before_gz(const fs::path& path) {
  return lower_case((is_gzipped(path) ? path.stem() : path).extension().string());
}

std::optional<Format> known_format_of(const fs::path& path) {
  const std::string extension = extension_before_gz(path);
  if (extension == ".parquet" && !is_gzipped(path)) return Format::parquet;
  if (extension == ".csv") return Format::csv;
  if (extension == ".npy") return Format::npy;
  if (extension == ".root" && !is_gzipped(path)) return Format::root;
  return std::nullopt;
}

}  // namespace

bool is_page_file(const fs::path& path) { return extension_before_gz(path) == ".zs"; }

Format event_format_of(const fs::path& path) {
  const std::optional<Format> format = known_format_of(path);
  if (format == Format::parquet || format == Format::root) return format_of(path);
  throw InputError("events need the extension .parquet or .root");
}

Format format_of(const fs::path& path) {
  const std::optional<Format> format = known_format_of(path);
  if (!format) throw InputError("the extension of a table must be .parquet, .csv, .csv.gz, .npy, .npy.gz or .root");
  if (format == Format::root) root_format();
  return *format;
}

std::shared_ptr<arrow::io::RandomAccessFile> open_file(const fs::path& path) {
  if (!fs::exists(path)) throw InputError("no such file");
  return checked<InputError>(arrow::io::ReadableFile::Open(path.string()));
}

std::shared_ptr<arrow::io::InputStream> open_stream(const fs::path& path) {
  if (!is_gzipped(path)) return open_file(path);
  return checked(arrow::io::CompressedInputStream::Make(gzip(), open_file(path)));
}

PendingFile::PendingFile(fs::path target) : target_(std::move(target)), temporary_(target_) {
  temporary_.replace_filename(std::format(".driftline-{:08x}.part", std::random_device{}()));
}

PendingFile::~PendingFile() {
  std::error_code ignored;
  fs::remove(temporary_, ignored);
}

OutputStream PendingFile::open() const {
  OutputStream stream = checked(arrow::io::FileOutputStream::Open(temporary_.string()));
  if (!is_gzipped(target_)) return stream;
  return checked(arrow::io::CompressedOutputStream::Make(gzip(), stream));
}

void PendingFile::commit() { fs::rename(temporary_, target_); }

void replace_file(const fs::path& path, const std::function<void(const OutputStream&)>& write) {
  PendingFile file(path);
  const OutputStream stream = file.open();
  write(stream);
  checked(stream->Close());
  file.commit();
}

}  // namespace driftline::io
