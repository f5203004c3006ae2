#pragma once

#include <nanobind/nanobind.h>

#include <new>

namespace driftline::python {

template <class Counts, class Value>
struct Field {
  const char* name;
  Value Counts::* member;
};

/// Binds a struct of counts, whose fields can be read, compared and pickled.
template <class Counts, class... Values>
nanobind::class_<Counts> bind_counts(nanobind::module_& module, const char* name, const char* help,
                                     Field<Counts, Values>... fields) {
  namespace nb = nanobind;
  nb::class_<Counts> bound(module, name, help);
  (bound.def_ro(fields.name, fields.member), ...);
  bound.def(
      "__eq__", [=](const Counts& a, const Counts& b) { return ((a.*fields.member == b.*fields.member) && ...); },
      nb::is_operator(), nb::sig("def __eq__(self, other: object, /) -> bool"));
  bound.def("__getstate__", [=](const Counts& counts) {
    nb::dict state;
    ((state[fields.name] = nb::cast(counts.*fields.member, nb::rv_policy::copy)), ...);
    return state;
  });
  bound.def("__setstate__", [=](Counts& place, const nb::dict& state) {
    Counts counts;
    // An earlier release pickled fewer of them.
    ((state.contains(fields.name) ? void(counts.*fields.member = nb::cast<Values>(state[fields.name])) : void()), ...);
    new (&place) Counts(std::move(counts));
  });
  return bound;
}

}  // namespace driftline::python
