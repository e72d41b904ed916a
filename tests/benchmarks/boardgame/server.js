// boardgame.io's own server on loopback, with its matches in memory. Prints its port.
const { Server, Origins } = require("boardgame.io/server");
const { game } = require("./game.js");

const server = Server({ games: [game], origins: [Origins.LOCALHOST] });
server.run({ port: { port: 0, host: "127.0.0.1" } }).then(({ appServer }) => {
  const tell = () => console.log(appServer.address().port);
  appServer.listening ? tell() : appServer.once("listening", tell);
});
