// The benchmarks' loop of FreePlayer, as a game of boardgame.io.
const { INVALID_MOVE, ActivePlayers } = require("boardgame.io/core");

const SEATS = ["host", "player1"];

const steps = {
  challenge(G, value) {
    Object.assign(G, value, { total: 0, momentum: [], awaited: ["host scope"] });
  },
  scope(G, scope) {
    Object.assign(G, { scope, awaited: ["player1 tone"] });
  },
  tone(G, tone) {
    Object.assign(G, { tone, bids: {}, awaited: ["player1 bid", "host bid"] });
  },
  bid(G, bid, seat) {
    if (!(bid >= 1 && bid <= 5)) return INVALID_MOVE;
    G.bids[seat] = bid;
    G.awaited = G.awaited.filter((each) => each !== `${seat} bid`);
    if (G.awaited.length === 0) {
      G.total += G.bids.host + G.bids.player1;
      G.awaited = [`${SEATS[G.total % 2]} momentum`];
    }
  },
  momentum(G, text) {
    G.momentum.push([G.tone, text]);
    G.awaited = ["host recap"];
  },
  recap(G) {
    G.awaited = [G.total < G.scope ? "player1 tone" : "host summary"];
  },
  summary(G, statusQuo) {
    Object.assign(G, { statusQuo, awaited: ["player1 challenge"] });
  },
};

const move = (name) => ({ G, playerID }, value) =>
  G.awaited.includes(`${SEATS[playerID]} ${name}`) ? steps[name](G, value, SEATS[playerID]) : INVALID_MOVE;

const game = {
  name: "loop",
  setup: () => ({ awaited: ["player1 challenge"] }),
  turn: { activePlayers: ActivePlayers.ALL },
  disableUndo: true,
  moves: Object.fromEntries(Object.keys(steps).map((name) => [name, move(name)])),
};

module.exports = { game, SEATS };
