#include "driftline/io/tpc/input.hpp"

#include "driftline/error.hpp"
#include "io/table/columns.hpp"
#include "io/table/formats.hpp"
#include "io/tpc/dense_digits.hpp"
#include "io/tpc/digit_columns.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;

constexpr const char* not_digits = "these are clusters, where digits are needed";
constexpr std::array<WantedColumn, 2> mark_of_clusters{{{"q_tot"}, {"charge", false}}};

bool are_clusters(const Columns& columns) { return columns.has("q_tot") && !columns.has("charge"); }

bool holds_clusters(const fs::path& path) {
  try {
    if (format_of(path) == Format::root && root_format().o2_kind(path) == O2FileKind::clusters) return true;
    return are_clusters(Columns(read_any_table(path, mark_of_clusters, {tpc::max_digits}), "cluster"));
  } catch (const InputError&) {
    return false;
  }
}

LoadedDigits digits_in(Columns given) {
  if (are_clusters(given)) throw InputError(not_digits);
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

LoadedDigits digits_in_file(const fs::path& path, std::string_view axes) {
  constexpr RowLimit limit{tpc::max_digits, "digits"};
  if (format_of(path) != Format::npy) return digits_in(Columns(read_any_table(path, digit_columns, limit), "digit"));
  const auto content =
      read_npy(path, digit_columns, limit, [&](const DenseArray& array) { require_usable_axes(array, axes); });
  const auto* array = std::get_if<DenseArray>(&content);
  return array ? digits_of(*array, axes) : digits_in(Columns(std::get<Table>(content), "digit"));
}

}  // namespace

LoadedDigits load_digits(const DigitSource& source, std::string_view axes) {
  if (const auto* array = std::get_if<DenseArray>(&source)) return digits_of(*array, axes);
  if (const auto* table = std::get_if<Table>(&source)) return digits_in(Columns(*table, "digit"));
  const auto& path = std::get<fs::path>(source);
  return naming(path.string(), [&] { return read_whole_digit_file(path, axes); });
}

LoadedDigits read_whole_digit_file(const fs::path& path, std::string_view axes) {
  try {
    return digits_in_file(path, axes);
  } catch (const InputError&) {
    if (holds_clusters(path)) throw InputError(not_digits);
    throw;
  }
}

}  // namespace driftline::io
