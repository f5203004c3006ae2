#pragma once

#include <TFile.h>
#include <TKey.h>
#include <TTree.h>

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

/// `detail` is ROOT's own message, if it gave one.
InputError damaged(std::string_view cause, std::string_view detail = {});

/// Throws InputError for a file that is missing, not ROOT's, or cut short.
std::unique_ptr<TFile> open_for_reading(const std::filesystem::path& path);
/// `path` is that of a PendingFile.
std::unique_ptr<TFile> open_for_writing(const std::filesystem::path& path);
/// Writes the file's only tree, and closes it.
void finish_writing(TFile& file, TTree& tree);

/// That of a TTree or an RNTuple, whose name may start with a folder. Throws InputError if it is missing or damaged.
TKey& key_of(TFile& file, const std::string& name);
/// The file owns it.
TTree& tree_in(TFile& file, const std::string& name);

std::unique_ptr<ColumnSource> open_ttree(std::unique_ptr<TFile> file, const std::string& name);
std::unique_ptr<ColumnSource> open_rntuple(std::unique_ptr<TFile> file, const std::string& name);

/// Of either kind.
std::unique_ptr<ColumnSource> open_tree(const std::filesystem::path& path, const std::string& tree);

std::unique_ptr<RowSink> create_tree(const std::filesystem::path& path, const std::string& tree,
                                     const arrow::Schema& schema);

}  // namespace driftline::io::root
