// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/hotspots/site.h"

#include <gio/gio.h>

#include <fstream>
#include <nlohmann/json.hpp>

#include "base/error.h"
#include "command/console.h"

namespace spot::command {
namespace {

namespace fs = std::filesystem;

/// Where page.gresource.xml puts the page.
const std::string kResources = "/spotter/page/";

std::vector<std::string> pageFiles() {
  g_auto(GStrv) names =
      g_resources_enumerate_children(kResources.c_str(), G_RESOURCE_LOOKUP_FLAGS_NONE, nullptr);
  return {names, names + g_strv_length(names)};
}

/// In ASCII, so that it does not matter which encoding a server claims.
std::string scriptDefining(const std::string& constant, const nlohmann::json& value) {
  return "const " + constant + " = " +
         value.dump(2, ' ', true, nlohmann::json::error_handler_t::replace) + ";\n";
}

}  // namespace

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Card, name, title, text, picture, link)

Site::Folder::Folder(const fs::path& path) {
  std::error_code fault;
  if (fs::create_directory(path, fault))
    made_ = path;
  if (fault)
    throw Error(Error::Kind::File,
                "Cannot make the folder " + shown(path) + ": " + fault.message() + ".");
}

Site::Folder::~Folder() {
  std::error_code notEmpty;
  fs::remove(made_, notEmpty);
}

Site::Site(const fs::path& folder, bool force, const std::vector<fs::path>& inputs)
    : folder_(folder) {
  std::vector<std::string> names = pageFiles();
  names.insert(names.begin(), {"tracks.vtt", "tracks.js", "programme.js"});
  for (const std::string& name : names)
    files_.try_emplace(name, folder / name, force, inputs);
}

void Site::write(const std::string& title, const std::vector<Card>& cards,
                 const std::string& webVtt) {
  writeFile("programme.js", scriptDefining("PROGRAMME", {{"title", title}, {"cards", cards}}));
  writeFile("tracks.vtt", webVtt);
  writeFile("tracks.js", scriptDefining("TRACKS", webVtt));
  for (const std::string& name : pageFiles()) {
    g_autoptr(GBytes) bytes =
        g_resources_lookup_data((kResources + name).c_str(), G_RESOURCE_LOOKUP_FLAGS_NONE, nullptr);
    writeFile(name, {static_cast<const char*>(g_bytes_get_data(bytes, nullptr)),
                     g_bytes_get_size(bytes)});
  }
}

void Site::commit() {
  for (auto& [name, file] : files_)
    file.commit();
}

void Site::writeFile(const std::string& name, std::string_view bytes) const {
  const OutputFile& file = files_.at(name);
  if (!(std::ofstream(file.temporary(), std::ios::binary) << bytes << std::flush))
    throw Error(Error::Kind::File,
                "Cannot write " + shown(file.path()) + ": " + g_strerror(errno) + ".");
}

}  // namespace spot::command
