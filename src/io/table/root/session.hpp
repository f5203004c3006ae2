#pragma once

#include <TFile.h>

#include <filesystem>
#include <memory>
#include <string>

#include "io/table/formats.hpp"

namespace driftline::io::root {

/// ROOT reports most failures only as messages. This returns, and forgets, this thread's first one.
std::string take_error();

template <class Error>
void require_no_error(bool succeeded = true) {
  const std::string message = take_error();
  if (!succeeded || !message.empty()) throw Error(message.empty() ? "ROOT failed without a message" : message);
}

/// Throws InputError for a file that is missing, not ROOT's, or cut short.
std::unique_ptr<TFile> open_for_reading(const std::filesystem::path& path);
/// `path` is that of a PendingFile.
std::unique_ptr<TFile> open_for_writing(const std::filesystem::path& path);

Table read_tree(const std::filesystem::path& path, Wanted wanted);
std::unique_ptr<ColumnSource> open_tree(const std::filesystem::path& path, const std::string& tree);
std::unique_ptr<RowSink> create_tree(const std::filesystem::path& path, const std::string& tree,
                                     const arrow::Schema& schema);

}  // namespace driftline::io::root
