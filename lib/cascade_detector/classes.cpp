// SPDX-License-Identifier: LGPL-2.1-or-later
#include "cascade_detector/classes.h"

#include <algorithm>
#include <array>
#include <utility>

#include "base/error.h"
#include "base/parse.h"

namespace spot::cascade_detector {
namespace {

[[noreturn]] void refuse(const std::string& cause) {
  throw Error(Error::Kind::Setting, "cascades: " + cause);
}

std::string labelFor(std::string_view source) {
  using Rule = std::pair<std::string_view, std::string_view>;
  constexpr std::array kLabelOfWord = {
      Rule{"catface", "cat"},          Rule{"frontalface", kFaceLabel},
      Rule{"profileface", kFaceLabel}, Rule{"fullbody", kPersonLabel},
      Rule{"lefteye", "eye"},          Rule{"righteye", "eye"},
      Rule{"eye_tree", "eye"},         Rule{"plate_", "plate"},
  };
  std::string name = lowered(source.substr(source.rfind('/') + 1));
  for (const auto& [word, label] : kLabelOfWord) {
    if (name.find(word) != std::string::npos)
      return std::string(label);
  }
  if (name.ends_with(".xml"))
    name.resize(name.size() - 4);
  for (const std::string_view prefix : {"haarcascade_", "lbpcascade_"}) {
    if (name.starts_with(prefix))
      name.erase(0, prefix.size());
  }
  return name.empty() ? kDefaultLabel : name;
}

/// OpenCV's face cascades, measured against its frontal Haar ones, which all frame a face alike.
/// Those with more weight pass in fewer windows on a face, and are as seldom wrong.
Framing framingOf(const Cascade& cascade) {
  using Rule = std::pair<std::string_view, Framing>;
  constexpr std::array kFramingOfFile = {
      Rule{"haarcascade_profileface.xml", {0.8F, {-0.08F, 0}, 2}},
      Rule{"lbpcascade_profileface.xml", {1.15F, {0, -0.07F}, 2}},
      Rule{"lbpcascade_frontalface_improved.xml", {1.47F, {0, -0.1F}, 2}},
  };
  for (const auto& [file, framing] : kFramingOfFile) {
    if (cascade.path().ends_with(file))
      return framing;
  }
  return {};
}

/// False if `text` is no option, and so belongs to a path.
bool readOption(std::string_view text, CascadeEntry& entry) {
  const size_t equals = text.find('=');
  const std::string name = lowered(trimmed(text.substr(0, equals)));
  if (equals != std::string_view::npos) {
    if (name != "in")
      return false;
    entry.parent = trimmed(text.substr(equals + 1));
    if (entry.parent.empty())
      refuse("\":in=\" needs the label of the objects to look inside, as in \"eye:in=face\"");
  } else if (name == "mirrored" || name == "both") {
    entry.mirrored = true;
    entry.plain = name == "both";
  } else if (name == "opinion") {
    entry.verifier = true;
  } else {
    return false;
  }
  return true;
}

CascadeEntry readEntry(const std::string_view whole) {
  CascadeEntry entry;
  std::string_view text = whole;
  for (size_t colon = text.rfind(':');
       colon != std::string_view::npos && readOption(text.substr(colon + 1), entry);
       colon = text.rfind(':')) {
    text = text.substr(0, colon);
  }
  if (const size_t mark = text.find_first_of("=/:");
      mark != std::string_view::npos && text[mark] == '=') {
    entry.label = trimmed(text.substr(0, mark));
    text.remove_prefix(mark + 1);
  }
  entry.source = trimmed(text);
  if (entry.source.empty())
    refuse(quoted(whole) + " names no cascade; write [label=]name-or-path");
  if (entry.label.empty())
    entry.label = labelFor(entry.source);
  return entry;
}

/// A parent that is not in the list may come from an element upstream.
std::vector<ObjectClass> parentsFirst(std::vector<ObjectClass> classes) {
  for (auto rest = classes.begin(); rest != classes.end(); ++rest) {
    const auto ready = std::find_if(rest, classes.end(), [&](const ObjectClass& objectClass) {
      return std::none_of(rest, classes.end(), [&](const ObjectClass& other) {
        return other.label == objectClass.parent;
      });
    });
    if (ready == classes.end())
      refuse("\"" + rest->label + "\" would lie inside itself; give the part a label of its own");
    std::rotate(rest, ready, ready + 1);
  }
  return classes;
}

}  // namespace

BoxF Variant::objectIn(const BoxF& window, Size shape) const {
  const auto side = float(std::sqrt(window.area()));
  const auto zoom = float(framing.size * side / std::sqrt(Box::of(shape).area()));
  return boxAround(
      {window.center().x + framing.shift.x * side, window.center().y + framing.shift.y * side},
      zoom * float(shape.width), zoom * float(shape.height));
}

const Variant* ObjectClass::variantOf(const Cascade* cascade) const {
  const auto variant =
      std::ranges::find(variants, cascade, [](const Variant& own) { return &own.cascade; });
  return variant == variants.end() ? nullptr : &*variant;
}

Size ObjectClass::window() const {
  return std::ranges::find(variants, false, &Variant::verifier)->cascade.window();
}

std::vector<CascadeEntry> parseCascadeList(std::string_view text) {
  text = withoutByteOrderMark(text);
  std::vector<CascadeEntry> entries;
  for (const std::string_view entry : split(text, ",;\r\n")) {
    if (!trimmed(entry).empty())
      entries.push_back(readEntry(entry));
    if (std::ssize(entries) > kMostCascades)
      refuse("the list has more than " + std::to_string(kMostCascades) + " entries");
  }
  return entries;
}

std::vector<ObjectClass> loadClasses(std::string_view text) {
  std::vector<ObjectClass> classes;
  for (const CascadeEntry& entry : parseCascadeList(text)) {
    auto objectClass = std::ranges::find_if(classes, [&](const ObjectClass& known) {
      return known.label == entry.label && known.parent == entry.parent;
    });
    if (objectClass == classes.end())
      objectClass = classes.insert(objectClass, {entry.label, entry.parent, {}});
    const Cascade cascade = Cascade::load(entry.source);
    Framing framing = framingOf(cascade);
    if (entry.plain)
      objectClass->variants.push_back({cascade, entry.verifier, framing});
    framing.shift.x = -framing.shift.x;
    if (entry.mirrored)
      objectClass->variants.push_back({cascade.mirrored(), entry.verifier, framing});
  }
  for (const ObjectClass& objectClass : classes) {
    if (std::ranges::all_of(objectClass.variants, &Variant::verifier))
      refuse("every cascade of \"" + objectClass.label +
             "\" is an :opinion; one must do the finding");
  }
  return parentsFirst(std::move(classes));
}

}  // namespace spot::cascade_detector
