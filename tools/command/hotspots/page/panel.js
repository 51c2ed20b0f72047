// SPDX-License-Identifier: LGPL-2.1-or-later
// The cast list, and the card that takes its place. Users' text only ever goes into textContent
// and attributes.
"use strict";

function countText({ appearances: { length } }) {
  return length === 1 ? "1 appearance" : `${length} appearances`;
}

/** Null for anything but a web address. */
function webAddress(link) {
  return /^https?:\/\//i.test(link) && URL.canParse(link) ? new URL(link) : null;
}

class Panel {
  #video = $("video");
  #stills = new Stills(this.#video.src);
  #cards;
  #cast;
  #members = new Map();
  #jumps = new Map();

  constructor(cards, people, onPick) {
    this.#cards = new Map(cards.map((card) => [card.name, card]));
    // In the order of the cards, which is the billing.
    const billing = ({ name }) => [...this.#cards.keys(), name].indexOf(name);
    this.#cast = people.filter(({ name }) => name).sort((a, b) => billing(a) - billing(b));
    for (const person of this.#cast) {
      const item = $("#cast ul").appendChild(fromTemplate("#member"));
      $(".portrait", item).append(this.#portraitOf(person));
      $("strong", item).textContent = this.titleOf(person);
      $(".quiet", item).textContent = countText(person);
      $("button", item).onclick = ({ currentTarget }) => onPick(person, currentTarget);
      this.#members.set(person, item);
    }
    this.close();
  }

  titleOf({ name, label }) {
    if (name)
      return this.#cards.get(name)?.title || name;
    if (label !== "face" && label !== "person")
      return label;
    return this.#cast.length ? "Also appearing" : "In this video";
  }

  open(person) {
    const { text, link } = this.#cards.get(person.name) ?? {};
    $("#portrait").replaceChildren(this.#portraitOf(person));
    $("#title").textContent = this.titleOf(person);
    $("#subtitle").textContent = countText(person);
    $("#text").textContent = text;
    const address = webAddress(link);
    $("#link").hidden = !address;
    $("#link").href = address ?? "";
    $("#link span").textContent = address && `More at ${address.hostname.replace(/^www\./, "")}`;
    this.#jumps = new Map(person.appearances.map((each) => [each, this.#jumpTo(each)]));
    $("#appearances").replaceChildren(...this.#jumps.values());
    $("#cast").hidden = true;
    $("#card").hidden = false;
    $("#card").scrollTop = 0;
    $("#card").focus({ preventScroll: true });
  }

  close() {
    $("#card").hidden = true;
    $("#cast").hidden = !this.#cast.length;
  }

  /** Marks who is on screen, and the appearance that is playing. */
  follow(time, views) {
    for (const [person, item] of this.#members)
      item.classList.toggle("present", views.some((view) => view.person === person));
    for (const [{ start, end }, item] of this.#jumps)
      $("button", item).setAttribute("aria-current", start <= time && time <= end);
  }

  #portraitOf(person) {
    const picture = this.#cards.get(person.name)?.picture;
    return picture ? Object.assign(new Image(), { src: picture, alt: "" })
                   : this.#stills.of(person.best, 192, 192, 1.5);
  }

  #jumpTo({ start, best }) {
    const item = fromTemplate("#appearance");
    $("span", item).textContent = clockText(start);
    $("button", item).prepend(this.#stills.of(best, 256, 160, 2.2));
    // A cue's start is rounded down, into the frame before.
    $("button", item).onclick = () => { this.#video.currentTime = start + 0.002; };
    return item;
  }
}
