#include <arrow/c/bridge.h>
#include <arrow/table.h>

#include "bindings.hpp"
#include "driftline/error.hpp"

namespace driftline::python {
namespace {

constexpr const char* capsule_name = "arrow_array_stream";

void free_stream(void* pointer) noexcept {
  const std::unique_ptr<ArrowArrayStream> stream(static_cast<ArrowArrayStream*>(pointer));
  if (stream->release != nullptr) stream->release(stream.get());
}

}  // namespace

io::Table import_table(const nb::handle& provider) {
  const auto capsule = nb::cast<nb::capsule>(provider.attr("__arrow_c_stream__")());
  const auto reader = arrow::ImportRecordBatchReader(static_cast<ArrowArrayStream*>(capsule.data(capsule_name)));
  const auto table = reader.ok() ? (*reader)->ToTable() : reader.status();
  if (!table.ok()) throw InputError(table.status().message());
  return *table;
}

nb::object export_table(const io::Table& table) {
  const nb::capsule capsule(new ArrowArrayStream{}, capsule_name, free_stream);
  const arrow::Status status = arrow::ExportRecordBatchReader(std::make_shared<arrow::TableBatchReader>(table),
                                                              static_cast<ArrowArrayStream*>(capsule.data()));
  if (!status.ok()) throw std::runtime_error(status.message());
  return nb::module_::import_("driftline._tables").attr("from_stream")(capsule);
}

nb::dict export_tables(const std::map<std::string, io::Table>& tables) {
  nb::dict exported;
  for (const auto& [name, table] : tables) exported[name.c_str()] = export_table(table);
  return exported;
}

}  // namespace driftline::python
