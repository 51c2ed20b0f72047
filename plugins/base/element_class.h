// SPDX-License-Identifier: LGPL-2.1-or-later
// The GObject boilerplate of every element: its type, its properties and its registration.
//
// An element is a class derived from Element with
//     static GType parentType();                  // VideoElement gives this one.
//     static void describe(ElementClass<Self>&);  // Metadata, pads, properties and signals.
// and a GST_SPOT_DEFINE_ELEMENT line.
#pragma once

#include <gst/gst.h>

#include <functional>
#include <initializer_list>
#include <string>
#include <type_traits>
#include <vector>

#include "base/duration.h"
#include "base/element.h"

namespace spot::plugin {

/// When a property may be set.
inline constexpr GParamFlags kWhileStopped = GParamFlags(GST_PARAM_MUTABLE_READY);
inline constexpr GParamFlags kWhilePlaying = GParamFlags(GST_PARAM_MUTABLE_PLAYING);
inline constexpr GParamFlags kAnimated =
    GParamFlags(GST_PARAM_MUTABLE_PLAYING | GST_PARAM_CONTROLLABLE);

template <typename Enum>
struct Choice {
  Enum value;
  const char* nick;
  const char* meaning;
};

/// The part of ElementClass that needs no element type.
class ElementClassBase {
 public:
  using Getter = std::function<void(gpointer element, GValue*)>;
  using Setter = std::function<void(gpointer element, const GValue*)>;

  explicit ElementClassBase(gpointer klass);

  GstElementClass* get() const { return class_; }
  void metadata(const char* longName, const char* classification, const char* description);
  /// An always pad called "sink" or "src".
  void pad(GstPadDirection direction, const char* caps);
  /// A property of any kind. A read-only one has no setter.
  void property(GParamSpec* spec, Getter get, Setter set = {});

 protected:
  /// "Scale factor" for "scale-factor".
  static std::string nickOf(const char* name);

  /// GLib keeps a type's values, up to an empty one, for as long as the process lives.
  template <typename Value>
  static const Value* kept(std::vector<Value> values) {
    values.push_back({});
    return static_cast<Value*>(g_memdup2(values.data(), values.size() * sizeof(Value)));
  }

 private:
  GstElementClass* class_;
};

/// A property's `field` is a pointer to a member of Self::Settings, or a function that gives a
/// reference to one: `[](auto& settings) -> auto& { return settings.scan.scaleFactor; }`.
template <typename Self>
class ElementClass : public ElementClassBase {
  using Settings = typename Self::Settings;
  template <typename Field>
  using ValueOf = std::remove_cvref_t<std::invoke_result_t<Field, Settings&>>;

 public:
  using ElementClassBase::ElementClassBase;

  template <typename Field>
  void flag(const char* name, const char* blurb, Field field, GParamFlags when = kWhilePlaying) {
    add(name, blurb, field, when, g_param_spec_boolean, g_value_get_boolean, g_value_set_boolean);
  }

  /// For an int, unsigned, uint64_t, float, double or Duration, which is in nanoseconds.
  template <typename Field, typename T = ValueOf<Field>>
  void number(const char* name, const char* blurb, Field field, std::type_identity_t<T> least,
              std::type_identity_t<T> most, GParamFlags when = kWhilePlaying) {
    const auto ranged = [&](auto makeSpec, auto get, auto set) {
      add(name, blurb, field, when, makeSpec, get, set, plain(least), plain(most));
    };
    if constexpr (std::is_same_v<T, int>)
      ranged(g_param_spec_int, g_value_get_int, g_value_set_int);
    else if constexpr (std::is_same_v<T, unsigned>)
      ranged(g_param_spec_uint, g_value_get_uint, g_value_set_uint);
    else if constexpr (std::is_floating_point_v<T>)
      ranged(g_param_spec_double, g_value_get_double, g_value_set_double);
    else
      ranged(g_param_spec_uint64, g_value_get_uint64, g_value_set_uint64);
  }

  /// For a std::string. NULL reads as empty.
  template <typename Field>
  void text(const char* name, const char* blurb, Field field, GParamFlags when = kWhilePlaying) {
    const auto get = [](const GValue* value) {
      return g_value_get_string(value) ? g_value_get_string(value) : "";
    };
    add(name, blurb, field, when, g_param_spec_string, get, g_value_set_string);
  }

