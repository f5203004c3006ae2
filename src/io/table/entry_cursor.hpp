#pragma once

#include <map>
#include <memory>
#include <string>
#include <vector>

#include "core/executor.hpp"
#include "io/lst/branches.hpp"
#include "io/table/limits.hpp"
#include "io/table/stream.hpp"

namespace driftline::io {

/// One entry of a tree, or row of a table, in the types that we need. Throws InputError naming the branch.
/// Before the first entry every branch is empty, and asking for one opens it: advance() reads only those.
class EntryCursor {
 public:
  explicit EntryCursor(std::unique_ptr<ColumnSource> source) : source_(std::move(source)) {}

  [[nodiscard]] std::size_t entries() const { return source_->rows(); }
  /// To the next entry but `skipped`.
  void advance(std::size_t skipped, const Executor& threads);
  /// On the length of every branch whose name starts with `prefix`, which must outlive the cursor.
  void limit(std::string_view prefix, const RowLimit& length) { limits_[prefix] = length; }

  bool has(const std::string& name);

  template <class T>
  T scalar_or(const std::string& name, T if_absent);

  template <class T>
  std::vector<T> numbers(const std::string& name);

  IndexLists lists(const std::string& name);

 private:
  struct Branch {
    ColumnStream stream;
    std::shared_ptr<arrow::Array> row;
  };

  [[nodiscard]] RowLimit limit_for(std::string_view name) const;
  const Branch& find(const std::string& name);
  /// The elements of the branch's list in this entry.
  std::shared_ptr<arrow::Array> elements(const std::string& name);

  std::unique_ptr<ColumnSource> source_;
  std::map<std::string, Branch> branches_;
  std::map<std::string_view, RowLimit> limits_;
  bool in_step_ = true;
};

}  // namespace driftline::io
