// The same loop on boardgame.io's bare reducer. Reads the inputs as JSON from stdin, and prints
// the seconds that they took, after one pass to warm the compiler up.
const { CreateGameReducer, InitializeGame } = require("boardgame.io/internal");
const { game, SEATS } = require("./game.js");

function play(inputs) {
  const reduce = CreateGameReducer({ game });
  let state = InitializeGame({ game, numPlayers: 2 });
  const start = process.hrtime.bigint();
  for (const [seat, type, value] of inputs) {
    const payload = { type, args: [value], playerID: String(SEATS.indexOf(seat)) };
    state = reduce(state, { type: "MAKE_MOVE", payload });
  }
  if (state._stateID !== inputs.length) throw new Error("some moves were refused");
  return Number(process.hrtime.bigint() - start) / 1e9;
}

const inputs = JSON.parse(require("fs").readFileSync(0, "utf8"));
play(inputs);
console.log(play(inputs));
