// The chosen block: its schematic, truth tables, source and wires.

import { badge, drawLabels, labelBlock, ownership } from "./block_labels.js";
import { $, all, html, say } from "./dom.js";
import { choose, isChosen, isHeld } from "./faults.js";
import { send } from "./link.js";
import { revealMarkedRow, revealOnResize } from "./marked_rows.js";

const LANGUAGES = { amaranth: "Amaranth", verilog: "Verilog", vhdl: "VHDL" };
let block, wires = [], zoom = 1;

const open = (path) => send({ do: "select", path });
const within = (name) => (block.path ? `${block.path}.${name}` : name);
export const up = () => block && open(block.path.split(".").slice(0, -1).join("."));

function probe(path, bit, width) {
  choose(path, bit, width);
  send({ do: "show", path, on: true });
}

export function describe(given) {
  const hadFocus = $("inside").contains(document.activeElement) && !document.activeElement.closest("#views, #children");
  block = given;
  const names = block.path ? block.path.split(".") : [];
  $("path").replaceChildren(...["tribit", ...names].flatMap((name, n) =>
    [n ? "›" : "", html("button", { onclick: () => open(names.slice(0, n).join(".")) }, name)]));
  $("children").replaceChildren(new Option("Go inside…", ""), ...block.children.map((name) => {
    const owned = ownership(within(name), block.yours);
    return new Option(owned ? `${name} (${owned})` : name, name);
  }));
  $("children").hidden = !block.children.length;
  say($("about"), block.about);
  drawSchematic();
  $("table").replaceChildren(...block.tables.map(makeTable));
  if (!block.tables.length) $("table").append(html("p", {}, "This block has too many inputs for a table. Go inside it for a smaller one."));
  $("table").append(html("pre", {}, block.doc));
  $("source").replaceChildren(...Object.entries(LANGUAGES).map(([key, title]) =>
    html("div", {}, html("b", {}, title), html("pre", { tabindex: 0 }, block.sources[key] || `This block has no ${title}.`))));
  $("wires").replaceChildren(...block.wires.map(([path, width]) =>
    html("button", { onclick: () => probe(path, 0, width) }, path.split(".").pop(), html("b"))));
  if (hadFocus) $("path").lastChild.focus();
  $("path").append(...badge(block.path, block.yours));
  $("table").scrollTo(0, 0);
}

function drawSchematic() {
  wires = [];
  if (!block.svg) return $("schematic").replaceChildren(html("p", {}, "This block is too large to draw. Go inside it, or see its wires."));
  const picture = new DOMParser().parseFromString(block.svg, "image/svg+xml").documentElement;
  $("schematic").replaceChildren(picture);
  for (const shape of all("[data-tag]", picture)) {
    const { tag } = shape.dataset, name = tag.replace("block ", "");
    if (name !== tag) {
      if (block.children.includes(name)) makeButton(shape, "block", `Go inside ${name}`, () => open(within(name)));
      labelBlock(shape, name, ownership(within(name), block.yours));
      continue;
    }
    const wire = { shape, number: Number(tag), probe: block.probes[tag] };
    shape.classList.add("wire");
    shape.classList.toggle("bus", wire.probe?.[2] > 1);
    wires.push(wire);
    if (!wire.probe) continue;
    wire.reach = shape.cloneNode();
    wire.reach.setAttribute("class", "reach");
    wire.reach.dataset.path = wire.probe[0];
    wire.reach.append(document.createElementNS(picture.namespaceURI, "title"));
    wire.reach.onclick = () => probe(...wire.probe);
    picture.append(wire.reach);
  }
  fit();
}

// A small drawing is not blown up to fill the page, and a large one is shrunk until all of it shows.
function fit() {
  const room = $("schematic"), box = room.querySelector("svg")?.viewBox.baseVal;
  if (!box || room.hidden) return;
  const unit = parseFloat(getComputedStyle(document.body).fontSize) / 13;
  const across = (room.offsetWidth - 18) / box.width, down = (room.offsetHeight - 18) / box.height;
  setZoom(Math.min(1.7 * unit, across, down));
}

function makeButton(shape, kind, label, action) {
  shape.classList.add(kind);
  for (const [name, value] of Object.entries({ tabindex: 0, role: "button", "aria-label": label })) shape.setAttribute(name, value);
  shape.onclick = action;
  shape.onkeydown = (event) => ["Enter", " "].includes(event.key) && (event.preventDefault(), action());
}

function makeTable({ headings, rows, inputs }) {
  const line = (tag, cells) => html("tr", {}, html(tag), ...cells.map((cell, n) => html(tag, n === inputs ? { class: "result" } : {}, cell)));
  return html("div", { class: "rows" }, html("table", {}, html("thead", {}, line("th", headings)), html("tbody", {}, ...rows.map((row) => line("td", row)))));
}

function setZoom(given) {
  const room = $("schematic"), picture = room.querySelector("svg");
  if (!picture) return;
  const middle = [(room.scrollLeft + room.clientWidth / 2) / room.scrollWidth, (room.scrollTop + room.clientHeight / 2) / room.scrollHeight];
  zoom = Math.max(0.03, Math.min(5, given));
  for (const side of ["width", "height"]) picture.setAttribute(side, picture.viewBox.baseVal[side] * zoom);
  drawLabels(picture, zoom);
  room.scrollTo(middle[0] * room.scrollWidth - room.clientWidth / 2, middle[1] * room.scrollHeight - room.clientHeight / 2);
}

export function show({ lit, rows, values }) {
  for (const { shape, reach, number, probe } of wires) {
    shape.classList.toggle("high", lit[number] !== null && lit[number] !== "0");
    if (!probe) continue;
    shape.classList.toggle("held", isHeld(...probe));
    reach.classList.toggle("chosen", isChosen(...probe));
    say(reach.firstChild, `${probe[0]}${probe[1] ? `[${probe[1]}]` : ""} = ${probe[2] > 3 ? "0x" : ""}${lit[number]}`);
  }
  all("tbody", $("table")).forEach((body, n) => {
    if (body.rows[rows[n]].getAttribute("aria-current")) return;
    all("[aria-current]", body).forEach((row) => row.removeAttribute("aria-current"));
    body.rows[rows[n]].setAttribute("aria-current", true);
    if (!$("table").hidden) revealMarkedRow(body.parentElement);
  });
  all("b", $("wires")).forEach((element, n) => say(element, values[n]));
}

$("children").onchange = ({ target }) => target.value && open(within(target.value));
$("closer").onclick = () => setZoom(zoom * 1.3);
$("further").onclick = () => setZoom(zoom / 1.3);
$("tall").onclick = () => $("tall").setAttribute("aria-pressed", document.body.classList.toggle("tall"));
$("schematic").onpointermove = ({ buttons, movementX, movementY }) => buttons === 1 && $("schematic").scrollBy(-movementX, -movementY);
revealOnResize($("table"));
new ResizeObserver(fit).observe($("schematic"), { box: "border-box" });
