// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/manual.h"

#include <algorithm>

#include "base/parse.h"

namespace spot::command {
namespace {

constexpr const char* kPurpose = "find, follow and hide faces and people in video";
constexpr const char* kExitStatus =
    "The exit status is 0 if all of the job was done, 1 if any of it was not, 2 for a fault in the "
    "command line, and 128 plus the signal's number if it was interrupted.";

constexpr size_t kWidth = 80;

/// `line` begins the first line, and the others are indented to its length.
std::string wrapped(std::string_view text, std::string line = {}) {
  const size_t indent = line.size();
  std::string lines;
  for (const std::string_view word : split(text, " ")) {
    if (line.size() > indent && line.size() + word.size() >= kWidth) {
      lines += line + '\n';
      line.assign(indent, ' ');
    }
    line.append(line.size() > indent ? " " : "").append(word);
  }
  return lines + line + '\n';
}

std::string tableRow(const std::string& term, std::string_view meaning, size_t termWidth) {
  std::string line = "  " + term;
  line.resize(termWidth + 4, ' ');
  return wrapped(meaning, line);
}

std::string spelling(const Option& option) {
  return std::string("--") + option.name + (option.value ? std::string("=") + option.value : "");
}

std::string synopsis(const Subcommand& subcommand) {
  return std::string("spotter ") + subcommand.name + " [OPTION...] " + subcommand.operands;
}

/// One line of text that roff takes literally.
std::string roff(std::string_view text) {
  std::string escaped = "\\&";
  for (const char c : text)
    escaped += c == '-' ? "\\-" : c == '\\' ? "\\e" : c == '\'' ? "\\(aq" : std::string(1, c);
  return escaped + '\n';
}

std::string roff(const Options& options) {
  std::string list;
  for (const Option& option : options)
    list += ".TP\n.B " + roff(spelling(option)) + roff(option.help);
  return list;
}

}  // namespace

std::string overview(const std::vector<Subcommand>& subcommands) {
  constexpr size_t kNameWidth = 8;
  std::string text = std::string("spotter: ") + kPurpose + "\n\nUsage: spotter COMMAND ...\n\n";
  for (const Subcommand& subcommand : subcommands)
    text += tableRow(subcommand.name, subcommand.summary, kNameWidth);
  return text +
         "\n'spotter COMMAND --help' describes each; 'spotter --version' gives the version.\n" +
         wrapped(kExitStatus);
}

std::string help(const Subcommand& subcommand) {
  std::string text = "Usage: " + synopsis(subcommand) + "\n\n" + wrapped(subcommand.summary) + '\n';
  for (const std::string_view paragraph : split(subcommand.details, "\n"))
    text += wrapped(paragraph) + '\n';
  const Options options = subcommand.options + commonOptions();
  size_t width = 0;
  for (const Option& option : options)
    width = std::max(width, spelling(option).size());
  for (const Option& option : options)
    text += tableRow(spelling(option), option.help, width);
  return text;
}

std::string manPage(const std::vector<Subcommand>& subcommands) {
  std::string page = ".TH SPOTTER 1 \"\" \"gst-spotter " VERSION "\"\n.nh\n.ad l\n";
  page += std::string(".SH NAME\nspotter \\- ") + kPurpose + "\n.SH SYNOPSIS\n";
  for (const Subcommand& subcommand : subcommands)
    page += roff(synopsis(subcommand)) + ".br\n";
  page += ".SH OPTIONS\nEvery command takes these.\n" + roff(commonOptions()) + ".SH COMMANDS\n";
  for (const Subcommand& subcommand : subcommands) {
    page += ".SS " + roff(synopsis(subcommand)) + roff(subcommand.summary);
    for (const std::string_view paragraph : split(subcommand.details, "\n"))
      page += ".PP\n" + roff(paragraph);
    page += roff(subcommand.options);
  }
  return page + ".SH EXIT STATUS\n" + roff(kExitStatus) +
         ".SH ENVIRONMENT\n"
         ".TP\n.B SPOTTER_MODEL_PATH\nFolders to look for models in, before the installed one.\n"
         ".TP\n.B GST_DEBUG\nGStreamer's log. The value spot*:5 shows what the elements decide.\n"
         ".SH SEE ALSO\n.BR gst\\-inspect\\-1.0 (1),\nwhich lists the properties of an element.\n";
}

}  // namespace spot::command
