// Drawing on a map. The strokes and the pins are a list in the form's `marks` input, which stays the
// one source of truth. So a sketch is kept, restored and sent as the rest of its draft is.

import { all, make } from "./dom.js";
import { drawWith, say, showTools, unitsPerPixel } from "./map.js";

const STEP_PX = 3;
const inputOf = (sketch) => sketch.querySelector("[name^='marks.']");
const marksOf = (sketch) => JSON.parse(inputOf(sketch).value || "[]");
const penOf = (sketch) => sketch.querySelector("[data-pen][aria-pressed=true]").dataset.pen;

export function showSketches(root) {
  showTools(root);
  for (const sketch of all(".sketch", root)) {
    sketch.classList.toggle("drawing", Boolean(penOf(sketch)));
    show(sketch, marksOf(sketch));
  }
}

function shape(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

function show(sketch, marks) {
  const inkOf = (name) => sketch.querySelector(`[data-pen="${name}"]`).dataset.colour;
  const pen = { fill: "none", "stroke-width": 7, "stroke-linecap": "round", "stroke-linejoin": "round" };
  const drawn = marks.map(({ colour, points, at, label }) => {
    if (points) return shape("path", { ...pen, stroke: inkOf(colour), d: `M${[points[0], ...points].flat().join(" ")}` });
    const name = shape("text", { y: 46, "text-anchor": "middle", "font-size": 36, fill: inkOf("black") }, label);
    return shape("g", { transform: `translate(${at.join(" ")})` }, shape("g", { class: "draft-pin" }, shape("circle", { r: 11, fill: inkOf("red") }), name));
  });
  sketch.querySelector(".draft")?.remove();
  sketch.querySelector(".frame > svg").append(shape("g", { class: "draft" }, ...drawn));
  sketch.querySelector("[data-takes-back]").disabled = !marks.length;

  const labels = sketch.querySelector(".labels");
  const pins = marks.filter(({ at }) => at);
  while (labels.children.length > pins.length) labels.lastChild.remove();
  pins.forEach(({ label }, place) => {
    const named = { type: "text", dir: "auto", maxlength: 60, placeholder: "Name the pin…", "aria-label": `The label of pin ${place + 1}` };
    const box = labels.children[place] ?? labels.appendChild(make("input", named));
    if (box.value !== label) box.value = label;
  });
}

function save(sketch, marks) {
  inputOf(sketch).value = marks.length ? JSON.stringify(marks) : "";
  inputOf(sketch).dispatchEvent(new Event("input", { bubbles: true }));
  show(sketch, marks);
}

drawWith((svg, start) => {
  const sketch = svg.closest(".sketch");
  if (!sketch || !penOf(sketch)) return undefined;
  const [marks, whole] = [marksOf(sketch), (point) => point.map(Math.round)];
  const mark = penOf(sketch) === "pin" ? { at: whole(start), label: "" } : { colour: penOf(sketch), points: [whole(start)] };
  const showWithIt = () => mark.points && show(sketch, [...marks, mark]);
  showWithIt();
  return {
    move([x, y]) {
      const [lastX, lastY] = mark.points?.at(-1) ?? [x, y];
      if (Math.hypot(x - lastX, y - lastY) >= STEP_PX * unitsPerPixel(svg)) mark.points.push(whole([x, y]));
      showWithIt();
    },
    cancel: () => show(sketch, marksOf(sketch)),
    end() {
      const fits = isWithinLimits(sketch, [...marks, mark]);
      say(svg, fits ? "" : "That is all that one sketch can hold. Send it, or take something back.");
      save(sketch, fits ? [...marks, mark] : marks);
      if (fits && mark.at) setTimeout(() => sketch.querySelector(".labels").lastChild?.focus());
    },
  };
});

function isWithinLimits(sketch, marks) {
  const strokes = marks.filter(({ points }) => points);
  const counts = [strokes.length, strokes.flatMap(({ points }) => points).length, marks.length - strokes.length];
  return sketch.dataset.most.split(" ").every((most, place) => counts[place] <= Number(most));
}

document.addEventListener("click", ({ target }) => {
  const sketch = target.closest(".sketch");
  const pen = target.closest("[data-pen]");
  if (target.closest("[data-takes-back]")) save(sketch, marksOf(sketch).slice(0, -1));
  if (!pen) return;
  for (const each of all("[data-pen]", sketch)) each.setAttribute("aria-pressed", each === pen);
  sketch.classList.toggle("drawing", Boolean(penOf(sketch)));
  say(pen, { pin: "Tap where the pin goes.", "": "Drag to move the map, or tap a mark." }[penOf(sketch)] ?? "");
});

// It comes before the draft is saved, since that puts the marks back as they were.
document.addEventListener("input", ({ target }) => {
  const sketch = target.matches(".sketch .labels input") && target.closest(".sketch");
  if (!sketch) return;
  const marks = marksOf(sketch);
  marks.filter(({ at }) => at)[[...target.parentElement.children].indexOf(target)].label = target.value;
  save(sketch, marks);
}, true);

document.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && event.target.matches(".sketch .labels input")) event.preventDefault();
});
