#pragma once

#include <string_view>

#include <multilabel/detail/base/build_settings.hpp>

namespace multilabel {

/// The release, as MAJOR.MINOR.PATCH. The build reads it from this line.
inline constexpr std::string_view version = "1.1.0";

}  // namespace multilabel
