#pragma once

#include "io/table/formats.hpp"

// The extension does not link ROOT. These hand its files to driftline._root.

namespace driftline::python {

std::unique_ptr<io::RowSink> create_root_table(const std::filesystem::path& path, const std::string& tree,
                                               const arrow::Schema& schema);
std::unique_ptr<io::O2ClusterWriter> create_root_clusters(const std::filesystem::path& path,
                                                          const io::O2ClusterOptions& options);

}  // namespace driftline::python
