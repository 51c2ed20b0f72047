// SPDX-License-Identifier: LGPL-2.1-or-later
#pragma once

#include <stdexcept>
#include <string>

namespace spot {

/// A fault in what the user gave us. The message names the cause and the remedy; an element posts
/// it on the bus as it stands.
class Error : public std::runtime_error {
 public:
  enum class Kind {
    Setting,   ///< A property's value makes no sense.
    NotFound,  ///< A named file does not exist.
    File,      ///< A file cannot be read, or is not what it should be.
    Stream,    ///< The video or its metadata cannot be handled.
  };

  Error(Kind kind, const std::string& message) : std::runtime_error(message), kind_(kind) {}

  Kind kind() const { return kind_; }

 private:
  Kind kind_;
};

}  // namespace spot
