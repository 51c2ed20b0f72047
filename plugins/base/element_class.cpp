// SPDX-License-Identifier: LGPL-2.1-or-later
#include "base/element_class.h"

#include <algorithm>

namespace spot::plugin {
namespace {

struct Accessors {
  ElementClassBase::Getter get;
  ElementClassBase::Setter set;
};

GQuark accessorsKey() { return g_quark_from_static_string("spot-accessors"); }

const Accessors& accessorsOf(GParamSpec* spec) {
  return *static_cast<Accessors*>(g_param_spec_get_qdata(spec, accessorsKey()));
}

void getProperty(GObject* object, guint, GValue* value, GParamSpec* spec) {
  Element::of<Element>(object).guard([&] { accessorsOf(spec).get(object, value); });
}

void setProperty(GObject* object, guint, const GValue* value, GParamSpec* spec) {
  Element& element = Element::of<Element>(object);
  element.guard([&] {
    accessorsOf(spec).set(object, value);
    element.propertyChanged(spec->name);
  });
}

}  // namespace

ElementClassBase::ElementClassBase(gpointer klass) : class_(GST_ELEMENT_CLASS(klass)) {
  G_OBJECT_CLASS(klass)->get_property = getProperty;
  G_OBJECT_CLASS(klass)->set_property = setProperty;
}

void ElementClassBase::metadata(const char* longName, const char* classification,
                                const char* description) {
  gst_element_class_set_static_metadata(class_, longName, classification, description,
                                        "The gst-spotter developers");
}

void ElementClassBase::pad(GstPadDirection direction, const char* caps) {
  g_autoptr(GstCaps) parsed = gst_caps_from_string(caps);
  gst_element_class_add_pad_template(
      class_, gst_pad_template_new(direction == GST_PAD_SINK ? "sink" : "src", direction,
                                   GST_PAD_ALWAYS, parsed));
}

void ElementClassBase::property(GParamSpec* spec, Getter get, Setter set) {
  g_param_spec_set_qdata_full(spec, accessorsKey(), new Accessors{std::move(get), std::move(set)},
                              [](gpointer data) { delete static_cast<Accessors*>(data); });
  // The spec carries its own accessors, so its id is never read.
  g_object_class_install_property(G_OBJECT_CLASS(class_), 1, spec);
}

std::string ElementClassBase::nickOf(const char* name) {
  std::string nick = name;
  std::replace(nick.begin(), nick.end(), '-', ' ');
  nick.front() = g_ascii_toupper(nick.front());
  return nick;
}

}  // namespace spot::plugin
