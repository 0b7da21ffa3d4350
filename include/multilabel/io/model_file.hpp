#pragma once

#include <concepts>
#include <filesystem>
#include <optional>
#include <ostream>
#include <type_traits>
#include <utility>

#include <multilabel/core/context.hpp>
#include <multilabel/detail/archive/object_codecs.hpp>
#include <multilabel/detail/base/engine.hpp>
#include <multilabel/detail/base/function_ref.hpp>
#include <multilabel/detail/files/byte_source.hpp>

namespace multilabel {
namespace detail {

/// Writes the file whose body `write_body` writes, which it may have to do more than once.
MULTILABEL_ENGINE void write_model(function_ref<void(writer&)> write_body, std::ostream& stream);
MULTILABEL_ENGINE void write_model(function_ref<void(writer&)> write_body, const std::filesystem::path& path);

/// Gives `read_body` the checked body of a model file, all of which it must read. Any `error` that it throws becomes a
/// `file_error` that names the file, unless the cause lies in `run`.
MULTILABEL_ENGINE void read_model(const byte_source& source, function_ref<void(reader&)> read_body, const context& run);

/// What `read_body` makes of that body.
template <readable Source, std::invocable<reader&> ReadBody>
std::invoke_result_t<const ReadBody&, reader&> load_with(Source&& source, const ReadBody& read_body,
                                                         const context& run = {}) {
  std::optional<std::invoke_result_t<const ReadBody&, reader&>> model;
  read_model(byte_source(source), [&](reader& in) { model.emplace(read_body(in)); }, run);
  return std::move(*model);
}

/// Any type converts to this, so the `save` that takes it is chosen only if no other fits. g++ shows this name in its
/// error, and has no way to give a deleted function a message.
struct cannot_be_saved_unless_your_own_parts_are_self_saving {
  template <class Model>
    requires(!savable<Model>)
  cannot_be_saved_unless_your_own_parts_are_self_saving(const Model&);  // NOLINT(*-explicit-*)
};

}  // namespace detail

/// Writes `model` to a stream that was opened in binary mode.
template <detail::savable Model>
void save(const Model& model, std::ostream& stream) {
  detail::write_model([&](detail::writer& out) { detail::write(out, model); }, stream);
}

/// Writes `model` to a temporary file that is then renamed to `path`, so a failure leaves an older file whole.
template <detail::savable Model>
void save(const Model& model, const std::filesystem::path& path) {
  detail::write_model([&](detail::writer& out) { detail::write(out, model); }, path);
}

/// A plain error for a model that cannot be saved. `requires { save(model, target); }` stays false for it.
template <class Target>
#ifdef __clang__
__attribute__((unavailable(
    "the model cannot be saved unless your own parts are self_saving: give each a tag, save(std::ostream&) const and "
    "static load(std::istream&)"))) void
save(detail::cannot_be_saved_unless_your_own_parts_are_self_saving, Target&&);
#else
void save(detail::cannot_be_saved_unless_your_own_parts_are_self_saving, Target&&) = delete;
#endif

/// Reads a `Model` that `save` wrote, from a path, from a binary stream, which is left just after the model, or from a
/// span, vector or array of `std::byte` or `unsigned char`, which it does not keep.
/// Throws `file_error` for a truncated, corrupt, foreign or newer file, and for a model of another type;
/// `budget_exceeded` if the model and its file do not fit into the memory budget together.
template <detail::savable Model, detail::readable Source>
Model load(Source&& source, const context& run = {}) {
  return detail::load_with(source, [](detail::reader& in) { return detail::read<Model>(in); }, run);
}

}  // namespace multilabel

#ifndef MULTILABEL_COMPILED
#include <multilabel/detail/files/model_file_engine.hpp>
#endif
