#pragma once

#include <arrow/io/interfaces.h>

#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>

namespace driftline::io {

enum class Format : std::uint8_t { parquet, csv, npy };

/// By the extension, in any letter case. Throws InputError for an unknown one.
Format format_of(const std::filesystem::path& path);

std::shared_ptr<arrow::io::RandomAccessFile> open_file(const std::filesystem::path& path);
/// Decompresses a file whose name ends in .gz.
std::shared_ptr<arrow::io::InputStream> open_stream(const std::filesystem::path& path);

using OutputStream = std::shared_ptr<arrow::io::OutputStream>;

/// Lets `write` fill a temporary file, gzipped if the name asks for that, which then takes the place of `path`.
void replace_file(const std::filesystem::path& path, const std::function<void(const OutputStream&)>& write);

}  // namespace driftline::io
