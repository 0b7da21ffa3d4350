#pragma once

#include <utility>

#include <multilabel/detail/base/build_settings.hpp>

namespace multilabel::detail {

/// The library's key to its own types. A type that befriends it keeps its constructor and saved fields private.
struct access {
  template <class T, class... Parts>
  static T make(Parts&&... parts) {
    return T(std::forward<Parts>(parts)...);
  }

  /// The saved fields of `object`, as a tuple of references (see archive.hpp).
  template <class T>
  static auto fields(const T& object) -> decltype(object.fields()) {
    return object.fields();
  }

  /// The memory that `object` has allocated, if its saved fields do not tell (see footprint.hpp).
  template <class T>
  static auto heap_bytes(const T& object) -> decltype(object.heap_bytes()) {
    return object.heap_bytes();
  }

  /// The model inside an `any_model`.
  template <class Holder>
  static auto held(const Holder& holder) -> decltype(holder.held()) {
    return holder.held();
  }

  /// What stands behind a view, a schema or a data set.
  template <class View>
  static auto data(const View& view) -> decltype(view.data()) {
    return view.data();
  }

  /// A copy of a view or a schema with other `details` behind it.
  template <class View, class Details>
  static View with(const View& view, Details details) {
    return view.with(std::move(details));
  }

  /// An `Error` whose message knows where it names options.
  template <class Error, class Message>
  static Error keyed_error(Message message) {
    Error made(message->text);
    made.keyed_ = std::move(message);
    return made;
  }

  /// The message of an error, as a part of another.
  template <class Error>
  static auto keyed(const Error& cause) -> decltype(cause.keyed()) {
    return cause.keyed();
  }

  /// What `label_columns` were made from.
  template <class Columns>
  static auto source(const Columns& columns) -> decltype(columns.source()) {
    return columns.source();
  }

  /// What a `warning` has in common with those that repeat it.
  template <class Warning>
  static auto topic(const Warning& event) -> decltype(event.topic()) {
    return event.topic();
  }

  /// The row maps of a built-in fitted transformer.
  template <class Fitted>
  static auto steps(const Fitted& fitted) -> decltype(fitted.steps()) {
    return fitted.steps();
  }

  /// The links of a `link_network`, and how they read each other.
  template <class Network>
  static auto wiring(const Network& network) -> decltype(network.wiring()) {
    return network.wiring();
  }

  /// The features and labels of a built-in model.
  template <class Model>
  static auto columns(const Model& model) -> decltype(model.columns()) {
    return model.columns();
  }

  /// Tells `to` what `model` is made of (see models/model_parts.hpp).
  template <class Model, class Parts>
  static auto show(const Model& model, Parts& to) -> decltype(model.show(to)) {
    return model.show(to);
  }
};

}  // namespace multilabel::detail
