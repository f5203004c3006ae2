#include <arrow/table.h>

#include "io/file/arrow_status.hpp"
#include "io/tpc/o2/tree.hpp"
#include "python_object.hpp"
#include "root_files.hpp"

namespace driftline::python {
namespace {

class PythonRowSink final : public io::RowSink {
 public:
  PythonRowSink(const Path& path, const std::string& tree, const arrow::Schema& schema)
      : writer_(PythonObject::import("driftline._root.tables")
                    .call<PythonObject>("TableWriter", path, tree,
                                        io::checked(arrow::Table::MakeEmpty(schema.WithMetadata(schema.metadata()))))) {
  }

  void append(const arrow::Table& rows) override { writer_.call("append", rows.Slice(0)); }
  void close() override { writer_.call("close"); }

 private:
  PythonObject writer_;
};

class PythonClusterTree final : public io::root::ClusterTree {
 public:
  PythonClusterTree(const Path& path, const Layout& layout)
      : writer_(PythonObject::import("driftline._root.clusters")
                    .call<PythonObject>("ClusterWriter", path, layout.suffixes, layout.labels, layout.notes)) {}

  void fill(std::size_t set, std::vector<char> clusters, std::span<const char> labels) override {
    writer_.call("fill", set, std::as_bytes(std::span(clusters)), std::as_bytes(labels));
  }
  void end_entry() override { writer_.call("end_entry"); }
  void close() override { writer_.call("close"); }

 private:
  PythonObject writer_;
};

}  // namespace

std::unique_ptr<io::RowSink> create_root_table(const Path& path, const std::string& tree, const arrow::Schema& schema) {
  return std::make_unique<PythonRowSink>(path, tree, schema);
}

std::unique_ptr<io::O2ClusterWriter> create_root_clusters(const Path& path, const io::O2ClusterOptions& options) {
  return io::root::o2_cluster_writer(path, options, [](const Path& place, const io::root::ClusterTree::Layout& layout) {
    return std::make_unique<PythonClusterTree>(place, layout);
  });
}

}  // namespace driftline::python
