// SPDX-License-Identifier: LGPL-2.1-or-later
#include "formats/onvif_writer.h"

#include <pugixml.hpp>

#include "formats/onvif_terms.h"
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
  identity.append_attribute("xmlns:spot") = kVendorNamespace;
  if (object.person != PersonId::None)
    identity.append_attribute("Person") = unsigned(object.person);
  if (!object.name.empty())
    identity.append_attribute("Name") = xmlText(object.name).c_str();
}

pugi::xml_node appendItem(pugi::xml_node list, const char* kind, const char* name) {
  pugi::xml_node item = list.append_child(kind);
  item.append_attribute("Name") = name;
  return item;
}

void appendNotification(pugi::xml_node events, const Notification& from, const std::string& utc,
                        const std::string& videoSource) {
  const auto setItem = [](pugi::xml_node list, const char* name, const std::string& value) {
    appendItem(list, "tt:SimpleItem", name).append_attribute("Value") = xmlText(value).c_str();
  };
  pugi::xml_node notification = events.append_child("wsnt:NotificationMessage");
  notification.append_attribute("xmlns:wsnt") = "http://docs.oasis-open.org/wsn/b-2";
  notification.append_attribute("xmlns:tns1") = "http://www.onvif.org/ver10/topics";
  notification.append_attribute("xmlns:spot") = kVendorNamespace;
  pugi::xml_node topic = notification.append_child("wsnt:Topic");
  topic.append_attribute("Dialect") = "http://www.onvif.org/ver10/tev/topicExpression/ConcreteSet";
  topic.text() = from.topic.c_str();

  pugi::xml_node message = notification.append_child("wsnt:Message").append_child("tt:Message");
  message.append_attribute("UtcTime") = utc.c_str();
  if (from.operation)
    message.append_attribute("PropertyOperation") = from.operation;
  const pugi::xml_node source = message.append_child("tt:Source");
  setItem(source, "VideoSource", videoSource);
  setItem(source, "Rule", from.rule);
  const pugi::xml_node data = message.append_child("tt:Data");
  for (const auto& [name, value] : from.data)
    setItem(data, name.c_str(), value);
  if (from.objectElement != TrackId::None)
    setId(appendItem(data, "tt:ElementItem", "ObjectId").append_child("tt:ObjectId"), "ObjectId",
          from.objectElement);
}

void appendClass(pugi::xml_node appearance, const Object& object) {
  const auto appendType = [&](const char* descriptor, const char* text) {
    const pugi::xml_node type = appearance.append_child(descriptor).append_child("tt:Type");
    setNumber(type, "Likelihood", object.confidence);
    type.text() = text;
  };
  const OnvifClass known = onvifClassOf(object.label);
  appendType("tt:Class", known.type.c_str());
  if (known.vehicleType)
    appendType("tt:VehicleInfo", known.vehicleType);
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
  appendClass(appearance, object);
  if (isIdentified(object))
    appendIdentity(node, object);
}

}  // namespace

std::string onvifDocument(const Record& record, const std::vector<TrackId>& ended,
                          const std::vector<Notification>& notifications) {
  pugi::xml_document document;
  pugi::xml_node stream = document.append_child("tt:MetadataStream");
  stream.append_attribute("xmlns:tt") = "http://www.onvif.org/ver10/schema";
  pugi::xml_node frame = stream.append_child("tt:VideoAnalytics").append_child("tt:Frame");
  std::string utc;
  appendUtc(utc, record.utc.value_or(record.time));
  frame.append_attribute("UtcTime") = utc.c_str();
  if (!record.source.empty())
    frame.append_attribute("Source") = xmlText(record.source).c_str();

  for (const Object& object : record.scene.objects)
    appendObject(frame, object, record.scene);
  if (!ended.empty()) {
    pugi::xml_node tree = frame.append_child("tt:ObjectTree");
    for (const TrackId id : ended)
      setId(tree.append_child("tt:Delete"), "ObjectId", id);
  }
  for (const Notification& notification : notifications)
    appendNotification(stream.append_child("tt:Event"), notification, utc, record.source);

  StringWriter writer;
  document.save(writer, "", pugi::format_raw | pugi::format_no_declaration);
  return std::move(writer.text += '\n');
}

}  // namespace spot::formats
