#pragma once

#include <arrow/io/file.h>

#include <filesystem>
#include <functional>
#include <memory>

#include "driftline/io/table.hpp"

namespace driftline::io {

/// Tables that wait on disk, in a file without a name, until all their columns and their number are known.
class Spool {
 public:
  explicit Spool(const std::filesystem::path& folder);

  void append(const Table& table);
  /// Once, after the last append.
  void replay(const std::function<void(const Table&)>& take);

 private:
  std::shared_ptr<arrow::io::FileOutputStream> back_;
  std::shared_ptr<arrow::io::ReadableFile> front_;
  std::size_t tables_ = 0;
};

}  // namespace driftline::io
