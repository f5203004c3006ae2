#include <arrow/array.h>
#include <arrow/table.h>

#include <algorithm>

#include "io/file/arrow_status.hpp"
#include "io/file/content.hpp"
#include "io/tpc/o2/layout.hpp"
#include "io/tpc/o2/tree.hpp"
#include "python_object.hpp"
#include "root_files.hpp"

namespace driftline::python {
namespace {

template <class Result = PythonObject, class... Arguments>
Result read_root(const char* function, const Path& path, const Arguments&... arguments) {
  if (io::require_content(*io::open_file(path), io::Content::root) != io::Content::root)
    throw InputError("this is not a ROOT file, or the file is damaged at its start");
  return PythonObject::import("driftline._root.reading").call<Result>(function, path, arguments...);
}

class UprootColumns final : public io::ColumnSource {
 public:
  UprootColumns(const Path& path, const std::string& tree)
      : columns_(read_root("Columns", path, tree)),
        rows_(columns_.call<std::int64_t>("rows")),
        names_(columns_.call<std::vector<std::string>>("names")) {}

  [[nodiscard]] std::int64_t rows() const override { return rows_; }
  [[nodiscard]] std::vector<std::string> names() const override { return names_; }

  io::ColumnStream open(const std::string& name) override {
    if (std::ranges::find(names_, name) == names_.end()) return {};
    const auto next = std::make_shared<std::int64_t>();
    // Python is asked seldom: it gives at least the rows that are needed, and as many more as suit the file.
    auto read = [this, name, next, first = std::int64_t{0},
                 piece = std::shared_ptr<arrow::Array>()](std::int64_t rows) mutable {
      if (!piece || *next + rows > first + piece->length()) {
        first = *next;
        const auto table = columns_.call<io::Table>("read", name, first, rows);
        piece = io::checked(table->CombineChunksToBatch())->column(0);
      }
      return piece->Slice(std::exchange(*next, *next + rows) - first, rows);
    };
    return {read, io::moving(next)};
  }

 private:
  PythonObject columns_;
  std::int64_t rows_;
  std::vector<std::string> names_;
};

class UprootTree final : public io::root::StoredTree {
 public:
  UprootTree(const Path& path, const std::string& name)
      : tree_(read_root("StoredTree", path, name)), name_(name), entries_(tree_.call<std::int64_t>("entries")) {}

  [[nodiscard]] std::string name() const override { return name_; }
  [[nodiscard]] std::int64_t entries() const override { return entries_; }
  [[nodiscard]] bool has(const io::root::BranchName& name) const override {
    return tree_.call<bool>("has", name.branch, name.member);
  }
  [[nodiscard]] std::string type_of(const io::root::BranchName& name) const override {
    return tree_.call<std::string>("type_of", name.branch, name.member);
  }

  io::root::StoredBytes read(const io::root::BranchName& name, std::int64_t entry) override {
    io::root::StoredBytes stored;
    in_python([&] {
      const auto bytes = nb::cast<nb::bytes>(tree_.invoke("read", name.branch, name.member, entry));
      stored = {{bytes.c_str(), bytes.size()}, std::make_shared<const PythonObject>(bytes)};
    });
    return stored;
  }

 private:
  PythonObject tree_;
  std::string name_;
  std::int64_t entries_;
};

bool has_uproot() {
  bool found = false;
  in_python([&] { found = !PythonObject::import("importlib.util").invoke("find_spec", "uproot").is_none(); });
  return found;
}

io::O2FileKind o2_kind_of(const Path& path) {
  const auto names = read_root<std::vector<std::string>>("contents", path);
  if (std::ranges::count(names, io::root::digit_tree) > 0) return io::O2FileKind::digits;
  return std::ranges::count(names, io::root::cluster_tree) > 0 ? io::O2FileKind::clusters : io::O2FileKind::other;
}

}  // namespace

void offer_root_files() {
  using namespace io::root;
  io::set_root_format(
      {has_uproot,
       [](const Path& path, const std::string& tree) -> std::unique_ptr<io::ColumnSource> {
         return std::make_unique<UprootColumns>(path, tree);
       },
       create_root_table, o2_kind_of,
       [](const Path& path) { return o2_digit_reader(std::make_unique<UprootTree>(path, digit_tree)); },
       [](const Path& path) { return o2_cluster_reader(std::make_unique<UprootTree>(path, cluster_tree)); },
       create_root_clusters});
}

}  // namespace driftline::python
