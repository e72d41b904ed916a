// Playing a board by tapping: first a piece, then one of its marked squares. That only chooses from
// the form's list, which stays the one source of truth. A choice of squares needs no piece.

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };

const isChoice = (field) => field.dataset.kind === "choice";
const answerFor = (field, square) => (isChoice(field) ? square : `${field.dataset.held} ${square}`);

export function markBoards(root) {
  for (const field of root.querySelectorAll(".grid-move")) mark(field);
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

function tap(button) {
  const field = button.closest(".grid-move");
  const list = field.querySelector("select");
  const { square } = button.dataset;
  const { held } = field.dataset;
  const isMove = button.classList.contains("legal");
  list.value = isMove ? answerFor(field, square) : "";
  mark(field, isMove ? held : square === held ? "" : square);
  list.dispatchEvent(new Event("input", { bubbles: true }));
  return isMove ? list.selectedOptions[0].text : button.getAttribute("aria-label");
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
  const caption = button ? tap(button) : cell?.title;
  if (caption) cell.closest(".board").querySelector(".caption").textContent = caption;
});

document.addEventListener("change", ({ target }) => {
  if (target.matches(".grid-move select")) mark(target.closest(".grid-move"));
});

document.addEventListener("keydown", (event) => {
  if (event.target.matches("[data-square]") && event.key in ARROWS) {
    event.preventDefault();
    step(event.target, ARROWS[event.key]);
  }
});
