// Three screens at each table of server.js, and moves on a fixed schedule, as in load.py.
// Prints "joined" once all are live, and then the delays in seconds and the rate, as JSON.
const { io } = require("socket.io-client");
const { setTimeout: sleep } = require("timers/promises");
const { SEATS } = require("./game.js");

const { port, tables, rate, inputs } = JSON.parse(process.argv[2]);
const now = () => performance.now() / 1000;
const delays = [];

function join(table, player) {
  const socket = io(`http://127.0.0.1:${port}/loop`, { transports: ["websocket"], forceNew: true });
  socket.on("update", (_, state) => {
    const { due, mover } = table.made[state._stateID - 1];
    if (mover !== player) delays.push(now() - due);
  });
  socket.emit("sync", table.id, player, undefined, 3);
  return new Promise((joined) => socket.once("sync", () => joined(socket)));
}

async function play(table, firstDue) {
  for (const [number, [seat, type, value]] of inputs.entries()) {
    const due = firstDue + (number * tables) / rate;
    const mover = String(SEATS.indexOf(seat));
    await sleep((due - now()) * 1000);
    table.made.push({ due, mover });
    const action = { type: "MAKE_MOVE", payload: { type, args: [value], playerID: mover } };
    table.sockets[mover].emit("update", action, number, table.id, mover);
  }
}

async function main() {
  const all = Array.from({ length: tables }, (_, n) => ({ id: `table-${n}`, made: [], sockets: {} }));
  for (const table of all) {
    for (const player of ["0", "1", "2"]) table.sockets[player] = await join(table, player);
  }
  console.log("joined");
  const start = now() + 0.2;
  await Promise.all(all.map((table, n) => play(table, start + n / rate)));
  const moves = tables * inputs.length;
  const reached = moves / (now() - start);
  for (const end = now() + 60; delays.length < 2 * moves; await sleep(10)) {
    if (now() > end) throw new Error("some moves were refused");
  }
  process.stdout.write(JSON.stringify({ delays, rate: reached }) + "\n", () => process.exit());
}

main();
