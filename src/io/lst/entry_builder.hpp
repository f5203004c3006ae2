#pragma once

#include <arrow/table.h>

#include <algorithm>

#include "driftline/io/table.hpp"
#include "io/table/nested_values.hpp"

namespace driftline::io {

/// A table of a single row.
class EntryBuilder {
 public:
  template <class T>
  void add(const std::string& name, const T& value) {
    const auto builder = builder_for<T>();
    append_row(*builder, value);
    fields_.push_back(arrow::field(name, builder->type()));
    columns_.push_back(checked(builder->Finish()));
  }

  /// A visitor of branches that adds one member of every item.
  template <class Items>
  auto adding(const Items& items) {
    return [&](const std::string& name, auto member) {
      std::vector<std::remove_cvref_t<decltype(member(items.front()))>> values(items.size());
      std::ranges::transform(items, values.begin(), member);
      add(name, values);
    };
  }

  [[nodiscard]] Table table() const { return arrow::Table::Make(arrow::schema(fields_), columns_); }

 private:
  arrow::FieldVector fields_;
  arrow::ArrayVector columns_;
};

}  // namespace driftline::io
