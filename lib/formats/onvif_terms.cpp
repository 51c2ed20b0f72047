// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/onvif_terms.h"

#include <algorithm>
#include <string_view>

#include "base/words.h"

namespace spot::formats {
namespace {

struct Term {
  std::string_view labels;  ///< Those of our detectors, and of the usual data sets.
  const char* type;
  const char* vehicleType = nullptr;
};

constexpr Term kTerms[] = {
    {"face", "HumanFace"},
    {"person,pedestrian,human", "Human"},
    {"car", "Vehicle", "Car"},
    {"truck", "Vehicle", "Truck"},
    {"bus", "Vehicle", "Bus"},
    {"vehicle,van,train", "Vehicle"},
    {"bicycle", "Bicycle", "Bicycle"},
    {"motorcycle,motorbike", "Bike", "Motorcycle"},
    {"bike", "Bike"},
    {"plate,license plate,license_plate,license-plate,licence plate,number plate", "LicensePlate"},
    {"animal,cat,dog,bird,horse,sheep,cow,elephant,bear,zebra,giraffe", "Animal"},
    {"barcode", "Barcode"},
    {"fire", "Fire"},
    {"smoke", "Smoke"},
};

}  // namespace

std::string xmlText(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' '; }, ' ');
  for (const std::string_view noncharacter : {"\uFFFE", "\uFFFF"}) {
    for (size_t at = 0; (at = text.find(noncharacter, at)) != text.npos;)
      text.replace(at, noncharacter.size(), "\uFFFD");
  }
  return text;
}

OnvifClass onvifClassOf(const std::string& label) {
  for (const Term& term : kTerms) {
    std::string_view labels = term.labels;
    for (std::string_view known; !(known = takePiece(labels, ",")).empty();) {
      if (sameWord(known, label))
        return {term.type, term.vehicleType};
    }
  }
  return {xmlText(label)};
}

}  // namespace spot::formats
