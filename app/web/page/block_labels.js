// What the page writes on a schematic's blocks: which are the user's own, and names that can be
// read when the whole of a large drawing is in view.

import { html, svg } from "./dom.js";

/** In pixels on the screen. */
const READABLE_SIZE = 11;
/** Below this zoom, the drawing's own text cannot be read. */
const READABLE_ZOOM = 0.5;
/** The width of a letter, as a share of its size. */
const LETTER_WIDTH = 0.6;

/**
 * @param {string} path
 * @param {string[]} yours The paths of the user's blocks.
 * @returns {string} What to say of the block, if anything.
 */
export function ownership(path, yours) {
  if (yours.includes(path)) return "yours";
  return yours.some((each) => each.startsWith(`${path}.`)) ? "has yours" : "";
}

/**
 * @param {string} path
 * @param {string[]} yours
 * @returns {HTMLElement[]} The badge for the block that is open, if it is the user's.
 */
export function badge(path, yours) {
  return yours.includes(path) ? [html("span", { class: "badge" }, "yours")] : [];
}

/**
 * Notes on a block's box what `drawLabels` is to write there.
 * @param {SVGGraphicsElement} box
 * @param {string} name
 * @param {string} owned As `ownership` gives it.
 */
export function labelBlock(box, name, owned) {
  box.append(svg("title", {}, owned ? `${name} (${owned})` : name));
  box.dataset.name = name;
  box.dataset.owned = owned;
  box.classList.toggle("yours", owned === "yours");
}

/**
 * Writes the labels afresh, at a size that suits the zoom.
 * @param {SVGSVGElement} picture
 * @param {number} zoom
 */
export function drawLabels(picture, zoom) {
  picture.querySelector(".labels")?.remove();
  const isOverview = zoom < READABLE_ZOOM;
  const size = Math.max(READABLE_SIZE, READABLE_SIZE / zoom);
  const labels = svg("g", { class: "labels" });
  for (const box of picture.querySelectorAll(".block")) {
    if (!(box instanceof SVGGraphicsElement)) continue;
    const { name = "", owned = "" } = box.dataset;
    const place = box.getBBox();
    if (isOverview) {
      labels.append(...nameOver(place, name, size, owned));
    } else if (owned) {
      const below = { x: place.x + place.width / 2, y: place.y + place.height + 0.6 * size };
      labels.append(svg("text", { class: "owned", "font-size": size, ...below }, owned));
    }
  }
  picture.append(labels);
}

/**
 * A block's name in large letters, which covers the names of its pins.
 * @param {DOMRect} place
 * @param {string} name
 * @param {number} largest
 * @param {string} owned
 * @returns {SVGElement[]}
 */
function nameOver({ x, y, width, height }, name, largest, owned) {
  const lines = linesOf(name, width / (largest * LETTER_WIDTH));
  if (owned) lines.push(owned);
  const longest = Math.max(...lines.map((line) => line.length));
  const size = Math.min(largest, width / (longest * LETTER_WIDTH), height / lines.length);
  const firstY = y + height / 2 - ((lines.length - 1) * size) / 2;
  const texts = lines.map((line, number) =>
    svg("text", { x: x + width / 2, y: firstY + number * size, "font-size": size }, line),
  );
  if (owned) texts.at(-1)?.classList.add("owned");
  const cover = svg("rect", { x: x + 2, y: y + 2, width: width - 4, height: height - 4 });
  cover.classList.toggle("yours", owned === "yours");
  return [cover, ...texts];
}

/**
 * Breaks a name after its underscores.
 * @param {string} name
 * @param {number} room How many letters fit on a line.
 */
function linesOf(name, room) {
  /** @type {string[]} */
  const lines = [];
  for (const word of name.split(/(?<=_)/)) {
    const last = lines.length - 1;
    if (last >= 0 && lines[last].length + word.length <= room) lines[last] += word;
    else lines.push(word);
  }
  return lines;
}
