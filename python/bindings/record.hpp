#pragma once

#include <nanobind/nanobind.h>

#include <new>

namespace driftline::python {

template <class Record, class Value>
struct Field {
  const char* name;
  Value Record::* member;
};

/// Binds a plain struct whose fields can be read, compared and pickled.
template <class Record, class... Values>
nanobind::class_<Record> bind_record(nanobind::module_& module, const char* name, const char* help,
                                     Field<Record, Values>... fields) {
  namespace nb = nanobind;
  nb::class_<Record> bound(module, name, help);
  (bound.def_ro(fields.name, fields.member), ...);
  bound.def(
      "__eq__", [=](const Record& a, const Record& b) { return ((a.*fields.member == b.*fields.member) && ...); },
      nb::is_operator());
  bound.def("__getstate__", [=](const Record& record) {
    nb::dict state;
    ((state[fields.name] = nb::cast(record.*fields.member, nb::rv_policy::copy)), ...);
    return state;
  });
  bound.def("__setstate__", [=](Record& place, const nb::dict& state) {
    Record record;
    ((record.*fields.member = nb::cast<Values>(state[fields.name])), ...);
    new (&place) Record(std::move(record));
  });
  return bound;
}

}  // namespace driftline::python
