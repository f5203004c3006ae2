#include "io/table/spool.hpp"

#include <arrow/ipc/reader.h>
#include <arrow/ipc/writer.h>
#include <arrow/table.h>
#include <fcntl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <system_error>

#include "io/file/arrow_status.hpp"

namespace driftline::io {

Spool::Spool(const std::filesystem::path& folder) {
  std::string name = folder / ".driftline-XXXXXX";
  const int descriptor = mkostemp(name.data(), O_CLOEXEC);
  if (descriptor < 0)
    throw std::system_error(errno, std::generic_category(), "no temporary file in " + folder.string());
  const auto front = arrow::io::ReadableFile::Open(name);
  unlink(name.c_str());
  back_ = checked(arrow::io::FileOutputStream::Open(descriptor));
  front_ = checked(front);
}

void Spool::append(const Table& table) {
  const auto writer = checked(arrow::ipc::MakeStreamWriter(back_, table->schema()));
  checked(writer->WriteTable(*table));
  checked(writer->Close());
  ++tables_;
}

void Spool::replay(const std::function<void(const Table&)>& take) {
  checked(back_->Close());
  auto options = arrow::ipc::IpcReadOptions::Defaults();
  options.use_threads = false;
  for (; tables_ > 0; --tables_)
    take(checked(checked(arrow::ipc::RecordBatchStreamReader::Open(front_, options))->ToTable()));
}

}  // namespace driftline::io