  template <typename Field>
  void choice(const char* name, const char* blurb, Field field, const char* typeName,
              std::initializer_list<Choice<ValueOf<Field>>> choices,
              GParamFlags when = kWhilePlaying) {
    std::vector<GEnumValue> values;
    for (const auto& [value, nick, meaning] : choices)
      values.push_back({int(value), meaning, nick});
    add(name, blurb, field, when, g_param_spec_enum, g_value_get_enum, g_value_set_enum,
        g_enum_register_static(typeName, kept(std::move(values))));
  }

  /// For an unsigned that holds any of the choices' bits.
  template <typename Field>
  void choices(const char* name, const char* blurb, Field field, const char* typeName,
               std::initializer_list<Choice<unsigned>> choices) {
    std::vector<GFlagsValue> values;
    for (const auto& [value, nick, meaning] : choices)
      values.push_back({value, meaning, nick});
    add(name, blurb, field, kWhilePlaying, g_param_spec_flags, g_value_get_flags, g_value_set_flags,
        g_flags_register_static(typeName, kept(std::move(values))));
  }

  template <typename Field>
  void threads(Field field) {
    number("n-threads", "The most threads to use (0 = all cores); results do not depend on it",
           field, 0, 1024);
  }

  /// A read-only structure, which `make` builds on the reader's thread.
  void structure(const char* name, const char* blurb, GstStructure* (Self::*make)() const) {
    property(
        g_param_spec_boxed(name, nickOf(name).c_str(), blurb, GST_TYPE_STRUCTURE, G_PARAM_READABLE),
        [make](gpointer element, GValue* value) {
          g_value_take_boxed(value, (Element::of<Self>(element).*make)());
        });
  }

 private:
  template <typename T>
  static auto plain(const T& value) {
    if constexpr (std::is_same_v<T, Duration>)
      return guint64(value.count());
    else if constexpr (std::is_same_v<T, std::string>)
      return value.c_str();
    else if constexpr (std::is_enum_v<T>)
      return int(value);
    else
      return value;
  }

  template <typename Field, typename... Limits>
  void add(const char* name, const char* blurb, Field field, GParamFlags when, auto makeSpec,
           auto getValue, auto setValue, Limits... limits) {
    Settings defaults;
    property(
        makeSpec(name, nickOf(name).c_str(), blurb, limits..., plain(std::invoke(field, defaults)),
                 GParamFlags(G_PARAM_READWRITE | when)),
        [=](gpointer element, GValue* value) {
          Settings settings = Element::of<Self>(element).requestedSettings();
          setValue(value, plain(std::invoke(field, settings)));
        },
        [=, name = g_intern_string(name)](gpointer element, const GValue* value) {
          Element::of<Self>(element).changeSettings(name, [&](Settings& settings) {
            std::invoke(field, settings) = ValueOf<Field>(getValue(value));
          });
        });
  }
};

template <typename Self>
GType elementType(const char* typeName, const char* name) {
  static const GType type = [&] {
    GTypeQuery parent;
    g_type_query(Self::parentType(), &parent);
    const GType own = g_type_register_static_simple(
        parent.type, typeName, parent.class_size,
        [](gpointer klass, gpointer) {
          ElementClass<Self> element(klass);
          Self::describe(element);
        },
        parent.instance_size,
        [](GTypeInstance* instance, gpointer) {
          Element::attach(new Self(GST_ELEMENT_CAST(instance)));
        },
        GTypeFlags{});
    GstDebugCategory* category = nullptr;
    GST_DEBUG_CATEGORY_INIT(category, name, 0, name);
    Element::setCategory(own, category);
    return own;
  }();
  return type;
}

}  // namespace spot::plugin

/// Defines what GST_ELEMENT_REGISTER_DECLARE(name) declares. Use it outside any namespace.
#define GST_SPOT_DEFINE_ELEMENT(name, Class, typeName)    \
  GST_ELEMENT_REGISTER_DEFINE(name, #name, GST_RANK_NONE, \
                              spot::plugin::elementType<Class>(typeName, #name))
