// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/names_query.h"

#include <algorithm>
#include <set>

#include "base/error.h"
#include "meta/spot.h"

namespace spot::plugin {
namespace {

void check(const std::string& property, const NameList& wanted, const NameList& known) {
  std::vector<std::string> unknown = wanted.names();
  std::erase_if(unknown, [&](const std::string& name) { return known.contains(name); });
  if (unknown.empty())
    return;
  if (known.empty()) {
    throw Error(Error::Kind::Setting, property +
                                          ": nothing upstream gives names, so nobody can be " +
                                          listedNames(unknown) + ". " + kHowToGetNames);
  }
  throw Error(Error::Kind::Setting, property + ": nobody in the gallery or track file is called " +
                                        listedNames(unknown) + ". The names there are " +
                                        listedNames(known.names()) + ".");
}

}  // namespace

std::string listedNames(const std::vector<std::string>& names) {
  constexpr size_t kMostListed = 50;
  std::string text;
  for (size_t i = 0; i < std::min(names.size(), kMostListed); ++i)
    text += (i > 0 ? ", \"" : "\"") + names[i] + '"';
  if (names.size() > kMostListed)
    text += " and " + std::to_string(names.size() - kMostListed) + " more";
  return text;
}

std::string foldName(std::string_view name) {
  // Unicode's compatibility caseless match: folding can undo a normal form.
  g_autofree char* valid = g_utf8_make_valid(std::string(name).c_str(), -1);
  g_autofree char* decomposed = g_utf8_normalize(valid, -1, G_NORMALIZE_NFKD);
  g_autofree char* folded = g_utf8_casefold(decomposed, -1);
  g_autofree char* normal = g_utf8_normalize(folded, -1, G_NORMALIZE_NFKD);
  return g_strstrip(normal);
}

bool answerNames(GstQuery* query, const std::vector<std::string>& names) {
  if (!gst_spot_query_parse_names(query, nullptr))
    return false;
  std::vector<const gchar*> texts(names.size() + 1);
  std::ranges::transform(names, texts.begin(), &std::string::c_str);
  gst_spot_query_add_names(query, texts.data());
  return true;
}

NameList namesUpstream(GstPad* sinkPad) {
  g_autoptr(GstQuery) query = gst_spot_query_new_names();
  gst_pad_peer_query(sinkPad, query);
  const gchar* const* answer = nullptr;
  gst_spot_query_parse_names(query, &answer);
  std::set<std::string> names;
  for (; answer && *answer; ++answer)
    names.insert(*answer);
  return NameList({names.begin(), names.end()}, foldName);
}

void checkNames(GstPad* sinkPad, const Selection& selection) {
  if (selection.names().empty() && selection.sparedNames().empty())
    return;
  const NameList known = namesUpstream(sinkPad);
  check("names", selection.names(), known);
  check("spare-names", selection.sparedNames(), known);
}

}  // namespace spot::plugin
