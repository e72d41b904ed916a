// Playing a board by tapping: first a piece, then one of its marked squares. That only chooses from
// the form's list, which stays the one source of truth. A choice of squares needs no piece.

import { all, make } from "./dom.js";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const isChoice = (field) => field.dataset.widget === "choice";
const answerFor = (field, square) => (isChoice(field) ? square : `${field.dataset.held} ${square}`);
const optionFor = (cell) => all("[type=radio]", cell.closest("form") ?? cell).find(({ value }) => value && value === cell.dataset.token);

export function markBoards(root) {
  for (const field of root.querySelectorAll(".grid-move")) {
    mark(field);
    if (all("td[data-token]", field).some(optionFor)) field.querySelector(".how").textContent = "Tap a piece, then a marked square.";
  }
}

function mark(field, held = field.querySelector("select").value.split(" ")[0]) {
  const list = field.querySelector("select");
  const moves = new Map([...list.options].map((option) => [option.value, option]));
  const starts = new Set(isChoice(field) ? [] : [...moves.keys()].map((move) => move.split(" ")[0]));
  starts.delete("");
  if (starts.size === 1) [held] = starts; // The only piece that can move needs no picking up.
  field.dataset.held = held;
  for (const button of field.querySelectorAll("[data-square]")) {
    const { square } = button.dataset;
    const move = moves.get(answerFor(field, square));
    button.classList.toggle("movable", starts.has(square));
    button.classList.toggle("held", square === held);
    button.classList.toggle("legal", Boolean(move));
    button.classList.toggle("noted", Boolean(move?.hasAttribute("data-note")));
    button.classList.toggle("chosen", Boolean(move?.selected));
    button.setAttribute("aria-pressed", square === held || Boolean(move?.selected));
    button.disabled = !move && !starts.has(square);
  }
}

function tap(button, isInsisted = false) {
  const field = button.closest(".grid-move");
  const list = field.querySelector("select");
  const { square } = button.dataset;
  const { held } = field.dataset;
  const sideOn = (name) => field.querySelector(`[data-square="${name}"]`)?.closest("td").dataset.side;
  const isLegal = button.classList.contains("legal");
  // A tap on a piece of the same side is meant to pick that one up. Moving on to it is offered apart.
  const isMove = isLegal && (isChoice(field) || isInsisted || sideOn(square) !== sideOn(held));
  const passedOver = isLegal && !isMove && [...list.options].find(({ value }) => value === answerFor(field, square));
  list.value = isMove ? answerFor(field, square) : "";
  mark(field, isMove ? held : square === held ? "" : square);
  list.dispatchEvent(new Event("input", { bubbles: true }));
  const caption = field.querySelector(".caption");
  caption.textContent = isMove ? list.selectedOptions[0].text : button.getAttribute("aria-label");
  if (!passedOver) return;
  const offer = make("button", { type: "button", class: "instead" }, `Instead: ${passedOver.text}`);
  offer.addEventListener("click", () => (mark(field, held), tap(button, true)));
  caption.append(" ", offer);
}

/** In a form that asks for a piece as well as a square, a tap on the piece chooses it. */
function pick(cell) {
  const option = optionFor(cell);
  if (!option) return;
  option.click();
  option.closest(".options").scrollTop = option.closest("label").offsetTop - 30;
  for (const each of all("td", cell.closest("table"))) each.classList.toggle("picked", each === cell);
}

/** Move the focus to the nearest square that can be played, in the direction of an arrow key. */
function step(button, [right, up]) {
  const placeOf = ({ dataset: { square } }) => [square.charCodeAt(0), Number(square.slice(1))];
  const [x, y] = placeOf(button);
  const ranked = [...button.closest("table").querySelectorAll("button:enabled")]
    .map((other) => [other, placeOf(other)[0] - x, placeOf(other)[1] - y])
    .filter(([, dx, dy]) => dx * right + dy * up > 0)
    .map(([other, dx, dy]) => [other, dx * right + dy * up + 2 * Math.abs(dx * up + dy * right)]);
  ranked.sort((a, b) => a[1] - b[1])[0]?.[0].focus();
}

// A phone has no hover, so a tap on any piece names it under the board.
document.addEventListener("click", ({ target }) => {
  const cell = target.closest(".board td");
  const button = cell?.querySelector("button:enabled");
  if (button) return tap(button);
  if (cell?.title) cell.closest(".board").querySelector(".caption").textContent = cell.title;
  if (cell?.dataset.token) pick(cell);
});

// Another tab has changed a draft, which has been put into the form by then.
addEventListener("storage", ({ key }) => key?.includes(".draft.answer.") && setTimeout(markBoards, 0, document));

document.addEventListener("change", ({ target }) => {
  if (target.matches(".grid-move select")) mark(target.closest(".grid-move"));
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("[data-square]") && event.key in ARROWS) {
    event.preventDefault();
    step(event.target, ARROWS[event.key]);
  }
});
