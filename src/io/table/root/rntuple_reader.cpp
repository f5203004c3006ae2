#include <ROOT/RNTuple.hxx>
#include <ROOT/RNTupleReader.hxx>
#include <variant>

#include "io/table/nested_values.hpp"
#include "io/table/root/session.hpp"
#include "io/table/root/type_names.hpp"

namespace driftline::io::root {
namespace {

/// Entries count through the file, and the items of a list through their cluster.
using FieldIndex = std::variant<ROOT::NTupleSize_t, ROOT::RNTupleLocalIndex>;

struct FieldReader {
  std::shared_ptr<arrow::DataType> type;
  std::function<void(arrow::ArrayBuilder&, const FieldIndex&)> append;
};

template <class Action>
auto or_damaged(Action action) {
  try {
    return action();
  } catch (const ROOT::RException& error) {
    const std::string_view message = error.what();
    throw damaged("its RNTuple cannot be read", message.substr(0, message.find('\n')));
  }
}

template <class T>
FieldReader values_in(ROOT::RNTupleReader& reader, ROOT::DescriptorId_t id) {
  const auto view = std::make_shared<ROOT::RNTupleView<T>>(reader.GetView<T>(id));
  return {arrow_type_of<T>(), [view](arrow::ArrayBuilder& builder, const FieldIndex& index) {
            std::visit([&](auto place) { append_row(builder, (*view)(place)); }, index);
          }};
}

/// An optional value is stored as a list of none or one, and is read as a null or as that value.
FieldReader lists_in(ROOT::RNTupleCollectionView lists, const FieldReader& item, bool is_optional) {
  const auto view = std::make_shared<ROOT::RNTupleCollectionView>(std::move(lists));
  const auto append = [view, item, is_optional](arrow::ArrayBuilder& builder, const FieldIndex& index) {
    auto items = std::visit([&](auto place) { return view->GetCollectionRange(place); }, index);
    if (!is_optional) {
      auto& list = static_cast<arrow::ListBuilder&>(builder);
      require_list_length(items.size());
      checked(list.Append());
      for (const ROOT::RNTupleLocalIndex place : items) item.append(*list.value_builder(), place);
    } else if (items.size() > 0) {
      item.append(builder, *items.begin());
    } else {
      checked(builder.AppendNull());
    }
  };
  return {is_optional ? item.type : arrow::list(item.type), append};
}

FieldReader arrays_in(std::uint64_t length, const FieldReader& item) {
  require_list_length(length);
  const auto append = [length, item](arrow::ArrayBuilder& builder, const FieldIndex& index) {
    auto& list = static_cast<arrow::ListBuilder&>(builder);
    checked(list.Append());
    for (std::uint64_t i = 0; i < length; ++i)
      std::visit([&](auto place) { item.append(*list.value_builder(), place * length + i); }, index);
  };
  return {arrow::list(item.type), append};
}

// NOLINTNEXTLINE(misc-no-recursion): two levels of lists, and each level may be optional.
FieldReader reader_of(ROOT::RNTupleReader& reader, ROOT::DescriptorId_t id, int levels_left = 5) {
  const ROOT::RFieldDescriptor& field = reader.GetDescriptor().GetFieldDescriptor(id);
  const std::string type = field.GetTypeName();
  const bool is_collection = field.GetStructure() == ROOT::ENTupleStructure::kCollection;
  if (levels_left > 0 && field.GetLinkIds().size() == 1 && (is_collection || field.GetNRepetitions() > 0)) {
    const FieldReader item = reader_of(reader, field.GetLinkIds().front(), levels_left - 1);
    if (!is_collection) return arrays_in(field.GetNRepetitions(), item);
    const bool is_optional = type.starts_with("std::optional<") || type.starts_with("std::unique_ptr<");
    return lists_in(reader.GetCollectionView(id), item, is_optional);
  }
  if (type == "std::string") return values_in<std::string>(reader, id);
  return with_named_number(type, type, [&]<class T>(T) { return values_in<T>(reader, id); });
}

class RNTupleSource final : public ColumnSource {
 public:
  RNTupleSource(std::unique_ptr<TFile> file, const std::string& name) : file_(std::move(file)) {
    const std::unique_ptr<ROOT::RNTuple> anchor(key_of(*file_, name).ReadObject<ROOT::RNTuple>());
    if (const std::string message = take_error(); !anchor) throw damaged("its RNTuple cannot be found", message);
    ROOT::RNTupleReadOptions options;
    // The cache holds whole clusters, and reads them on a thread of its own.
    options.SetClusterCache(ROOT::RNTupleReadOptions::EClusterCache::kOff);
    reader_ = ROOT::RNTupleReader::Open(*anchor, options);
  }

  [[nodiscard]] std::int64_t rows() const override { return static_cast<std::int64_t>(reader_->GetNEntries()); }

  [[nodiscard]] std::vector<std::string> names() const override {
    std::vector<std::string> names;
    for (const auto& field : reader_->GetDescriptor().GetTopLevelFields()) names.push_back(field.GetFieldName());
    return names;
  }

  ColumnStream open(const std::string& name) override {
    const ROOT::DescriptorId_t id = reader_->GetDescriptor().FindFieldId(name);
    if (id == ROOT::kInvalidDescriptorId) return {};
    const auto next = std::make_shared<std::int64_t>();
    const auto read = [field = or_damaged([&] { return reader_of(*reader_, id); }), next](std::int64_t rows) {
      const auto builder = checked(arrow::MakeBuilder(field.type));
      or_damaged([&] {
        for (std::int64_t row = 0; row < rows; ++row)
          field.append(*builder, static_cast<ROOT::NTupleSize_t>((*next)++));
      });
      if (const std::string message = take_error(); !message.empty()) throw damaged("a page cannot be read", message);
      return checked(builder->Finish());
    };
    return {read, moving(next)};
  }

 private:
  std::unique_ptr<TFile> file_;
  std::unique_ptr<ROOT::RNTupleReader> reader_;
};

}  // namespace

std::unique_ptr<ColumnSource> open_rntuple(std::unique_ptr<TFile> file, const std::string& name) {
  return or_damaged([&] { return std::make_unique<RNTupleSource>(std::move(file), name); });
}

}  // namespace driftline::io::root
