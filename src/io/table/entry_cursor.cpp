#include "io/table/entry_cursor.hpp"

#include <arrow/array.h>
#include <arrow/compute/cast.h>

#include <format>
#include <utility>

#include "driftline/error.hpp"
#include "io/file/arrow_status.hpp"
#include "io/table/list_layout.hpp"

namespace driftline::io {
namespace {

void require_no_nulls(const arrow::Array& array) {
  if (array.null_count() > 0) throw InputError("it holds a null");
}

template <class T>
std::vector<T> numbers_in(const arrow::Array& array) {
  // Python gives lists that are all empty no element type.
  if (array.length() == 0) return {};
  require_no_nulls(array);
  if (!arrow::is_numeric(array.type_id())) {
    throw InputError(std::format("it holds {} where numbers are needed", array.type()->ToString()));
  }
  auto options = arrow::compute::CastOptions::Safe();
  options.allow_float_truncate = std::is_floating_point_v<T>;
  const auto cast = checked<InputError>(arrow::compute::Cast(array, arrow::CTypeTraits<T>::type_singleton(), options));
  const T* values = cast->data()->template GetValues<T>(1);
  return std::vector<T>(values, values + cast->length());
}

/// A huge event is refused at its first branch, before the others take their memory.
std::shared_ptr<arrow::Array> next_row(const ColumnStream& stream, const RowLimit& limit) {
  std::shared_ptr<arrow::Array> row = stream(1);
  if (!arrow::is_list(row->type_id())) return row;
  const auto length = with_lists(*row, [](const auto& lists) -> std::int64_t { return lists.value_length(0); });
  require_list_length(length);
  limit.require(length);
  return row;
}

IndexLists lists_in(const arrow::Array& array) {
  if (array.length() == 0) return {};
  require_no_nulls(array);
  return with_lists(array, [](const auto& lists) {
    const std::int64_t first = lists.value_offset(0);
    const std::int64_t count = lists.value_offset(lists.length()) - first;
    if (!std::in_range<std::int32_t>(count)) throw InputError(std::format("{} indices are too many", count));
    IndexLists result{.values = numbers_in<std::int32_t>(*lists.values()->Slice(first, count))};
    result.offsets.resize(lists.length() + 1);
    for (std::int64_t list = 1; list <= lists.length(); ++list) {
      result.offsets[list] = static_cast<std::int32_t>(lists.value_offset(list) - first);
    }
    return result;
  });
}

}  // namespace

void EntryCursor::advance(std::size_t skipped, const Executor& threads) {
  // A failure half way leaves the branches at different entries.
  if (!std::exchange(in_step_, false)) throw InputError("an earlier part of the file could not be read");
  std::vector<std::pair<const std::string*, Branch*>> open;
  for (auto& [name, branch] : branches_) {
    if (branch.stream) open.emplace_back(&name, &branch);
  }
  const auto read = [&](std::size_t index) {
    const auto [name, branch] = open[index];
    branch->row.reset();
    branch->row = naming(*name, [&] {
      branch->stream.skip(static_cast<std::int64_t>(skipped), 1);
      return next_row(branch->stream, limit_for(*name));
    });
  };
  if (threads.threads() > 1 && source_->reads_side_by_side()) {
    // The first branch's error is the one to report, however the threads ran.
    std::vector<std::exception_ptr> errors(open.size());
    threads.for_each(open.size(), [&](std::size_t index) {
      try {
        read(index);
      } catch (...) {
        errors[index] = std::current_exception();
      }
    });
    for (const std::exception_ptr& error : errors) {
      if (error) std::rethrow_exception(error);
    }
  } else {
    for (std::size_t index = 0; index < open.size(); ++index) read(index);
  }
  in_step_ = true;
}

RowLimit EntryCursor::limit_for(std::string_view name) const {
  for (const auto& [prefix, limit] : limits_) {
    if (name.starts_with(prefix)) return limit;
  }
  return {};
}

const EntryCursor::Branch& EntryCursor::find(const std::string& name) {
  const auto [place, is_new] = branches_.try_emplace(name);
  if (is_new) place->second.stream = source_->open(name);
  return place->second;
}

std::shared_ptr<arrow::Array> EntryCursor::elements(const std::string& name) {
  const Branch& branch = find(name);
  if (!branch.stream) throw InputError("there is no such branch");
  if (!branch.row) return std::make_shared<arrow::NullArray>(0);
  require_no_nulls(*branch.row);
  return with_lists(*branch.row, [](const auto& lists) { return lists.value_slice(0); });
}

bool EntryCursor::has(const std::string& name) {
  return naming(name, [&] { return static_cast<bool>(find(name).stream); });
}

template <class T>
T EntryCursor::scalar_or(const std::string& name, T if_absent) {
  return naming(name, [&] {
    const Branch& branch = find(name);
    return branch.row ? numbers_in<T>(*branch.row).front() : if_absent;
  });
}

template <class T>
std::vector<T> EntryCursor::numbers(const std::string& name) {
  return naming(name, [&] { return numbers_in<T>(*elements(name)); });
}

IndexLists EntryCursor::lists(const std::string& name) {
  return naming(name, [&] { return lists_in(*elements(name)); });
}

template std::uint32_t EntryCursor::scalar_or(const std::string&, std::uint32_t);
template std::uint64_t EntryCursor::scalar_or(const std::string&, std::uint64_t);
template float EntryCursor::scalar_or(const std::string&, float);
template std::vector<std::uint16_t> EntryCursor::numbers(const std::string&);
template std::vector<std::int32_t> EntryCursor::numbers(const std::string&);
template std::vector<std::uint32_t> EntryCursor::numbers(const std::string&);
template std::vector<float> EntryCursor::numbers(const std::string&);

}  // namespace driftline::io
