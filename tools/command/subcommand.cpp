// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/subcommand.h"

#include <glib.h>

#include "base/error.h"
#include "base/parse.h"
#include "base/words.h"

namespace spot::command {
namespace {

[[noreturn]] void refuse(const Subcommand& subcommand, const std::string& cause) {
  const std::string command = std::string("spotter ") + subcommand.name;
  throw Error(Error::Kind::Setting, cause + "\nUsage: " + command + " [OPTION...] " +
                                        subcommand.operands + "\n'" + command +
                                        " --help' says more.");
}

std::vector<std::string> take(GStrv& list) {
  g_auto(GStrv) owned = g_steal_pointer(&list);
  return {owned, owned + (owned ? g_strv_length(owned) : 0)};
}

/// Leaves all operands in `rest`.
Arguments parseOptions(const Subcommand& subcommand, const std::vector<std::string>& words) {
  struct Slot {
    gboolean set = FALSE;
    GStrv values = nullptr;
  };
  const Options options =
      subcommand.options + commonOptions() + Options{{G_OPTION_REMAINING, "", ""}};
  std::vector<Slot> slots(options.size());
  std::vector<GOptionEntry> entries(options.size() + 1);
  for (size_t i = 0; i < options.size(); ++i) {
    // File names are the one kind of value that GLib does not convert from the locale.
    entries[i].long_name = options[i].name;
    entries[i].short_name = g_str_equal(options[i].name, "help") ? 'h' : 0;
    entries[i].arg = options[i].value ? G_OPTION_ARG_FILENAME_ARRAY : G_OPTION_ARG_NONE;
    entries[i].arg_data = options[i].value ? gpointer(&slots[i].values) : gpointer(&slots[i].set);
  }
  g_autoptr(GOptionContext) context = g_option_context_new(nullptr);
  g_option_context_set_help_enabled(context, FALSE);
  g_option_context_add_main_entries(context, entries.data(), nullptr);

  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_strv_builder_add(builder, "spotter");
  for (const std::string& word : words)
    g_strv_builder_add(builder, word.c_str());
  g_auto(GStrv) line = g_strv_builder_end(builder);
  g_autoptr(GError) error = nullptr;
  if (!g_option_context_parse_strv(context, &line, &error))
    refuse(subcommand,
           std::string(error->message) + ". A file whose name starts with a dash goes after --.");

  Arguments arguments;
  arguments.rest = take(slots.back().values);
  for (size_t i = 0; i + 1 < options.size(); ++i) {
    if (slots[i].set || slots[i].values)
      arguments.options[options[i].name] = take(slots[i].values);
  }
  return arguments;
}

}  // namespace

Options operator+(Options first, const Options& second) {
  first.insert(first.end(), second.begin(), second.end());
  return first;
}

std::optional<std::string> Arguments::value(const std::string& option) const {
  const std::vector<std::string> all = values(option);
  if (all.size() > 1)
    throw Error(Error::Kind::Setting, "--" + option + " takes one value. Give it once.");
  return all.empty() ? std::nullopt : std::optional(all.front());
}

std::vector<std::string> Arguments::values(const std::string& option) const {
  return has(option) ? options.at(option) : std::vector<std::string>();
}

const Options& commonOptions() {
  static const Options options{{"quiet", nullptr, "Print only warnings and errors"},
                               {"help", nullptr, "Describe the command"}};
  return options;
}

Arguments parseArguments(const Subcommand& subcommand, const std::vector<std::string>& words) {
  Arguments arguments = parseOptions(subcommand, words);
  if (arguments.has("help"))
    return arguments;
  size_t optional = 0;
  const std::string_view usage = subcommand.operands;
  const bool repeats = usage.find("...") != std::string_view::npos;
  for (const std::string_view name : split(usage, " ")) {
    if (name.starts_with('[')) {
      ++optional;
    } else if (arguments.rest.empty()) {
      refuse(subcommand, std::string(trimmed(name, ".")) + " is missing.");
    } else {
      arguments.operands.push_back(arguments.rest.front());
      arguments.rest.erase(arguments.rest.begin());
    }
  }
  if (!repeats && arguments.rest.size() > optional)
    refuse(subcommand, spot::quoted(arguments.rest[optional]) + " is one argument too many.");
  return arguments;
}

}  // namespace spot::command
