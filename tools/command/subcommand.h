// SPDX-License-Identifier: LGPL-2.1-or-later
// What a subcommand declares, from which come its parser, its --help and its part of the man page.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

namespace spot::command {

struct Option {
  const char* name;   ///< Without the dashes.
  const char* value;  ///< Such as "FILE"; null for a switch.
  const char* help;
};

using Options = std::vector<Option>;

/// Lets subcommands share groups of options.
Options operator+(Options first, const Options& second);

/// A command line that has been parsed. All text is as it was typed, byte for byte.
struct Arguments {
  std::vector<std::string> operands;  ///< As many as the subcommand requires.
  std::vector<std::string> rest;      ///< Those after them.
  std::map<std::string, std::vector<std::string>> options;

  bool has(const std::string& option) const { return options.contains(option); }
  /// Throws Error if the option was given twice.
  std::optional<std::string> value(const std::string& option) const;
  std::vector<std::string> values(const std::string& option) const;
};

struct Subcommand {
  const char* name;
  /// Such as "IN OUT [PROPERTY=VALUE...]". A word in brackets may be left out, and one that ends in
  /// dots repeated.
  const char* operands;
  const char* summary;  ///< One line.
  const char* details;  ///< Paragraphs, with "\n\n" between them and no other line breaks.
  Options options;
  /// Fails by throwing. An Error of the kind Setting is a fault in the command line.
  void (*run)(const Arguments&);
};

/// The options that every subcommand has.
const Options& commonOptions();

/// `words` follow the subcommand's name. With --help they need no operands. Throws Error.
Arguments parseArguments(const Subcommand& subcommand, const std::vector<std::string>& words);

}  // namespace spot::command
