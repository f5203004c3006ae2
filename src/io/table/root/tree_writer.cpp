#include <TNamed.h>
#include <TTree.h>
#include <arrow/compute/cast.h>
#include <arrow/record_batch.h>
#include <arrow/table.h>
#include <arrow/util/key_value_metadata.h>

#include "io/table/nested_values.hpp"
#include "io/table/number_types.hpp"
#include "io/table/root/session.hpp"

namespace driftline::io::root {
namespace {

/// Puts one row of a column where its branch reads it.
using Loader = std::function<void(const arrow::Array&, std::int64_t)>;

template <class T>
Loader branch_of(TTree& tree, const std::string& name) {
  const auto value = std::make_shared<T>();
  require_no_error<std::runtime_error>(tree.Branch(name.c_str(), value.get()) != nullptr);
  return [value](const arrow::Array& column, std::int64_t row) { take_row(column, row, *value); };
}

Loader add_branch(TTree& tree, const arrow::Field& field) {
  const bool is_list = arrow::is_list(field.type()->id());
  const arrow::DataType& element = is_list ? *field.type()->field(0)->type() : *field.type();
  if (arrow::is_list(element.id())) return branch_of<std::vector<std::vector<int>>>(tree, field.name());
  if (!arrow::is_numeric(element.id())) return branch_of<std::string>(tree, field.name());
  return with_number_type(kind_of(element), element.byte_width(), [&]<class T>(T) {
    return is_list ? branch_of<std::vector<T>>(tree, field.name()) : branch_of<T>(tree, field.name());
  });
}

class TreeSink final : public RowSink {
 public:
  TreeSink(const std::filesystem::path& path, const std::filesystem::path& name, const arrow::Schema& schema)
      : file_(open_for_writing(path)) {
    TDirectory* folder = name.has_parent_path() ? file_->mkdir(name.parent_path().c_str()) : file_.get();
    tree_ = new TTree(name.filename().c_str(), "", 99, folder);
    tree_->SetAutoSave(0);
    TTree::SetMaxTreeSize(TTree::kMaxEntries);  // At 100 GB it would otherwise go on in another file.
    for (const auto& field : schema.fields()) loaders_.push_back(add_branch(*tree_, *field));
    if (!schema.metadata()) return;
    for (const auto& [key, value] : schema.metadata()->sorted_pairs()) {
      const TNamed note(key.c_str(), value.c_str());
      file_->WriteTObject(&note);
    }
  }

  void append(const arrow::Table& rows) override {
    for (arrow::TableBatchReader batches(rows); const auto batch = checked(batches.Next());) {
      arrow::ArrayVector columns = batch->columns();
      for (auto& column : columns) {
        if (column->type_id() == arrow::Type::DICTIONARY)
          column = checked(arrow::compute::Cast(*column, arrow::utf8()));
      }
      for (std::int64_t row = 0; row < batch->num_rows(); ++row) {
        for (std::size_t column = 0; column < columns.size(); ++column) loaders_[column](*columns[column], row);
        require_no_error<std::runtime_error>(tree_->Fill() >= 0);
      }
    }
  }

  void close() override { finish_writing(*file_, *tree_); }

 private:
  std::vector<Loader> loaders_;  ///< They hold the branches' values, and so must outlive the tree.
  std::unique_ptr<TFile> file_;
  TTree* tree_ = nullptr;  ///< The file owns it.
};

}  // namespace

std::unique_ptr<RowSink> create_tree(const std::filesystem::path& path, const std::string& tree,
                                     const arrow::Schema& schema) {
  return std::make_unique<TreeSink>(path, tree, schema);
}

}  // namespace driftline::io::root
