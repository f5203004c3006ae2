#include "driftline/io/tpc/input.hpp"

#include "driftline/error.hpp"
#include "io/table/columns.hpp"
#include "io/table/formats.hpp"
#include "io/table/partition.hpp"
#include "io/tpc/dense_digits.hpp"
#include "io/tpc/digit_columns.hpp"

namespace driftline::io {
namespace {

namespace fs = std::filesystem;

constexpr const char* not_digits = "these are clusters, where digits are needed";
constexpr std::array<WantedColumn, 2> mark_of_clusters{{{"q_tot"}, {"charge", false}}};
constexpr RowLimit digit_limit{tpc::max_digits, "digits"};

bool are_clusters(const Columns& columns) { return columns.has("q_tot") && !columns.has("charge"); }

bool holds_clusters(const fs::path& path) {
  try {
    if (format_of(path) == Format::root && root_format().o2_kind(path) == O2FileKind::clusters) return true;
    return are_clusters(Columns(read_any_table(path, mark_of_clusters, digit_limit), "cluster"));
  } catch (const InputError&) {
    return false;
  }
}

FramedDigits digits_in(Columns given) {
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
  FramedDigits loaded{{view, std::nullopt, columns}};
  loaded.frame_of_digit = loaded.frames.of_rows(*columns);
  if (view.size() < 2 || loaded.frames.ids().size() < view.size() || columns->has("file")) return loaded;
  // Awkward's to_dataframe calls its index so.
  return {.digits = loaded.digits,
          .warnings = {"every digit has an entry of its own, so that column is taken to count rows, not time frames"}};
}

FramedDigits read_whole_digit_file(const fs::path& path, std::string_view axes) {
  if (format_of(path) != Format::npy)
    return digits_in(Columns(read_any_table(path, digit_columns, digit_limit), "digit"));
  const auto content =
      read_npy(path, digit_columns, digit_limit, [&](const DenseArray& array) { require_usable_axes(array, axes); });
  if (const auto* array = std::get_if<DenseArray>(&content)) return {digits_of(*array, axes)};
  return digits_in(Columns(with_partition_columns(std::get<Table>(content), path, digit_columns), "digit"));
}

}  // namespace

FramedDigits load_framed_digits(const DigitSource& source, std::string_view axes) {
  if (const auto* array = std::get_if<DenseArray>(&source)) return {digits_of(*array, axes)};
  if (const auto* table = std::get_if<Table>(&source)) return digits_in(Columns(*table, "digit"));
  const auto& path = std::get<fs::path>(source);
  try {
    return read_whole_digit_file(path, axes);
  } catch (const InputError&) {
    if (holds_clusters(path)) throw InputError(not_digits);
    throw;
  }
}

LoadedDigits load_digits(const DigitSource& source, std::string_view axes) {
  const auto one_frame = [&] {
    const FramedDigits loaded = load_framed_digits(source, axes);
    loaded.frames.require_one();
    return loaded.digits;
  };
  const auto* path = std::get_if<fs::path>(&source);
  return path != nullptr ? naming(path->string(), one_frame) : one_frame();
}

}  // namespace driftline::io
