// SPDX-License-Identifier: LGPL-2.1-or-later
// The buttons that lie over the picture.
"use strict";

class Spots {
  #layer = $("#spots");
  // A spot lasts as long as its object, so that it keeps the focus, and a press and its release
  // land on one element.
  #spots = new Map();
  #views = new WeakMap();
  #titleOf;

  constructor(titleOf, onPick) {
    this.#titleOf = titleOf;
    this.#layer.onclick = (event) => {
      const pressed = event.target.closest(".spot");
      // A click by the keyboard has no place.
      const spot = pressed && event.detail ? this.#meantBy(event) ?? pressed : pressed;
      if (spot)
        onPick(this.#views.get(spot), spot);
    };
  }

  show(views, chosen) {
    const stale = this.#spots;
    this.#spots = new Map();
    views.toSorted((a, b) => a.box.x - b.box.x).forEach((view, index) => {
      const { id } = view.object;
      const key = id && !this.#spots.has(id) ? id : `place ${index}`;
      const spot = stale.get(key) ?? this.#layer.appendChild(fromTemplate("#spot"));
      stale.delete(key);
      this.#spots.set(key, spot);
      this.#update(spot, view, view.person === chosen);
    });
    for (const spot of stale.values()) {
      if (spot === document.activeElement)
        $("#stage").focus({ preventScroll: true });
      spot.remove();
    }
  }

  #update(spot, view, chosen) {
    this.#views.set(spot, view);
    for (const [side, share] of Object.entries(view.box))
      spot.style.setProperty(`--${side}`, share);
    const title = this.#titleOf(view.person);
    $(".tag", spot).textContent = title;
    spot.setAttribute("aria-label", title);
    spot.setAttribute("aria-expanded", chosen);
    spot.classList.toggle("named", Boolean(view.person.name));
  }

  /**
   * The targets of small faces are larger than they, and overlap. The smallest object under the
   * pointer is meant, or else the nearest.
   */
  #meantBy({ clientX, clientY }) {
    const picture = this.#layer.getBoundingClientRect();
    const outside = (point, start, length) => Math.max(start - point, point - start - length, 0);
    const candidates = document.elementsFromPoint(clientX, clientY)
      .filter((element) => this.#views.has(element))
      .map((spot) => {
        const { x, y, width, height } = this.#views.get(spot).box;
        const distance = Math.hypot(
          outside(clientX - picture.x, x * picture.width, width * picture.width),
          outside(clientY - picture.y, y * picture.height, height * picture.height));
        return { spot, distance, area: width * height };
      });
    return candidates.sort((a, b) => a.distance - b.distance || a.area - b.area)[0]?.spot;
  }
}
