#include "outputs.hpp"

#include <utility>

#include "driftline/error.hpp"

namespace driftline::cli {

Outputs::Outputs(Path output, std::optional<Path> dump, std::string dump_extension, std::vector<Path> inputs,
                 std::vector<Path> also_read)
    : output_(std::move(output)),
      dump_(std::move(dump)),
      dump_extension_(std::move(dump_extension)),
      inputs_(std::move(inputs)),
      files_read_(std::move(also_read)) {
  files_read_.insert(files_read_.end(), inputs_.begin(), inputs_.end());
  io::require_usable_output(output_, files_read_);
  if (dump_ && exists(*dump_) && !is_directory(*dump_))
    throw InputError(dump_->string() + ": --dump needs a folder, and this is a file");
}

void Outputs::add(const io::Table& result, const std::map<std::string, io::Table>& stages) {
  results_.push_back(result);
  for (const auto& [name, table] : stages) stages_[name].push_back(table);
}

void Outputs::write() const {
  if (dump_) {
    create_directories(*dump_);
    for (const auto& [name, tables] : stages_) {
      const Path path = *dump_ / (name + dump_extension_);
      io::require_usable_output(path, files_read_);
      io::write_table(io::stack(tables, inputs_), path);
    }
  }
  io::write_table(io::stack(results_, inputs_), output_);
}

}  // namespace driftline::cli
