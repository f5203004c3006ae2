#include "outputs.hpp"

#include <arrow/table.h>

#include <utility>

#include "driftline/error.hpp"

namespace driftline::cli {

Outputs::Outputs(const Path& output, std::optional<Path> dump, std::string dump_extension,
                 const std::vector<Path>& inputs, std::vector<Path> also_read)
    : dump_(std::move(dump)),
      dump_extension_(std::move(dump_extension)),
      has_several_inputs_(inputs.size() > 1),
      files_read_(std::move(also_read)),
      results_(output) {
  files_read_.insert(files_read_.end(), inputs.begin(), inputs.end());
  io::require_usable_output(output, files_read_);
  if (dump_ && exists(*dump_) && !is_directory(*dump_))
    throw InputError(dump_->string() + ": --dump needs a folder, and this is a file");
}

std::optional<Path> Outputs::name_for(const Path& input) const {
  return has_several_inputs_ ? std::optional(input) : std::nullopt;
}

void Outputs::add(const Path& input, const io::Table& result) {
  results_.append(has_several_inputs_ ? io::with_file_column(result, input) : result);
  rows_ += result->num_rows();
}

void Outputs::add_stages(const Path& input, const std::map<std::string, io::Table>& stages) {
  for (const auto& [name, table] : stages)
    stages_[name].push_back(has_several_inputs_ ? io::with_file_column(table, input) : table);
}

void Outputs::write_stages() const {
  if (!dump_) return;
  create_directories(*dump_);
  for (const auto& [name, tables] : stages_) {
    const Path path = *dump_ / (name + dump_extension_);
    io::require_usable_output(path, files_read_);
    io::write_table(io::concatenate(tables), path);
  }
}

void Outputs::write() {
  write_stages();
  results_.commit();
}

}  // namespace driftline::cli
