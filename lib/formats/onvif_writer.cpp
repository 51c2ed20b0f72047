// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/onvif_writer.h"

#include <pugixml.hpp>

#include "formats/text.h"
#include "scene/names.h"

namespace spot::formats {
namespace {

class StringWriter : public pugi::xml_writer {
 public:
  void write(const void* data, size_t size) override {
    text.append(static_cast<const char*>(data), size);
  }

  std::string text;
};

/// XML has no way to write most control characters, and a line end would split the document.
std::string printable(std::string text) {
  std::ranges::replace_if(
      text, [](unsigned char c) { return c < ' '; }, ' ');
  return text;
}

std::string classOf(const std::string& label) {
  if (label == "face")
    return "HumanFace";
  return label == "person" ? "Human" : printable(label);
}

void setNumber(pugi::xml_node node, const char* name, double value) {
  std::string text;
  appendDecimal(text, value, 5);
  node.append_attribute(name) = text.c_str();
}

void setId(pugi::xml_node node, const char* name, TrackId id) {
  if (id != TrackId::None)
    node.append_attribute(name) = unsigned(id);
}

/// The schema has no place for who an object is, but leaves this one to vendors.
void appendIdentity(pugi::xml_node node, const Object& object) {
  pugi::xml_node identity = node.append_child("tt:Extension").append_child("spot:Identity");
  identity.append_attribute("xmlns:spot") = "urn:gst-spotter:metadata";
  if (object.person != PersonId::None)
    identity.append_attribute("Person") = unsigned(object.person);
  if (!object.name.empty())
    identity.append_attribute("Name") = printable(object.name).c_str();
}

pugi::xml_node appendItem(pugi::xml_node list, const char* kind, const char* name) {
  pugi::xml_node item = list.append_child(kind);
  item.append_attribute("Name") = name;
  return item;
}

/// The event of the Analytics Service's face recognition rule.
void appendRecognition(pugi::xml_node events, const Object& face, const std::string& utc,
                       const std::string& videoSource) {
  const auto setItem = [](pugi::xml_node list, const char* name, const std::string& value) {
    appendItem(list, "tt:SimpleItem", name).append_attribute("Value") = printable(value).c_str();
  };
  pugi::xml_node notification = events.append_child("wsnt:NotificationMessage");
  notification.append_attribute("xmlns:wsnt") = "http://docs.oasis-open.org/wsn/b-2";
  notification.append_attribute("xmlns:tns1") = "http://www.onvif.org/ver10/topics";
  pugi::xml_node topic = notification.append_child("wsnt:Topic");
  topic.append_attribute("Dialect") = "http://www.onvif.org/ver10/tev/topicExpression/ConcreteSet";
  topic.text() = "tns1:RuleEngine/Recognition/Face";

  pugi::xml_node message = notification.append_child("wsnt:Message").append_child("tt:Message");
  message.append_attribute("UtcTime") = utc.c_str();
  const pugi::xml_node source = message.append_child("tt:Source");
  setItem(source, "VideoSource", videoSource);
  setItem(source, "Rule", "spotter");
  const pugi::xml_node data = message.append_child("tt:Data");
  // The field is mandatory, and a name has no degrees: in doubt there is none.
  setItem(data, "Likelihood", "1");
  setItem(data, "EnrollmentID", face.name);
  setId(appendItem(data, "tt:ElementItem", "ObjectId").append_child("tt:ObjectId"), "ObjectId",
        face.id);
}

void appendObject(pugi::xml_node frame, const Object& object, const Scene& scene) {
  // ONVIF's picture runs from -1 to 1, with y upwards.
  const auto x = [&](double pixels) { return 2 * pixels / scene.size.width - 1; };
  const auto y = [&](double pixels) { return 1 - 2 * pixels / scene.size.height; };

  pugi::xml_node node = frame.append_child("tt:Object");
  setId(node, "ObjectId", object.id);
  if (object.parent >= 0)
    setId(node, "Parent", scene.objects[object.parent].id);
  pugi::xml_node appearance = node.append_child("tt:Appearance");
  pugi::xml_node shape = appearance.append_child("tt:Shape");
  const pugi::xml_node box = shape.append_child("tt:BoundingBox");
  setNumber(box, "left", x(object.box.x));
  setNumber(box, "top", y(object.box.y));
  setNumber(box, "right", x(object.box.right()));
  setNumber(box, "bottom", y(object.box.bottom()));
  const pugi::xml_node center = shape.append_child("tt:CenterOfGravity");
  setNumber(center, "x", x(object.box.center().x));
  setNumber(center, "y", y(object.box.center().y));
  const pugi::xml_node type = appearance.append_child("tt:Class").append_child("tt:Type");
  setNumber(type, "Likelihood", object.confidence);
  type.text() = classOf(object.label).c_str();
  if (isIdentified(object))
    appendIdentity(node, object);
}

}  // namespace

std::string onvifDocument(const Record& record, const std::vector<TrackId>& ended,
                          const std::vector<Object>& recognized) {
  pugi::xml_document document;
  pugi::xml_node stream = document.append_child("tt:MetadataStream");
  stream.append_attribute("xmlns:tt") = "http://www.onvif.org/ver10/schema";
  pugi::xml_node frame = stream.append_child("tt:VideoAnalytics").append_child("tt:Frame");
  std::string utc;
  appendUtc(utc, record.utc.value_or(record.time));
  frame.append_attribute("UtcTime") = utc.c_str();
  if (!record.source.empty())
    frame.append_attribute("Source") = printable(record.source).c_str();

  for (const Object& object : record.scene.objects)
    appendObject(frame, object, record.scene);
  if (!ended.empty()) {
    pugi::xml_node tree = frame.append_child("tt:ObjectTree");
    for (const TrackId id : ended)
      setId(tree.append_child("tt:Delete"), "ObjectId", id);
  }
  for (const Object& face : recognized)
    appendRecognition(stream.append_child("tt:Event"), face, utc, record.source);

  StringWriter writer;
  document.save(writer, "", pugi::format_raw | pugi::format_no_declaration);
  return std::move(writer.text += '\n');
}

}  // namespace spot::formats
