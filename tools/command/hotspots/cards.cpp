// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/hotspots/cards.h"

#include <gdk-pixbuf/gdk-pixbuf.h>

#include <map>

#include "base/error.h"
#include "base/names_query.h"
#include "base/owned.h"
#include "base/words.h"
#include "command/console.h"
#include "command/hotspots/spreadsheet.h"
#include "command/interruption.h"

namespace spot::command {
namespace {

namespace fs = std::filesystem;
using Pixbuf = plugin::ObjectPtr<GdkPixbuf>;

constexpr int kPictureSide = 384;
constexpr size_t kMostFaultsListed = 20;

/// The picture is encoded anew, so that it is small and says nothing of where it was taken.
std::string pictureUrl(const fs::path& path) {
  g_autoptr(GError) error = nullptr;
  const auto refusal = [&](const std::string& cause) {
    return Error(Error::Kind::File, "the picture " + shown(path) + " " + cause);
  };
  if (!g_file_test(path.c_str(), G_FILE_TEST_IS_REGULAR))
    throw refusal("is not a file. Give its path from the folder of the cards.");
  const Pixbuf stored(
      gdk_pixbuf_new_from_file_at_size(path.c_str(), kPictureSide, kPictureSide, &error));
  if (!stored)
    throw refusal("cannot be read. Give a whole JPEG or PNG file.");
  const Pixbuf upright(gdk_pixbuf_apply_embedded_orientation(stored.get()));
  const std::string type = gdk_pixbuf_get_has_alpha(upright.get()) ? "png" : "jpeg";
  g_autofree char* bytes = nullptr;
  gsize size = 0;
  if (!gdk_pixbuf_save_to_buffer(upright.get(), &bytes, &size, type.c_str(), &error, nullptr))
    throw refusal(std::string("cannot be converted: ") + error->message);
  g_autofree char* text = g_base64_encode(reinterpret_cast<const guchar*>(bytes), size);
  return "data:image/" + type + ";base64," + text;
}

bool isWebAddress(const std::string& link) {
  g_autofree char* scheme = nullptr;
  g_autofree char* host = nullptr;
  return g_uri_split_network(link.c_str(), G_URI_FLAGS_PARSE_RELAXED, &scheme, &host, nullptr,
                             nullptr) &&
         (sameWord(scheme, "http") || sameWord(scheme, "https")) && *host != '\0' &&
         std::string_view(host).find_first_of(" \t\n") == std::string_view::npos;
}

class CardReader {
 public:
  CardReader(fs::path path, const std::vector<std::string>& names)
      : path_(std::move(path)), names_(names) {
    for (const std::string& name : names)
      spellings_[plugin::foldName(name)] = name;
  }

  std::vector<Card> read() {
    std::vector<Card> cards;
    for (const Row& row : readSpreadsheet(path_, {"name", "title", "text", "picture", "link"})) {
      throwIfInterrupted();
      const std::vector<std::string>& cells = row.cells;
      cards.push_back(
          {nameOf(row, cells[0]), cells[1], cells[2], pictureOf(row, cells[3]), cells[4]});
      if (!cells[4].empty() && !isWebAddress(cells[4]))
        note(row, "the link " + shown(cells[4]) + " is not an http:// or https:// address.");
      if (faults_ >= kMostFaultsListed)
        break;
    }
    if (hasUnknownNames_)
      report_ += "\nThe names there are " + plugin::listedNames(names_) + ".";
    if (faults_ > 0)
      throw Error(Error::Kind::File, "The cards cannot be used." + report_);
    return cards;
  }

 private:
  std::string nameOf(const Row& row, const std::string& name) {
    const auto known = spellings_.find(plugin::foldName(name));
    if (known == spellings_.end()) {
      note(row, "nobody in the gallery or track file is called " + shown(name) + ".");
      hasUnknownNames_ = true;
      return name;
    }
    if (const auto [first, isNew] = lines_.emplace(known->second, row.line); !isNew)
      note(row, shown(name) + " has a card on line " + std::to_string(first->second) + " already.");
    return known->second;
  }

  std::string pictureOf(const Row& row, std::string file) {
    std::ranges::replace(file, '\\', '/');
    try {
      return file.empty() ? "" : pictureUrl(path_.parent_path() / file);
    } catch (const Error& error) {
      note(row, error.what());
      return "";
    }
  }

  void note(const Row& row, const std::string& fault) {
    ++faults_;
    report_.append("\n").append(placeOf(path_, row.line) + fault);
  }

  fs::path path_;
  std::vector<std::string> names_;
  std::map<std::string, std::string> spellings_;  ///< By folded name.
  std::map<std::string, int> lines_;              ///< Of the names that have a card.
  size_t faults_ = 0;
  bool hasUnknownNames_ = false;
  std::string report_;
};

}  // namespace

std::vector<Card> readCards(const fs::path& path, const std::vector<std::string>& names) {
  return CardReader(path, names).read();
}

}  // namespace spot::command
