#include "io/file/file.hpp"

#include <arrow/io/compressed.h>
#include <arrow/io/file.h>
#include <arrow/util/compression.h>

#include <optional>

#include "core/text.hpp"
#include "driftline/error.hpp"
#include "driftline/io/tpc/frames.hpp"
#include "io/file/arrow_status.hpp"
#include "io/file/content.hpp"
#include "io/table/formats.hpp"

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
  if (extension == ".csv" || extension == ".tsv") return Format::csv;
  if (extension == ".npy") return Format::npy;
  if (extension == ".root" && !is_gzipped(path)) return Format::root;
  return std::nullopt;
}

}  // namespace

bool is_page_file(const fs::path& path) { return extension_before_gz(path) == ".zs"; }
bool is_raw_file(const fs::path& path) { return extension_before_gz(path) == ".raw"; }
bool is_tf_file(const fs::path& path) { return extension_before_gz(path) == ".tf"; }

std::vector<fs::path> raw_files_in(const fs::path& folder) {
  std::vector<fs::path> files;
  std::error_code no_folder;
  for (const fs::path& file : fs::directory_iterator(folder, no_folder)) {
    // A copy from macOS leaves a hidden ._ file beside each.
    if (is_raw_file(file) && !file.filename().string().starts_with('.')) files.push_back(file);
  }
  std::ranges::sort(files);
  return files;
}

char separator_for(const fs::path& path) { return extension_before_gz(path) == ".tsv" ? '\t' : ','; }

Format event_format_of(const fs::path& path) {
  const std::optional<Format> format = known_format_of(path);
  if (format == Format::parquet || format == Format::root) return format_of(path);
  throw InputError("events need the extension .parquet or .root");
}

Format format_of(const fs::path& path) {
  const std::optional<Format> format = known_format_of(path);
  if (!format)
    throw InputError("the extension of a table must be .parquet, .csv, .tsv, .npy or .root; text and .npy may add .gz");
  if (format == Format::root) root_format();
  return *format;
}

std::shared_ptr<arrow::io::RandomAccessFile> open_file(const fs::path& path) {
  std::error_code for_arrow_to_report;
  if (fs::status(path, for_arrow_to_report).type() == fs::file_type::not_found) throw InputError("no such file");
  return checked<InputError>(arrow::io::ReadableFile::Open(path.string()));
}

std::shared_ptr<arrow::io::InputStream> open_stream(const fs::path& path) {
  const auto file = open_file(path);
  const Content content = require_content(*file, is_gzipped(path) ? Content::gzip : Content::unmarked);
  if (!is_gzipped(path)) return file;
  if (content != Content::gzip) {
    throw InputError(checked<InputError>(file->GetSize()) == 0 ? "the file is empty, which no gzip file is"
                                                               : "this is no gzip file, though its name ends in .gz");
  }
  return checked(arrow::io::CompressedInputStream::Make(gzip(), file));
}

OutputStream PendingFile::open() const {
  OutputStream stream = checked(arrow::io::FileOutputStream::Open(temporary_.string()));
  if (!is_gzipped(target_)) return stream;
  const OutputStream packed = checked(arrow::io::CompressedOutputStream::Make(gzip(), stream));
  // Dropped after an error, it would try to finish the file, and log that it cannot.
  return {packed.get(), [packed](arrow::io::OutputStream*) { static_cast<void>(packed->Abort()); }};
}

}  // namespace driftline::io
