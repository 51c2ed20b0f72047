// SPDX-License-Identifier: LGPL-2.1-or-later
#include "command/properties.h"

#include "base/error.h"
#include "base/words.h"
#include "command/elements.h"

namespace spot::command {
namespace {

std::string allowedValues(GParamSpec* spec) {
  std::string names;
  const auto list = [&](const auto* type) {
    for (guint i = 0; i < type->n_values; ++i)
      names.append(i ? ", " : " It takes ").append(type->values[i].value_nick);
    names += '.';
  };
  if (G_IS_PARAM_SPEC_ENUM(spec))
    list(G_PARAM_SPEC_ENUM(spec)->enum_class);
  else if (G_IS_PARAM_SPEC_FLAGS(spec))
    list(G_PARAM_SPEC_FLAGS(spec)->flags_class);
  return names;
}

std::string whereToLook(GObject* element) {
  return " See 'gst-inspect-1.0 " + factoryOf(GST_ELEMENT(element)) + "'.";
}

std::string serialized(const std::string& text) {
  g_auto(GValue) value = G_VALUE_INIT;
  g_value_set_string(g_value_init(&value, G_TYPE_STRING), text.c_str());
  g_autofree char* escaped = gst_value_serialize(&value);
  return escaped;
}

}  // namespace

void setProperty(GstElement* element, const std::string& name, const std::string& value) {
  g_autoptr(GObject) owner = nullptr;
  GParamSpec* spec = nullptr;
  if (GST_IS_CHILD_PROXY(element)) {
    gst_child_proxy_lookup(GST_CHILD_PROXY(element), name.c_str(), &owner, &spec);
  } else {
    owner = G_OBJECT(gst_object_ref(element));
    spec = g_object_class_find_property(G_OBJECT_GET_CLASS(element), name.c_str());
  }
  if (!spec || !(spec->flags & G_PARAM_WRITABLE)) {
    throw Error(Error::Kind::Setting, "There is no property " + spot::quoted(name) + " to set." +
                                          whereToLook(G_OBJECT(element)));
  }
  g_auto(GValue) parsed = G_VALUE_INIT;
  g_value_init(&parsed, spec->value_type);
  if (G_VALUE_HOLDS_STRING(&parsed)) {
    g_value_set_string(&parsed, value.c_str());
  } else if (!gst_value_deserialize_with_pspec(&parsed, value.c_str(), spec) ||
             g_param_value_validate(spec, &parsed)) {
    throw Error(Error::Kind::Setting, std::string(spec->name) + " cannot be " +
                                          spot::quoted(value) + "." + allowedValues(spec) +
                                          whereToLook(owner));
  }
  g_object_set_property(owner, spec->name, &parsed);
}

std::string propertyText(GstElement* element, const char* name) {
  g_auto(GValue) value = G_VALUE_INIT;
  g_object_get_property(G_OBJECT(element), name, &value);
  g_autofree char* text =
      G_VALUE_HOLDS_STRING(&value) ? g_value_dup_string(&value) : gst_value_serialize(&value);
  return text ? text : "";
}

void setProperties(GstElement* element, const std::vector<std::string>& settings) {
  for (const std::string& setting : settings) {
    const size_t equals = setting.find('=');
    if (equals == std::string::npos) {
      throw Error(
          Error::Kind::Setting,
          spot::quoted(setting) + " is not PROPERTY=VALUE. Put a name with spaces in quotes.");
    }
    setProperty(element, setting.substr(0, equals), setting.substr(equals + 1));
  }
}

std::string launchValue(const std::string& text) {
  // What the parser has unquoted it then deserializes, and that gives these a meaning too.
  const bool special = text.starts_with('"') || text == "NULL";
  std::string value = "\"";
  for (const char c : special ? serialized(text) : text)
    value.append(c == '"' || c == '\\' ? "\\" : "").push_back(c);
  return value + '"';
}

}  // namespace spot::command
