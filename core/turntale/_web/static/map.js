// Looking at a map: dragging pans it, two fingers or the buttons zoom it, and a tap names a mark.
// One finger belongs to whoever has claimed it by `drawWith`.

import { all } from "./dom.js";

const SIDE = 1000;
const MOST_ZOOM = 8;
const TAP_PX = 8;
const REACH_PX = 20;
const fingers = new Map(); // Where each pointer that is down on a map last was.
let gesture, claim;

/** `begin(svg, point)` may return what is to get a finger: `move(point)`, `end()` and `cancel()`. */
export const drawWith = (begin) => (claim = begin);
export const unitsPerPixel = (svg) => svg.viewBox.baseVal.width / svg.clientWidth;
export const say = (part, text) => (part.closest(".map").querySelector(".caption").textContent = text);

export function showTools(root) {
  for (const map of all("div.map", root)) {
    map.querySelector(".pens").hidden = false;
    map.querySelector(".frame").addEventListener("touchmove", keepFromBrowser, { passive: false });
  }
}

/** A browser would take a quick stroke for a fling, and the next tap for the end of that. */
function keepFromBrowser(event) {
  if (event.target.closest(".zoomed, .drawing") || event.touches.length > 1) event.preventDefault();
}

const within = (value, most) => Math.min(Math.max(value, 0), most);

function pointOn(svg, { x, y }) {
  const point = new DOMPoint(x, y).matrixTransform(svg.getScreenCTM().inverse());
  return [within(point.x, SIDE), within(point.y, SIDE)];
}

/** Zoom by a factor, so that a point of the map comes to lie at a place on the screen. */
function look(svg, factor, [x, y], place) {
  const { left, top, width } = svg.getBoundingClientRect();
  const side = Math.max(within(svg.viewBox.baseVal.width / factor, SIDE), SIDE / MOST_ZOOM);
  const corner = [x - ((place.x - left) * side) / width, y - ((place.y - top) * side) / width];
  svg.setAttribute("viewBox", [...corner.map((each) => within(each, SIDE - side)), side, side].join(" "));
  svg.classList.toggle("zoomed", side < SIDE);
  svg.style.setProperty("--shrink", side / SIDE);
}

function spread() {
  const [first, second = first] = fingers.values();
  return { x: (first.x + second.x) / 2, y: (first.y + second.y) / 2, apart: Math.hypot(first.x - second.x, first.y - second.y) };
}

document.addEventListener("pointerdown", ({ target, pointerId, button, clientX: x, clientY: y }) => {
  const svg = target.closest(".map .frame > svg");
  if (!svg || button) return;
  if (gesture?.svg !== svg) fingers.clear();
  svg.setPointerCapture(pointerId);
  fingers.set(pointerId, { x, y });
  gesture?.pen?.cancel();
  gesture = fingers.size > 1 ? { svg } : { svg, start: { x, y }, pen: claim?.(svg, pointOn(svg, { x, y })) };
});

document.addEventListener("pointermove", ({ pointerId, clientX: x, clientY: y }) => {
  if (!fingers.has(pointerId)) return;
  const { svg, pen, start } = gesture;
  const before = spread();
  fingers.set(pointerId, { x, y });
  if (start && Math.hypot(x - start.x, y - start.y) > TAP_PX) gesture.start = undefined;
  if (pen) pen.move(pointOn(svg, { x, y }));
  else look(svg, spread().apart / before.apart || 1, pointOn(svg, before), spread());
});

function lift({ type, pointerId }) {
  if (!fingers.delete(pointerId)) return;
  const { svg, pen, start } = gesture;
  gesture = fingers.size ? { svg } : undefined;
  if (type === "pointercancel") pen?.cancel();
  else if (pen) pen.end();
  else if (start) nameMark(svg, pointOn(svg, start));
}
document.addEventListener("pointerup", lift);
document.addEventListener("pointercancel", lift);

document.addEventListener("click", ({ target }) => {
  const svg = target.matches("[data-zoom]") && target.closest(".map").querySelector(".frame > svg");
  if (!svg) return;
  const { left, top, width } = svg.getBoundingClientRect();
  const middle = { x: left + width / 2, y: top + width / 2 };
  look(svg, Number(target.dataset.zoom), pointOn(svg, middle), middle);
});

/** The strokes are only a picture to the page, so they are fetched again to find the nearest. */
async function nameMark(svg, point) {
  try {
    const layers = await Promise.all(all("image.strokes", svg).map(async (each) => (await fetch(each.getAttribute("href"))).text()));
    const paths = layers.flatMap((text) => all("path", new DOMParser().parseFromString(text, "image/svg+xml")));
    const marks = [
      ...paths.map((path) => [distance(point, path.getAttribute("d")), path.parentElement.id]),
      ...all("[data-sketch]", svg).map((pin) => [distance(point, pin.getAttribute("transform")) / 2, pin.dataset.sketch]),
    ];
    const [far, id] = marks.reduce((best, mark) => (mark[0] <= best[0] ? mark : best), [Infinity]);
    if (far > REACH_PX * unitsPerPixel(svg)) return say(svg, "Tap a mark to see who drew it.");
    const { by, caption = "" } = await (await fetch(`?open=picture&about&id=${id}`)).json();
    say(svg, by ? `${by}: ${caption}` : caption);
  } catch {
    say(svg, "The table cannot be reached.");
  }
}

/** Measure from a point to the line through the pairs of numbers in a text. */
function distance([x, y], text) {
  const numbers = text.match(/\d+/g).map(Number);
  let least = Infinity;
  for (let place = 0; place < numbers.length; place += 2) {
    const [fromX, fromY, toX = fromX, toY = fromY] = numbers.slice(place, place + 4);
    const [across, down] = [toX - fromX, toY - fromY];
    const along = within(((x - fromX) * across + (y - fromY) * down) / (across ** 2 + down ** 2) || 0, 1);
    least = Math.min(least, Math.hypot(fromX + along * across - x, fromY + along * down - y));
  }
  return least;
}
