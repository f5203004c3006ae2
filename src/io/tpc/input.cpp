#include "driftline/io/tpc/input.hpp"

#include "driftline/error.hpp"
#include "io/table/columns.hpp"
#include "io/table/formats.hpp"
#include "io/tpc/dense_digits.hpp"
#include "io/tpc/digit_columns.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;

LoadedDigits digits_in(Columns given) {
  const auto columns = std::make_shared<Columns>(std::move(given));
  tpc::DigitView view{columns->get_or_zeros<std::uint8_t>("sector"), columns->get<std::uint16_t>("row"),
                      columns->get<std::uint16_t>("pad"), columns->get<std::int32_t>("time"),
                      columns->get<float>("charge")};
  if (columns->has("labels")) {
    const tpc::LabelLists& labels = columns->get_labels("labels");
    view.label_offsets = labels.offsets;
    view.labels = labels.values;
  }
  return {view, std::nullopt, columns};
}

}  // namespace

LoadedDigits load_digits(const DigitSource& source, std::string_view axes) {
  if (const auto* array = std::get_if<DenseArray>(&source)) return digits_of(*array, axes);
  if (const auto* table = std::get_if<Table>(&source)) return digits_in(Columns(*table, "digit"));
  const auto& path = std::get<fs::path>(source);
  return naming(path.string(), [&] { return read_whole_digit_file(path, axes); });
}

LoadedDigits read_whole_digit_file(const fs::path& path, std::string_view axes) {
  if (format_of(path) != Format::npy) return digits_in(Columns(read_any_table(path, digit_columns), "digit"));
  const auto content = read_npy(path, digit_columns);
  const auto* array = std::get_if<DenseArray>(&content);
  return array ? digits_of(*array, axes) : digits_in(Columns(std::get<Table>(content), "digit"));
}

}  // namespace driftline::io
