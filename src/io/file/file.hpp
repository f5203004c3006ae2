#pragma once

#include <arrow/io/interfaces.h>

#include <cstdint>
#include <filesystem>
#include <format>
#include <functional>
#include <memory>

#include <stdexcept>

#include "driftline/error.hpp"

namespace driftline::io {

enum class Format : std::uint8_t { parquet, csv, npy, root };

/// By the extension, in any letter case. Throws InputError for an unknown one, or one that this build lacks.
Format format_of(const std::filesystem::path& path);

/// Of the columns in a text file that is to be written.
char separator_for(const std::filesystem::path& path);

/// As format_of, for events, which are Parquet or ROOT.
Format event_format_of(const std::filesystem::path& path);

std::shared_ptr<arrow::io::RandomAccessFile> open_file(const std::filesystem::path& path);
/// Decompresses a file whose name ends in .gz.
std::shared_ptr<arrow::io::InputStream> open_stream(const std::filesystem::path& path);

using OutputStream = std::shared_ptr<arrow::io::OutputStream>;

/// The file that writing to `path` replaces: a symbolic link stays, and leads to the new one.
/// Throws InputError for a pipe or a device, which cannot be replaced.
std::filesystem::path file_behind(const std::filesystem::path& path);

/// A temporary file that either takes the place of the file behind `target` or is removed. The target's folder need not
/// exist before commit().
class PendingFile {
 public:
  explicit PendingFile(std::filesystem::path target);
  PendingFile(const PendingFile&) = delete;
  PendingFile& operator=(const PendingFile&) = delete;
  ~PendingFile();

  [[nodiscard]] const std::filesystem::path& path() const { return temporary_; }
  /// Gzips if the target's name asks for that.
  [[nodiscard]] OutputStream open() const;
  void commit();

 private:
  std::filesystem::path target_;
  std::filesystem::path place_;
  std::filesystem::path temporary_;
};

/// Calls `action`, and names `path` in any error that it throws.
template <class Action>
void writing(const std::filesystem::path& path, Action action) {
  try {
    naming(path.string(), action);
  } catch (const InputError&) {
    throw;
  } catch (const std::runtime_error& error) {
    throw std::runtime_error(std::format("cannot write {}: {}", path.string(), error.what()));
  }
}

}  // namespace driftline::io
