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
  const auto capsule = nb::cast<nb::capsule>(call_python(provider.attr("__arrow_c_stream__"), nb::tuple()));
  const auto reader = arrow::ImportRecordBatchReader(static_cast<ArrowArrayStream*>(capsule.data(capsule_name)));
  const auto table = reader.ok() ? (*reader)->ToTable() : reader.status();
  if (!table.ok()) throw InputError(table.status().message());
  return *table;
}

ArrowTable export_table(const io::Table& table) {
  const nb::capsule capsule(new ArrowArrayStream{}, capsule_name, free_stream);
  const arrow::Status status = arrow::ExportRecordBatchReader(std::make_shared<arrow::TableBatchReader>(table),
                                                              static_cast<ArrowArrayStream*>(capsule.data()));
  if (!status.ok()) throw std::runtime_error(status.message());
  const nb::object module = nb::module_::import_("driftline._tables");
  return nb::borrow<ArrowTable>(call_python(module.attr("from_stream"), nb::make_tuple(capsule)));
}

ArrowTables export_tables(const std::map<std::string, io::Table>& tables) {
  ArrowTables exported;
  for (const auto& [name, table] : tables) exported[name] = export_table(table);
  return exported;
}

io::EventInput event_input_of(const nb::handle& events, const Chosen& chosen) {
  if (!nb::isinstance<nb::tuple>(events)) return {source_of(events), selection_of(chosen, "event")};
  const auto read = [events](std::size_t first, std::size_t end) {
    io::Table piece;
    with_gil([&] { piece = import_table(call_python(events[2], nb::make_tuple(first, end))); });
    return piece;
  };
  return {io::EventPieces{nb::cast<Path>(events[0]).string(), nb::cast<std::size_t>(events[1]), read},
          selection_of(chosen, "event")};
}

}  // namespace driftline::python
