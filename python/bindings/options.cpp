#include "driftline/jobs/options.hpp"

#include "bindings.hpp"

namespace driftline::python {
namespace {

using jobs::Option;

template <class Arguments>
std::vector<Option> options_used_by(std::string_view command) {
  Arguments arguments;
  std::vector<Option> table = options_of(arguments);
  std::erase_if(table, [&](const Option& option) { return !option.is_used_by(command); });
  for (Option& option : table) option.apply = nullptr;
  return table;
}

}  // namespace

void bind_options(nb::module_& module) {
  nb::enum_<Option::Kind>(module, "OptionKind")
      .value("toggle", Option::Kind::toggle)
      .value("text", Option::Kind::text)
      .value("texts", Option::Kind::texts)
      .value("assignment", Option::Kind::assignment)
      .value("integer", Option::Kind::integer)
      .value("size", Option::Kind::size)
      .value("path", Option::Kind::path)
      .value("number_or_path", Option::Kind::number_or_path);
  nb::enum_<Option::Topic>(module, "OptionTopic")
      .value("result", Option::Topic::result)
      .value("machine", Option::Topic::machine)
      .value("picture", Option::Topic::picture);
  nb::class_<Option>(module, "Option", "A row of the table from which the commands take their options.")
      .def_ro("flag", &Option::flag)
      .def_ro("kind", &Option::kind)
      .def_ro("value_name", &Option::value_name)
      .def_ro("help", &Option::help)
      .def_ro("topic", &Option::topic);
  module.def("tpc_options", options_used_by<jobs::TpcArguments>);
  module.def("lst_options", options_used_by<jobs::LstArguments>);
  module.def("silicon_options", options_used_by<jobs::SiliconArguments>);
}

}  // namespace driftline::python
